// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_NIC_OUTLET_H
#define DML_NIC_OUTLET_H

#include "ns3/dml-host-port.h"

#include <cstdint>
#include <utility>

namespace ns3::dml::detail
{

/// Frames that are ready to leave by one NIC, which take their turns there as a queue pair does.
class NicOutlet final : public FrameSource
{
  public:
    explicit NicOutlet(HostPort& nic)
        : m_nic(nic)
    {
    }

    void Push(Frame* frame, Ticks now)
    {
        m_frames.Push(frame);
        Offer(now);
    }

    void TakeTurn(Ticks now) override
    {
        m_nic.Transmit(m_frames.Pop(), now);
        Offer(now);
    }

    void SetQueue(uint8_t queue, Ticks now)
    {
        m_nic.Withdraw(*this);
        for (Frame* frame = m_frames.Front(); frame != nullptr;
             frame = IntrusiveFifo<Frame>::After(frame))
        {
            frame->queue = queue;
        }
        Offer(now);
    }

    /// Gives back the frames that wait.
    IntrusiveFifo<Frame> Clear()
    {
        m_nic.Withdraw(*this);
        return std::exchange(m_frames, {});
    }

  private:
    void Offer(Ticks now)
    {
        if (!m_frames.IsEmpty() && !IsOffered())
        {
            m_nic.Offer(*this, m_frames.Front()->queue, now);
        }
    }

    HostPort& m_nic;
    IntrusiveFifo<Frame> m_frames;
};

} // namespace ns3::dml::detail

#endif // DML_NIC_OUTLET_H
