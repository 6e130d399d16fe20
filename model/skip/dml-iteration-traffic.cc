// SPDX-License-Identifier: GPL-2.0-only

#include "dml-iteration-traffic.h"

#include "ns3/dml-fabric.h"

#include <cmath>

namespace ns3::dml::detail
{
namespace
{

std::vector<double>
GetRoundsPerIteration(const TrainingEngine& engine, const std::vector<uint64_t>& roundsBefore)
{
    const std::vector<uint64_t> roundsNow = engine.CountRounds();
    std::vector<double> rounds;
    double batches = 0;
    double workers = 0;
    for (const uint32_t size : engine.graph.GetCrewSizes())
    {
        rounds.push_back(
            static_cast<double>(roundsNow[rounds.size()] - roundsBefore[rounds.size()]));
        batches += rounds.back() * size;
        workers += size;
    }
    for (double& share : rounds)
    {
        share = batches > 0 ? share * workers / batches : 1;
    }
    return rounds;
}

} // namespace

IterationTraffic
MeasureTraffic(const TrainingEngine& engine,
               const std::vector<uint64_t>& roundsBefore,
               const Transport& transport)
{
    const std::vector<double> rounds = GetRoundsPerIteration(engine, roundsBefore);
    const Ptr<Fabric> fabric = transport.GetFabric();
    const double payload = fabric ? fabric->GetConfig().payload : 1;
    const double overhead = fabric ? fabric->GetConfig().overhead : 0;

    IterationTraffic traffic;
    std::vector<double> channelBytes(engine.connections.size());
    const auto add = [&](uint32_t channel, uint64_t size, double count) {
        const auto bytes = static_cast<double>(size);
        traffic.packets += count * (fabric ? std::ceil(bytes / payload) : 0);
        traffic.payload += count * bytes;
        channelBytes[channel] += count * (bytes + overhead * std::ceil(bytes / payload));
    };
    for (const IterationGraph::Step& step : engine.graph.GetSteps())
    {
        if (step.kind == IterationGraph::Kind::Message &&
            engine.hosts[step.task] != engine.hosts[engine.graph.GetChannels()[step.resource].to])
        {
            add(step.resource, step.amount, rounds[step.crew]);
        }
    }
    for (const auto& [channel, bytes, count] : engine.graph.GetDeclared())
    {
        add(channel, bytes, static_cast<double>(count));
    }
    for (size_t channel = 0; channel < channelBytes.size(); ++channel)
    {
        for (const auto& [link, share] : engine.connections[channel]->GetLinks())
        {
            traffic.wireBytes[link] += share * channelBytes[channel];
        }
    }
    return traffic;
}

} // namespace ns3::dml::detail
