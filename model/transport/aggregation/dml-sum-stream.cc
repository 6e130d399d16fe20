// SPDX-License-Identifier: GPL-2.0-only

#include "dml-sum-stream.h"

#include "ns3/dml-error.h"
#include "ns3/dml-forwarding.h"
#include "ns3/dml-switch-port.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <map>
#include <utility>

namespace ns3::dml::detail
{

SumStream::SumStream(const Ptr<Fabric>& fabric,
                     std::vector<FlowKey> workers,
                     Time networkRtt,
                     TransportStats& stats)
    : m_fabric(fabric),
      m_commons(fabric->GetCommons()),
      m_stats(stats),
      m_keys(std::move(workers)),
      m_paths(FindPaths()),
      m_tree(m_paths),
      m_workers(m_keys.size()),
      m_aggregators(m_tree.nodes.size()),

      m_timeout(16 * networkRtt.GetTimeStep() + 1)
{
    stopsAtSwitches = true;
    latestQueue = FIRST_DATA_QUEUE;
    for (uint32_t worker = 0; worker < m_workers.size(); ++worker)
    {
        m_workers[worker].timer =
            std::make_unique<Timer>(m_commons.lane,
                                    Simulator::NO_CONTEXT,
                                    [this, worker](Ticks now) { Expire(worker, now); });
        m_workers[worker].paceTimer =
            std::make_unique<Timer>(m_commons.lane, Simulator::NO_CONTEXT, [this, worker](Ticks) {
                FillWindow(worker);
            });
    }
}

std::vector<Path>
SumStream::FindPaths() const
{
    Router& router = m_commons.forwarding->GetRouter();
    std::vector<Path> paths;
    for (const FlowKey& key : m_keys)
    {
        const std::optional<NicPair> nics = router.FindWorkingNics(key);
        paths.push_back(nics ? router.GetPath(*nics, key.hash) : Path());
    }
    return paths;
}

uint64_t
SumStream::GetValue(uint32_t worker, uint64_t offset)
{
    return HashPair(worker, offset);
}

void
SumStream::Post(uint32_t worker,
                uint64_t bytes,
                Connection::Callback onSummed,
                Connection::Callback onResult)
{
    Worker& own = m_workers[worker];
    own.summed.Push(bytes, m_commons.config.payload, std::move(onSummed));
    own.results.Push(bytes, m_commons.config.payload, std::move(onResult));
    own.posted += bytes;
    FillWindow(worker);
    // The others may have been waiting for this one.
    for (uint32_t other = 0; m_hasLost && other < m_workers.size(); ++other)
    {
        m_workers[other].timeouts = 0;
        StartTimer(other);
    }
}

void
SumStream::FillWindow(uint32_t worker)
{
    Worker& own = m_workers[worker];
    const Ticks now = m_commons.lane.Now();
    const uint64_t before = own.next;
    const double window = std::min<double>(own.window, m_slots);
    while (!m_isClosed && !m_tree.nodes.empty() && own.next < own.posted &&
           static_cast<double>(own.sent.size() + 1) <= window)
    {
        if (own.nextTime > now)
        {
            own.paceTimer->Set(own.nextTime);
            break;
        }
        const Range packet{
            own.next,
            std::min(own.next + m_commons.config.payload, own.results.FindEnd(own.next))};
        const auto bytes =
            static_cast<double>(packet.end - packet.begin + m_commons.config.overhead);
        own.nextTime = now + std::llround(bytes * own.ticksPerByte);
        own.next = packet.end;
        own.sent.push_back({packet, now});
        m_stats.payloadBytes += packet.end - packet.begin;
        Send(packet,
             {m_tree.leaves[worker],
              SumTree::NONE,
              m_epoch,
              false,
              false,
              GetValue(worker, packet.begin)},
             nullptr);
    }
    if (own.next > before && own.onProgress)
    {
        own.onProgress();
    }
}

void
SumStream::SetRateLimit(uint32_t worker, double bitsPerSecond)
{
    Worker& own = m_workers[worker];
    own.ticksPerByte = 8 * TicksPerSecond() / bitsPerSecond;
    const double packet = m_commons.config.payload + m_commons.config.overhead;
    own.nextTime = std::min<Ticks>(own.nextTime,
                                   m_commons.lane.Now() + std::llround(packet * own.ticksPerByte));
    FillWindow(worker);
}

void
SumStream::Watch(uint32_t worker, Connection::Callback onProgress)
{
    m_workers[worker].onProgress = std::move(onProgress);
}

uint64_t
SumStream::GetBytesSent(uint32_t worker) const
{
    return m_workers[worker].next;
}

uint64_t
SumStream::GetBytesAnswered() const
{
    return std::min(m_summed.GetPrefixEnd(), m_localEnd);
}

double
SumStream::GetSmallerWindow(const Worker& worker) const
{
    return std::max(std::min<double>(worker.window, m_slots) - 1, 1.0);
}

void
SumStream::Resend(uint32_t worker, Ticks time)
{
    Worker& own = m_workers[worker];
    for (Sent& sent : own.sent)
    {
        if (sent.time < time && !own.received.Contains(sent.packet.begin))
        {
            sent.time = m_commons.lane.Now();
            ++m_stats.retransmissions;
            own.window = GetSmallerWindow(own);
            Send(sent.packet,
                 {m_tree.leaves[worker],
                  worker,
                  m_epoch,
                  false,
                  false,
                  GetValue(worker, sent.packet.begin)},
                 nullptr);
        }
    }
}

SumStream::Header&
SumStream::GetHeader(Frame& frame) const
{
    return *reinterpret_cast<Header*>(m_commons.frames.GetExtras(frame).field.data());
}

void
SumStream::Send(Range packet, Header header, EventHandler* ingress)
{
    Announce(true);
    ++m_frames;
    Frame* frame = m_commons.frames.Take();
    frame->owner = this;
    frame->route = nullptr;
    frame->sequence = packet.begin;
    frame->payloadBytes = packet.end - packet.begin;
    frame->wireBytes = frame->payloadBytes + m_commons.config.overhead;
    frame->kind = FrameKind::Data;
    frame->queue = latestQueue;
    frame->hooked = frame->marked = frame->requestsAck = false;
    frame->handler = ingress;
    GetHeader(*frame) = header;

    const LinkId up = m_tree.nodes[header.node].link;
    Port& port = m_commons.forwarding->GetPort(header.isResult ? Topology::Reverse(up) : up);
    if (ingress != nullptr)
    {
        static_cast<SwitchPort&>(port).Send(frame, m_commons.lane.Now());
        return;
    }
    ++m_stats.dataPackets;
    m_outlets.try_emplace(port.GetLink(), static_cast<HostPort&>(port))
        .first->second.Push(frame, m_commons.lane.Now());
}

void
SumStream::Announce(bool isInUse)
{
    if (std::exchange(m_isAnnounced, isInUse) == isInUse)
    {
        return;
    }
    for (size_t node = 1; node < m_tree.nodes.size(); ++node)
    {
        Port& port = m_commons.forwarding->GetPort(m_tree.nodes[node].link);
        port.CountForeignUser(isInUse ? 1 : -1);
        port.GetPeer().CountForeignUser(isInUse ? 1 : -1);
    }
    m_commons.NoteChange();
}

void
SumStream::SendNack(Frame* frame, Ticks now)
{
    frame->kind = FrameKind::Nack;
    GetHeader(*frame).wasTrimmed = true;
    auto* back = static_cast<Port*>(frame->handler);
    auto* queues = dynamic_cast<SwitchPort*>(back);
    queues != nullptr ? queues->Send(frame, now)
                      : static_cast<HostPort*>(back)->SendControl(frame, now);
}

void
SumStream::Deliver(Frame* frame, Ticks now)
{
    const Header header = GetHeader(*frame);
    const Range packet{frame->sequence, frame->sequence + frame->payloadBytes};
    if (m_isClosed || header.epoch != m_epoch)
    {
        Discard(frame, DropReason::LinkDown, now);
        return;
    }
    if (frame->kind == FrameKind::Trimmed)
    {
        SendNack(frame, now);
        return;
    }
    const SumTree::Node& node = m_tree.nodes[header.node];
    if (frame->kind == FrameKind::Nack)
    {
        ++m_stats.retransmissions;
        Send(packet, header, frame->handler);
    }
    else if (!header.isResult)
    {
        node.parent == 0 ? SumAtServer(packet, header)
                         : SumAtSwitch(packet, header, frame->handler);
    }
    else if (node.worker != SumTree::NONE)
    {
        TakeResult(node.worker, packet, header);
    }
    else
    {
        m_aggregators[header.node].slots.erase(packet.begin);
        m_aggregators[header.node].finished.Add(packet);
        SendDown(header.node, packet, header, frame->handler);
    }
    // Last, so that a callback cannot free this object.
    Release(frame);
}

void
SumStream::SumAtSwitch(Range packet, Header header, EventHandler* ingress)
{
    header.node = m_tree.nodes[header.node].parent;
    const size_t children = m_tree.nodes[header.node].children.size();
    // A slot cannot tell whether it has a resent packet already, so those go by.
    if (header.worker == SumTree::NONE && children > 1)
    {
        Aggregator& aggregator = m_aggregators[header.node];
        if (aggregator.finished.Contains(packet.begin))
        {
            return;
        }
        const auto slot = aggregator.slots.try_emplace(packet.begin).first;
        header.value = slot->second.value += header.value;
        header.wasTrimmed = slot->second.wasTrimmed = slot->second.wasTrimmed || header.wasTrimmed;
        if (++slot->second.count < children)
        {
            return;
        }
        aggregator.slots.erase(slot);
    }
    Send(packet, header, ingress);
}

void
SumStream::SumAtServer(Range packet, const Header& header)
{
    if (m_summed.Contains(packet.begin))
    {
        if (const auto sum = m_sums.find(packet.begin);
            sum != m_sums.end() && header.worker != SumTree::NONE && packet.end <= m_localEnd)
        {
            SendDown(0, packet, {0, header.worker, m_epoch, true, false, sum->second}, nullptr);
        }
        return;
    }
    std::map<uint32_t, Branch>& branches = m_open[packet.begin];
    Branch& branch = branches[header.node];
    const uint32_t workers = m_tree.nodes[header.node].workers;
    if (header.worker == SumTree::NONE)
    {
        // It holds those that were resent too.
        branch.sum = {header.value, workers, header.wasTrimmed};
    }
    else if (branch.sum.count < workers && branch.resenders.insert(header.worker).second)
    {
        branch.sum = {branch.sum.value + header.value, branch.sum.count + 1};
    }
    Partial total;
    for (const auto& [node, each] : branches)
    {
        total = {total.value + each.sum.value,
                 total.count + each.sum.count,
                 total.wasTrimmed || each.sum.wasTrimmed};
    }
    if (total.count == m_workers.size())
    {
        m_open.erase(packet.begin);
        Publish(packet, total);
    }
}

void
SumStream::Publish(Range packet, const Partial& sum)
{
    m_sums.emplace(packet.begin, sum.value);
    m_summed.Add(packet);
    packet.end <= m_localEnd
        ? SendDown(0, packet, {0, SumTree::NONE, m_epoch, true, sum.wasTrimmed, sum.value}, nullptr)
        : m_waiting.push_back(packet);
    // A real server learns from the workers' later packets which results they have.
    uint64_t known = UINT64_MAX;
    for (Worker& worker : m_workers)
    {
        known = std::min(known, worker.received.GetPrefixEnd());
        worker.summed.CompleteUpTo(m_summed.GetPrefixEnd());
    }
    m_sums.erase(m_sums.begin(), m_sums.lower_bound(known));
}

void
SumStream::SendDown(uint32_t node, Range packet, Header header, EventHandler* ingress)
{
    if (header.worker == SumTree::NONE)
    {
        for (const uint32_t child : m_tree.nodes[node].children)
        {
            header.node = child;
            Send(packet, header, ingress);
        }
        return;
    }
    for (header.node = m_tree.leaves[header.worker]; m_tree.nodes[header.node].parent != node;)
    {
        header.node = m_tree.nodes[header.node].parent;
    }
    Send(packet, header, ingress);
}

void
SumStream::TakeResult(uint32_t worker, Range packet, const Header& header)
{
    Worker& own = m_workers[worker];
    if (own.received.Add(packet) == 0)
    {
        return;
    }
    if (onSum)
    {
        onSum(worker, packet.begin, header.value);
    }
    own.timeouts = 0;
    own.window = header.wasTrimmed ? GetSmallerWindow(own) : own.window + 1 / own.window;
    // Unless it was trimmed, a result that is passed over is lost.
    const auto sent = std::find_if(own.sent.begin(), own.sent.end(), [&](const Sent& each) {
        return each.packet.begin == packet.begin;
    });
    if (m_hasLost && sent != own.sent.begin() && sent != own.sent.end())
    {
        Resend(worker, sent->time);
    }
    while (!own.sent.empty() && own.sent.front().packet.end <= own.received.GetPrefixEnd())
    {
        own.sent.pop_front();
    }
    FillWindow(worker);
    if (m_hasLost)
    {
        StartTimer(worker);
    }
    own.results.CompleteUpTo(own.received.GetPrefixEnd());
}

void
SumStream::SetLocalEnd(uint64_t end)
{
    m_localEnd = end;
    for (const Range& packet :
         m_tree.nodes.empty() ? std::vector<Range>() : std::exchange(m_waiting, {}))
    {
        packet.end <= end
            ? SendDown(0,
                       packet,
                       {0, SumTree::NONE, m_epoch, true, false, m_sums.at(packet.begin)},
                       nullptr)
            : m_waiting.push_back(packet);
    }
}

void
SumStream::SetSlots(uint32_t slots)
{
    // What was posted under more memory must still get through.
    m_slots = std::max(slots, 1U);
}

void
SumStream::SetClass(uint32_t trafficClass)
{
    latestQueue = FIRST_DATA_QUEUE + trafficClass;
    for (auto& [link, outlet] : m_outlets)
    {
        outlet.SetQueue(latestQueue, m_commons.lane.Now());
    }
    for (size_t node = 1; node < m_tree.nodes.size(); ++node)
    {
        Port& up = m_commons.forwarding->GetPort(m_tree.nodes[node].link);
        for (Port* port : {&up, &up.GetPeer()})
        {
            if (auto* queues = dynamic_cast<SwitchPort*>(port))
            {
                queues->Promote(*this, m_commons.lane.Now());
            }
        }
    }
}

void
SumStream::Discard(Frame* frame, DropReason /*reason*/, Ticks /*now*/)
{
    // Until then a timeout could only mistake a straggler for a loss.
    m_hasLost = true;
    for (uint32_t worker = 0; worker < m_workers.size(); ++worker)
    {
        StartTimer(worker);
    }
    Release(frame);
}

void
SumStream::Release(Frame* frame)
{
    m_commons.frames.Give(frame);
    --m_frames;
}

bool
SumStream::HasGivenUp(const Worker& worker) const
{
    // It then waits for a result, a message or a route, so that a stuck run comes to rest. Without
    // PFC, a higher class can make a healthy path drop its packets for any time.
    constexpr uint32_t MOST_TIMEOUTS = 100;
    const auto losesMost = [this](const SumTree::Node& node) {
        const Port& port = m_commons.forwarding->GetPort(node.link);
        return std::max(port.GetRisk(), port.GetPeer().GetRisk()) == LinkRisk::HeavyLoss;
    };
    return m_tree.nodes.empty() ||
           (worker.timeouts >= MOST_TIMEOUTS &&
            (m_commons.config.pfc ||
             std::any_of(m_tree.nodes.begin() + 1, m_tree.nodes.end(), losesMost)));
}

std::string
SumStream::DescribeStall() const
{
    for (const Worker& worker : m_workers)
    {
        if (worker.received.GetPrefixEnd() < worker.posted && HasGivenUp(worker) &&
            (m_tree.nodes.empty() || !HasFrames()))
        {
            const NodeId server =
                m_fabric->GetTopology()
                    .GetLinks()[m_keys.front().nics.value_or(NicPair()).destination]
                    .from;
            return Concat(m_tree.nodes.empty() ? "failed links have cut a worker off from"
                                               : "workers gave up on reaching",
                          " the server on host ",
                          server);
        }
    }
    return "";
}

void
SumStream::StartTimer(uint32_t worker)
{
    constexpr uint32_t MOST_DOUBLINGS = 8;
    Worker& own = m_workers[worker];
    if (!m_isClosed && !own.timer->IsSet() && !HasGivenUp(own))
    {
        // Workers that resent in step would overflow the same queue every time.
        const Ticks now = m_commons.lane.Now();
        const Ticks wait = m_timeout << std::min(own.timeouts, MOST_DOUBLINGS);
        own.timer->Set(now + wait + static_cast<Ticks>(HashPair(worker, now) % wait) / 2);
    }
}

void
SumStream::Expire(uint32_t worker, Ticks now)
{
    Worker& own = m_workers[worker];
    Resend(worker, now - m_timeout + 1);
    if (own.next < own.posted || !own.sent.empty())
    {
        ++own.timeouts;
        StartTimer(worker);
    }
    m_hasLost = std::any_of(m_workers.begin(), m_workers.end(), [](const Worker& each) {
        return each.timer->IsSet() || !each.sent.empty();
    });
}

void
SumStream::Reroute()
{
    if (m_isClosed)
    {
        return;
    }
    if (std::vector<Path> paths = FindPaths(); paths != m_paths)
    {
        Announce(false);
        m_paths = std::move(paths);
        m_tree = SumTree(m_paths);
        m_aggregators.assign(m_tree.nodes.size(), {});
        m_open.clear();
        ++m_epoch;
    }
    m_hasLost = true;
    SetLocalEnd(m_localEnd);
    for (uint32_t worker = 0; worker < m_workers.size(); ++worker)
    {
        m_workers[worker].timer->Cancel();
        m_workers[worker].timeouts = 0;
        StartTimer(worker);
        FillWindow(worker);
    }
}

void
SumStream::Close()
{
    m_isClosed = true;
    Announce(false);
    for (auto& [link, outlet] : m_outlets)
    {
        for (IntrusiveFifo<Frame> frames = outlet.Clear(); !frames.IsEmpty();)
        {
            Release(frames.Pop());
        }
    }
    for (Worker& worker : m_workers)
    {
        worker.onProgress = nullptr;
        worker.paceTimer->Cancel();
        worker.timer->Cancel();
        worker.summed.Clear();
        worker.results.Clear();
    }
}

double
SumStream::CountPacketsInRtt() const
{
    const double bits = 8.0 * (m_commons.config.payload + m_commons.config.overhead);
    double most = 0;
    double slowest = INFINITY;
    for (const FlowKey& key : m_keys)
    {
        double seconds = 0;
        for (const LinkId id :
             m_fabric->GetNominalRouter().GetPath(key.nics.value_or(NicPair()), key.hash))
        {
            const LinkSpec& link = m_fabric->GetTopology().GetLinks()[id];
            seconds += 2 * (link.delay.GetSeconds() + bits / link.rate);
            slowest = std::min(slowest, link.rate);
        }
        most = std::max(most, seconds);
    }
    return most * slowest / bits;
}

LinkShares
SumStream::GetLinks(uint32_t worker) const
{
    LinkShares shares;
    for (uint32_t node = m_tree.nodes.empty() ? 0 : m_tree.leaves[worker]; node != 0;
         node = m_tree.nodes[node].parent)
    {
        shares[m_tree.nodes[node].link] = 1.0 / m_tree.nodes[node].workers;
    }
    return shares;
}

size_t
SumStream::CountSlotsInUse() const
{
    size_t slots = 0;
    for (const Aggregator& aggregator : m_aggregators)
    {
        slots += aggregator.slots.size();
    }
    return slots;
}

void
SumStream::Describe(Frame& frame, FrameInfo& info) const
{
    const Header& header = GetHeader(frame);
    const bool isCurrent = header.epoch == m_epoch;
    const bool isDown = header.isResult != (frame.kind == FrameKind::Nack);
    uint32_t node = isCurrent ? header.node : 0;
    // A sum is shown as its first worker's.
    while (isCurrent && m_tree.nodes[node].worker == SumTree::NONE)
    {
        node = m_tree.nodes[node].children.front();
    }
    const NicPair nics = m_keys[isCurrent ? m_tree.nodes[node].worker : 0].nics.value_or(NicPair());
    const std::vector<LinkSpec>& links = m_fabric->GetTopology().GetLinks();
    info.source = links[isDown ? nics.destination : nics.source].from;
    info.destination = links[isDown ? nics.source : nics.destination].from;
    info.packetNumber = frame.sequence / m_commons.config.payload;
}

Frame*
SumStream::MakeFeedback(Frame& /*data*/)
{
    return nullptr;
}

} // namespace ns3::dml::detail
