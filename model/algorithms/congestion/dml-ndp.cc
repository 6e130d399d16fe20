// SPDX-License-Identifier: GPL-2.0-only

#include "dml-path-scale.h"
#include "dml-pull-pacer.h"

#include "ns3/double.h"

#include <algorithm>

namespace ns3::dml
{

namespace
{

/// `ndp` (Handley et al., SIGCOMM 2017): a window leaves at once, switches trim what does not fit
/// their short queues, and the receiver pulls the rest.
class Ndp : public CongestionControl
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid =
            TypeId("ns3::dml::Ndp")
                .SetParent<CongestionControl>()
                .SetGroupName("Dml")
                .AddConstructor<Ndp>()
                .AddAttribute("InitialWindow",
                              "In packets; 0 for what fills the path, and 8 more.",
                              DoubleValue(0),
                              MakeDoubleAccessor(&Ndp::m_packets),
                              MakeDoubleChecker<double>(0, 1e9));
        return tid;
    }

    NetworkNeeds GetNetworkNeeds(const NetworkScale& scale) const override
    {
        const double queue = QUEUE_PACKETS * scale.packetBytes;
        return {false, true, "round-robin", 1, queue, std::max(queue, 5 * scale.GetBdp())};
    }

    void OnStart() override
    {
        const PathInfo& path = GetPath();
        m_window = m_packets > 0 ? m_packets * path.wireBytes
                                 : GetFullWindow(path) + QUEUE_PACKETS * path.wireBytes;
        UseCredit<PullPacer>(m_window);
        SetCredit(m_window);
        SetRate(PullPacer::LOAD * path.lineRate);
    }

    void OnResume(Time /*idleFor*/) override
    {
        SetCredit(m_window);
    }

    std::optional<Time> GetSettlingTime() const override
    {
        return 128 * GetPath().networkRtt;
    }

    bool IsSteadyAlone() const override
    {
        return m_window >= GetFullWindow(GetPath());
    }

  private:
    static constexpr double QUEUE_PACKETS = 8;

    double m_window = 0;
    double m_packets = 0;
};

DML_REGISTER(CongestionControl, Ndp, "ndp");

} // namespace

} // namespace ns3::dml
