// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_JOB_WATCHER_H
#define DML_JOB_WATCHER_H

#include "dml-job-roster.h"

namespace ns3::dml::detail
{

/// Follows a cluster's jobs closely enough to hold and move them in time. This base does nothing.
class JobWatcher
{
  public:
    enum class Change : uint8_t
    {
        /// Its class or its rank.
        Class,
        /// Its routes, its rate limit or its timing.
        Plan,
        /// The speed at which its workers compute.
        Pace,
    };

    virtual ~JobWatcher() = default;

    virtual void OnSubmit(const JobState& /*job*/)
    {
    }

    /// Until OnStart, the connections that are made are a job's.
    virtual void OnConnect()
    {
    }

    virtual void OnStart(JobState& /*job*/)
    {
    }

    /// Its tasks begin at JobState::readyAt.
    virtual void OnLaunch(JobEntry& /*job*/)
    {
    }

    virtual void OnIteration(JobId /*job*/, const IterationRecord& /*record*/)
    {
    }

    virtual void OnChange(JobId /*job*/, Change /*change*/)
    {
    }

    virtual void OnHalt(const JobState& /*job*/)
    {
    }

    virtual void BeforePolicies()
    {
    }

    virtual void AfterPolicies()
    {
    }

    /// See Cluster::ExpectTraffic.
    virtual void ExpectTraffic(Time /*from*/, Time /*until*/, const std::vector<NodeId>& /*hosts*/)
    {
    }

    /// The run is over, and its results are about to be read.
    virtual void OnEnd()
    {
    }

    /// What it has credited @p link with, on the wire.
    virtual uint64_t GetCreditedBytes(LinkId /*link*/) const
    {
        return 0;
    }

    virtual uint64_t GetCreditedPackets() const
    {
        return 0;
    }
};

} // namespace ns3::dml::detail

#endif // DML_JOB_WATCHER_H
