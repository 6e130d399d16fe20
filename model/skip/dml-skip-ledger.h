// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SKIP_LEDGER_H
#define DML_SKIP_LEDGER_H

#include "dml-iteration-traffic.h"

#include "ns3/dml-cluster.h"

namespace ns3::dml::detail
{

/// Credits a cluster's jobs and links with the iterations that were skipped.
class SkipLedger
{
  public:
    explicit SkipLedger(Cluster& itsCluster);

    /// It ends no epoch and no job.
    void Credit(JobId id, uint64_t count, Time duration, const IterationTraffic& traffic);
    /// On the wire, without ACKs.
    uint64_t GetBytes(LinkId link) const;

    uint64_t GetPackets() const
    {
        return m_packets;
    }

    Cluster& cluster;

  private:
    std::vector<uint64_t> m_linkBytes;
    uint64_t m_packets = 0;
};

} // namespace ns3::dml::detail

#endif // DML_SKIP_LEDGER_H
