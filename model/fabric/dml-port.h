// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PORT_H
#define DML_PORT_H

#include "dml-congestion-log.h"
#include "dml-frame.h"
#include "dml-network-config.h"

#include "ns3/dml-busy-until.h"
#include "ns3/dml-event-lane.h"
#include "ns3/dml-intrusive-fifo.h"
#include "ns3/dml-pool.h"
#include "ns3/dml-random.h"
#include "ns3/traced-callback.h"

#include <functional>
#include <memory>

namespace ns3::dml::detail
{

/// On the wire: the shortest Ethernet frame, with preamble and gap.
constexpr uint32_t PAUSE_FRAME_BYTES = 84;

class Forwarding;

/// How a link can lose packets, even under PFC. An operator knows this much, and sets timeouts by
/// it.
enum class LinkRisk : uint8_t
{
    None,
    /// It is down, or has been.
    Failure,
    /// It loses packets while it is up.
    Loss,
    /// It may lose so many that a sender never gets through.
    HeavyLoss,
};

/// What all the ports of a fabric share.
struct PortCommons
{
    EventLane lane;
    FramePool frames;
    Forwarding* forwarding = nullptr;
    NetworkConfig config;
    CongestionLog congestion;
    bool hasRiskyLink = false;
    /// Whether it carries packets of ns-3's own stack.
    bool hasPacketFlows = false;
    /// Called when that begins, when a link's risk rises, and when a port gets its first listener.
    std::function<void()> onChange;

    void NoteChange() const
    {
        if (onChange)
        {
            onChange();
        }
    }
};

struct PortTraces
{
    TracedCallback<const FrameInfo&> transmit;
    TracedCallback<const FrameInfo&> receive;
    TracedCallback<const FrameInfo&> mark;
    TracedCallback<const FrameInfo&, DropReason> drop;
    TracedCallback<uint32_t, bool> pause;
    TracedCallback<uint32_t, uint64_t> queue;
};

/**
 * One end of a cable: it puts frames on the wire, takes them off, and obeys PFC. Subclasses hold
 * what waits.
 *
 * Sending a frame schedules its arrival and nothing else. The port wakes at the end of a frame only
 * if something waits, so an idle port costs one event a hop.
 */
class alignas(64) Port : public EventHandler
{
  public:
    /// @param link The direction in which this port sends.
    Port(PortCommons& commons, LinkId link, const LinkSpec& spec);

    void Attach(Port& peer, uint32_t nodeContext);

    Port& GetPeer() const
    {
        return *m_peer;
    }

    LinkId GetLink() const
    {
        return m_link;
    }

    double GetRate() const
    {
        return m_rate;
    }

    uint64_t GetSentBytes() const
    {
        return m_sentBytes;
    }

    LinkStats GetStats() const;

    bool IsPaused(uint8_t queue) const
    {
        return (m_paused & Bit(queue)) != 0;
    }

    Ticks GetFreeTime() const
    {
        return m_busy.Get();
    }

    /// @name Losses of the frames that arrive here. Pause frames are never lost.
    /// @{
    void SetLossRate(double chance);
    void SetLossFilter(std::function<bool(const FrameInfo&)> isLost);
    /// @}

    /// From the next frame on.
    void SetRate(double rate);
    /// While it is down, all that arrives is lost and no pause holds.
    virtual void SetUp(bool isUp);
    bool IsUp() const;

    /// For the frames that arrive here. It never falls.
    LinkRisk GetRisk() const
    {
        return m_risk;
    }

    /// @name For traffic that is carried without frames.
    /// @{
    void CreditBytes(uint64_t wireBytes)
    {
        m_stats.bytes += wireBytes;
    }

    /// Leaves frames only what @p bitsPerSecond do not take of the link.
    void Reserve(double bitsPerSecond);

    /// From a frame's first bit here to its last at the other end.
    double GetTransitTicks(double wireBytes) const
    {
        return wireBytes * m_ticksPerByte + static_cast<double>(m_delay);
    }

    bool IsWatched() const
    {
        return m_watched;
    }

    /// It will carry frames of no queue pair, which traffic without frames would not meet.
    /// @param change 1 as such a user comes, and -1 as it goes.
    void CountForeignUser(int32_t change)
    {
        m_foreignUsers += change;
    }

    bool HasForeignFrames() const
    {
        return m_foreignUsers > 0;
    }

    /// @}

    /// Turns the trace sources on, which cost nothing until then.
    PortTraces& Watch();
    /// Drops the callbacks, which may hold the objects that hold this port.
    virtual void ForgetListeners();

    /// Counts a loss in this port's direction and returns the frame to its owner.
    void Drop(Frame* frame, DropReason reason, Ticks now);
    void CountMark(Frame& frame);

    /// The port must be free.
    void Transmit(Frame* frame, Ticks now)
    {
        m_busy.Extend(now, frame->wireBytes * m_ticksPerByte);
        m_sentBytes += frame->wireBytes;
        if (m_sentByQueue)
        {
            (*m_sentByQueue)[frame->queue] += frame->wireBytes;
            m_sentQueues |= Bit(frame->queue);
        }
        frame->handler = m_peer;
        frame->needs = frame->route != nullptr ? static_cast<void*>(*frame->route) : frame->owner;
        m_commons.lane.Schedule(frame, m_busy.Get() + m_delay);
        if (m_watched)
        {
            TraceTransmit(*frame);
        }
    }

  protected:
    static constexpr uint64_t Bit(uint8_t queue)
    {
        return uint64_t{1} << queue;
    }

    /// Has it fetched from memory before the port next wakes.
    void ExpectToSend(const void* waiting)
    {
        m_wake.needs = waiting;
    }

    bool IsWake(const Event* event) const
    {
        return event == &m_wake;
    }

    /// Whether a frame for this queue would overtake nothing by going now.
    bool CanSendAtOnce(uint8_t queue, Ticks now) const
    {
        return now >= m_busy.Get() && !m_awake && !IsPaused(queue);
    }

    bool HasWork() const
    {
        return (m_backlogged & ~m_paused) != 0;
    }

    /// Sees to it that the port is served when it is next free, if it has work.
    void EnsureWake(Ticks now)
    {
        if (!m_awake && HasWork())
        {
            m_awake = true;
            m_commons.lane.Schedule(&m_wake, std::max(now, m_busy.Get()));
        }
    }

    /// Under strict priority, the queue to serve next. The port must have work.
    uint8_t GetFirstReady() const
    {
        return static_cast<uint8_t>(__builtin_ctzll(m_backlogged & ~m_paused));
    }

    /// The port must have work.
    uint8_t PickQueue()
    {
        const uint8_t first = GetFirstReady();
        return m_roundRobin && first >= FIRST_DATA_QUEUE ? PickInTurn(m_backlogged & ~m_paused)
                                                         : first;
    }

    /// The same, but ahead of control frames if any data is ready.
    uint8_t PickDataQueue();

    /// Takes a frame off the wire. False if that was its end: it was lost, or was a pause frame.
    bool Accept(Frame* frame, Ticks now)
    {
        return (!m_inspectsArrivals && frame->kind != FrameKind::Pause) || Inspect(frame, now);
    }

    static FrameInfo Describe(Frame& frame, const Port& sender);
    NodeId GetNode() const;

    // Ordered so that forwarding a frame touches few cache lines.
    bool m_awake = false;
    bool m_watched = false;

  private:
    bool m_inspectsArrivals = false;
    bool m_roundRobin;
    BusyUntil m_busy;
    double m_ticksPerByte;
    Ticks m_delay;
    uint64_t m_paused = 0;
    Port* m_peer = nullptr;
    uint64_t m_sentBytes = 0;
    Event m_wake;

  protected:
    PortCommons& m_commons;
    /// A bit for each queue that holds something.
    uint64_t m_backlogged = 0;
    /// Counted only once a switch hook might ask.
    std::unique_ptr<std::array<uint64_t, FIRST_DATA_QUEUE + NetworkConfig::MAX_CLASSES>>
        m_sentByQueue;

    /// The data frame that probably leaves next. It is only for prefetching.
    const Frame* m_expected = nullptr;
    NodeId m_node;
    uint64_t m_sentQueues = 0;
    LinkStats m_stats;
    std::unique_ptr<PortTraces> m_traces;

  private:
    uint8_t PickInTurn(uint64_t ready);
    bool Inspect(Frame* frame, Ticks now);
    bool IsLost(Frame& frame);
    void ObeyPause(uint64_t paused, Ticks now);
    void TraceTransmit(Frame& frame) const;
    void UpdateInspection();

    bool m_isUp = true;

    LinkRisk m_risk = LinkRisk::None;
    uint8_t m_lastServed = 0;
    LinkId m_link;
    int32_t m_foreignUsers = 0;
    double m_rate;
    double m_reserved = 0;
    double m_lossRate = 0;
    std::function<bool(const FrameInfo&)> m_lossFilter;
    RandomStream m_lossDraws;
};

} // namespace ns3::dml::detail

#endif // DML_PORT_H
