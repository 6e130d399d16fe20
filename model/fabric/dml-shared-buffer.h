// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SHARED_BUFFER_H
#define DML_SHARED_BUFFER_H

#include <cstdint>

namespace ns3::dml::detail
{

/// A switch's memory for waiting data: a pool that all ports draw on, and PFC's headroom.
struct SharedBuffer
{
    /// Whether a queue of @p queueBytes may take @p bytes more, if it may hold @p fraction of what
    /// is free.
    bool Allows(int64_t queueBytes, int64_t bytes, double fraction) const
    {
        return bytes <= freeBytes &&
               static_cast<double>(queueBytes + bytes) <= fraction * static_cast<double>(freeBytes);
    }

    int64_t freeBytes = 0;
    int64_t usedHeadroom = 0;
};

} // namespace ns3::dml::detail

#endif // DML_SHARED_BUFFER_H
