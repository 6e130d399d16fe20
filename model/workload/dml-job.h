// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_JOB_H
#define DML_JOB_H

#include "dml-job-options.h"
#include "dml-model-profile.h"

#include "ns3/dml-shared.h"
#include "ns3/dml-units.h"

#include <memory>
#include <optional>

namespace ns3::dml
{

/// What a task reserves on its host, apart from GPUs.
struct Demand
{
    uint32_t cpus = 0;
    uint64_t memory = 0;
    /// Bits a second. It limits who shares a host, not how fast they send.
    uint64_t bandwidth = 0;
};

/// A training job as its owner describes it.
struct JobSpec
{
    static constexpr uint32_t MAX_TASKS = 1'000'000;

    /// Empty to have one made up.
    std::string name;
    ModelProfile model;
    uint32_t workers = 0;
    uint32_t gpusPerWorker = 1;
    /// "ps", "ps-async", or the name of a Collective.
    std::string sync = "ring";
    uint32_t servers = 0;
    /// At most: the job may converge earlier.
    uint64_t iterations = 0;
    /// Zero for a job that has no epochs.
    uint64_t iterationsPerEpoch = 0;
    /// By hand. Either list may be empty, which leaves those tasks to the placement policy.
    Placement placement;
    /// By hand. It wins over the priority policy's.
    std::optional<uint32_t> priority;
    /// Empty for the network's.
    std::string congestionControl;

    Demand workerDemand;
    Demand serverDemand;
    /// From its arrival. Missing it is reported, and stops nothing.
    std::optional<Time> deadline;
    std::shared_ptr<const LossCurve> loss;
    Shared<JobOptions> options;

    /// Whether `sync` asks for parameter servers.
    bool UsesServers() const;
    /// Throws Error if the job makes no sense, on any cluster.
    void Check() const;
};

namespace detail
{

/// The part of JobSpec::Check that must also hold after a resize.
void CheckTraining(const JobSpec& job);

} // namespace detail

/// Builds a JobSpec: `Job("vgg16").Workers(8).ParameterServers(2).Iterations(20)`.
class Job
{
  public:
    explicit Job(const std::string& builtInModel);
    Job(ByteCount gradient, Time compute);
    explicit Job(ModelProfile model);
    Job(JobSpec spec);

    Job& Name(const std::string& name);
    Job& Workers(uint32_t count);
    Job& GpusPerWorker(uint32_t count);
    Job& Ring();
    /// A Collective's name. The job then has no servers.
    Job& Sync(const std::string& collective);
    Job& ParameterServers(uint32_t count);
    Job& AsyncParameterServers(uint32_t count);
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
};

} // namespace ns3::dml

#endif // DML_JOB_H
