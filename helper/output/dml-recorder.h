// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RECORDER_H
#define DML_RECORDER_H

#include "dml-job-traffic.h"
#include "dml-results.h"

#include "ns3/dml-work.h"

namespace ns3::dml::detail
{

/// Listens to a cluster and gathers the tables of Results.
class Recorder
{
  public:
    /// It must outlive the cluster's events.
    explicit Recorder(const Ptr<Cluster>& cluster);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    /// Hands over what was recorded, with the state of the jobs, flows and links as it is now.
    Results Collect(const Transport& transport, const Work& work);

  private:
    void RecordDecision(const JobState& job, DecisionKind kind);
    void RecordIteration(const JobState& job, const IterationRecord& record);
    void RecordEpoch(const JobState& job);
    void RecordDeparture(const JobState& job);
    JobResult DescribeJob(const JobState& job) const;

    Ptr<Cluster> m_cluster;
    Results m_results;
    JobTraffic m_traffic;
};

/// Names the first few unfinished jobs, flows and background traffic. Empty if there are none.
std::string ListUnfinished(const Work& work);

} // namespace ns3::dml::detail

#endif // DML_RECORDER_H
