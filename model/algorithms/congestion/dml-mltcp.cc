// SPDX-License-Identifier: GPL-2.0-only

#include "dml-mltcp.h"

#include "ns3/double.h"

namespace ns3::dml
{

DML_REGISTER(CongestionControl, Mltcp, "mltcp");

TypeId
Mltcp::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::Mltcp")
            .SetParent<Dcqcn>()
            .SetGroupName("Dml")
            .AddConstructor<Mltcp>()
            .AddAttribute("Slope",
                          "What the factor on the steps gains over an iteration.",
                          DoubleValue(1.75),
                          MakeDoubleAccessor(&Mltcp::m_slope),
                          MakeDoubleChecker<double>(0, 1000))
            .AddAttribute("Intercept",
                          "The factor just after an iteration's first byte.",
                          DoubleValue(0.25),
                          MakeDoubleAccessor(&Mltcp::m_intercept),
                          MakeDoubleChecker<double>(0.001, 1000));
    return tid;
}

std::optional<Time>
Mltcp::GetSettlingTime() const
{
    // On a shared link its rates drift all through an iteration, so in effect they never settle.
    return Hours(1);
}

double
Mltcp::GetIncreaseFactor() const
{
    const FlowContext& context = GetContext();
    const auto sent = static_cast<double>(context.bytesSent);
    const double share =
        context.bytesLeft > 0 ? sent / (sent + static_cast<double>(context.bytesLeft)) : 1;
    return m_slope * share + m_intercept;
}

} // namespace ns3::dml
