// SPDX-License-Identifier: GPL-2.0-only

#include "dml-sections.h"

#include <algorithm>

namespace ns3::dml::detail
{

namespace
{

GpuSpec
ReadGpu(Section& host, GpuSpec gpu)
{
    if (host.Has("gpu") && host.GetKind("gpu") != Document::Kind::Map)
    {
        return host.Blame([&] { return GetGpu(host.Require("gpu", TEXT)); }, "gpu");
    }
    Section section = host.GetSection("gpu");
    section.AllowOnly({"flops", "memory", "memory_rate", "efficiency", "memory_efficiency"});
    return {section.Get("flops", REAL, gpu.flops),
            section.Get("memory", SIZE, gpu.memory),
            section.Get("memory_rate", RATE, gpu.memoryRate),
            section.Get("efficiency", REAL, gpu.efficiency),
            section.Get("memory_efficiency", REAL, gpu.memoryEfficiency)};
}

std::optional<NcclSpec>
ReadNccl(Section& host, const std::optional<NcclSpec>& usual)
{
    using Protocol = NcclSpec::Protocol;
    NcclSpec nccl = usual.value_or(NcclSpec());
    if (host.GetKind("nccl") != Document::Kind::Map)
    {
        return host.Require("nccl", FLAG) ? std::optional(nccl) : std::nullopt;
    }
    Section section = host.GetSection("nccl");
    section.AllowOnly({"protocol", "pxn"});
    if (section.Has("protocol"))
    {
        nccl.protocol = section.ChooseValue<Protocol>("protocol",
                                                      {{"auto", Protocol::Auto},
                                                       {"ll", Protocol::Ll},
                                                       {"ll128", Protocol::Ll128},
                                                       {"simple", Protocol::Simple}});
    }
    nccl.pxn = section.Get("pxn", FLAG, nccl.pxn);
    return nccl;
}

/// @param keys Those that it may have besides.
HostSpec
ReadEquipment(Section& section, HostSpec host, std::vector<std::string> keys)
{
    keys.insert(keys.end(),
                {"preset", "gpus", "cpus", "memory", "internal_rate", "gpu", "latency", "nccl"});
    section.AllowOnly(keys);
    if (const std::optional<std::string> preset = section.Find("preset", TEXT))
    {
        host = section.Blame([&] { return GetHostPreset(*preset); });
    }
    host.capacity.gpus = section.Get("gpus", COUNT, host.capacity.gpus);
    host.capacity.cpus = section.Get("cpus", COUNT, host.capacity.cpus);
    host.capacity.memory = section.Get("memory", SIZE, host.capacity.memory);
    const std::string usual = host.internalRate ? RATE.format(*host.internalRate) : "auto";
    const std::string rate = section.Get("internal_rate", TEXT, usual);
    if (rate == "auto")
    {
        host.internalRate.reset();
    }
    else if (section.Has("internal_rate"))
    {
        host.internalRate = section.Find("internal_rate", RATE);
    }
    if (section.Has("gpu") || section.Has("preset"))
    {
        host.gpu = ReadGpu(section, host.gpu);
    }
    if (const std::optional<Time> latency = section.Find("latency", TIME))
    {
        host.latency = latency->GetSeconds();
    }
    host.nccl = section.Has("nccl") ? ReadNccl(section, host.nccl) : host.nccl;
    return host;
}

void
ReadHostGroup(Section& group, const HostSpec& usual, Topology& topology)
{
    const std::optional<NodeId> given = group.Find("first", COUNT);
    const NodeId last = group.Get("last", COUNT, given.value_or(0));
    const HostSpec spec = ReadEquipment(group, usual, {"first", "last"});
    const NodeId first = group.Require("first", COUNT);
    if (last < first)
    {
        group.Fail("last", "is before `first`");
    }
    group.Blame([&] {
        topology.RequireHost(first, "first");
        topology.RequireHost(last, "last");
        for (NodeId node = first; node <= last; ++node)
        {
            if (topology.IsHost(node))
            {
                topology.SetHost(node, spec);
            }
        }
    });
}

} // namespace

void
ReadHosts(Section& scenario, Topology& topology)
{
    Section section = scenario.GetSection("hosts");
    // A file's servers bring their own GPUs.
    const HostSpec host = ReadEquipment(section,
                                        topology.GetHost(topology.GetUsualHost()),
                                        {"groups", "interference"});
    section.Blame([&] { topology.SetHosts(host); });
    for (Section& group : section.GetSections("groups"))
    {
        ReadHostGroup(group, host, topology);
    }
    const auto reachesNvSwitch = [&](const LinkSpec& link) { return topology.IsNvSwitch(link.to); };
    if (host.capacity.gpus > 1 &&
        std::any_of(topology.GetLinks().begin(), topology.GetLinks().end(), reachesNvSwitch))
    {
        section.Warn("gpus",
                     Concat("each host of this topology is one GPU, and now counts as ",
                            host.capacity.gpus));
    }
}

} // namespace ns3::dml::detail
