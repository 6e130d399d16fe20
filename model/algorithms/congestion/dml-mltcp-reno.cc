// SPDX-License-Identifier: GPL-2.0-only

#include "dml-mltcp-reno.h"

#include "ns3/dml-registry.h"
#include "ns3/double.h"

namespace ns3::dml
{

DML_REGISTER(TcpCongestionOps, MltcpReno, "mltcp");

TypeId
MltcpReno::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::MltcpReno")
            .SetParent<TcpLinuxReno>()
            .SetGroupName("Dml")
            .AddConstructor<MltcpReno>()
            .AddAttribute("Slope",
                          "What the increase gains from an iteration's first byte to its last, in "
                          "segments per RTT.",
                          DoubleValue(1.75),
                          MakeDoubleAccessor(&MltcpReno::m_slope),
                          MakeDoubleChecker<double>(0, 1000))
            .AddAttribute("Intercept",
                          "The increase at an iteration's first byte, in segments per RTT.",
                          DoubleValue(0.25),
                          MakeDoubleAccessor(&MltcpReno::m_intercept),
                          MakeDoubleChecker<double>(0.001, 1000));
    return tid;
}

std::string
MltcpReno::GetName() const
{
    return "MltcpReno";
}

Ptr<TcpCongestionOps>
MltcpReno::Fork()
{
    return CopyObject<MltcpReno>(this);
}

double
MltcpReno::GetAggressiveness() const
{
    const FlowContext* context = GetFlowContext();
    if (context == nullptr)
    {
        return 1;
    }
    const auto sent = static_cast<double>(context->bytesSent);
    const double total = sent + static_cast<double>(context->bytesLeft);
    return m_intercept + (total > 0 ? m_slope * sent / total : 0);
}

void
MltcpReno::CongestionAvoidance(Ptr<TcpSocketState> state, uint32_t segmentsAcked)
{
    m_credit += GetAggressiveness() * segmentsAcked;
    const auto whole = static_cast<uint32_t>(m_credit);
    m_credit -= whole;
    TcpLinuxReno::CongestionAvoidance(state, whole);
}

} // namespace ns3::dml
