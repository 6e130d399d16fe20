// SPDX-License-Identifier: GPL-2.0-only

#include "dml-sections.h"

#include "ns3/dml-iteration-builder.h"
#include "ns3/dml-loss-file.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml::detail
{
namespace
{

Sharding
ReadSharding(Section& section)
{
    Sharding sharding;
    if (section.GetKind("shards") != Document::Kind::List)
    {
        sharding.byTensor = section.Choose("shards", {"even", "tensor"}) == "tensor";
        return sharding;
    }
    for (const std::string& text : section.GetTexts("shards"))
    {
        sharding.shares.push_back(section.Blame([&] { return ParseReal(text); }, "shards"));
    }
    return sharding;
}

void
ReadServers(Section& section, JobSpec& job, JobOptions& options)
{
    job.placement.servers = section.GetCounts("server_hosts");
    options.sharding = ReadSharding(section);
    job.servers = section.Get<uint32_t>(
        "servers",
        COUNT,
        std::max({size_t{1}, job.placement.servers.size(), options.sharding.shares.size()}));
    if (job.sync == "ps")
    {
        options.staleness = section.Get("staleness", COUNT, options.staleness);
    }
    else if (section.Has("staleness"))
    {
        section.Warn("staleness",
                     job.IsSummedInNetwork() ? "is ignored, since switches wait for every worker"
                                             : "is ignored, since ps-async has no bound");
    }
    options.serverSite = section.ChooseValue<ServerSite>("servers_on",
                                                         {{"any", ServerSite::Anywhere},
                                                          {"workers", ServerSite::WithWorkers},
                                                          {"apart", ServerSite::Apart},
                                                          {"no-gpus", ServerSite::WithoutGpus}});
    options.aggregateInHost = section.Get("aggregate_in_host", FLAG, false);
}

void
ReadSync(Section& section, JobSpec& job, JobOptions& options)
{
    job.sync = section.Get("sync", TEXT, job.sync);
    section.Blame([&] { CheckExchange(job); });
    if (job.UsesServers())
    {
        ReadServers(section, job, options);
        return;
    }
    for (const char* key :
         {"servers", "server_hosts", "staleness", "shards", "servers_on", "aggregate_in_host"})
    {
        if (section.Has(key) && !section.Has("sync"))
        {
            section.Fail(
                "sync",
                Concat('`', key, "` is for servers, so say `sync: ps`; the default is ring"));
        }
        if (section.Has(key))
        {
            section.Warn("sync", job.sync + " has no servers, so the keys for them are ignored");
            return;
        }
    }
}

std::optional<Overlap>
ReadOverlap(Section& job)
{
    Overlap overlap;
    if (job.GetKind("overlap") != Document::Kind::Map)
    {
        return job.Get("overlap", FLAG, false) ? std::optional(overlap) : std::nullopt;
    }
    Section section = job.GetSection("overlap");
    section.AllowOnly({"order", "bucket", "part", "credit"});
    overlap.bucketBytes = section.Get("bucket", SIZE, overlap.bucketBytes);
    if (section.Choose("order", {"ready", "layer"}) == "layer")
    {
        overlap.order = Overlap::Order::ByLayer;
        overlap.partBytes = section.Get("part", SIZE, overlap.partBytes);
        overlap.credit = section.Get("credit", COUNT, overlap.credit);
    }
    else if (section.Has("part") || section.Has("credit"))
    {
        section.Fail(section.Has("part") ? "part" : "credit", "needs `order: layer`");
    }
    return overlap;
}

Straggler
ReadStraggler(Section section)
{
    section.AllowOnly({"slowdown", "worker", "moves_every", "chance"});
    return {section.Require("slowdown", REAL),
            section.Find("worker", COUNT),
            section.Find("moves_every", TIME),
            section.Find("chance", REAL)};
}

std::optional<Compression>
ReadCompression(Section& job)
{
    Compression compression;
    if (job.GetKind("compression") != Document::Kind::Map)
    {
        compression.kind = job.Find("compression", TEXT).value_or("none");
    }
    else
    {
        Section section = job.GetSection("compression");
        compression.kind = section.Require("kind", TEXT);
        for (const std::string& key : section.GetKeys())
        {
            if (key != "kind")
            {
                compression.settings[key] = section.Require(key, TEXT);
            }
        }
    }
    return compression.kind == "none" ? std::nullopt : std::optional(compression);
}

/// The keys that say how an iteration goes.
void
ReadExchangeKeys(Section& section, JobSpec& job, JobOptions& options)
{
    ReadSync(section, job, options);
    options.recipe = ReadRecipe(section);
    options.overlap = ReadOverlap(section);
    options.jitter = section.Get("jitter", REAL, options.jitter);
    if (section.Has("straggler"))
    {
        options.straggler = ReadStraggler(section.GetSection("straggler"));
    }
    options.compression = ReadCompression(section);
}

LossCurve
ReadLossShape(Section& section)
{
    if (section.Has("file"))
    {
        section.AllowOnly({"file", "noise"});
        const std::string path = section.RequirePath("file");
        return section.Blame(
            [&] { return section.ReadOnce("loss " + path, [&] { return ReadLossCurve(path); }); },
            "file");
    }
    section.AllowOnly({"kind", "a", "b", "c", "noise", "file"});
    const bool isInverse = section.Choose("kind", {"inverse", "exponential"}) == "inverse";
    const double a = section.Require("a", REAL);
    const double b = section.Require("b", REAL);
    const double c = section.Get("c", REAL, 0.0);
    return section.Blame(
        [&] { return isInverse ? LossCurve::Inverse(a, b, c) : LossCurve::Exponential(a, b, c); });
}

LossCurve
ReadLoss(Section section)
{
    LossCurve curve = ReadLossShape(section);
    const double noise = section.Get("noise", REAL, 0.0);
    section.Blame([&] { curve.Noise(noise); });
    return curve;
}

Convergence
ReadConvergence(Section section)
{
    section.AllowOnly({"target", "drop", "epochs"});
    Convergence convergence{section.Find("target", REAL), section.Find("drop", REAL)};
    if (convergence.drop)
    {
        convergence.window = section.Get("epochs", COUNT, convergence.window);
    }
    else if (!convergence.target || section.Has("epochs"))
    {
        section.Fail("", "give a `target` loss, or a `drop` over so many `epochs`");
    }
    return convergence;
}

void
ReadLength(Section& section, JobSpec& job)
{
    if (section.Has("epochs") && section.Has("iterations"))
    {
        section.Fail("epochs", "give it or iterations, not both");
    }
    job.iterations = section.Find("iterations", LARGE_COUNT).value_or(0);
    const uint64_t measured = job.loss ? job.loss->GetLength().value_or(0) : 0;
    if (section.Has("epochs") || (measured > 0 && job.iterations == 0))
    {
        const uint64_t epochs = section.Get("epochs", LARGE_COUNT, measured);
        const uint64_t length = section.Require("iterations_per_epoch", LARGE_COUNT);
        job = section.Blame([&] { return Job(job).Epochs(epochs, length).GetSpec(); });
    }
    job.iterationsPerEpoch = section.Find("iterations_per_epoch", LARGE_COUNT).value_or(0);
}

Utility
ReadUtility(Section section)
{
    using Shape = Utility::Shape;
    section.RequireKey("kind");
    Utility utility;
    utility.shape = section.ChooseValue<Shape>("kind",
                                               {{"sigmoid", Shape::Sigmoid},
                                                {"linear", Shape::Linear},
                                                {"step", Shape::Step},
                                                {"constant", Shape::Constant}});
    utility.value = section.Get("value", REAL, utility.value);
    std::vector<std::string> keys{"kind", "value"};
    if (utility.shape != Shape::Constant)
    {
        utility.target = section.Require(keys.emplace_back("target"), TIME);
    }
    if (utility.shape == Shape::Sigmoid || utility.shape == Shape::Linear)
    {
        utility.scale = section.Require(keys.emplace_back("scale"), TIME);
    }
    section.AllowOnly(keys);
    return utility;
}

Demand
ReadDemand(Section& section, const std::string& task)
{
    const double bandwidth = section.Find("bandwidth_per_" + task, RATE).value_or(0);
    return {section.Find("cpus_per_" + task, COUNT).value_or(0),
            section.Find("memory_per_" + task, SIZE).value_or(0),
            static_cast<uint64_t>(std::llround(std::min(bandwidth, 0x1p62)))};
}

RestartCosts
ReadCosts(Section section)
{
    section.AllowOnly({"preempt", "resize", "migrate"});
    const RestartCosts usual;
    return {section.Get("preempt", TIME, usual.preempt),
            section.Get("resize", TIME, usual.resize),
            section.Get("migrate", TIME, usual.migrate)};
}

JobChange
ReadChange(Section& section)
{
    using Action = JobChange::Action;
    section.AllowOnly({"at", "action", "workers", "servers", "hosts", "server_hosts"});
    section.RequireKey("action");
    return {section.Require("at", TIME),
            section.ChooseValue<Action>("action",
                                        {{"preempt", Action::Preempt},
                                         {"resume", Action::Resume},
                                         {"resize", Action::Resize},
                                         {"migrate", Action::Migrate}}),
            section.Find("workers", COUNT).value_or(0),
            section.Find("servers", COUNT).value_or(0),
            {section.GetCounts("hosts"), section.GetCounts("server_hosts")}};
}

/// The keys that say how long it trains, what it needs and is worth, and what is done to it.
void
ReadLifeKeys(Section& section, JobSpec& job, JobOptions& options)
{
    if (section.Has("loss"))
    {
        job.loss = std::make_shared<const LossCurve>(ReadLoss(section.GetSection("loss")));
    }
    ReadLength(section, job);
    if (section.Has("converge"))
    {
        options.convergence = ReadConvergence(section.GetSection("converge"));
    }
    job.deadline = section.Find("deadline", TIME);
    if (section.Has("utility"))
    {
        options.utility = ReadUtility(section.GetSection("utility"));
    }
    job.workerDemand = ReadDemand(section, "worker");
    job.serverDemand = ReadDemand(section, "server");
    options.maxWorkers = section.Find("max_workers", COUNT).value_or(0);
    options.costs = ReadCosts(section.GetSection("costs"));
    for (Section& change : section.GetSections("changes"))
    {
        options.changes.push_back(ReadChange(change));
    }
}

/// The keys that go into JobOptions.
const std::vector<std::string>&
GetOptionKeys()
{
    static const std::vector<std::string> keys{"staleness",
                                               "shards",
                                               "servers_on",
                                               "aggregate_in_host",
                                               "parallel",
                                               "batch",
                                               "recompute",
                                               "overlap",
                                               "jitter",
                                               "straggler",
                                               "compression",
                                               "converge",
                                               "utility",
                                               "costs",
                                               "max_workers",
                                               "changes"};
    return keys;
}

} // namespace

void
AllowJobKeys(const Section& section, std::vector<std::string> keys)
{
    keys.insert(keys.end(),
                {"name",
                 "model",
                 "workers",
                 "gpus_per_worker",
                 "sync",
                 "servers",
                 "iterations",
                 "hosts",
                 "server_hosts",
                 "priority",
                 "cc",
                 "epochs",
                 "iterations_per_epoch",
                 "loss",
                 "deadline",
                 "cpus_per_worker",
                 "memory_per_worker",
                 "bandwidth_per_worker",
                 "cpus_per_server",
                 "memory_per_server",
                 "bandwidth_per_server"});
    keys.insert(keys.end(), GetOptionKeys().begin(), GetOptionKeys().end());
    section.AllowOnly(keys);
}

JobSpec
ReadJobKeys(Section& section)
{
    JobSpec job;
    if (section.IsLeftBlank("name"))
    {
        section.Fail("name", "is empty; to name a job null or ~, put that in quotes");
    }
    job.name = section.Find("name", TEXT).value_or("");
    job.placement.workers = section.GetCounts("hosts");
    job.workers = job.placement.workers.empty()
                      ? section.Find("workers", COUNT).value_or(0)
                      : section.Get<uint32_t>("workers", COUNT, job.placement.workers.size());
    job.gpusPerWorker = section.Get("gpus_per_worker", COUNT, job.gpusPerWorker);
    job.priority = section.Find("priority", COUNT);
    job.congestionControl = section.Find("cc", TEXT).value_or("");

    JobOptions options;
    ReadExchangeKeys(section, job, options);
    ReadLifeKeys(section, job, options);
    // Jobs with the default options share them.
    if (std::any_of(GetOptionKeys().begin(), GetOptionKeys().end(), [&](const std::string& key) {
            return section.Has(key);
        }))
    {
        job.options.Edit() = std::move(options);
    }
    return job;
}

} // namespace ns3::dml::detail
