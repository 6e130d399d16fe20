// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_JOB_FLOWS_H
#define DML_JOB_FLOWS_H

#include "ns3/dml-connection.h"

namespace ns3::dml
{

/// The messages from one of a job's tasks to one on another host.
struct JobFlow
{
    NodeId source = 0;
    NodeId destination = 0;
    /// Payload.
    uint64_t bytesPerIteration = 0;
    /// Whether a parameter server sends it.
    bool isPull = false;
    /// Under ECMP each number gives a path of its own draw. A flow starts on route 0.
    uint32_t route = 0;
    LinkShares links;
};

namespace detail
{

class TrainingEngine;

/// Those of a training's connections that cross the network, with their routes and rate limits.
class JobFlows
{
  public:
    JobFlows(TrainingEngine& engine, uint32_t workers);

    size_t GetCount() const;
    /// Its place among the channels of the iteration's graph.
    uint32_t GetChannel(size_t flow) const;
    Connection& GetConnection(size_t flow) const;
    JobFlow Describe(size_t flow) const;

    /// @return Whether any has changed.
    bool SetRoutes(const std::vector<uint32_t>& routes);
    /// Divides the rate over each worker's flows by their bytes.
    void SetWorkerRate(double bitsPerSecond);
    double GetWorkerRate() const;
    /// It holds beside the workers' rate.
    void SetRateLimit(size_t flow, double bitsPerSecond);

  private:
    static constexpr double UNLIMITED = std::numeric_limits<double>::infinity();

    struct Flow
    {
        uint32_t channel = 0;
        uint32_t route = 0;
        double limit = UNLIMITED;
        double workerLimit = UNLIMITED;
    };

    void ApplyLimits(size_t flow) const;

    TrainingEngine& m_engine;
    uint32_t m_workers;
    std::vector<Flow> m_flows;
    double m_workerRate = UNLIMITED;
};

} // namespace detail
} // namespace ns3::dml

#endif // DML_JOB_FLOWS_H
