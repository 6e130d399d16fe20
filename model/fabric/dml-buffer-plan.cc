// SPDX-License-Identifier: GPL-2.0-only

#include "dml-buffer-plan.h"

#include "dml-port.h"

#include "ns3/dml-error.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ns3::dml::detail
{

/// @name For ports of up to BUFFER_REFERENCE_RATE. Faster ones get more in proportion.
/// @{
constexpr double LEAST_DEFAULT_BUFFER = 32 << 20;
constexpr double DEFAULT_POOL_PER_PORT = 1 << 20;
/// @}
constexpr double BUFFER_REFERENCE_RATE = 100e9;

uint64_t
GetClassHeadroom(const LinkSpec& link, const NetworkConfig& config)
{
    if (!config.pfc)
    {
        return 0;
    }
    // The round trip, with a tick for each rounding on the way.
    const double seconds = static_cast<double>(2 * link.delay.GetTimeStep() + 4) / TicksPerSecond();
    // The frame that crossed the threshold, the one that holds up the pause frame, and the one that
    // the sender has begun. An ACK or a pause frame is the largest when payloads are tiny.
    const uint64_t largestFrame =
        std::max(config.payload, PAUSE_FRAME_BYTES) + config.overhead + MAX_FIELD_BYTES;
    return std::llround(seconds * link.rate / 8) + 3 * largestFrame + PAUSE_FRAME_BYTES;
}

double
GetSlowestNicRate(const Topology& topology)
{
    double slowest = std::numeric_limits<double>::infinity();
    for (const LinkSpec& link : topology.GetLinks())
    {
        slowest = topology.IsHost(link.from) ? std::min(slowest, link.rate) : slowest;
    }
    return slowest;
}

BufferPlan
PlanBuffer(const Topology& topology, NodeId node, const NetworkConfig& config)
{
    const std::vector<LinkId>& ports = topology.GetLinksFrom(node);
    uint64_t headroom = 0;
    double totalScale = 0;
    double leastScale = ports.empty() ? 1 : std::numeric_limits<double>::infinity();
    for (const LinkId link : ports)
    {
        const LinkSpec& spec = topology.GetLinks()[link];
        headroom += config.classes * GetClassHeadroom(spec, config);
        const double scale = std::max(1.0, spec.rate / BUFFER_REFERENCE_RATE);
        totalScale += scale;
        leastScale = std::min(leastScale, scale);
    }
    if (config.buffer && *config.buffer < headroom && !config.IsFluid())
    {
        throw Error("buffer",
                    Concat(FormatBytes(*config.buffer),
                           " is less than the ",
                           headroom,
                           " bytes of PFC headroom that ",
                           topology.GetName(node),
                           " needs for ",
                           ports.size(),
                           " ports of ",
                           config.classes,
                           " classes; give it more buffer or fewer classes, or turn pfc off"));
    }
    const auto size = [&](double least, double total) {
        return config.buffer.value_or(
            std::max(static_cast<uint64_t>(least * LEAST_DEFAULT_BUFFER),
                     headroom + static_cast<uint64_t>(total * DEFAULT_POOL_PER_PORT)));
    };
    return {size(leastScale, totalScale), size(1, static_cast<double>(ports.size())), headroom};
}

void
CheckFabric(const Topology& topology, const NetworkConfig& config)
{
    config.Check();
    if (TicksPerSecond() < 1e9)
    {
        throw Error("the fabric needs a time resolution of nanoseconds or finer");
    }
    for (NodeId node = 0; node < topology.GetNodeCount(); ++node)
    {
        if (!topology.IsHost(node))
        {
            PlanBuffer(topology, node, config);
        }
    }
}

} // namespace ns3::dml::detail
