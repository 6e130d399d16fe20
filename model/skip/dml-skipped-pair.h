// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SKIPPED_PAIR_H
#define DML_SKIPPED_PAIR_H

#include "dml-carrier.h"
#include "dml-link-booking.h"
#include "dml-pair-meters.h"
#include "dml-queue-model.h"

namespace ns3::dml::detail
{

class PacketSkipping;

/// Decides, as others come and go, whether a queue pair sends packets or is carried.
class SkippedPair final : public PairWatcher
{
  public:
    /// What it has done so far.
    struct Sample
    {
        double bytes;
        /// In which its path was at work on its bytes.
        double busyTicks;
        /// The times that it has had none.
        uint64_t pauses;
        double bytesInFlight;
    };

    SkippedPair(QueuePair& pair, std::shared_ptr<PacketSkipping> all);

    void OnPost() override;
    void OnAck(Ticks now, Ticks rtt) override;
    void OnRate() override;
    void OnSteer() override;
    void OnNetworkChange() override;
    void OnWatch() override;
    void OnClose() override;
    uint64_t GetBytesSent() const override;
    SkipError GetError() const override;

    /// Credits what has been carried up to now.
    void CatchUp();

    /// @name For its SteadyGroup.
    /// @{
    /// Empty if it must send packets.
    std::optional<Ticks> GetSettlingTime() const;
    /// Equal for pairs that nothing but chance and their history tells apart.
    uint64_t HashCircumstances() const;
    Sample Measure();

    const QueuePair& GetPair() const
    {
        return m_pair;
    }

    /// Since its present iteration, or its flow, began.
    Ticks GetAge() const;
    /// Of that iteration or flow.
    double GetBytesLeft() const;
    /// Whenever it has something to send, it goes at so many bytes of payload a tick.
    /// @param isUnbroken Whether it has had no pause, so that its packets stand in the queues.
    void CarryAt(double bytesPerTick, bool isUnbroken);
    /// Ends that. @param error In ticks.
    void Release(double error);

    const std::vector<LinkUse>& GetUses() const
    {
        return m_links.GetUses();
    }

    std::shared_ptr<SteadyGroup> group;
    /// It asks for no group before this.
    Ticks nextGroupTry = 0;
    /// @}

    /// In PacketSkipping's list of those that may be carried.
    UseHook asCarried;

  private:
    enum class Mode : uint8_t
    {
        Packets,
        /// It meets nobody, or meets others only in modelled queues. Its rate can be worked out.
        Free,
        /// Its group has settled.
        Measured,
    };

    void SetBusy(bool isBusy);
    /// Bytes have arrived whose last packet left at this time, or would have without queues.
    void NoteArrival(double left);
    /// Every few round trips, while it sends packets.
    void Poll(Ticks now);
    void SetMode(Mode mode);
    /// Enters it in the links' lists and sums as its state calls for.
    void Book();
    /// For the present busy time, if it has been free.
    void ChargeFreeError();
    /// The free pairs whose data meet its ACKs.
    void RerateAckVictims();
    bool MeetsNobody() const;
    /// Whether it and all that it meets can go through modelled queues.
    bool FitsQueueModel() const;
    /// Enters the queue model or leaves it. @return Whether it can be free.
    bool ChooseFreeWay();
    /// @param keepsWaits Whether its carrier is about to put packets into those queues.
    void LeaveQueueModel(bool keepsWaits = false);
    /// Gives the modelled flows of its NIC their turns there.
    void ShareNic();
    void TryToGoFree();
    /// Stops the sender. The carrier starts when its packets have arrived.
    void Drain();
    /// Back to packets, and with it every free pair that those could meet.
    void Wake();
    void WakeNeighbours();
    double GetHighestRate() const;
    double GetAckRate() const;
    double GetBacklogRoom() const;
    double FindRate();
    void Rerate();
    Ticks GetNow() const;

    QueuePair& m_pair;
    RdmaSender& m_sender;
    std::shared_ptr<PacketSkipping> m_all;
    std::optional<Ticks> m_settlingTime;
    Ticks m_baseRtt;
    Carrier m_carrier;
    LinkBooking m_links;
    BusyMeter m_busyTime;
    AckMeter m_acks;
    /// Null unless it is in the queue model.
    std::unique_ptr<ModelledFlow> m_flow;
    Mode m_mode = Mode::Packets;
    bool m_isBusy = false;
    double m_measuredRate = 0;
    bool m_keepsQueue = false;
    /// @name The queue that a free pair builds where ACKs leave a switch's port less than its NIC.
    /// @{
    double m_backlogBytes = 0;
    double m_backlogGrowth = 0;
    Ticks m_backlogUpdated = 0;
    Timer m_overflow;
    bool m_hasOverflowed = false;
    /// @}
    uint64_t m_iterationBegin = 0;
    Ticks m_memberSince = 0;
    uint64_t m_queued = 0;
    /// Since when it has had bytes to send.
    Ticks m_readySince = 0;
    double m_errorTicks = 0;
    /// In which it sent packets on a link that others were using.
    double m_contendedTicks = 0;
};

} // namespace ns3::dml::detail

#endif // DML_SKIPPED_PAIR_H
