// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RESOURCE_LEDGER_H
#define DML_RESOURCE_LEDGER_H

#include "ns3/dml-job.h"

#include <algorithm>
#include <map>

namespace ns3::dml::detail
{

void AddResources(Resources& sum, const Resources& part);
/// @p free must have room for it.
void SubtractResources(Resources& free, const Resources& need, uint32_t times = 1);
Resources GetWorkerNeed(const JobSpec& job);
Resources GetServerNeed(const JobSpec& job);
/// What the job's tasks need on each of their hosts.
std::map<NodeId, Resources> SumNeeds(const JobSpec& job, const Placement& placement);
/// How many times @p need fits, up to JobSpec::MAX_TASKS.
uint32_t CountRoom(const Resources& free, const Resources& need);
/// With the bandwidth of the host's links that are up.
Resources GetCapacity(const Topology& topology, NodeId host);
/// "2 GPUs and 8 CPUs". Only the kinds that @p need asks for are named.
std::string DescribeResources(const Resources& resources, const Resources& need);

/// What each host has free.
class ResourceLedger
{
  public:
    explicit ResourceLedger(const Topology& topology);

    const Resources& GetFree(NodeId host) const;
    uint64_t GetFreeGpus() const;
    /// Of all hosts.
    uint64_t GetGpus() const;
    /// What of the job could not fit even if nothing else ran, and no link had a fault. Empty if it
    /// might.
    std::string FindObstacle(const JobSpec& job) const;

    bool CanHold(const JobSpec& job, const Placement& placement) const;
    /// The first host that cannot hold its part, with what it lacks. Empty if all can.
    std::string DescribeLack(const JobSpec& job, const Placement& placement) const;
    void Take(const JobSpec& job, const Placement& placement);
    void Return(const JobSpec& job, const Placement& placement);
    /// Sets what a host has free, and returns what it had.
    Resources Exchange(NodeId host, const Resources& free);
    /// Gives each host the bandwidth that its links have in @p topology. Tasks keep what they hold.
    void FollowLinks(const Topology& topology);

  private:
    /// A host's links may have less than its tasks have reserved.
    struct Bandwidth
    {
        uint64_t present = 0;
        uint64_t reserved = 0;

        uint64_t GetFree() const
        {
            return present - std::min(present, reserved);
        }
    };

    /// The fewest empty hosts that hold so many tasks, or none if all of them do not.
    std::optional<uint64_t> CountHostsFor(uint64_t tasks,
                                          const Resources& need,
                                          bool withoutGpus = false) const;

    std::vector<Resources> m_free;
    std::vector<Bandwidth> m_bandwidth;
    std::vector<bool> m_isHost;
    uint64_t m_gpus = 0;
    uint64_t m_freeGpus = 0;
    uint64_t m_hosts = 0;
    /// How many hosts there are of each capacity.
    std::vector<std::pair<Resources, uint64_t>> m_kinds;
};

} // namespace ns3::dml::detail

#endif // DML_RESOURCE_LEDGER_H
