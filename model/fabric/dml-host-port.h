// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_HOST_PORT_H
#define DML_HOST_PORT_H

#include "dml-port.h"

#include <vector>

namespace ns3::dml::detail
{

/// A sender that makes each frame only when the NIC is ready for it.
class FrameSource : public Prefetchable
{
  public:
    /// Transmits at most one frame, and offers itself again if it has more.
    virtual void TakeTurn(Ticks now) = 0;

    bool IsOffered() const
    {
        return m_offeredQueue != 0;
    }

    FrameSource* next = nullptr;

  private:
    friend class HostPort;
    uint8_t m_offeredQueue = 0;
};

/// A NIC. Control frames go first; within a class, the senders that are ready take turns.
class HostPort final : public Port
{
  public:
    HostPort(PortCommons& commons, LinkId link, const LinkSpec& spec);

    void Handle(Event* event, Ticks now) override;
    void PrefetchFor(const Event* event) const override;

    void SendControl(Frame* frame, Ticks now)
    {
        if (CanSendAtOnce(CONTROL_QUEUE, now))
        {
            Transmit(frame, now);
            return;
        }
        m_control.Push(frame);
        m_backlogged |= Bit(CONTROL_QUEUE);
        EnsureWake(now);
    }

    /// Gives @p source a turn, in a later event.
    void Offer(FrameSource& source, uint8_t queue, Ticks now)
    {
        source.m_offeredQueue = queue;
        m_ready[queue].Push(&source);
        m_backlogged |= Bit(queue);
        EnsureWake(now);
    }

    /// As Offer, but saves the event if the port is idle.
    void OfferAtOnce(FrameSource& source, uint8_t queue, Ticks now)
    {
        if (CanSendAtOnce(queue, now))
        {
            source.TakeTurn(now);
        }
        else
        {
            Offer(source, queue, now);
        }
    }

    void Withdraw(FrameSource& source);

  private:
    void Serve(Ticks now);

    IntrusiveFifo<Frame> m_control;
    std::vector<IntrusiveFifo<FrameSource>> m_ready;
};

} // namespace ns3::dml::detail

#endif // DML_HOST_PORT_H
