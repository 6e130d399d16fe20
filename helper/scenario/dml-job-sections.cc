// SPDX-License-Identifier: GPL-2.0-only

#include "dml-sections.h"

#include "ns3/dml-fabric-helper.h"
#include "ns3/dml-job-check.h"
#include "ns3/dml-poisson-arrivals.h"

namespace ns3::dml::detail
{

namespace
{

JobSpec
ReadJob(Section& section)
{
    JobSpec job = ReadJobKeys(section);
    if (section.Has("workload"))
    {
        if (section.Has("model"))
        {
            section.Fail("workload", "give it or a model, not both");
        }
        job.model = ReadWorkload(section.GetSection("workload"));
        if (job.workers == 0 && job.model.workload->ranks == 0)
        {
            section.Fail("workers", "a value is required, since the workload's file does not say");
        }
        job.workers = section.Get("workers",
                                  COUNT,
                                  job.workers > 0 ? job.workers : job.model.workload->ranks);
        return job;
    }
    NamedModel model = ReadModel(section, "model");
    job.model = std::move(model.profile);
    if (!model.sync.empty() && !section.Has("sync"))
    {
        section.Record("sync", job.sync = model.sync);
    }
    return job;
}

size_t
ReadOasisArrivals(Section& section, Simulation& simulation)
{
    section.AllowOnly(
        {"kind", "count", "slots", "slot", "most_workers", "work", "batches_per_slot"});
    OasisArrivals arrivals;
    arrivals.count = section.Require("count", COUNT);
    arrivals.slots = section.Get("slots", COUNT, arrivals.slots);
    arrivals.slot = section.Get("slot", TIME, arrivals.slot);
    arrivals.mostWorkers = section.Get("most_workers", COUNT, arrivals.mostWorkers);
    arrivals.work = section.Get("work", REAL, arrivals.work);
    arrivals.batchesPerSlot = section.Get("batches_per_slot", COUNT, arrivals.batchesPerSlot);
    section.Blame([&] { simulation.Submit(arrivals); });
    return arrivals.count;
}

} // namespace

size_t
ReadJobs(Section& scenario, Simulation& simulation)
{
    std::vector<Section> sections = scenario.GetSections("jobs");
    for (Section& section : sections)
    {
        AllowJobKeys(section, {"arrival", "workload"});
        // Keeps the first place in scenario.yaml for a name that is made up below.
        section.Record("name", "");
        const JobSpec job = ReadJob(section);
        const Time arrival = section.Get("arrival", TIME, Time(0));
        section.Record("name", section.Blame([&] { return simulation.Submit(job, arrival); }));
    }
    return sections.size();
}

size_t
ReadArrivals(Section& scenario, Simulation& simulation)
{
    if (!scenario.Has("arrivals"))
    {
        return 0;
    }
    Section section = scenario.GetSection("arrivals");
    if (section.Choose("kind", {"poisson", "oasis"}) == "oasis")
    {
        return ReadOasisArrivals(section, simulation);
    }
    section.AllowOnly({"kind", "count", "mean_gap", "start", "mix"});
    const uint32_t count = section.Require("count", COUNT);
    const Time meanGap = section.Require("mean_gap", TIME);
    PoissonArrivals arrivals = section.Blame([&] { return PoissonArrivals(count, meanGap); });
    arrivals.Start(section.Get("start", TIME, Time(0)));
    for (Section& kind : section.GetSections("mix"))
    {
        AllowJobKeys(kind, {"weight", "workload"});
        const JobSpec job = ReadJob(kind);
        const double weight = kind.Get("weight", REAL, 1.0);
        kind.Blame([&] {
            const Topology& topology = simulation.GetTopology();
            CheckJob(job, topology, Reach(topology), simulation.GetNetwork().classes);
            CheckCongestionControl(job.congestionControl, simulation.GetNetwork());
            arrivals.Add(job, weight);
        });
    }
    section.Blame([&] { simulation.Submit(arrivals); });
    return count;
}

} // namespace ns3::dml::detail
