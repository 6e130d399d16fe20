// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_JOB_TRAFFIC_H
#define DML_JOB_TRAFFIC_H

#include "ns3/dml-cluster.h"

#include <deque>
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

    void NoteIterations(const JobState& job, const IterationRecord& record);
    /// The job no longer runs where it did.
    void NoteHalt(JobId job);

    std::vector<Communication> TakeCommunication(JobId job);
    std::map<std::pair<NodeId, NodeId>, double> TakeMatrix();

  private:
    /// One simulated iteration, or a sum.
    struct Sample
    {
        double iterations = 0;
        /// The seconds that it took beyond its compute.
        double wait = 0;
        std::vector<Communication> kinds{};

        void Add(const Sample& other);
    };

    struct Running
    {
        Ptr<const Training> training;
        Sample simulated{};
        /// The latest first.
        std::deque<Sample> recent{};
        double iterations = 0;

        /// Of a skipped iteration that waited so many seconds.
        std::vector<Communication> Infer(double wait) const;
    };

    std::map<JobId, Running> m_running;
    std::map<JobId, std::vector<Communication>> m_totals;
    std::map<std::pair<NodeId, NodeId>, double> m_matrix;
};

} // namespace ns3::dml::detail

#endif // DML_JOB_TRAFFIC_H
