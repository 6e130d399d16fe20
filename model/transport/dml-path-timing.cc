// SPDX-License-Identifier: GPL-2.0-only

#include "dml-path-timing.h"

#include <algorithm>

namespace ns3::dml::detail
{

FlowKey
GetConnectionKey(Fabric& fabric, const ConnectionSpec& spec, bool isBack)
{
    std::optional<NicPair> nics;
    if (!spec.nics.empty())
    {
        nics = isBack ? spec.nics[spec.stripe].Reverse() : spec.nics[spec.stripe];
    }
    return fabric.GetFlowKey(isBack ? spec.destination : spec.source,
                             isBack ? spec.source : spec.destination,
                             spec.label,
                             spec.stripe,
                             nics);
}

PathInfo
DescribePath(const Topology& topology,
             const Path& forward,
             const Path& back,
             const NetworkConfig& config)
{
    const std::vector<LinkSpec>& links = topology.GetLinks();
    PathInfo info{};
    info.lineRate = links[forward.front()].rate;
    info.bottleneckRate = info.lineRate;
    info.switches = forward.size() - 1;
    info.payloadBytes = config.payload;
    info.wireBytes = config.payload + config.overhead;
    for (const LinkId link : forward)
    {
        info.bottleneckRate = std::min(info.bottleneckRate, links[link].rate);
        info.baseRtt += links[link].delay + RoundToTime(8.0 * info.wireBytes / links[link].rate);
    }
    for (const LinkId link : back)
    {
        const double ackBits = 8.0 * (config.overhead + ACK_HEADER_BYTES);
        info.baseRtt += links[link].delay + RoundToTime(ackBits / links[link].rate);
    }
    if (!config.pfc && (config.buffer || config.queueLimit > 0) && info.switches > 0)
    {
        const double bits =
            8 *
            static_cast<double>(std::min(config.buffer.value_or(UINT64_MAX),
                                         config.queueLimit > 0 ? config.queueLimit : UINT64_MAX));
        // A day is as good as any longer time, and fits every time resolution that is in use.
        info.bufferTime = RoundToTime(std::min(bits / info.bottleneckRate, 86'400.0));
    }
    return info;
}

Time
GetLoneTransferTime(const Topology& topology,
                    const Path& path,
                    uint64_t bytes,
                    const NetworkConfig& config)
{
    const uint64_t packetsBeforeLast = (bytes - 1) / config.payload;
    const double fullBits = 8.0 * (config.payload + config.overhead);
    const double lastBits =
        8.0 * static_cast<double>(bytes - packetsBeforeLast * config.payload + config.overhead);
    Time propagation;
    double firstSent = 0;
    double slowestPacket = 0;
    double lastSent = 0;
    for (const LinkId id : path)
    {
        const LinkSpec& link = topology.GetLinks()[id];
        propagation += link.delay;
        firstSent += fullBits / link.rate;
        slowestPacket = std::max(slowestPacket, fullBits / link.rate);
        // The last packet is short, so it can catch up with the one before it at any hop.
        const double othersSent =
            packetsBeforeLast == 0
                ? 0
                : firstSent + static_cast<double>(packetsBeforeLast - 1) * slowestPacket;
        lastSent = std::max(lastSent, othersSent) + lastBits / link.rate;
    }
    return propagation + RoundToTime(lastSent);
}

} // namespace ns3::dml::detail
