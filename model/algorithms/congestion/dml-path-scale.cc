// SPDX-License-Identifier: GPL-2.0-only

#include "dml-path-scale.h"

#include <algorithm>

namespace ns3::dml
{

Time
GetPacketTime(const PathInfo& path)
{
    return Seconds(8.0 * path.wireBytes / path.bottleneckRate);
}

Time
GetTwoWayRtt(const PathInfo& path)
{
    // Never zero, since algorithms divide by it.
    return std::max(path.baseRtt + GetPacketTime(path) * (path.switches + 1), TimeStep(1));
}

double
GetFullWindow(const PathInfo& path)
{
    return GetTwoWayRtt(path).GetSeconds() * path.lineRate / 8;
}

double
GetSpeedFactor(const PathInfo& path)
{
    return std::max(1.0, path.lineRate / 100e9);
}

} // namespace ns3::dml
