// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PREFETCH_H
#define DML_PREFETCH_H

#include <cstddef>

namespace ns3::dml::detail
{

constexpr size_t CACHE_LINE_BYTES = 64;

/// Starts to load @p bytes into the cache. Any address will do, even a stale one.
inline void
Prefetch(const void* begin, size_t bytes = 1)
{
    // Or g++ would drop a call to a function that does nothing but prefetch.
    asm volatile("");
#pragma GCC unroll 16
    for (size_t offset = 0; offset < bytes; offset += CACHE_LINE_BYTES)
    {
        __builtin_prefetch(static_cast<const char*>(begin) + offset);
    }
}

/// Something that is spread over many cache lines, and is used too seldom for them to stay cached.
class Prefetchable
{
  public:
    virtual ~Prefetchable() = default;

    /// Starts to load what its next use will read, and changes nothing.
    virtual void PrefetchState() const
    {
    }
};

} // namespace ns3::dml::detail

#endif // DML_PREFETCH_H
