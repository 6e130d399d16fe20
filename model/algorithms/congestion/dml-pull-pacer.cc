// SPDX-License-Identifier: GPL-2.0-only

#include "dml-pull-pacer.h"

#include <cmath>

namespace ns3::dml
{

NS_OBJECT_ENSURE_REGISTERED(PullPacer);

TypeId
PullPacer::GetTypeId()
{
    static const TypeId tid = TypeId("ns3::dml::PullPacer")
                                  .SetParent<ReceiverHook>()
                                  .SetGroupName("Dml")
                                  .AddConstructor<PullPacer>();
    return tid;
}

void
PullPacer::OnDemand(const Ptr<InboundFlow>& flow)
{
    m_lines[flow->GetRank()].push_back(flow);
    if (!IsTimerRunning())
    {
        OnTimer();
    }
}

void
PullPacer::OnTimer()
{
    for (auto& [rank, line] : m_lines)
    {
        while (!line.empty())
        {
            const Ptr<InboundFlow> flow = line.front();
            line.pop_front();
            const uint64_t bytes = flow->Grant(uint64_t{m_packets} * flow->GetPacketBytes());
            if (flow->GetWantedBytes() > 0)
            {
                m_lines[flow->GetRank()].push_back(flow);
            }
            if (bytes > 0)
            {
                const double seconds =
                    8 * static_cast<double>(bytes) / (GetRate() * LOAD * m_share);
                double steps = 0;
                m_remainder = std::modf(m_remainder + seconds * detail::TicksPerSecond(), &steps);
                StartTimer(TimeStep(static_cast<uint64_t>(steps)));
                return;
            }
        }
    }
}

} // namespace ns3::dml
