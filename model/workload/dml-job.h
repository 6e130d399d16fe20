// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_JOB_H
#define DML_JOB_H

#include "dml-job-spec.h"

namespace ns3::dml
{

/// Builds a JobSpec: `Job("vgg16").Workers(8).ParameterServers(2).Iterations(20)`.
class Job
{
  public:
    explicit Job(const std::string& builtInModel);
    Job(ByteCount gradient, Time compute);
    explicit Job(ModelProfile model);
    explicit Job(const Transformer& shape);
    Job(JobSpec spec);

    Job& Name(const std::string& name);
    Job& Workers(uint32_t count);
    Job& GpusPerWorker(uint32_t count);
    Job& Ring();
    /// A Collective's name. The job then has no servers.
    Job& Sync(const std::string& collective);
    Job& ParameterServers(uint32_t count);
    Job& AsyncParameterServers(uint32_t count);
    /// With so many parameter servers behind the switches.
    Job& InNetworkAggregation(uint32_t servers);
    Job& Iterations(uint64_t count);
    Job& Epochs(uint64_t count, uint64_t iterationsPerEpoch);
    /// Each worker's host. Sets the number of workers too, if that is not set yet.
    Job& Hosts(const std::vector<NodeId>& hosts);
    /// Each server's host. Asks for that many servers too, if none were asked for yet.
    Job& ServerHosts(const std::vector<NodeId>& hosts);
    Job& Priority(uint32_t trafficClass);
    Job& CongestionControl(const std::string& name);

    /// @name Each sets the member of JobSpec or JobOptions that it is named after.
    /// @{
    Job& Parallel(const Parallelism& parallel);
    Job& Batches(const Batch& batch);
    Job& Recomputing(Recompute recompute);
    Job& Staleness(uint32_t iterations);
    Job& Shards(const Sharding& sharding);
    Job& ServersOn(ServerSite site);
    Job& AggregateInHost(bool aggregate = true);
    Job& Overlapping(const Overlap& overlap = {});
    Job& Jitter(double deviation);
    Job& Straggling(const Straggler& straggler);
    Job& Compress(const Compression& compression);
    Job& Loss(const LossCurve& curve);
    Job& Converge(const Convergence& rule);
    Job& Worth(const Utility& utility);
    Job& Deadline(Time afterArrival);
    Job& WorkerDemand(const Demand& demand);
    Job& ServerDemand(const Demand& demand);
    Job& Costs(const RestartCosts& costs);
    Job& MaxWorkers(uint32_t count);
    /// Adds one. Give them in the order of their times.
    Job& Change(const JobChange& change);
    /// @}

    const JobSpec& GetSpec() const;

  private:
    JobSpec m_spec;
};

struct JobArrival
{
    Job job;
    Time time;
};

/// Starts a flow when others have ended.
struct FlowTrigger
{
    uint32_t id = 0;
    /// The flow starts when the trigger fires for this time, counted from 1.
    uint32_t firing = 1;
};

/// A plain transfer between two hosts.
struct FlowSpec
{
    NodeId source = 0;
    NodeId destination = 0;
    uint64_t bytes = 0;
    Time start{};
    std::optional<uint32_t> priority{};
    /// Empty for the network's.
    std::string congestionControl{};
    /// If so it sends until the run ends, and `bytes` is not used.
    bool isEndless = false;
    /// Shown in fct.txt, where scripts tell kinds of flows apart by it.
    uint16_t port = 100;
    /// Stands for the port numbers in the ECMP hash. By default the flow's id.
    std::optional<uint64_t> label{};
    /// A cap on its rate on the wire, headers included.
    std::optional<BitRate> rate{};
    /// If it is still sending then, it ends with the bytes that have left its host.
    std::optional<Time> stop{};
    /// If it is set, the flow waits for this too.
    std::optional<FlowTrigger> trigger{};
    /// The triggers that it fires when the receiver has all of it, and when the sender knows so.
    std::optional<uint32_t> firesOnDelivery{};
    std::optional<uint32_t> firesOnAcknowledgement{};

    /// Nobody can tell when a trigger will fire.
    Time GetLatestStart() const
    {
        return trigger ? Time::Max() : start;
    }
};

} // namespace ns3::dml

#endif // DML_JOB_H
