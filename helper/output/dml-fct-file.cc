// SPDX-License-Identifier: GPL-2.0-only

#include "dml-fct-file.h"

#include "ns3/dml-error.h"
#include "ns3/dml-path-timing.h"
#include "ns3/dml-router.h"
#include "ns3/dml-text.h"
#include "ns3/dml-work.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <cmath>
#include <iomanip>

namespace ns3::dml::detail
{
namespace
{

struct FctRow
{
    const FlowRecord* flow;
    uint16_t sourcePort;
};

/// The finished flows. As in HPCC, each pair of hosts counts its source ports up from 10000.
std::vector<FctRow>
ListFctRows(const Work& work)
{
    std::vector<FctRow> rows;
    const auto add = [&rows](const FlowSet& flows) {
        for (const FlowRecord& flow : flows.GetRecords())
        {
            if (flow.connection)
            {
                rows.push_back({&flow, 0});
            }
        }
    };
    add(*work.flows);
    for (const Ptr<BackgroundTraffic>& traffic : work.background)
    {
        add(*traffic->GetFlows());
    }
    std::sort(rows.begin(), rows.end(), [](const FctRow& a, const FctRow& b) {
        return a.flow->connection < b.flow->connection;
    });
    std::map<std::pair<NodeId, NodeId>, uint16_t> nextPorts;
    for (FctRow& row : rows)
    {
        row.sourcePort = nextPorts.try_emplace({row.flow->source, row.flow->destination}, 10'000)
                             .first->second++;
    }
    rows.erase(std::remove_if(rows.begin(),
                              rows.end(),
                              [](const FctRow& row) { return !row.flow->finish; }),
               rows.end());
    return rows;
}

bool
LacksAck(const FctRow& row)
{
    return !row.flow->acknowledged;
}

void
AwaitLastAcks(const std::vector<FctRow>& rows)
{
    std::vector<FctRow> waiting;
    std::copy_if(rows.begin(), rows.end(), std::back_inserter(waiting), LacksAck);
    // Long enough for a lost ACK to be repeated. Growing steps keep endless traffic from running
    // on.
    const Time deadline = Simulator::Now() + Seconds(1);
    Time step = MicroSeconds(1);
    Time stepEnd = Simulator::Now();
    while (std::any_of(waiting.begin(), waiting.end(), LacksAck) && Simulator::Now() < deadline)
    {
        if (Simulator::Now() >= stepEnd)
        {
            step += step;
            stepEnd = Simulator::Now() + step;
            Simulator::Stop(step);
        }
        Simulator::Run();
    }
}

/// Each term is cut to whole nanoseconds, as in HPCC.
uint64_t
GetIdealNanoseconds(const Topology& topology, const Path& path, uint64_t bytes)
{
    const auto serialise = [](uint64_t amount, double rate) {
        return static_cast<uint64_t>(8e9L * amount / rate);
    };
    uint64_t baseRtt = 0;
    double bottleneck = topology.GetLinks()[path.front()].rate;
    for (const LinkId id : path)
    {
        const LinkSpec& link = topology.GetLinks()[id];
        baseRtt += 2 * link.delay.GetNanoSeconds() + serialise(FCT_PAYLOAD_BYTES, link.rate);
        bottleneck = std::min(bottleneck, link.rate);
    }
    const uint64_t packets = (bytes - 1) / FCT_PAYLOAD_BYTES + 1;
    return baseRtt + serialise(bytes + FCT_HEADER_BYTES * packets, bottleneck);
}

void
WriteFctRows(std::ostream& stream,
             const std::vector<FctRow>& rows,
             const Topology& topology,
             const NetworkConfig& network)
{
    const auto address = [](NodeId host) { return 0x0b000001 + 256 * host; };
    Router router(topology);
    stream << std::setfill('0');
    for (const auto& [flow, sourcePort] : rows)
    {
        const Path path = router.GetPath(flow->source, flow->destination, 0);
        // HPCC's formula knows one path that never changes. Stripes and faults scale what it gives.
        const Time onPath = GetLoneTransferTime(topology, path, flow->bytes, network);
        const double scale = flow->idealDuration.GetDouble() / onPath.GetDouble();
        const auto ideal = static_cast<double>(GetIdealNanoseconds(topology, path, flow->bytes));
        stream << std::hex << std::setw(8) << address(flow->source) << ' ' << std::setw(8)
               << address(flow->destination) << std::dec << ' ' << sourcePort << ' ' << flow->port
               << ' ' << flow->bytes << ' ' << flow->start.GetNanoSeconds() << ' '
               << (*flow->acknowledged - flow->start).GetNanoSeconds() << ' '
               << std::llround(scale * ideal) << '\n';
    }
}

} // namespace

std::shared_ptr<const StagedFile>
StageFctFile(const Work& work,
             const Topology& topology,
             const NetworkConfig& network,
             const std::optional<std::string>& folder)
{
    std::vector<FctRow> rows = ListFctRows(work);
    if (work.IsDone())
    {
        AwaitLastAcks(rows);
        if (const auto lacking = std::count_if(rows.begin(), rows.end(), LacksAck); lacking > 0)
        {
            Warn(Concat(FCT_FILE_NAME,
                        " lacks ",
                        lacking,
                        " of the finished flows, whose last ACK did not arrive"));
        }
    }
    rows.erase(std::remove_if(rows.begin(), rows.end(), LacksAck), rows.end());
    std::stable_sort(rows.begin(), rows.end(), [](const FctRow& a, const FctRow& b) {
        return a.flow->acknowledged < b.flow->acknowledged;
    });

    const std::filesystem::path place =
        folder ? std::filesystem::path(*folder) : std::filesystem::temp_directory_path();
    return std::make_shared<const StagedFile>(place / FCT_FILE_NAME, [&](std::ostream& stream) {
        WriteFctRows(stream, rows, topology, network);
    });
}

} // namespace ns3::dml::detail
