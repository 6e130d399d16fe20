// SPDX-License-Identifier: GPL-2.0-only

#include "dml-bindings.h"

#include "ns3/dml-error.h"
#include "ns3/rng-seed-manager.h"
#include "ns3/simulator.h"

namespace ns3::dml::python
{
namespace
{

using View = Handle<const ClusterView>;

std::optional<double>
ToOptionalSeconds(const std::optional<Time>& time)
{
    return time ? std::optional(ToSeconds(*time)) : std::nullopt;
}

Resources
ToResources(const Demand& demand, uint32_t gpus)
{
    return {gpus, demand.cpus, demand.memory, demand.bandwidth};
}

void
BindValues(py::module_& module)
{
    py::class_<Resources>(module, "Resources")
        .def_readonly("gpus", &Resources::gpus)
        .def_readonly("cpus", &Resources::cpus)
        .def_readonly("memory", &Resources::memory)
        .def_readonly("bandwidth", &Resources::bandwidth)
        .def("__repr__", [](const Resources& has) {
            return detail::Concat("Resources(gpus=",
                                  has.gpus,
                                  ", cpus=",
                                  has.cpus,
                                  ", memory=",
                                  has.memory,
                                  ", bandwidth=",
                                  has.bandwidth,
                                  ')');
        });
    py::class_<AggregatorUse>(module, "AggregatorUse")
        .def_readonly("wanted", &AggregatorUse::wanted)
        .def_readonly("share", &AggregatorUse::share);
    py::class_<LinkSpec>(module, "Link")
        .def_readonly("source", &LinkSpec::from)
        .def_readonly("target", &LinkSpec::to)
        .def_readonly("rate", &LinkSpec::rate)
        .def_readonly("is_up", &LinkSpec::isUp)
        .def_property_readonly("delay", [](const LinkSpec& link) { return ToSeconds(link.delay); })
        .def("__repr__", [](const LinkSpec& link) {
            return detail::Concat("<Link from ", link.from, " to ", link.to, '>');
        });
    py::class_<JobFlow>(module, "JobFlow")
        .def_readonly("source", &JobFlow::source)
        .def_readonly("destination", &JobFlow::destination)
        .def_readonly("bytes_per_iteration", &JobFlow::bytesPerIteration)
        .def_readonly("is_pull", &JobFlow::isPull)
        .def_readonly("route", &JobFlow::route)
        .def_readonly("links", &JobFlow::links)
        .def("__repr__", [](const JobFlow& flow) {
            return detail::Concat("<JobFlow from ", flow.source, " to ", flow.destination, '>');
        });
}

/// Python gets copies, which it may keep.
void
BindJob(py::module_& module)
{
    py::class_<JobState> type(module, "Job");
    const auto add = [&type](const char* name, py::object (*get)(const JobState&)) {
        type.def_property_readonly(name, get);
    };
    // One signature for all, since each further one costs pybind11 a set of templates.
#define DML_JOB_PROPERTY(name, value) add(name, [](const JobState& job) { return py::cast(value); })
    DML_JOB_PROPERTY("id", job.id);
    DML_JOB_PROPERTY("name", job.spec.name);
    DML_JOB_PROPERTY("status",
                     std::string(job.status == JobStatus::Running ? "running" : "waiting"));
    DML_JOB_PROPERTY("model", job.spec.model.name);
    DML_JOB_PROPERTY("gradient_bytes", job.spec.model.gradientBytes);
    DML_JOB_PROPERTY("compute", ToSeconds(job.spec.model.compute));
    DML_JOB_PROPERTY("sync", job.spec.sync);
    DML_JOB_PROPERTY("workers", job.spec.workers);
    DML_JOB_PROPERTY("servers", job.spec.servers);
    DML_JOB_PROPERTY("gpus", uint64_t{job.spec.workers} * job.spec.gpusPerWorker);
    DML_JOB_PROPERTY("worker_demand", ToResources(job.spec.workerDemand, job.spec.gpusPerWorker));
    DML_JOB_PROPERTY("server_demand", ToResources(job.spec.serverDemand, 0));
    DML_JOB_PROPERTY("submitted_workers", job.submittedWorkers);
    DML_JOB_PROPERTY("submitted_servers", job.submittedServers);
    DML_JOB_PROPERTY("max_workers", job.GetMaxWorkers());
    DML_JOB_PROPERTY("arrival", ToSeconds(job.arrival));
    DML_JOB_PROPERTY("start", ToOptionalSeconds(job.start));
    DML_JOB_PROPERTY("deadline", ToOptionalSeconds(job.spec.deadline));
    DML_JOB_PROPERTY("ready_at", ToSeconds(job.readyAt));
    DML_JOB_PROPERTY("iterations", job.spec.iterations);
    DML_JOB_PROPERTY("iterations_done", job.iterationsDone);
    DML_JOB_PROPERTY("iterations_per_epoch", job.spec.iterationsPerEpoch);
    DML_JOB_PROPERTY("epochs_done", job.epochsDone);
    DML_JOB_PROPERTY("batches", job.batches);
    DML_JOB_PROPERTY("batches_done", job.batchesDone);
    DML_JOB_PROPERTY("losses", job.losses);
    DML_JOB_PROPERTY("training_time", ToSeconds(job.trainingTime));
    DML_JOB_PROPERTY("ideal_iteration", ToSeconds(job.idealIteration));
    DML_JOB_PROPERTY("shortest_iteration", ToSeconds(job.shortestIteration));
    DML_JOB_PROPERTY("restarts", job.restarts);
    DML_JOB_PROPERTY("hosts", job.placement.workers);
    DML_JOB_PROPERTY("server_hosts", job.placement.servers);
    DML_JOB_PROPERTY("traffic_class", job.trafficClass);
    DML_JOB_PROPERTY("link_bytes", job.linkBytes);
#undef DML_JOB_PROPERTY
    type.def(
            "utility",
            [](const JobState& job, double seconds) {
                const std::optional<Utility>& utility = job.spec.options->utility;
                const Time time = FromSeconds(seconds, "completion_time");
                return utility ? std::optional(utility->GetValue(time)) : std::nullopt;
            },
            py::arg("completion_time"))
        .def("__copy__", [](const py::object& job) { return job; })
        .def("__deepcopy__", [](const py::object& job, const py::object& /*memo*/) { return job; })
        .def("__hash__", [](const JobState& job) { return job.id; })
        .def(
            "__eq__",
            [](const JobState& a, const JobState& b) { return a.id == b.id; },
            py::is_operator())
        .def("__repr__", [](const JobState& job) {
            return detail::Concat("<Job ", job.id, " '", job.spec.name, "'>");
        });
}

template <typename Ids>
std::vector<JobState>
CopyJobs(const View& view, const Ids& ids)
{
    std::vector<JobState> jobs;
    jobs.reserve(ids.size());
    for (const JobId id : ids)
    {
        jobs.push_back(view->GetJob(id));
    }
    return jobs;
}

uint32_t
RequireBelow(size_t count, int64_t index, const char* kind)
{
    if (index < 0 || static_cast<size_t>(index) >= count)
    {
        throw Error(detail::Concat("there is no ", kind, ' ', index));
    }
    return static_cast<uint32_t>(index);
}

NodeId
RequireNode(const View& view, int64_t node)
{
    return RequireBelow(view->GetTopology().GetNodeCount(), node, "node");
}

NodeId
RequireHost(const View& view, int64_t host)
{
    view->GetTopology().RequireHost(RequireNode(view, host), "");
    return static_cast<NodeId>(host);
}

LinkShares
GetRouteLinks(const View& view, const JobState& job, int64_t flow, int64_t route)
{
    constexpr size_t NUMBERS = size_t{1} << 32;
    return view->GetRouteLinks(job.id,
                               RequireBelow(NUMBERS, flow, "flow"),
                               RequireBelow(NUMBERS, route, "route"));
}

void
BindClusterView(py::module_& module)
{
    py::class_<View>(module, "ClusterView")
        .def_property_readonly("now",
                               [](const View& view) {
                                   view.Check();
                                   return ToSeconds(Simulator::Now());
                               })
        .def_property_readonly("seed",
                               [](const View& view) {
                                   view.Check();
                                   return RngSeedManager::GetRun();
                               })
        .def_property_readonly("waiting",
                               [](const View& view) { return CopyJobs(view, view->GetWaiting()); })
        .def_property_readonly("running",
                               [](const View& view) { return CopyJobs(view, view->GetRunning()); })
        .def_property_readonly("classes", [](const View& view) { return view->GetClassCount(); })
        .def_property_readonly("free_gpus", [](const View& view) { return view->GetFreeGpus(); })
        .def_property_readonly("hosts",
                               [](const View& view) { return view->GetTopology().GetHosts(); })
        .def_property_readonly("links",
                               [](const View& view) { return view->GetTopology().GetLinks(); })
        .def_property_readonly("link_changes",
                               [](const View& view) { return view->CountLinkChanges(); })
        .def(
            "are_joined",
            [](const View& view, int64_t a, int64_t b) {
                return view->AreJoined(RequireHost(view, a), RequireHost(view, b));
            },
            py::arg("a"),
            py::arg("b"))
        .def(
            "estimate_iteration",
            [](const View& view, const JobState& job) {
                return ToSeconds(view->GetIterationEstimate(job.id));
            },
            py::arg("job"))
        .def(
            "free",
            [](const View& view, int64_t host) { return view->GetFree(RequireHost(view, host)); },
            py::arg("host"))
        .def(
            "capacity",
            [](const View& view, int64_t host) {
                return view->GetCapacity(RequireHost(view, host));
            },
            py::arg("host"))
        .def(
            "worker_room",
            [](const View& view, const JobState& job, int64_t host) {
                return view->GetWorkerRoom(job.spec, RequireHost(view, host));
            },
            py::arg("job"),
            py::arg("host"))
        .def(
            "server_room",
            [](const View& view, const JobState& job, const std::vector<NodeId>& workers) {
                return view->GetServerRoom(job.spec, workers);
            },
            py::arg("job"),
            py::arg("workers"))
        .def(
            "node_name",
            [](const View& view, int64_t node) {
                return view->GetTopology().GetName(RequireNode(view, node));
            },
            py::arg("node"))
        .def(
            "links_from",
            [](const View& view, int64_t node) {
                return view->GetTopology().GetLinksFrom(RequireNode(view, node));
            },
            py::arg("node"))
        .def(
            "link_bytes",
            [](const View& view, int64_t link) {
                return view->GetLinkBytes(
                    RequireBelow(view->GetTopology().GetLinks().size(), link, "link"));
            },
            py::arg("link"))
        .def(
            "flows",
            [](const View& view, const JobState& job) { return view->GetFlows(job.id); },
            py::arg("job"))
        .def(
            "aggregator_use",
            [](const View& view, const JobState& job) { return view->GetAggregatorUse(job.id); },
            py::arg("job"))
        .def(
            "aggregator_memory",
            [](const View& view, int64_t node) {
                return view->GetAggregatorMemory(RequireNode(view, node));
            },
            py::arg("node"))
        .def("route_links", GetRouteLinks, py::arg("job"), py::arg("flow"), py::arg("route"));
}

} // namespace

py::object
WrapView(const ViewLoan& loan)
{
    return py::cast(
        loan.GetHandle("this view is out of date: one is valid only until the run goes on"));
}

void
BindView(py::module_& module)
{
    BindValues(module);
    BindJob(module);
    BindClusterView(module);
}

} // namespace ns3::dml::python
