// SPDX-License-Identifier: GPL-2.0-only

#include "dml-job.h"

#include "ns3/dml-error.h"

namespace ns3::dml
{

namespace
{

Recipe&
EditRecipe(JobSpec& job)
{
    std::optional<Recipe>& recipe = job.options.Edit().recipe;
    return recipe ? *recipe : recipe.emplace();
}

} // namespace

Job::Job(const std::string& builtInModel)
    : Job(GetModel(builtInModel))
{
}

Job::Job(ByteCount gradient, Time compute)
{
    m_spec.model.gradientBytes = gradient.value;
    m_spec.model.compute = compute;
}

Job::Job(ModelProfile model)
{
    m_spec.model = std::move(model);
}

Job::Job(const Transformer& shape)
    : Job(ModelProfile::FromShape(shape))
{
}

Job::Job(JobSpec spec)
    : m_spec(std::move(spec))
{
}

Job&
Job::Name(const std::string& name)
{
    m_spec.name = name;
    return *this;
}

Job&
Job::Workers(uint32_t count)
{
    m_spec.workers = count;
    return *this;
}

Job&
Job::GpusPerWorker(uint32_t count)
{
    m_spec.gpusPerWorker = count;
    return *this;
}

Job&
Job::Ring()
{
    return Sync("ring");
}

Job&
Job::Sync(const std::string& collective)
{
    m_spec.sync = collective;
    m_spec.servers = 0;
    m_spec.placement.servers.clear();
    return *this;
}

Job&
Job::ParameterServers(uint32_t count)
{
    m_spec.sync = "ps";
    m_spec.servers = count;
    return *this;
}

Job&
Job::AsyncParameterServers(uint32_t count)
{
    m_spec.sync = "ps-async";
    m_spec.servers = count;
    return *this;
}

Job&
Job::InNetworkAggregation(uint32_t servers)
{
    m_spec.sync = "in-network";
    m_spec.servers = servers;
    return *this;
}

Job&
Job::Epochs(uint64_t count, uint64_t iterationsPerEpoch)
{
    if (count == 0 || iterationsPerEpoch == 0 || count > UINT64_MAX / iterationsPerEpoch)
    {
        throw Error("epochs",
                    "both it and the iterations in an epoch must be above zero, and their product "
                    "below 2^64");
    }
    m_spec.iterationsPerEpoch = iterationsPerEpoch;
    return Iterations(count * iterationsPerEpoch);
}

Job&
Job::Iterations(uint64_t count)
{
    m_spec.iterations = count;
    return *this;
}

Job&
Job::Hosts(const std::vector<NodeId>& hosts)
{
    m_spec.placement.workers = hosts;
    return m_spec.workers == 0 ? Workers(hosts.size()) : *this;
}

Job&
Job::ServerHosts(const std::vector<NodeId>& hosts)
{
    m_spec.placement.servers = hosts;
    return m_spec.servers == 0 ? ParameterServers(hosts.size()) : *this;
}

Job&
Job::Priority(uint32_t trafficClass)
{
    m_spec.priority = trafficClass;
    return *this;
}

Job&
Job::CongestionControl(const std::string& name)
{
    m_spec.congestionControl = name;
    return *this;
}

Job&
Job::Parallel(const Parallelism& parallel)
{
    EditRecipe(m_spec).parallel = parallel;
    return *this;
}

Job&
Job::Batches(const Batch& batch)
{
    EditRecipe(m_spec).batch = batch;
    return *this;
}

Job&
Job::Recomputing(Recompute recompute)
{
    EditRecipe(m_spec).recompute = recompute;
    return *this;
}

Job&
Job::Staleness(uint32_t iterations)
{
    m_spec.options.Edit().staleness = iterations;
    return *this;
}

Job&
Job::Shards(const Sharding& sharding)
{
    m_spec.options.Edit().sharding = sharding;
    return *this;
}

Job&
Job::ServersOn(ServerSite site)
{
    m_spec.options.Edit().serverSite = site;
    return *this;
}

Job&
Job::AggregateInHost(bool aggregate)
{
    m_spec.options.Edit().aggregateInHost = aggregate;
    return *this;
}

Job&
Job::Overlapping(const Overlap& overlap)
{
    m_spec.options.Edit().overlap = overlap;
    return *this;
}

Job&
Job::Jitter(double deviation)
{
    m_spec.options.Edit().jitter = deviation;
    return *this;
}

Job&
Job::Straggling(const Straggler& straggler)
{
    m_spec.options.Edit().straggler = straggler;
    return *this;
}

Job&
Job::Compress(const Compression& compression)
{
    m_spec.options.Edit().compression = compression;
    return *this;
}

Job&
Job::Loss(const LossCurve& curve)
{
    m_spec.loss = std::make_shared<const LossCurve>(curve);
    return *this;
}

Job&
Job::Converge(const Convergence& rule)
{
    m_spec.options.Edit().convergence = rule;
    return *this;
}

Job&
Job::Worth(const Utility& utility)
{
    m_spec.options.Edit().utility = utility;
    return *this;
}

Job&
Job::Deadline(Time afterArrival)
{
    m_spec.deadline = afterArrival;
    return *this;
}

Job&
Job::WorkerDemand(const Demand& demand)
{
    m_spec.workerDemand = demand;
    return *this;
}

Job&
Job::ServerDemand(const Demand& demand)
{
    m_spec.serverDemand = demand;
    return *this;
}

Job&
Job::MaxWorkers(uint32_t count)
{
    m_spec.options.Edit().maxWorkers = count;
    return *this;
}

Job&
Job::Costs(const RestartCosts& costs)
{
    m_spec.options.Edit().costs = costs;
    return *this;
}

Job&
Job::Change(const JobChange& change)
{
    m_spec.options.Edit().changes.push_back(change);
    return *this;
}

const JobSpec&
Job::GetSpec() const
{
    return m_spec;
}

} // namespace ns3::dml
