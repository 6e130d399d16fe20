// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_JOB_TRAFFIC_H
#define DML_JOB_TRAFFIC_H

#include "ns3/dml-cluster.h"

#include <map>
#include <utility>
#include <vector>

namespace ns3::dml::detail
{

/// Adds up what a cluster's jobs send: by kind of parallelism, and by pair of hosts.
class JobTraffic
{
  public:
    void NotePlacement(const JobState& job, const Training& training);
    /// Skipped iterations count as the mean of those that were simulated since the skip before.
    void NoteIterations(const JobState& job, const IterationRecord& record);
    /// The job no longer runs where it did.
    void NoteHalt(JobId job);

    std::vector<Communication> TakeCommunication(JobId job);
    std::map<std::pair<NodeId, NodeId>, double> TakeMatrix();

  private:
    struct Running
    {
        Ptr<const Training> training;
        std::vector<Communication> recent{};
        double recentIterations = 0;
        bool hasSkipped = false;
        double iterations = 0;
    };

    std::map<JobId, Running> m_running;
    std::map<JobId, std::vector<Communication>> m_totals;
    std::map<std::pair<NodeId, NodeId>, double> m_matrix;
};

} // namespace ns3::dml::detail

#endif // DML_JOB_TRAFFIC_H
