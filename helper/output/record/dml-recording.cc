// SPDX-License-Identifier: GPL-2.0-only

#include "dml-recording.h"

#include "dml-record-logs.h"
#include "dml-timeline-log.h"
#include "dml-wire-format.h"

#include "ns3/dml-error.h"
#include "ns3/dml-fct-file.h"
#include "ns3/dml-recording-update.h"
#include "ns3/dml-result-directory.h"
#include "ns3/dml-text.h"

#include <algorithm>
#include <set>

namespace ns3::dml
{
namespace
{

/// A node's name is the user's text, and must not make a path or a hidden file.
std::string
MakeFileStem(std::string name)
{
    constexpr size_t LONGEST_STEM = 64;
    const auto isUnsafe = [](char letter) { return !std::isalnum(letter, std::locale::classic()); };
    std::replace_if(name.begin(), name.end(), isUnsafe, '_');
    return name.substr(0, LONGEST_STEM);
}

/// By file name, one link of each cable.
std::map<std::string, LinkId>
NameCaptures(const RecordSpec& spec, const Topology& topology)
{
    std::map<std::string, LinkId> captures;
    std::set<LinkId> cables;
    for (const LinkId id : spec.pcap)
    {
        const LinkSpec& link = topology.GetLinks()[id];
        const std::string stem = MakeFileStem(topology.GetName(link.from)) + '-' +
                                 MakeFileStem(topology.GetName(link.to));
        std::string name = stem + ".pcap";
        for (size_t number = 1; captures.count(name) != 0; ++number)
        {
            name = detail::Concat(stem, '-', number, ".pcap");
        }
        if (cables.insert(std::min(id, Topology::Reverse(id))).second)
        {
            captures.emplace(name, id);
        }
    }
    return captures;
}

/// Passes on a device's traces with the link that they are about.
struct LinkListener : SimpleRefCount<LinkListener>
{
    void NoteFrame(const FrameInfo& frame) const
    {
        pcap->NoteFrame(link, frame);
    }

    void NoteQueue(uint32_t trafficClass, uint64_t bytes) const
    {
        queues->NoteQueue(id, trafficClass, bytes);
    }

    LinkId id = 0;
    LinkSpec link{};
    Ptr<detail::PcapLog> pcap;
    Ptr<detail::QueueLog> queues;
};

} // namespace

void
detail::CheckRecord(const RecordSpec& spec, const Topology& topology, const NetworkConfig& network)
{
    for (const auto& [key, links] :
         {std::pair("pcap", &spec.pcap), std::pair("queue", &spec.queues)})
    {
        if (!links->empty())
        {
            RequirePackets(network, key, links == &spec.pcap ? "pcap files" : "queues");
        }
        for (const LinkId link : *links)
        {
            if (link >= topology.GetLinks().size())
            {
                throw Error(key, Concat("there is no link ", link));
            }
        }
    }
    for (const LinkId link : spec.queues)
    {
        if (const NodeId from = topology.GetLinks()[link].from; topology.IsHost(from))
        {
            throw Error("queue",
                        Quote(topology.GetName(from)) +
                            " is a host, and only switches have queues; name the switch first");
        }
    }
    if (!spec.pcap.empty() && network.payload > MOST_CAPTURED_PAYLOAD)
    {
        throw Error("pcap",
                    "needs a network.payload of at most " + FormatBytes(MOST_CAPTURED_PAYLOAD));
    }
    if (spec.snapLength < 80 || spec.snapLength > 262'144)
    {
        throw Error("snap_length", "must be between 80B and 256KiB");
    }
    if (spec.interval.IsStrictlyNegative() || spec.start.IsStrictlyNegative())
    {
        throw Error(spec.start.IsStrictlyNegative() ? "start" : "interval", "is negative");
    }
    if (spec.until && *spec.until <= spec.start)
    {
        throw Error("until", "must be after start");
    }
}

std::vector<std::string>
detail::ListRecordings(const RecordSpec& spec, const Topology& topology)
{
    std::vector<std::string> names;
    for (const auto& [name, link] : NameCaptures(spec, topology))
    {
        names.push_back(name);
    }
    for (const auto& [name, isOn] : {std::pair(QueueLog::FILE_NAME, !spec.queues.empty()),
                                     std::pair(ControlLog::RATE_FILE_NAME, spec.rates),
                                     std::pair(ControlLog::WINDOW_FILE_NAME, spec.windows),
                                     std::pair(MessageLog::FILE_NAME, spec.messages),
                                     std::pair(TimelineLog::FILE_NAME, spec.timeline),
                                     std::pair(FCT_FILE_NAME, spec.fct)})
    {
        if (isOn)
        {
            names.emplace_back(name);
        }
    }
    return names;
}

Recording::Recording(const Ptr<Transport>& transport, const RecordSpec& spec, std::string directory)
    : m_directory(std::move(directory))
{
    detail::CreateFolder(m_directory);
    Listen(*transport, spec);
    detail::RecordingUpdate::Check(m_directory,
                                   detail::ListRecordings(spec, transport->GetTopology()));
}

Recording::Recording(const Ptr<Transport>& transport, const RecordSpec& spec)
    : m_directory(std::filesystem::temp_directory_path())
{
    Listen(*transport, spec);
}

Recording::~Recording()
{
    // The trace sources keep the logs, which would go on writing.
    for (const Ptr<detail::RecordLog>& log : m_logs)
    {
        log->Abandon();
    }
}

void
Recording::Listen(Transport& transport, const RecordSpec& spec)
{
    using detail::ControlLog;
    using detail::MessageLog;
    transport.RequireLive();
    const Ptr<Fabric> fabric = transport.GetFabric();
    detail::CheckRecord(spec,
                        transport.GetTopology(),
                        fabric ? fabric->GetConfig() : NetworkConfig());
    if (fabric)
    {
        RecordLinks(*fabric, spec);
    }
    else if (!spec.pcap.empty() || !spec.queues.empty())
    {
        throw Error(spec.pcap.empty() ? "queue" : "pcap",
                    "needs the fabric; on a network of your own, use ns-3's tracing");
    }
    if (spec.rates)
    {
        const auto log =
            Create<ControlLog>(m_directory, ControlLog::RATE_FILE_NAME, spec, "rate_bps");
        transport.TraceConnectWithoutContext("Rate", MakeCallback(&ControlLog::NoteRate, log));
        m_logs.emplace_back(log);
    }
    if (spec.windows)
    {
        const auto log =
            Create<ControlLog>(m_directory, ControlLog::WINDOW_FILE_NAME, spec, "window_bytes");
        transport.TraceConnectWithoutContext("Window", MakeCallback(&ControlLog::NoteWindow, log));
        m_logs.emplace_back(log);
    }
    if (spec.timeline)
    {
        m_logs.emplace_back(m_timeline = Create<detail::TimelineLog>(m_directory, spec));
    }
    if (spec.messages)
    {
        const auto log = Create<MessageLog>(m_directory, spec);
        transport.TraceConnectWithoutContext("Message",
                                             MakeCallback(&MessageLog::NoteMessage, log));
        m_logs.emplace_back(log);
    }
}

void
Recording::Follow(Cluster& cluster) const
{
    using detail::TimelineLog;
    if (m_timeline)
    {
        cluster.TraceConnectWithoutContext("Span",
                                           MakeCallback(&TimelineLog::NoteSpan, m_timeline));
        cluster.TraceConnectWithoutContext("Iteration",
                                           MakeCallback(&TimelineLog::NoteIterations, m_timeline));
    }
}

void
Recording::RecordLinks(const Fabric& fabric, const RecordSpec& spec)
{
    const Topology& topology = fabric.GetTopology();
    for (const auto& [name, cable] : NameCaptures(spec, topology))
    {
        const auto log = Create<detail::PcapLog>(m_directory, name, spec);
        m_logs.emplace_back(log);
        for (const LinkId link : {cable, Topology::Reverse(cable)})
        {
            const auto listener = Create<LinkListener>();
            listener->link = topology.GetLinks()[link];
            listener->pcap = log;
            fabric.GetDevice(link)->TraceConnectWithoutContext(
                "Tx",
                MakeCallback(&LinkListener::NoteFrame, listener));
        }
    }
    if (spec.queues.empty())
    {
        return;
    }
    const auto log = Create<detail::QueueLog>(m_directory, spec, topology);
    m_logs.emplace_back(log);
    for (const LinkId link : std::set<LinkId>(spec.queues.begin(), spec.queues.end()))
    {
        const auto listener = Create<LinkListener>();
        listener->id = link;
        listener->queues = log;
        fabric.GetDevice(link)->TraceConnectWithoutContext(
            "Queue",
            MakeCallback(&LinkListener::NoteQueue, listener));
    }
}

const detail::StagedFiles&
Recording::Finish()
{
    // A log that fails stays in the list, so that a second call fails as well.
    while (m_files.size() < m_logs.size())
    {
        m_files.push_back(m_logs[m_files.size()]->Finish());
    }
    return m_files;
}

void
Recording::Write()
{
    detail::RecordingUpdate(m_directory, Finish()).Publish();
}

} // namespace ns3::dml
