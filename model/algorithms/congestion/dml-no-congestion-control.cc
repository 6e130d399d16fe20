// SPDX-License-Identifier: GPL-2.0-only

#include "dml-no-congestion-control.h"

namespace ns3::dml
{

DML_REGISTER(CongestionControl, NoCongestionControl, "none");

TypeId
NoCongestionControl::GetTypeId()
{
    static const TypeId tid = TypeId("ns3::dml::NoCongestionControl")
                                  .SetParent<CongestionControl>()
                                  .SetGroupName("Dml")
                                  .AddConstructor<NoCongestionControl>();
    return tid;
}

std::optional<Time>
NoCongestionControl::GetSettlingTime() const
{
    return GetPath().baseRtt * 256;
}

bool
NoCongestionControl::IsSteadyAlone() const
{
    return true;
}

} // namespace ns3::dml
