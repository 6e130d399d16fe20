// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TRAINING_H
#define DML_TRAINING_H

#include "dml-job-flows.h"

#include "ns3/dml-job.h"
#include "ns3/dml-transport.h"
#include "ns3/traced-callback.h"

#include <map>
#include <memory>

namespace ns3::dml
{

namespace detail
{
class TrainingEngine;
} // namespace detail

/// An iteration runs from the end of the one before until every task is through it.
struct IterationRecord
{
    /// From 0.
    uint64_t iteration;
    Time start;
    Time duration;
    /// The slowest worker's, or in an asynchronous job the mean. At most the duration.
    Time compute;
    /// A stretch that fast-forward skipped is one record, whose times are sums.
    uint64_t count = 1;
    bool isSkipped = false;
};

/// One job's tasks at work on their hosts, with the connections between them.
class Training : public Object
{
  public:
    static TypeId GetTypeId();

    using IterationCallback = void (*)(const IterationRecord& record);
    using FinishCallback = void (*)();

    /// Connects the tasks, but starts none. Tasks are numbered from 0, workers before servers.
    /// @param firstIteration How many are done already.
    Training(const Ptr<Transport>& transport,
             const JobSpec& job,
             const Placement& placement,
             uint64_t firstIteration = 0);
    ~Training() override;

    uint32_t GetTaskCount() const;
    NodeId GetHost(uint32_t task) const;
    void StartTask(uint32_t task);
    /// The task does no more, and the others wait for it in vain.
    void StopTask(uint32_t task);
    /// Ends all tasks now. What is unsent is dropped, and the current iteration is lost.
    void Halt();

    /// Of all its connections, also within a message.
    void SetClass(uint32_t trafficClass);

    uint64_t GetIterationsDone() const;
    bool IsFinished() const;
    /// The payload that has left a host.
    uint64_t GetBytesSent() const;
    /// The payload that each link carries in an iteration.
    std::map<LinkId, uint64_t> GetLinkBytes() const;
    /// Compute, plus what the busiest link needs for the workers' payload and then for the
    /// servers'. With overlap, the larger of the two. For ranks with programs, a forecast.
    Time GetIdealIteration() const;

    /// For the cluster.
    detail::JobFlows& GetFlows() const;
    /// For fast-forward.
    detail::TrainingEngine& GetEngine() const;

  private:
    friend class detail::TrainingEngine;

    void DoDispose() override;

    Ptr<Transport> m_transport;
    JobSpec m_job;
    std::unique_ptr<detail::TrainingEngine> m_engine;
    std::unique_ptr<detail::JobFlows> m_flows;
    TracedCallback<const IterationRecord&> m_iterationTrace;
    TracedCallback<> m_finishTrace;
};

} // namespace ns3::dml

#endif // DML_TRAINING_H
