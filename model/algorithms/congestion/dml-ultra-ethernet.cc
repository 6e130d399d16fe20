// SPDX-License-Identifier: GPL-2.0-only

#include "dml-ultra-ethernet.h"

#include "dml-path-scale.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml
{

namespace
{

/// On slow links a BDP is a packet or two, which is no queue to steer by.
double
GetUltraEthernetBdp(double bdp, double packetBytes)
{
    constexpr double LEAST_PACKETS = 16;
    return std::max(std::ceil(bdp / packetBytes), LEAST_PACKETS) * packetBytes;
}

} // namespace

NetworkNeeds
GetUltraEthernetNeeds(const NetworkScale& scale)
{
    constexpr double ACK_BYTES = 16384;
    const double bdp = GetUltraEthernetBdp(scale.GetBdp(), scale.packetBytes);
    return {false,
            true,
            "reps",
            static_cast<uint32_t>(std::ceil(ACK_BYTES / scale.packetBytes)),
            bdp,
            5 * bdp};
}

EcnProfile
GetUltraEthernetMarking(const PathInfo& path)
{
    const double bdp =
        GetUltraEthernetBdp(path.lineRate * path.networkRtt.GetSeconds() / 8, path.wireBytes);
    // Switches scale thresholds no further down than to this.
    constexpr double LEAST_RATE = 10e9;
    return {0.2 * bdp, 0.8 * bdp, 1, std::max(path.lineRate, LEAST_RATE)};
}

double
GetUltraEthernetWindow(const PathInfo& path)
{
    return std::max(1.5 * path.lineRate * path.baseRtt.GetSeconds() / 8,
                    GetFullWindow(path) + 2 * path.wireBytes);
}

} // namespace ns3::dml
