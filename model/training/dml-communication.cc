// SPDX-License-Identifier: GPL-2.0-only

#include "dml-communication.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{

void
AddCommunication(std::vector<Communication>& sum,
                 const std::vector<Communication>& part,
                 double times)
{
    for (const Communication& added : part)
    {
        auto place = std::find_if(sum.begin(), sum.end(), [&](const Communication& entry) {
            return entry.kind >= added.kind;
        });
        if (place == sum.end() || place->kind != added.kind)
        {
            place = sum.insert(place, {added.kind});
        }
        place->bytes += times * added.bytes;
        place->time += times * added.time;
        place->exposed += times * added.exposed;
    }
}

CommunicationMeter::CommunicationMeter(uint32_t ranks)
    : m_ranks(ranks)
{
}

CommunicationMeter::Rank&
CommunicationMeter::CatchUp(uint32_t rank, Ticks now)
{
    Rank& state = m_ranks[rank];
    if (const Ticks passed = now - std::exchange(state.since, now); passed > 0)
    {
        bool isHidden = state.computing > 0;
        state.computed += isHidden ? passed : 0;
        for (size_t kind = 0; kind < TRAFFIC_KINDS; ++kind)
        {
            if (state.transfers[kind] > 0)
            {
                m_sums[kind].time += static_cast<double>(passed);
                m_sums[kind].exposed +=
                    std::exchange(isHidden, true) ? 0 : static_cast<double>(passed);
            }
        }
    }
    return state;
}

void
CommunicationMeter::NoteCompute(uint32_t rank, int change, Ticks now)
{
    CatchUp(rank, now).computing += change;
}

void
CommunicationMeter::NoteTransfer(uint32_t rank, TrafficKind kind, int change, Ticks now)
{
    CatchUp(rank, now).transfers[static_cast<size_t>(kind)] += change;
}

void
CommunicationMeter::AddBytes(TrafficKind kind, double bytes)
{
    m_sums[static_cast<size_t>(kind)].bytes += bytes;
}

std::vector<Communication>
CommunicationMeter::Take(Ticks now)
{
    for (uint32_t rank = 0; rank < m_ranks.size(); ++rank)
    {
        CatchUp(rank, now);
    }
    const double ticks = TicksPerSecond() * static_cast<double>(m_ranks.size());
    std::vector<Communication> taken;
    for (size_t kind = 0; kind < TRAFFIC_KINDS; ++kind)
    {
        if (const Communication sum = std::exchange(m_sums[kind], {});
            sum.bytes > 0 || sum.time > 0)
        {
            taken.push_back(
                {static_cast<TrafficKind>(kind), sum.bytes, sum.time / ticks, sum.exposed / ticks});
        }
    }
    return taken;
}

Ticks
CommunicationMeter::TakeMostCompute()
{
    Ticks most = 0;
    for (Rank& rank : m_ranks)
    {
        most = std::max(most, std::exchange(rank.computed, 0));
    }
    return most;
}

} // namespace ns3::dml::detail
