// SPDX-License-Identifier: GPL-2.0-only

#include "dml-path-selector.h"

#include "ns3/dml-error.h"

#include <algorithm>

namespace ns3::dml
{

TypeId
PathSelector::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::PathSelector").SetParent<LoadBalancer>().SetGroupName("Dml");
    return tid;
}

void
PathSelector::OnSignal(uint32_t /*path*/, PathSignal /*signal*/)
{
}

size_t
PathSelector::Choose(const RouteRequest& /*packet*/, const std::vector<PortView>& /*ports*/)
{
    throw Error("switches hash a sender's path without asking its selector");
}

void
PathSelector::Attach(uint64_t flowHash, const NetworkConfig& network)
{
    m_state = flowHash;
    m_network = &network;
}

uint32_t
PathSelector::DrawPath(uint32_t paths)
{
    return detail::HashPair(++m_state, 0) % std::max(paths, 1U);
}

const NetworkConfig&
PathSelector::GetNetwork() const
{
    if (m_network == nullptr)
    {
        throw Error("a path selector has no network before its first packet");
    }
    return *m_network;
}

} // namespace ns3::dml
