// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_LOSS_RECOVERY_H
#define DML_LOSS_RECOVERY_H

#include "dml-retransmit-timer.h"
#include "dml-scoreboard.h"

#include "ns3/dml-frame.h"

#include <memory>

namespace ns3::dml::detail
{

/// What a sender has under way: which bytes have arrived, which are lost, and which go next.
class LossRecovery
{
  public:
    static constexpr uint64_t NOT_PROBING = UINT64_MAX;

    /// @param isSelective Whether only what is missing is sent again, and not all from the gap on.
    LossRecovery(bool isSelective,
                 EventLane& lane,
                 uint32_t context,
                 const RetransmitSettings& settings,
                 Ticks baseRtt,
                 std::function<void(Ticks)> onTimeout);

    uint64_t GetAcknowledged() const
    {
        return m_acknowledged;
    }

    /// Where the stream goes on, apart from selective repairs.
    uint64_t GetNext() const
    {
        return m_next;
    }

    uint64_t GetInFlight() const
    {
        return m_scoreboard ? m_scoreboard->GetInFlight(m_next) : m_next - m_acknowledged;
    }

    uint64_t GetProbeWindow() const
    {
        return m_probeWindow;
    }

    bool AwaitsAck() const
    {
        return m_requestedEnd > m_acknowledged;
    }

    /// Whether a repair waits, and the latest packet that asked for an answer has got one. Those
    /// that count as in flight may then have arrived without a word.
    bool IsRepairOverdue() const
    {
        return m_openRequest == NEVER && HasRepair();
    }

    bool IsSelective() const
    {
        return m_scoreboard != nullptr;
    }

    bool HasRepair() const
    {
        return m_scoreboard && m_scoreboard->HasLost();
    }

    uint64_t GetRepairBytes() const
    {
        return m_scoreboard ? m_scoreboard->GetLostBytes() : 0;
    }

    /// Under selective recovery: see Scoreboard::DeclareLost.
    void DeclareLost(uint64_t offset, Ticks time)
    {
        m_scoreboard->DeclareLost(offset, time);
    }

    /// An ACK or a NACK has come for the packet that left at @p sentAt.
    void NoteAnswer(Ticks sentAt)
    {
        m_openRequest = sentAt >= m_openRequest ? NEVER : m_openRequest;
    }

    Range TakeRepair();
    void NoteSent(const Frame& frame, Ticks now);
    /// @return The payload that it is the first to report as arrived.
    uint64_t ReadAck(Frame& ack, FramePool& frames, Ticks now);
    /// After ReadAck. @param mayReorder Whether packets around this one can overtake each other.
    bool RevealsLoss(const Frame& ack, bool mayReorder, Ticks now);
    /// Takes all that has not arrived as lost, and allows only @p probeBytes until an ACK comes.
    void StartOver(uint64_t probeBytes);

    /// All up to @p end counts as sent and acknowledged.
    void SkipTo(uint64_t end);

    RetransmitTimer timer;

  private:
    /// @name Offsets in the byte stream.
    /// @{
    uint64_t m_acknowledged = 0;
    uint64_t m_next = 0;
    /// The end of the furthest packet that asked for an ACK.
    uint64_t m_requestedEnd = 0;
    /// @}
    /// When the latest packet that asked for an ACK left, until it is answered.
    Ticks m_openRequest = NEVER;
    uint64_t m_probeWindow = NOT_PROBING;
    /// Null under go-back-N.
    std::unique_ptr<Scoreboard> m_scoreboard;
};

} // namespace ns3::dml::detail

#endif // DML_LOSS_RECOVERY_H
