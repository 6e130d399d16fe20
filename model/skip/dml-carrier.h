// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CARRIER_H
#define DML_CARRIER_H

#include "ns3/dml-compact-queue.h"
#include "ns3/dml-queue-pair.h"

namespace ns3::dml::detail
{

/// Carries a queue pair's messages at a given rate, with two events for each and no packets. At any
/// time it can turn what is under way into the packets that would be there.
class Carrier
{
  public:
    /// @param onArrival Called when a message has arrived, with the ticks since its last packet
    /// left.
    Carrier(QueuePair& pair, std::function<void(Ticks)> onArrival);

    bool IsOn() const
    {
        return m_isOn;
    }

    /// Notes where its packets queue, before they drain.
    void SurveyQueues();
    /**
     * The sender must be drained.
     * @param since When its next packet would have left, or will.
     * @param wait What each packet spends in those queues. Stop fills them again.
     */
    void Start(Ticks since, double bitsPerSecond, Ticks wait = 0);
    /// Replaces the wait by what its packets would now spend at each port of the path.
    void SetWaits(std::vector<double> ticks);

    /// Whether it has bytes that have not left.
    bool IsSending() const
    {
        return m_isOn && m_current.begin < m_queued;
    }

    /// On the wire.
    void SetRate(double bitsPerSecond);
    /// Takes in new messages, a new offset to watch for, and a new rate.
    void Update(std::optional<double> bitsPerSecond = {});
    /// Credits the ends and the links with what has arrived by now.
    void CatchUp();
    /// Hands back to the sender, which the caller then resumes. @return When its next packet is
    /// due.
    Ticks Stop();
    void Close();

    uint64_t GetBytesSent() const;

    /// On the wire.
    double GetAckBytes() const;

    /// The ACKs for each packet.
    double ackShare = 0;
    /// If its packets wait in modelled queues: the waits there, asked as a message has left.
    std::function<std::vector<double>()> listWaits;
    /// With that, it is called after a message has left.
    std::function<void()> onDeparture;

  private:
    /// A message, or the rest of one.
    struct Piece
    {
        uint64_t begin = 0;
        uint64_t end = 0;
        /// When its last packet left, and when that arrives.
        Ticks lastLeft = 0;
        Ticks arrival = 0;
    };

    /// Moves on to the present.
    void Advance();
    /// How far along the current piece its last packet has left the NIC, in wire bytes at the rate.
    double GetGoal() const;
    double GetLastPacketBytes(const Piece& piece) const;
    /// From a packet's last bit at the NIC to the receiver.
    double GetLatency(const Piece& piece) const;
    uint64_t CountPackets(uint64_t bytes) const;
    /// Of the current piece, so far.
    uint64_t CountStarted(double wireBytes) const;
    void Schedule();
    void Ring(Ticks now);
    void Credit(uint64_t end);
    /// Sends those of a piece's first @p count packets that have not arrived.
    /// @return False if PFC has cut that short.
    bool Materialize(const Piece& piece, uint64_t count, double lastLeftAgo);
    /// Puts the next packet where it would be so long after it left.
    bool Inject(double age);

    QueuePair& m_pair;
    PortCommons& m_fabric;
    std::function<void(Ticks)> m_onArrival;
    double m_payload;
    double m_packetBytes;
    bool m_isOn = false;
    /// Infinite for a flow that is starved.
    double m_ticksPerByte = 0;
    double m_nicTicksPerByte = 0;
    double m_wait = 0;
    /// For each port of the path, its share of that.
    std::vector<double> m_waitShares;
    LinkShares m_links;
    LinkShares m_ackLinks;
    /// The end of the messages that it knows of.
    uint64_t m_queued = 0;
    /// The one that is leaving. Empty between messages.
    Piece m_current;
    /// Its wire bytes that had left at `m_updated`. Below zero while the last packet's gap runs.
    double m_progress = 0;
    Ticks m_updated = 0;
    Ticks m_started = 0;
    Ticks m_lastArrival = 0;
    CompactQueue<Piece> m_underWay;
    /// The ends of messages that have arrived, and when the sender learns so.
    CompactQueue<std::pair<uint64_t, Ticks>> m_acks;
    Timer m_timer;
};

} // namespace ns3::dml::detail

#endif // DML_CARRIER_H
