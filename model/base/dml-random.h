// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RANDOM_H
#define DML_RANDOM_H

#include "ns3/rng-stream.h"

#include <cstdint>
#include <optional>
#include <string_view>

namespace ns3::dml::detail
{

enum class RandomUse : uint8_t
{
    Routing,
    Marking,
    Loss,
    Arrivals,
    Placement,
    Balancing,
    Background,
    TraceMix,
    Compute,
    TrainingLoss,
    TraceWindow,
};

/**
 * One of ns-3's random streams, under the seed and run in force at construction. Its number follows
 * from its use and its owner, so nothing else in the process can shift its draws.
 */
class RandomStream
{
  public:
    explicit RandomStream(RandomUse use, uint32_t owner = 0);

    /// In (0, 1).
    double Uniform();
    uint64_t Below(uint64_t limit);
    double Exponential(double mean);
    /// Log-normal, with mean 1 and this standard deviation.
    double Factor(double deviation);

  private:
    uint32_t m_seed;
    uint64_t m_run;
    uint64_t m_number;
    /// Made at the first draw: that takes microseconds, and most ports never draw.
    std::optional<RngStream> m_stream;
};

/// Sets ns-3's run number for its lifetime.
class ScopedRun
{
  public:
    explicit ScopedRun(uint64_t run);
    ~ScopedRun();
    ScopedRun(const ScopedRun&) = delete;
    ScopedRun& operator=(const ScopedRun&) = delete;

  private:
    uint64_t m_previous;
};

/// @name Hashes that are the same on every platform and in every ns-3 release.
/// @{
uint64_t HashText(std::string_view text);
uint64_t HashPair(uint64_t first, uint64_t second);
/// @}

} // namespace ns3::dml::detail

#endif // DML_RANDOM_H
