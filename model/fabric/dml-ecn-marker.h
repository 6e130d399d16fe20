// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_ECN_MARKER_H
#define DML_ECN_MARKER_H

#include "dml-frame-info.h"

#include "ns3/dml-random.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml::detail
{

/// Decides which packets a port marks, from their algorithm's profile and the switch's attributes.
struct EcnMarker
{
    /// @param poolBytes What the queue holds, and what is free.
    double GetScale(const EcnProfile& profile, int64_t poolBytes) const
    {
        const double scale = profile.referenceRate > 0 ? rate / profile.referenceRate : 1;
        const double most = std::min(ceiling * static_cast<double>(poolBytes), ceilingBytes);
        const double mean = (profile.minBytes + profile.maxBytes) / 2;
        return mean * scale > most ? most / mean : scale;
    }

    /// The longest queue that is never marked.
    double GetUnmarkedBytes(const EcnProfile& profile, int64_t poolBytes) const
    {
        const double low =
            minBytes > 0 ? minBytes : profile.minBytes * GetScale(profile, poolBytes);
        return maxBytes > 0 ? std::min(low, maxBytes) : low;
    }

    /// Below 0 or above 1 where the queue alone decides.
    /// @param waitingBytes What is left in the packet's class.
    double GetChance(const EcnProfile& profile, int64_t waitingBytes, int64_t freeBytes) const
    {
        if (isLastHop && !profile.marksLastHop)
        {
            return -1;
        }
        const double scale = GetScale(profile, freeBytes + waitingBytes);
        const double low = minBytes > 0 ? minBytes : profile.minBytes * scale;
        const double high = maxBytes > 0 ? maxBytes : profile.maxBytes * scale;
        const double top = maxProbability > 0 ? maxProbability : profile.maxProbability;
        const auto length = static_cast<double>(waitingBytes);
        // If the two cross, the one that the user set decides.
        if (length > high && (length > low || maxBytes > 0))
        {
            return INFINITY;
        }
        return length > low ? top * (length - low) / (high - low) : -1;
    }

    bool Marks(const EcnProfile& profile,
               int64_t waitingBytes,
               int64_t freeBytes,
               RandomStream& draws) const
    {
        const double chance = GetChance(profile, waitingBytes, freeBytes);
        return chance > 1 || (chance >= 0 && draws.Uniform() < chance);
    }

    /// The rate to which a profile's thresholds are scaled.
    double rate;
    /// Their mean is at most this share of the pool that other queues leave.
    double ceiling;
    /// And at most this, where the queue has a limit of its own.
    double ceilingBytes;
    bool isLastHop;
    /// @name Zero for the profile's.
    /// @{
    double minBytes;
    double maxBytes;
    double maxProbability;
    /// @}
};

} // namespace ns3::dml::detail

#endif // DML_ECN_MARKER_H
