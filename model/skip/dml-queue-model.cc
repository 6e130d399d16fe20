// SPDX-License-Identifier: GPL-2.0-only

#include "dml-queue-model.h"

#include "ns3/simulator.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <utility>

namespace ns3::dml::detail
{

/// A queue that grows or shrinks by less than this share of its rate needs no steps.
constexpr double QUIET_IMBALANCE = 0.02;

ModelledQueue::ModelledQueue(QueueModel& model, const LinkUsers& link)
    : m_model(model),
      m_link(link),
      m_port(static_cast<SwitchPort&>(*link.port)),
      m_timer(model.fabric.lane, Simulator::NO_CONTEXT, [this](Ticks) { Review(); })
{
}

void
ModelledQueue::CatchUp()
{
    if (!m_isStepped)
    {
        const Ticks now = m_model.fabric.lane.Now();
        m_backlog =
            std::max(0.0,
                     m_backlog + (m_inflow - m_capacity) *
                                     static_cast<double>(now - std::exchange(m_updated, now)));
    }
}

void
ModelledQueue::Feed(ModelledHop* hop, double rate)
{
    for (; hop != nullptr && hop->rate != rate; hop = hop->next)
    {
        ModelledQueue& queue = *hop->queue;
        const bool wasClear =
            hop->isListed && queue.m_backlog == 0 && queue.m_inflow <= queue.m_capacity;
        queue.CatchUp();
        queue.m_inflow += rate - std::exchange(hop->rate, rate);
        if (!std::exchange(hop->isListed, true))
        {
            queue.m_hops.push_back(hop);
        }
        if (queue.m_isStepped)
        {
            return;
        }
        hop->passedOn = rate;
        if (rate == 0)
        {
            queue.Remove(*hop);
        }
        if (!wasClear || queue.m_inflow > queue.m_capacity)
        {
            queue.Review();
        }
    }
}

void
ModelledQueue::Remove(ModelledHop& hop)
{
    if (!std::exchange(hop.isListed, false))
    {
        return;
    }
    CatchUp();
    m_hops.erase(std::find(m_hops.begin(), m_hops.end(), &hop));
    // The last to leave zeroes the sum, so that rounding cannot build up.
    m_inflow = m_hops.empty() ? 0 : m_inflow - std::exchange(hop.rate, 0);
    for (Part& part : m_parts)
    {
        part.hop = part.hop == &hop ? nullptr : part.hop;
    }
    hop.waiting = 0;
}

bool
ModelledQueue::IsOverloaded() const
{
    return m_inflow > (1 + QUIET_IMBALANCE) * m_capacity;
}

void
ModelledQueue::Review()
{
    CatchUp();
    m_capacity = m_link.GetDataRate() * m_model.byteRateScale;
    m_timer.Cancel();
    if (m_isStepped || m_inflow <= m_capacity * (1 + 1e-9))
    {
        return;
    }
    m_unmarkedBytes = m_port.GetUnmarkedBytes(m_hops.front()->flow->profile);
    if (IsOverloaded() || m_backlog >= m_unmarkedBytes)
    {
        m_isStepped = true;
        Add(std::exchange(m_backlog, 0));
        m_model.StartStepping(*this);
        return;
    }
    // A timer cannot be taken back, so it must not lie far ahead.
    const double ticks =
        std::min((m_unmarkedBytes - m_backlog) / (m_inflow - m_capacity), 0.01 * TicksPerSecond());
    m_timer.Set(m_updated + 1 + static_cast<Ticks>(ticks));
}

double
ModelledQueue::GetWaitTicks()
{
    CatchUp();
    return m_backlog > 0 ? m_backlog / m_capacity : 0;
}

void
ModelledQueue::Add(double bytes)
{
    const size_t first = m_parts.size();
    for (ModelledHop* hop : m_hops)
    {
        if (hop->rate > 0 && bytes > 0)
        {
            m_parts.push_back({hop, bytes * hop->rate / m_inflow, 0, 0});
            hop->waiting += m_parts.back().bytes;
        }
    }
    if (m_parts.size() > first)
    {
        m_parts[first].partsInStep = m_parts.size() - first;
        m_parts[first].bytesInStep = bytes;
        m_backlog += bytes;
    }
}

void
ModelledQueue::Serve(double bytes)
{
    while (bytes > 0 && !m_parts.empty())
    {
        Part& first = m_parts.front();
        const double taken = std::min(bytes, first.bytesInStep);
        const double share = taken / first.bytesInStep;
        bytes -= taken;
        m_backlog -= taken;
        first.bytesInStep -= taken;
        const auto end = m_parts.begin() + first.partsInStep;
        for (auto part = m_parts.begin(); part != end; ++part)
        {
            const double served = share * part->bytes;
            part->bytes -= served;
            if (part->hop != nullptr)
            {
                part->hop->served += served;
                part->hop->waiting -= served;
            }
        }
        if (first.bytesInStep <= 0)
        {
            m_parts.erase(m_parts.begin(), end);
        }
    }
    m_backlog = m_parts.empty() ? 0 : m_backlog;
}

void
ModelledQueue::PassOn(double ticks)
{
    const auto getRate = [&](const ModelledHop* hop) {
        return m_isStepped ? hop->served / ticks : hop->rate;
    };
    // All rates are passed on or none, so that their sum holds.
    const bool hasNews =
        !m_isStepped || std::any_of(m_hops.begin(), m_hops.end(), [&](const ModelledHop* hop) {
            return std::abs(getRate(hop) - hop->passedOn) >
                   (hop->served > 0 ? QUIET_IMBALANCE * m_capacity : 0);
        });
    // Rates that fall go first, or the next queue would seem overloaded in between.
    for (int pass = hasNews ? 0 : 2; pass < 2; ++pass)
    {
        for (ModelledHop* hop : m_hops)
        {
            if (const double rate = getRate(hop); pass == 1 || rate < hop->passedOn)
            {
                Feed(hop->next, hop->passedOn = rate);
            }
        }
    }
    for (size_t index = m_hops.size(); index-- > 0;)
    {
        ModelledHop& hop = *m_hops[index];
        const bool isSpent = std::exchange(hop.served, 0) == 0 && hop.waiting < 1;
        hop.waiting = m_isStepped ? hop.waiting : 0;
        if (hop.rate == 0 && (isSpent || !m_isStepped))
        {
            Remove(hop);
        }
    }
}

bool
ModelledQueue::Overflows() const
{
    const double limit = m_port.GetModelledLimit(m_backlog);
    return m_backlog > limit &&
           std::any_of(m_hops.begin(), m_hops.end(), [&](const ModelledHop* hop) {
               double held = 0;
               for (const ModelledHop* other : m_hops)
               {
                   held += other->ingress == hop->ingress || !m_model.fabric.config.pfc
                               ? other->waiting
                               : 0;
               }
               return held > limit;
           });
}

void
ModelledQueue::Mark()
{
    const bool overflows = Overflows();
    for (ModelledHop* hop : m_hops)
    {
        ModelledFlow& flow = *hop->flow;
        hop->partOfPacket += hop->served / flow.packetBytes;
        const auto packets = static_cast<uint32_t>(hop->partOfPacket);
        hop->partOfPacket -= packets;
        if (const uint32_t marks =
                packets > 0 ? m_port.MarkModelled(flow.profile, m_backlog, packets) : 0;
            marks > 0)
        {
            m_model.NoteMarks(*hop, marks);
        }
        if (overflows)
        {
            m_model.NoteOverflow(flow);
        }
    }
}

std::optional<double>
ModelledQueue::Step(Ticks now)
{
    const auto ticks = static_cast<double>(now - std::exchange(m_updated, now));
    if (ticks == 0)
    {
        return 0;
    }
    Add(m_inflow * ticks);
    Serve(m_capacity * ticks);
    if (m_backlog > m_unmarkedBytes)
    {
        Mark();
    }
    for (const ModelledHop* hop : m_hops)
    {
        hop->flow->contendedTicks += ticks;
    }
    const bool isLevel =
        m_backlog < m_unmarkedBytes / 2 && m_inflow > (1 - QUIET_IMBALANCE) * m_capacity;
    m_isStepped = IsOverloaded() || !(m_backlog == 0 || isLevel);
    PassOn(ticks);
    if (m_isStepped)
    {
        // Another flow may join at the link's rate.
        return (m_unmarkedBytes - m_backlog) / std::max(m_inflow, m_capacity);
    }
    m_parts.clear();
    Review();
    return std::nullopt;
}

ModelledFlow::ModelledFlow(QueueModel& model,
                           QueuePair& itsPair,
                           std::function<void()> itsOnOverflow)
    : pair(itsPair),
      onOverflow(std::move(itsOnOverflow)),
      profile(pair.ecn.value_or(EcnProfile())),
      packetBytes(pair.GetControl().GetPath().wireBytes),
      roundTrip(pair.GetControl().GetPath().baseRtt.GetTimeStep()),
      m_model(model)
{
    for (Port* const* port = pair.GetRoute().GetPorts() + 1; *port != nullptr; ++port)
    {
        m_hops.push_back({this, &model.GetQueue((*port)->GetLink()), nullptr, port[-1]->GetLink()});
    }
    for (size_t hop = 1; hop < m_hops.size(); ++hop)
    {
        m_hops[hop - 1].next = &m_hops[hop];
    }
    model.LimitStep(
        std::min(pair.GetControl().GetMarkInterval().value_or(Time::Max()).GetTimeStep(),
                 roundTrip / 4));
}

ModelledFlow::~ModelledFlow()
{
    m_model.ForgetMarks(*this);
    for (ModelledHop& hop : m_hops)
    {
        hop.queue->Remove(hop);
    }
}

void
ModelledFlow::SetRate(double bitsPerSecond)
{
    const double rate = bitsPerSecond * m_model.byteRateScale;
    if (!m_hops.empty() && m_hops.front().rate != rate)
    {
        ModelledQueue::Feed(m_hops.data(), rate);
        return;
    }
    for (const ModelledHop& hop : m_hops)
    {
        hop.queue->Review();
    }
}

std::vector<double>
ModelledFlow::ListWaits() const
{
    std::vector<double> waits{0};
    for (const ModelledHop& hop : m_hops)
    {
        waits.push_back(hop.queue->GetWaitTicks());
    }
    return waits;
}

QueueModel::QueueModel(PortCommons& itsFabric, const std::vector<LinkUsers>& links)
    : fabric(itsFabric),
      byteRateScale(1 / (8 * TicksPerSecond())),
      m_links(links),
      m_timer(fabric.lane, Simulator::NO_CONTEXT, [this](Ticks now) { Step(now); })
{
}

ModelledQueue&
QueueModel::GetQueue(LinkId link)
{
    m_queues.resize(m_links.size());
    if (!m_queues[link])
    {
        m_queues[link] = std::make_unique<ModelledQueue>(*this, m_links[link]);
    }
    return *m_queues[link];
}

void
QueueModel::LimitStep(Ticks step)
{
    m_step = std::clamp<Ticks>(step, 1, m_step);
}

void
QueueModel::StartStepping(ModelledQueue& queue)
{
    m_stepped.emplace_back(&queue, 0);
    if (!m_timer.IsSet())
    {
        m_timer.Set(fabric.lane.Now() + m_step);
    }
}

void
QueueModel::NoteMarks(const ModelledHop& hop, uint32_t marks)
{
    auto delay = static_cast<double>(hop.flow->roundTrip);
    for (const ModelledHop* later = hop.next; later != nullptr; later = later->next)
    {
        delay += later->queue->GetWaitTicks();
    }
    // The packet left the queue half a step ago, on average.
    const auto steps = static_cast<size_t>(std::max(delay / static_cast<double>(m_step), 1.0));
    m_marks.resize(std::max(m_marks.size(), steps + 1));
    // A second mark earns another cut when one is allowed again. A third adds nothing.
    m_marks[steps].insert(m_marks[steps].end(), std::min(marks, 2U), hop.flow);
}

void
QueueModel::ForgetMarks(const ModelledFlow& flow)
{
    for (std::vector<const ModelledFlow*>& marked : m_marks)
    {
        marked.erase(std::remove(marked.begin(), marked.end(), &flow), marked.end());
    }
}

void
QueueModel::NoteOverflow(const ModelledFlow& flow)
{
    m_overflows.push_back(flow.onOverflow);
}

void
QueueModel::Step(Ticks now)
{
    // A step may add queues, which have their first in the next.
    const size_t count = m_stepped.size();
    size_t kept = 0;
    for (size_t index = 0; index < count; ++index)
    {
        const auto [queue, due] = m_stepped[index];
        if (due > now)
        {
            m_stepped[kept++] = {queue, due};
        }
        else if (const std::optional<double> safe = queue->Step(now))
        {
            // Rates that change within a step count for all of it.
            constexpr double LONGEST_STEPS = 6;
            m_stepped[kept++] = {
                queue,
                now + static_cast<Ticks>(
                          std::clamp(*safe, 0.0, LONGEST_STEPS * static_cast<double>(m_step)))};
        }
    }
    m_stepped.erase(m_stepped.begin() + static_cast<ptrdiff_t>(kept),
                    m_stepped.begin() + static_cast<ptrdiff_t>(count));
    // After the queues, or a new rate would count for the step that has passed.
    if (!m_marks.empty())
    {
        for (const ModelledFlow* flow : m_marks.front())
        {
            flow->pair.GetControl().OnMark(TimeStep(now));
        }
        m_marks.pop_front();
    }
    for (const std::function<void()>& wake : std::exchange(m_overflows, {}))
    {
        wake();
    }
    if (!m_stepped.empty() || !m_marks.empty())
    {
        m_timer.Set(now + m_step);
    }
}

} // namespace ns3::dml::detail
