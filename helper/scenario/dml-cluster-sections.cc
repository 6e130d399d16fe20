// SPDX-License-Identifier: GPL-2.0-only

#include "dml-sections.h"

#include "ns3/dml-fabric-helper.h"
#include "ns3/dml-network-needs.h"
#include "ns3/dml-text.h"
#include "ns3/dml-topology-file.h"

#include <algorithm>
#include <set>

namespace ns3::dml::detail
{
namespace
{

void
AllowShapeKeys(const Section& section, std::vector<std::string> keys)
{
    keys.insert(keys.end(), {"kind", "rate", "fabric_rate", "delay", "loss", "nics"});
    section.AllowOnly(keys);
}

template <typename Shape>
Topology
ReadWiring(Section& section, Shape shape)
{
    const Wiring defaults;
    const double rate = section.Get("rate", RATE, defaults.rate);
    shape.Rate(rate);
    shape.FabricRate(section.Get("fabric_rate", RATE, rate));
    shape.Delay(section.Get("delay", TIME, defaults.delay));
    shape.Loss(section.Get("loss", REAL, defaults.loss));
    shape.Nics(section.Get("nics", COUNT, defaults.nics));
    return section.Blame([&] { return shape.Build(); });
}

std::optional<uint64_t>
FindSizeUnless(Section& section, const std::string& key, const std::string& word)
{
    return section.Get(key, TEXT, word) == word ? std::nullopt : section.Find(key, SIZE);
}

/// Those that a congestion control's NetworkNeeds can set.
void
ReadNeededKeys(Section& section, NetworkConfig& config)
{
    config.ackEvery = section.Get("ack_every", COUNT, config.ackEvery);
    config.pfc = section.Get("pfc", FLAG, config.pfc);
    config.routing = section.Get("routing", TEXT, config.routing);
    config.trimming = section.Get("trimming", FLAG, config.trimming);
    config.queueLimit = section.Get("queue_limit", SIZE, config.queueLimit);
    for (const char* key : {"ack_every", "pfc", "routing", "trimming", "queue_limit"})
    {
        if (section.Has(key))
        {
            config.kept.insert(key);
        }
    }
}

bool
NamesNodes(const Document& keys)
{
    static const std::set<std::string> traffic{"flows", "background", "faults"};
    static const std::set<std::string> lists{"hosts", "server_hosts", "groups", "links"};
    return (!keys.children.empty() &&
            (traffic.count(keys.key) != 0 ||
             (keys.kind == Document::Kind::List && lists.count(keys.key) != 0))) ||
           std::any_of(keys.children.begin(), keys.children.end(), NamesNodes);
}

Topology
ReadTopologyFromFile(Section& section, bool prefersServers)
{
    section.AllowOnly({"kind", "file", "format", "servers"});
    const std::string path = section.RequirePath("file");
    const std::string format =
        section.Choose("format", {"auto", "hpcc", "ns3-datacenter", "simai", "htsim"});
    const bool joinsServers = section.Find("servers", FLAG).value_or(prefersServers);
    TopologyFile file =
        section.Blame([&] { return ReadTopologyFile(path, format, joinsServers); }, "file");
    if (file.format == "simai")
    {
        section.Record("servers", FLAG.format(joinsServers));
        if (!joinsServers && !section.Has("servers"))
        {
            file.description +=
                "; `servers: true` joins the GPUs into servers, which are numbered from 0";
        }
    }
    section.Note(file.description);
    return std::move(file.topology);
}

Topology
ReadShape(Section section, bool prefersServers)
{
    if (!section.Has("kind"))
    {
        AllowShapeKeys(section,
                       {"hosts",
                        "hosts_per_side",
                        "leaves",
                        "spines",
                        "hosts_per_leaf",
                        "k",
                        "file",
                        "format"});
        section.Fail("kind",
                     "a value is required: star, dumbbell, leaf-spine, fat-tree, rail or file");
    }
    const std::string kind =
        section.Choose("kind", {"star", "dumbbell", "leaf-spine", "fat-tree", "rail", "file"});
    if (kind == "file")
    {
        return ReadTopologyFromFile(section, prefersServers);
    }
    if (kind == "rail")
    {
        AllowShapeKeys(section, {"hosts", "hosts_per_leaf", "spines"});
        section.RequireKey("nics");
        const uint32_t hosts = section.Require("hosts", COUNT);
        Rail shape = Rail().Hosts(hosts).HostsPerLeaf(section.Get("hosts_per_leaf", COUNT, hosts));
        return ReadWiring(section, shape.Spines(section.Get("spines", COUNT, 0U)));
    }
    if (kind == "star")
    {
        AllowShapeKeys(section, {"hosts"});
        return ReadWiring(section, Star().Hosts(section.Require("hosts", COUNT)));
    }
    if (kind == "dumbbell")
    {
        AllowShapeKeys(section, {"hosts_per_side"});
        return ReadWiring(section,
                          Dumbbell().HostsPerSide(section.Require("hosts_per_side", COUNT)));
    }
    if (kind == "fat-tree")
    {
        AllowShapeKeys(section, {"k"});
        return ReadWiring(section, FatTree().K(section.Require("k", COUNT)));
    }
    AllowShapeKeys(section, {"leaves", "spines", "hosts_per_leaf"});
    LeafSpine shape;
    shape.Leaves(section.Require("leaves", COUNT));
    shape.Spines(section.Require("spines", COUNT));
    shape.HostsPerLeaf(section.Require("hosts_per_leaf", COUNT));
    return ReadWiring(section, shape);
}

} // namespace

Topology
ReadTopology(Section& scenario)
{
    scenario.RequireKey("topology");
    // Ids and hosts of one GPU mean what they do in SimAI, whose hosts are GPUs.
    Document scrap;
    const bool namesGpus =
        NamesNodes(scenario.GetSource()) ||
        scenario.RecordingInto(scrap).GetSection("hosts").Find("gpus", COUNT) == 1U;
    Topology topology = ReadShape(scenario.GetSection("topology"), !namesGpus);
    ReadHosts(scenario, topology);
    return topology;
}

void
ReadInterference(Section& scenario, Simulation& simulation)
{
    Section section = scenario.GetSection("hosts");
    if (section.GetKind("interference") == Document::Kind::Map)
    {
        Section table = section.GetSection("interference");
        table.AllowOnly({"file", "gpu"});
        const std::string path = table.RequirePath("file");
        const std::string gpu = table.Find("gpu", TEXT).value_or("");
        simulation.SetInterference(table.Blame([&] { return ReadSlowdownTable(path, gpu); }));
        return;
    }
    const auto name = section.Get<std::string>("interference", TEXT, "none");
    section.Blame([&] { simulation.SetInterference(name); });
}

void
ReadNetwork(Section& scenario, Simulation& simulation)
{
    const NamedScheduler scheduler = PeekAtScheduler(scenario);
    Section section = scenario.GetSection("network");
    section.AllowOnly({"transport",
                       "cc",
                       "payload",
                       "overhead",
                       "ack_every",
                       "classes",
                       "class_service",
                       "pfc",
                       "buffer",
                       "routing",
                       "recovery",
                       "stripe",
                       "trimming",
                       "queue_limit",
                       "aggregator_memory"});
    NetworkConfig config;
    config.transport = section.Choose("transport", {"rdma", "tcp", "fluid"});
    config.congestionControl = section.Find("cc", TEXT).value_or("");
    config.congestionControl = ChooseCongestionControl(scheduler, config);
    if (!config.IsFluid() && !section.Has("cc"))
    {
        const std::string& chosen = config.congestionControl;
        config.congestionControl =
            section.Get("cc", TEXT, chosen.empty() ? GetDefaultCongestionControl(config) : chosen);
    }
    config.payload = section.Get("payload", PACKET_SIZE, config.payload);
    config.overhead = section.Get("overhead", PACKET_SIZE, config.overhead);
    config.classes = section.Get("classes", COUNT, config.classes);
    config.roundRobin = section.Choose("class_service", {"strict", "round-robin"}) != "strict";
    config.buffer = FindSizeUnless(section, "buffer", "auto");
    config.recovery = section.ChooseValue<Recovery>("recovery",
                                                    {{"auto", Recovery::Auto},
                                                     {"go-back-n", Recovery::GoBackN},
                                                     {"selective", Recovery::Selective}});
    config.stripe = section.Get("stripe", FLAG, config.stripe);
    config.aggregatorMemory = FindSizeUnless(section, "aggregator_memory", "auto");
    // Once for what is given, and again to record what the congestion control has added.
    ReadNeededKeys(section, config);
    config = section.Blame([&] {
        config.Check();
        CheckCongestionControl(config.congestionControl, config);
        return MeetNetworkNeeds(config, simulation.GetTopology());
    });
    ReadNeededKeys(section, config);
    NetworkConfig own;
    own.transport = config.transport;
    own.congestionControl = config.congestionControl;
    if (config.pfc &&
        !section.Blame([&] { return MeetNetworkNeeds(own, simulation.GetTopology()); }).pfc)
    {
        section.Warn("pfc",
                     "is true, though " + Quote(config.congestionControl) +
                         " is made for a network without PFC; the keys that a scenario gives win "
                         "over those that it brings");
    }
    section.Blame([&] { simulation.SetNetwork(config); });
}

std::vector<LinkId>
FindCables(const Section& section,
           const std::string& key,
           const std::vector<std::string>& ends,
           const Topology& topology)
{
    if (ends.size() != 2)
    {
        section.Fail(key,
                     "expected the two ends of a link, such as [leaf0, spine1] or [host3, leaf0]");
    }
    return section.Blame([&] { return topology.FindLinks(ends[0], ends[1]); }, key);
}

void
ReadFaults(Section& scenario, Simulation& simulation)
{
    for (Section& section : scenario.GetSections("faults"))
    {
        section.AllowOnly({"link", "cable", "at", "state", "rate"});
        section.RequireKey("link");
        std::vector<LinkId> cables =
            FindCables(section, "link", section.GetTexts("link"), simulation.GetTopology());
        if (const std::optional<uint32_t> cable = section.Find("cable", COUNT))
        {
            if (*cable >= cables.size())
            {
                section.Fail(
                    "cable",
                    Concat("the cables between these two are numbered 0 to ", cables.size() - 1));
            }
            cables = {cables[*cable]};
        }
        const Time time = section.Require("at", TIME);
        std::optional<double> rate = section.Find("rate", RATE);
        if (!rate)
        {
            section.RequireKey("state");
        }
        const bool hasState = section.Has("state");
        const bool isUp = !hasState || section.Choose("state", {"up", "down"}) == "up";
        if (isUp && !rate && IsSavedByFirstRelease(scenario))
        {
            rate = simulation.GetTopology().GetLinks()[cables.front()].rate;
            section.Record("rate", FormatRate(*rate));
        }
        for (const LinkId cable : cables)
        {
            section.Blame([&] { simulation.AddFault({time, cable, isUp, rate}); });
            if (rate && hasState && isUp)
            {
                section.Blame([&] { simulation.AddFault({time, cable, true, std::nullopt}); });
            }
        }
    }
}

} // namespace ns3::dml::detail
