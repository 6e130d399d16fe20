// SPDX-License-Identifier: GPL-2.0-only

#include "dml-network-needs.h"

#include "dml-congestion-control.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml::detail
{

NetworkConfig
MeetNetworkNeeds(NetworkConfig config, const Topology& topology)
{
    if (config.transport != "rdma")
    {
        return config;
    }
    NetworkNeeds needs;
    if (!config.congestionControl.empty())
    {
        const TypeId type = Resolve<CongestionControl>(config.congestionControl, "cc");
        needs = Instantiate<CongestionControl>(type)->GetNetworkNeeds({topology, config});
    }
    const auto meet = [&config](const char* key, auto field, const auto& need) {
        if (need && config.kept.count(key) == 0 && config.*field == NetworkConfig().*field)
        {
            config.*field = *need;
        }
    };
    meet("pfc", &NetworkConfig::pfc, config.trimming ? false : needs.pfc);
    meet("ack_every", &NetworkConfig::ackEvery, needs.ackEvery);
    if (config.recovery != Recovery::GoBackN)
    {
        meet("routing", &NetworkConfig::routing, needs.routing);
        meet("trimming", &NetworkConfig::trimming, config.pfc ? std::nullopt : needs.trimming);
    }
    if (!config.pfc)
    {
        const double bytes = config.trimming ? needs.queueBytes : needs.queueBytesWithoutTrimming;
        meet("queue_limit",
             &NetworkConfig::queueLimit,
             std::optional<uint64_t>(std::llround(std::clamp(bytes, 0.0, 1e15))));
    }
    return config;
}

} // namespace ns3::dml::detail
