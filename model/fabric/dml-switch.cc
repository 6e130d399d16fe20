// SPDX-License-Identifier: GPL-2.0-only

#include "dml-switch.h"

#include "dml-buffer-plan.h"
#include "dml-frame.h"

#include "ns3/boolean.h"
#include "ns3/dml-error.h"
#include "ns3/double.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <limits>

namespace ns3::dml
{

NS_OBJECT_ENSURE_REGISTERED(Switch);

TypeId
Switch::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::Switch")
            .SetParent<Object>()
            .SetGroupName("Dml")
            .AddAttribute("PauseFraction",
                          "With PFC, an ingress class is paused above this share of the free pool.",
                          DoubleValue(0.125),
                          MakeDoubleAccessor(&Switch::m_pauseFraction),
                          MakeDoubleChecker<double>(0, 1024))
            .AddAttribute("ScaleWithRate",
                          "Whether PauseFraction and the default buffer grow with the rates.",
                          BooleanValue(true),
                          MakeBooleanAccessor(&Switch::m_scalesWithRate),
                          MakeBooleanChecker())
            .AddAttribute("ResumeOffset",
                          "Bytes below the pause threshold at which a class resumes.",
                          UintegerValue(3072),
                          MakeUintegerAccessor(&Switch::m_resumeOffset),
                          MakeUintegerChecker<uint32_t>())
            .AddAttribute("DropFraction",
                          "Without PFC, an egress class drops above this share of the free pool.",
                          DoubleValue(1),
                          MakeDoubleAccessor(&Switch::m_dropFraction),
                          MakeDoubleChecker<double>(0, 1024))
            .AddAttribute("DropCandidates",
                          "The latest packets among which a drop is drawn; 0 to drop the arrival.",
                          UintegerValue(16),
                          MakeUintegerAccessor(&Switch::m_dropCandidates),
                          MakeUintegerChecker<uint32_t>(0, 1024))
            .AddAttribute("EcnCeiling",
                          "An algorithm's thresholds shrink until their mean is at most this share "
                          "of the longest queue that the buffer allows; 0 for never.",
                          DoubleValue(0.5),
                          MakeDoubleAccessor(&Switch::m_ecnCeiling),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute("EcnMin",
                          "Bytes in a class above which marks start; 0 for the algorithm's own.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&Switch::m_ecnMin),
                          MakeUintegerChecker<uint32_t>())
            .AddAttribute("EcnMax",
                          "Bytes in a class above which all is marked; 0 for the algorithm's own.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&Switch::m_ecnMax),
                          MakeUintegerChecker<uint32_t>())
            .AddAttribute("EcnMaxProbability",
                          "The chance of a mark at EcnMax; 0 for the algorithm's own.",
                          DoubleValue(0),
                          MakeDoubleAccessor(&Switch::m_ecnMaxProbability),
                          MakeDoubleChecker<double>(0, 1));
    return tid;
}

void
Switch::Configure(const detail::BufferPlan& plan, double nicRate)
{
    if (m_ecnMax > 0 && m_ecnMin > m_ecnMax)
    {
        throw Error("ns3::dml::Switch::EcnMin must not be above EcnMax");
    }
    m_nicRate = nicRate;
    m_bufferBytes = m_scalesWithRate ? plan.buffer : plan.unscaledBuffer;
    m_headroom = plan.headroom;
    m_buffer.freeBytes = static_cast<int64_t>(m_bufferBytes - m_headroom);
}

double
Switch::GetPauseFraction(double portRate) const
{
    const double scaled = m_scalesWithRate ? m_pauseFraction * portRate / m_nicRate : 0;
    return std::max(m_pauseFraction, std::min(scaled, 1.0));
}

detail::PfcIngress
Switch::MakeIngress(const LinkSpec& link, const NetworkConfig& config)
{
    const auto headroom = static_cast<int64_t>(detail::GetClassHeadroom(link, config));
    return {m_buffer,
            {GetPauseFraction(link.rate), headroom, m_resumeOffset},
            detail::FIRST_DATA_QUEUE + config.classes};
}

double
Switch::GetQueueLimit(const LinkSpec& link, const NetworkConfig& config) const
{
    const double scaled = static_cast<double>(config.queueLimit) * link.rate / m_nicRate;
    const double packet = config.payload + config.overhead + detail::MAX_FIELD_BYTES;
    return config.pfc || config.queueLimit == 0 ? std::numeric_limits<double>::infinity()
                                                : std::max(scaled, packet);
}

detail::EcnMarker
Switch::MakeMarker(const LinkSpec& link, const NetworkConfig& config, bool isLastHop) const
{
    // Thresholds scaled to slower ports would be a packet or two.
    constexpr double LEAST_RATE = 10e9;
    // A queue that may hold a times the free pool stops at a / (1 + a) of it. With PFC it takes two
    // ports like this one to congest it, and each may hold its fraction.
    const double fraction = config.pfc ? 2 * GetPauseFraction(link.rate) : m_dropFraction;
    return {std::max(link.rate, LEAST_RATE),
            m_ecnCeiling > 0 ? m_ecnCeiling * fraction / (1 + fraction)
                             : std::numeric_limits<double>::infinity(),
            m_ecnCeiling > 0 ? m_ecnCeiling * GetQueueLimit(link, config)
                             : std::numeric_limits<double>::infinity(),
            isLastHop,
            static_cast<double>(m_ecnMin),
            static_cast<double>(m_ecnMax),
            m_ecnMaxProbability};
}

uint64_t
Switch::GetBufferBytes() const
{
    return m_bufferBytes;
}

uint64_t
Switch::GetHeadroomBytes() const
{
    return m_headroom;
}

uint64_t
Switch::GetUsedBytes() const
{
    return m_bufferBytes - m_headroom - m_buffer.freeBytes + m_buffer.usedHeadroom;
}

} // namespace ns3::dml
