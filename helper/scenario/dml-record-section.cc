// SPDX-License-Identifier: GPL-2.0-only

#include "dml-sections.h"

#include "ns3/dml-fct-file.h"

namespace ns3::dml::detail
{
namespace
{

std::vector<LinkId>
ReadLinkList(Section& section, const std::string& key, const Topology& topology)
{
    if (section.Has(key) && section.GetKind(key) != Document::Kind::List)
    {
        section.Fail(key, "expected links, such as [[leaf0, spine1], [leaf0, host3]]");
    }
    std::vector<LinkId> links;
    for (const std::vector<std::string>& ends : section.GetTextLists(key))
    {
        const std::vector<LinkId> cables = FindCables(section, key, ends, topology);
        links.insert(links.end(), cables.begin(), cables.end());
    }
    return links;
}

std::vector<LinkId>
ReadQueues(Section& section, const Topology& topology)
{
    if (section.GetKind("queue") == Document::Kind::List)
    {
        return ReadLinkList(section, "queue", topology);
    }
    const bool wantsAll = section.Get("queue", FLAG, false);
    std::vector<LinkId> links;
    for (LinkId link = 0; wantsAll && link < topology.GetLinks().size(); ++link)
    {
        if (!topology.IsHost(topology.GetLinks()[link].from))
        {
            links.push_back(link);
        }
    }
    return links;
}

} // namespace

void
ReadRecord(Section& scenario, Simulation& simulation)
{
    const bool hasFlowFile = scenario.GetKind("flows") == Document::Kind::Map;
    if (!scenario.Has("record") && !hasFlowFile)
    {
        return;
    }
    Section section = scenario.GetSection("record");
    section.AllowOnly({"pcap",
                       "snap_length",
                       "queue",
                       "rate",
                       "window",
                       "interval",
                       "messages",
                       "timeline",
                       "fct",
                       "start",
                       "until"});
    RecordSpec spec;
    spec.pcap = ReadLinkList(section, "pcap", simulation.GetTopology());
    spec.snapLength = section.Get("snap_length", PACKET_SIZE, spec.snapLength);
    spec.queues = ReadQueues(section, simulation.GetTopology());
    spec.rates = section.Get("rate", FLAG, spec.rates);
    spec.windows = section.Get("window", FLAG, spec.windows);
    spec.interval = section.Get("interval", TIME, spec.interval);
    spec.messages = section.Get("messages", FLAG, spec.messages);
    spec.timeline = section.Get("timeline", FLAG, spec.timeline);
    spec.fct = section.Get("fct", FLAG, hasFlowFile);
    spec.start = section.Get("start", TIME, spec.start);
    spec.until = section.Find("until", TIME);
    section.Blame([&] { simulation.Record(spec); });
    if (const NetworkConfig& network = simulation.GetNetwork();
        spec.fct && (network.payload != FCT_PAYLOAD_BYTES || network.overhead != FCT_HEADER_BYTES))
    {
        section.Note(Concat(
            FCT_FILE_NAME,
            ": the ideal column assumes HPCC's packets; for true slowdowns set network: {payload: ",
            FCT_PAYLOAD_BYTES,
            "B, overhead: ",
            FCT_HEADER_BYTES,
            "B} or use flows.csv"));
    }
}

} // namespace ns3::dml::detail
