// SPDX-License-Identifier: GPL-2.0-only

#include "dml-sections.h"

#include "ns3/dml-flow-file.h"
#include "ns3/dml-flow-size-file.h"
#include "ns3/dml-router.h"

#include <set>

namespace ns3::dml::detail
{

namespace
{

BackgroundSpec
ReadBackgroundPattern(Section& section)
{
    const auto allow = [&section](std::vector<std::string> keys) {
        keys.insert(keys.end(), {"kind", "hosts", "start", "until", "priority", "cc"});
        section.AllowOnly(keys);
    };
    if (!section.Has("kind"))
    {
        allow({"sizes", "size_unit", "load", "senders", "size", "every", "dst"});
        section.Fail("kind", "a value is required: poisson or incast");
    }
    if (section.Choose("kind", {"poisson", "incast"}) == "poisson")
    {
        allow({"sizes", "size_unit", "load"});
        const std::string path = section.RequirePath("sizes");
        const std::optional<uint64_t> unit = section.Find("size_unit", SIZE);
        const FlowSizeFile file = section.Blame([&] { return ReadFlowSizeFile(path, unit); },
                                                unit == 0U ? "size_unit" : "sizes");
        section.Record("size_unit", SIZE.format(file.unit));
        section.Note(file.description);
        return {PoissonFlows{file.sizes, section.Require("load", REAL)}};
    }
    allow({"senders", "size", "every", "dst"});
    return {Incasts{section.Require("senders", COUNT),
                    section.Require("size", SIZE),
                    section.Require("every", TIME),
                    section.Find("dst", COUNT)}};
}

struct FlowCounts
{
    size_t all = 0;
    size_t endless = 0;
};

/// Adds flows, and finds a missing route now instead of when the flow starts.
class FlowAdder
{
  public:
    explicit FlowAdder(Simulation& simulation)
        : m_simulation(simulation),
          m_router(simulation.GetTopology())
    {
    }

    void Add(const FlowSpec& flow)
    {
        m_simulation.AddFlow(flow);
        if (m_router.GetNextLinks(flow.source, flow.destination).empty())
        {
            throw Error(
                "dst",
                Concat("no route leads from host ", flow.source, " to host ", flow.destination));
        }
        ++counts.all;
        counts.endless += flow.isEndless ? 1 : 0;
    }

    FlowCounts counts;

  private:
    Simulation& m_simulation;
    Router m_router;
};

FlowCounts
ReadListedFlows(Section& scenario, Simulation& simulation)
{
    FlowAdder adder(simulation);
    for (Section& section : scenario.GetSections("flows"))
    {
        section.AllowOnly({"src", "dst", "size", "start", "rate", "priority", "cc"});
        FlowSpec flow;
        flow.source = section.Require("src", COUNT);
        flow.destination = section.Require("dst", COUNT);
        flow.isEndless = section.Require("size", TEXT) == "endless";
        flow.bytes = flow.isEndless ? 0 : section.Require("size", SIZE);
        flow.start = section.Get("start", TIME, flow.start);
        flow.rate = section.Find("rate", RATE);
        flow.priority = section.Find("priority", COUNT);
        flow.congestionControl = section.Find("cc", TEXT).value_or("");
        section.Blame([&] { adder.Add(flow); });
    }
    return adder.counts;
}

/// HPCC's switches and ConWeave's put class 0 first, and serve the others in turn.
void
WarnOfStrictClasses(const Section& section, const FlowFile& file, const NetworkConfig& network)
{
    std::set<uint32_t> classes;
    for (const FlowSpec& flow : file.flows)
    {
        classes.insert(flow.priority.value_or(0));
    }
    classes.erase(0);
    if (file.format != "htsim" && classes.size() > 1 && !network.roundRobin)
    {
        section.Warn("file",
                     "its classes are served by strict priority, whereas HPCC's switches serve "
                     "them in turn; for that set network.class_service to round-robin");
    }
}

FlowCounts
ReadFlowsFromFile(Section section, Simulation& simulation)
{
    if (section.Has("src") || section.Has("dst"))
    {
        section.Fail("", "expected a list, with a dash before each item");
    }
    section.AllowOnly({"file", "format", "start_unit", "rate", "priority", "cc"});
    const std::string path = section.RequirePath("file");
    FlowFileOptions options;
    options.format = section.Choose("format", {"auto", "hpcc", "conweave", "ns3-rdma", "htsim"});
    if (section.Has("start_unit"))
    {
        options.startUnit = section.Choose("start_unit", {"s", "ms", "us", "ns", "ps"});
    }
    options.priority = section.Find("priority", COUNT);
    options.packetBytes = simulation.GetNetwork().payload;
    const std::optional<double> rate = section.Find("rate", RATE);
    const std::string congestionControl = section.Find("cc", TEXT).value_or("");
    FlowFile file = section.Blame([&] { return ReadFlowFile(path, options); }, "file");
    section.Record("start_unit", file.startUnit);

    FlowAdder adder(simulation);
    for (size_t i = 0; i < file.flows.size(); ++i)
    {
        try
        {
            file.flows[i].congestionControl = congestionControl;
            file.flows[i].rate = rate;
            adder.Add(file.flows[i]);
        }
        catch (const Error& error)
        {
            if (section.Has(error.GetKey()))
            {
                section.Fail(error.GetKey(), error.GetCause());
            }
            throw LocatedError(Concat(path, ':', file.lines[i]),
                               error.GetKey(),
                               error.GetCause() +
                                   (error.GetKey() == "priority"
                                        ? "; raise network.classes, or set flows.priority"
                                        : ""));
        }
    }
    WarnOfStrictClasses(section, file, simulation.GetNetwork());
    section.Note(file.description);
    return adder.counts;
}

size_t
ReadBackground(Section& scenario, Simulation& simulation, bool hasEnd)
{
    std::vector<Section> sections = scenario.GetSections("background");
    for (Section& section : sections)
    {
        BackgroundSpec traffic = ReadBackgroundPattern(section);
        traffic.hosts = section.GetCounts("hosts");
        if (section.Has("hosts") && traffic.hosts.empty())
        {
            section.Fail("hosts", "is empty; leave it out for all hosts");
        }
        traffic.start = section.Get("start", TIME, traffic.start);
        traffic.until = section.Find("until", TIME);
        traffic.priority = section.Find("priority", COUNT);
        traffic.congestionControl = section.Find("cc", TEXT).value_or("");
        section.Blame([&] { simulation.AddBackground(traffic); });
        hasEnd = hasEnd || traffic.until;
    }
    if (!sections.empty() && !hasEnd)
    {
        scenario.Fail("background", ENDLESS_RUN);
    }
    return sections.size();
}

} // namespace

size_t
ReadTraffic(Section& scenario, Simulation& simulation, bool hasEnd)
{
    const FlowCounts flows = scenario.GetKind("flows") == Document::Kind::Map
                                 ? ReadFlowsFromFile(scenario.GetSection("flows"), simulation)
                                 : ReadListedFlows(scenario, simulation);
    hasEnd = hasEnd || flows.all > flows.endless;
    const size_t background = ReadBackground(scenario, simulation, hasEnd);
    if (flows.endless > 0 && background == 0 && !hasEnd)
    {
        scenario.Fail("flows", "all are endless, so the run needs a job or `stop` to end it");
    }
    return flows.all + background;
}

} // namespace ns3::dml::detail
