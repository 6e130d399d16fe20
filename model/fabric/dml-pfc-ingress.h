// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PFC_INGRESS_H
#define DML_PFC_INGRESS_H

#include "dml-shared-buffer.h"

#include <algorithm>
#include <vector>

namespace ns3::dml::detail
{

/// PFC at one port: what each class that came in by it holds of the buffer, and which must pause.
class PfcIngress
{
  public:
    struct Limits
    {
        /// Of the free pool.
        double fraction;
        int64_t headroom;
        int64_t resumeOffset;
    };

    PfcIngress(SharedBuffer& buffer, const Limits& limits, size_t queues)
        : m_buffer(buffer),
          m_limits(limits),
          m_held(queues)
    {
    }

    /// A bit for each queue that the neighbour should pause.
    uint64_t GetPaused() const
    {
        return m_paused;
    }

    /// The share of the free pool that a class may hold before it is paused.
    double GetFraction() const
    {
        return m_limits.fraction;
    }

    /// False if even the headroom is full.
    bool Admit(uint8_t queue, int64_t bytes)
    {
        Held& held = m_held[queue];
        if (m_buffer.Allows(held.shared, bytes, m_limits.fraction))
        {
            held.shared += bytes;
            m_buffer.freeBytes -= bytes;
            return true;
        }
        if (held.headroom + bytes > m_limits.headroom)
        {
            return false;
        }
        held.headroom += bytes;
        m_buffer.usedHeadroom += bytes;
        m_paused |= uint64_t{1} << queue;
        return true;
    }

    void Release(uint8_t queue, int64_t bytes)
    {
        Held& held = m_held[queue];
        const int64_t fromHeadroom = std::min(held.headroom, bytes);
        held.headroom -= fromHeadroom;
        m_buffer.usedHeadroom -= fromHeadroom;
        held.shared -= bytes - fromHeadroom;
        m_buffer.freeBytes += bytes - fromHeadroom;
        // The headroom must be whole again before the next pause could need it.
        if (m_paused != 0 && held.headroom == 0 &&
            (held.shared == 0 || static_cast<double>(held.shared + m_limits.resumeOffset) <=
                                     m_limits.fraction * static_cast<double>(m_buffer.freeBytes)))
        {
            m_paused &= ~(uint64_t{1} << queue);
        }
    }

  private:
    struct Held
    {
        int64_t shared = 0;
        int64_t headroom = 0;
    };

    uint64_t m_paused = 0;
    SharedBuffer& m_buffer;
    Limits m_limits;
    std::vector<Held> m_held;
};

} // namespace ns3::dml::detail

#endif // DML_PFC_INGRESS_H
