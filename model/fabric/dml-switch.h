// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SWITCH_H
#define DML_SWITCH_H

#include "dml-ecn-marker.h"
#include "dml-network-config.h"
#include "dml-pfc-ingress.h"

#include "ns3/dml-topology.h"
#include "ns3/object.h"

namespace ns3::dml
{
namespace detail
{
class SwitchPort;
struct BufferPlan;
} // namespace detail

/// A switch's shared buffer and its thresholds. It is aggregated to the switch's Node.
class Switch : public Object
{
  public:
    static TypeId GetTypeId();

    /**
     * Sizes the buffer, before any port is made. Throws Error if the attributes contradict each
     * other, on which CreateObject would leak.
     * @param nicRate That of the network's slowest NIC.
     */
    void Configure(const detail::BufferPlan& plan, double nicRate);

    uint64_t GetBufferBytes() const;
    uint64_t GetHeadroomBytes() const;
    uint64_t GetUsedBytes() const;

  private:
    friend class detail::SwitchPort;

    double GetPauseFraction(double portRate) const;
    detail::PfcIngress MakeIngress(const LinkSpec& link, const NetworkConfig& config);
    detail::EcnMarker MakeMarker(const LinkSpec& link,
                                 const NetworkConfig& config,
                                 bool isLastHop) const;
    /// Infinity if there is none.
    double GetQueueLimit(const LinkSpec& link, const NetworkConfig& config) const;

    detail::SharedBuffer m_buffer;
    double m_pauseFraction = 0;
    double m_dropFraction = 0;
    uint32_t m_resumeOffset = 0;
    uint32_t m_ecnMin = 0;
    uint32_t m_ecnMax = 0;
    double m_ecnMaxProbability = 0;
    double m_ecnCeiling = 0;
    uint32_t m_dropCandidates = 0;
    bool m_scalesWithRate = false;
    double m_nicRate = 0;
    uint64_t m_bufferBytes = 0;
    uint64_t m_headroom = 0;
};

} // namespace ns3::dml

#endif // DML_SWITCH_H
