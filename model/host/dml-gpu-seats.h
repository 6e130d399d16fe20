// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_GPU_SEATS_H
#define DML_GPU_SEATS_H

#include "ns3/dml-router.h"

#include <cstdint>
#include <map>
#include <vector>

namespace ns3::dml::detail
{

/// Where a task sits in its host.
struct Seat
{
    NodeId host = 0;
    std::vector<uint32_t> gpus{};
    /// Its GPUs' NICs, by their numbers in the host, in rising order. Empty for all.
    std::vector<uint32_t> nics{};
    /// Of those NICs together.
    double rate = 0;
    /// Its host's.
    double internalRate = 0;
    double latency = 0;
};

/// Which GPUs of each host are taken. A host's GPUs are dealt evenly over its NICs.
class GpuSeats
{
  public:
    /// A seat for each of @p hosts. As far as it can, a job gets the same GPUs on all its hosts,
    /// which keeps its traffic on rails.
    std::vector<Seat> Claim(const Topology& topology,
                            const std::vector<NodeId>& hosts,
                            uint32_t gpusEach);
    void Release(const std::vector<Seat>& seats);

  private:
    /// The tasks on each GPU. A job that moves may come before another has left.
    std::map<NodeId, std::vector<uint32_t>> m_users;
};

/// The pairs of NICs that join two seats. Empty to leave the choice to the hosts.
std::vector<NicPair> JoinSeats(const Seat& from,
                               const Seat& to,
                               const Topology& topology,
                               Router& router);

} // namespace ns3::dml::detail

#endif // DML_GPU_SEATS_H
