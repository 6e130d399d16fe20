// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SWITCH_PORT_H
#define DML_SWITCH_PORT_H

#include "dml-drop-lottery.h"
#include "dml-port.h"
#include "dml-switch-hook.h"
#include "dml-switch.h"

#include <vector>

namespace ns3::dml::detail
{

/**
 * A port of a store-and-forward switch. Data holds buffer from its arrival until it starts to
 * leave, charged to the port and class by which it came. Control frames are not charged.
 */
class SwitchPort final : public Port
{
  public:
    SwitchPort(PortCommons& commons, LinkId link, const LinkSpec& spec, Switch& owner);

    void Handle(Event* event, Ticks now) override;

    void SetUp(bool isUp) override;
    void ForgetListeners() override;

    /// Moves the owner's waiting frames up to its `latestQueue`.
    void Promote(const FrameOwner& owner, Ticks now);

    uint64_t GetWaitingBytes() const;
    uint64_t GetWaitingBytes(uint32_t trafficClass) const;
    /// @name Of the classes that strict priority serves after this one.
    /// @{
    uint64_t GetWaitingBytesBehind(uint32_t trafficClass) const;
    uint64_t GetSentBytesBehind(uint32_t trafficClass) const;
    /// @}

    /// The ports by which the frames that wait in @p queue came in.
    std::vector<const Port*> GetIngressPorts(uint8_t queue) const;

  private:
    struct ClassState
    {
        /// To leave by this port.
        IntrusiveFifo<Frame> waiting;
        int64_t waitingBytes = 0;
        /// Made when `waiting` first overflows without PFC.
        std::unique_ptr<DropLottery> lottery;
        /// Of what came in by this port.
        int64_t sharedBytes = 0;
        int64_t headroomBytes = 0;
    };

    struct Injector : EventHandler
    {
        void Handle(Event* event, Ticks now) override;

        SwitchPort* port = nullptr;
    };

    /// For a frame with no route of its own, or with a hook.
    void ForwardWithCare(Frame* frame, Ticks now);
    void RunHook(void (SwitchHook::*hook)(DataPacket&), Frame& frame, Ticks now);
    uint64_t GetQueuesBehind(uint32_t trafficClass) const;

    void Enqueue(Frame* frame, SwitchPort& ingress, Ticks now);
    void Serve(Ticks now);
    Frame* Dequeue(uint8_t queue, Ticks now);
    void MarkIfCongested(Frame& frame, int64_t waitingBytes);

    bool AdmitLossy(const Frame& frame);
    /// For a frame that AdmitLossy has refused. True if another was dropped to make room for it.
    bool Displace(Frame* frame, Ticks now);
    /// @name On the ingress port.
    /// @{
    bool AdmitLossless(const Frame& frame, Ticks now);
    void ReleaseLossless(const Frame& frame, Ticks now);
    void AskPeerToPause(uint64_t queues, Ticks now);
    Frame* MakePauseFrame();
    /// @}

    std::vector<ClassState> m_classes;
    Switch& m_switch;
    int64_t m_waitingBytes = 0;
    uint64_t m_peerPaused = 0;
    int64_t m_classHeadroom;
    double m_pauseFraction;
    double m_ecnRate;
    /// The mean of an algorithm's thresholds is at most this share of the pool that others leave.
    double m_ecnCeiling;
    RandomStream m_draws;
    Injector m_injector;
    std::vector<std::pair<TypeId, Ptr<SwitchHook>>> m_hooks;
};

} // namespace ns3::dml::detail

#endif // DML_SWITCH_PORT_H
