// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_HOST_CONTENTION_H
#define DML_HOST_CONTENTION_H

#include "dml-interference.h"
#include "dml-job-watcher.h"

#include <set>

namespace ns3::dml::detail
{

/// Lets the tasks on a host slow each other, as an interference model says.
class HostContention
{
  public:
    /// The tasks on these hosts, or their links, have changed.
    void NoteChange(const Placement& placement);
    /// Asks the model about the hosts that have changed.
    void Apply(const ClusterView& view, const JobRoster& jobs, JobWatcher& watcher);

    /// Null for tasks that do not slow each other.
    Ptr<InterferenceModel> model;

  private:
    std::set<NodeId> m_changedHosts;
};

} // namespace ns3::dml::detail

#endif // DML_HOST_CONTENTION_H
