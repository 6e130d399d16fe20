// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TRAINING_HELPER_H
#define DML_TRAINING_HELPER_H

#include "ns3/application-container.h"
#include "ns3/dml-task-application.h"
#include "ns3/node-container.h"

namespace ns3::dml
{

/// Installs one job by hand, with no cluster: nothing checks or reserves GPUs.
class TrainingHelper
{
  public:
    TrainingHelper(const Ptr<Transport>& transport, Job job);

    /**
     * Installs a WorkerApplication on each of @p workers and a ParameterServerApplication on each
     * of
     * @p servers, and returns them in that order. A node may be listed more than once. The job
     * takes its numbers of tasks from here, unless it states them.
     */
    ApplicationContainer Install(const NodeContainer& workers,
                                 const NodeContainer& servers = {}) const;

    /// The job that installed applications belong to, for its progress and its trace sources.
    static Ptr<Training> GetTraining(const ApplicationContainer& applications);

  private:
    std::vector<NodeId> FindHosts(const NodeContainer& nodes) const;

    Ptr<Transport> m_transport;
    Job m_job;
};

} // namespace ns3::dml

#endif // DML_TRAINING_HELPER_H
