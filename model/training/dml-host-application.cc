// SPDX-License-Identifier: GPL-2.0-only

#include "dml-host-application.h"

#include "ns3/simulator.h"

namespace ns3::dml::detail
{

NS_OBJECT_ENSURE_REGISTERED(HostApplication);

TypeId
HostApplication::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::HostApplication").SetParent<Application>().SetGroupName("Dml");
    return tid;
}

void
HostApplication::Launch(const Ptr<Training>& training, uint32_t task, Time delay)
{
    Simulator::ScheduleWithContext(GetNode()->GetId(), delay, &Training::StartTask, training, task);
}

} // namespace ns3::dml::detail
