// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SWITCH_PORT_H
#define DML_SWITCH_PORT_H

#include "dml-drop-lottery.h"
#include "dml-port-hooks.h"
#include "dml-port.h"
#include "dml-switch.h"

#include <boost/container/small_vector.hpp>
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
    SwitchPort(PortCommons& commons,
               LinkId link,
               const LinkSpec& spec,
               Switch& owner,
               bool leadsToHost);

    void Handle(Event* event, Ticks now) override;
    void PrefetchFor(const Event* event) const override;

    void SetUp(bool isUp) override;
    void ForgetListeners() override;
    /// With the frames that they hold, which must go before their owners do.
    void ClearHooks();

    /// For a frame with no route of its own, or with a hook.
    void ForwardWithCare(Frame* frame, Ticks now);
    /// Sends or queues a frame that came by its `handler`.
    void Send(Frame* frame, Ticks now);
    /// Moves the owner's waiting frames up to its `latestQueue`.
    void Promote(const FrameOwner& owner, Ticks now);

    /// Whether it has asked its neighbour to pause any class.
    bool IsPausing() const
    {
        return m_pfc.GetPaused() != 0;
    }

    uint64_t GetWaitingBytes() const;
    uint64_t GetWaitingBytes(uint32_t trafficClass) const;
    /// @name Of the classes that strict priority serves after this one.
    /// @{
    uint64_t GetWaitingBytesBehind(uint32_t trafficClass) const;
    uint64_t GetSentBytesBehind(uint32_t trafficClass) const;
    /// @}

    /// The longest queue that it would now neither mark nor, as far as it can tell, pause or drop.
    double GetUnmarkedBytes(const EcnProfile& profile) const;

    /// @name For a queue of so many bytes that is modelled without frames.
    /// @{
    /// @return How many of so many packets that leave it now are marked.
    uint32_t MarkModelled(const EcnProfile& profile, double waitingBytes, uint32_t packets);
    /// What it may hold from one port before the switch pauses that port, or drops.
    double GetModelledLimit(double waitingBytes) const;
    /// @}
    /// The ports by which the frames that wait in @p queue came in.
    std::vector<const Port*> GetIngressPorts(uint8_t queue) const;

  private:
    struct ClassQueue
    {
        IntrusiveFifo<Frame> waiting;
        int64_t waitingBytes = 0;
        /// Made when it first overflows without PFC.
        std::unique_ptr<DropLottery> lottery;
    };

    PortHooks& GetHooks();
    uint64_t GetQueuesBehind(uint32_t trafficClass) const;
    void Enqueue(Frame* frame, SwitchPort& ingress, Ticks now);
    /// At the port by which it came.
    bool AdmitLossless(const Frame& frame, Ticks now);
    /// It may shed another frame to make room.
    bool AdmitLossy(Frame* frame, Ticks now);
    /// Drops or trims a frame for which there is no room.
    void Shed(Frame* frame, Ticks now);
    void Serve(Ticks now);
    Frame* Dequeue(uint8_t queue, Ticks now);
    /// Tells the neighbour, unless the paused classes are still @p before.
    void AnnouncePauses(uint64_t before, Ticks now);
    Frame* MakePauseFrame();

    /// Inline for the usual number of classes, so that they are prefetched with the port.
    boost::container::small_vector<ClassQueue, FIRST_DATA_QUEUE + 8> m_classes;
    int64_t m_waitingBytes = 0;
    /// Of the trimmed headers that have left since the last data.
    uint32_t m_headerBytes = 0;
    Switch& m_switch;
    PfcIngress m_pfc;
    EcnMarker m_marker;
    double m_queueLimit;
    RandomStream m_draws;
    /// Empty until a hooked frame comes.
    std::optional<PortHooks> m_hooks;
};

} // namespace ns3::dml::detail

#endif // DML_SWITCH_PORT_H
