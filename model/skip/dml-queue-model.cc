// SPDX-License-Identifier: GPL-2.0-only

#include "dml-queue-model.h"

#include "ns3/simulator.h"

#include <algorithm>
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
        if (rate == 0)
        {
            queue.Remove(*hop);
        }
        queue.Review();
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
    m_unmarkedBytes = m_port.GetUnmarkedBytes(m_hops.front()->flow->pair.ecn.value());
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
    // Rates that fall go first, or the next queue would seem overloaded in between.
    for (const bool falling : {true, false})
    {
        for (ModelledHop* hop : m_hops)
        {
            const double rate = m_isStepped ? hop->served / ticks : hop->rate;
            if (hop->next != nullptr && (rate < hop->next->rate) == falling)
            {
                Feed(hop->next, rate);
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

bool
ModelledQueue::Step(Ticks now)
{
    const auto ticks = static_cast<double>(now - std::exchange(m_updated, now));
    if (ticks == 0)
    {
        return true;
    }
    Add(m_inflow * ticks);
    Serve(m_capacity * ticks);
    const bool overflows = Overflows();
    for (ModelledHop* hop : m_hops)
    {
        ModelledFlow& flow = *hop->flow;
        flow.contendedTicks += ticks;
        hop->partOfPacket += hop->served / flow.packetBytes;
        const auto packets = static_cast<uint32_t>(hop->partOfPacket);
        hop->partOfPacket -= packets;
        if (packets > 0 && m_port.MarkModelled(flow.pair.ecn.value(), m_backlog, packets))
        {
            m_model.NoteMark(flow);
        }
        if (overflows)
        {
            m_model.NoteOverflow(flow);
        }
    }
    const bool isLevel =
        m_backlog < m_unmarkedBytes / 2 && m_inflow > (1 - QUIET_IMBALANCE) * m_capacity;
    m_isStepped = IsOverloaded() || !(m_backlog == 0 || isLevel);
    PassOn(ticks);
    if (m_isStepped)
    {
        return true;
    }
    m_parts.clear();
    Review();
    return false;
}

ModelledFlow::ModelledFlow(QueueModel& model,
                           QueuePair& itsPair,
                           std::function<void()> itsOnOverflow)
    : pair(itsPair),
      onOverflow(std::move(itsOnOverflow)),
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
        std::min(pair.GetControl().GetMarkInterval().value().GetTimeStep(), roundTrip / 4));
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
    m_stepped.push_back(&queue);
    if (!m_timer.IsSet())
    {
        m_timer.Set(fabric.lane.Now() + m_step);
    }
}

void
QueueModel::NoteMark(const ModelledFlow& flow)
{
    // The packet left the queue half a step ago, on average.
    const auto steps = static_cast<size_t>(std::max<Ticks>(flow.roundTrip / m_step, 1));
    m_marks.resize(std::max(m_marks.size(), steps));
    m_marks[steps - 1].push_back(&flow);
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
    if (!m_marks.empty())
    {
        for (const ModelledFlow* flow : m_marks.front())
        {
            flow->pair.GetControl().OnMark(TimeStep(now));
        }
        m_marks.pop_front();
    }
    for (ModelledQueue* queue : std::exchange(m_stepped, {}))
    {
        if (queue->Step(now))
        {
            m_stepped.push_back(queue);
        }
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
