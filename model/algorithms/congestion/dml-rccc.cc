// SPDX-License-Identifier: GPL-2.0-only

#include "dml-pull-pacer.h"
#include "dml-ultra-ethernet.h"

#include "ns3/double.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <utility>

namespace ns3::dml
{

namespace
{

/// Credit alone protects only the last hop, so this slows down for marks and trims before that.
class RcccPacer : public PullPacer
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid =
            TypeId("ns3::dml::RcccPacer")
                .SetParent<PullPacer>()
                .SetGroupName("Dml")
                .AddConstructor<RcccPacer>()
                .AddAttribute(
                    "LeastShare",
                    "The share of the NIC's rate down to which congestion before the last hop "
                    "slows the credit; 0 for 0.9 over the oversubscription, or 1 if there is none.",
                    DoubleValue(0),
                    MakeDoubleAccessor(&RcccPacer::m_leastShare),
                    MakeDoubleChecker<double>(0, 1));
        return tid;
    }

    RcccPacer()
    {
        m_packets = 4;
    }

    void OnPacket(InboundFlow& /*flow*/, DataPacket& packet) override
    {
        CatchUp();
        ++m_round.packets;
        m_round.whole += packet.IsTrimmed() ? 0 : 1;
        m_round.marked += !packet.IsTrimmed() && packet.IsMarked() ? 1 : 0;
        m_round.trimmedEarly += packet.IsTrimmed() && !packet.WasTrimmedLast() ? 1 : 0;
    }

    void OnTimer() override
    {
        CatchUp();
        PullPacer::OnTimer();
    }

  private:
    struct Round
    {
        double packets = 0;
        double whole = 0;
        double marked = 0;
        double trimmedEarly = 0;
    };

    /// Rounds without packets count too, until they change nothing.
    void CatchUp()
    {
        for (const Time now = Simulator::Now(); now > m_roundEnd;)
        {
            EndRound();
            m_roundEnd = (m_share < 1 ? m_roundEnd : now) + 3 * GetScale().rtt / 2 + TimeStep(1);
        }
    }

    void EndRound()
    {
        constexpr double TOLERATED_MARKS = 0.3;
        constexpr double STEP = 0.01;
        const Round round = std::exchange(m_round, {});
        m_marks = (m_marks + round.marked / std::max(round.whole, 1.0)) / 2;
        if (round.trimmedEarly > 0 || m_marks > TOLERATED_MARKS)
        {
            m_share -= round.trimmedEarly / std::max(round.packets, 1.0);
            m_share *= 1 - std::max(m_marks - TOLERATED_MARKS, 0.0) / 2;
            m_boost = 1;
        }
        else
        {
            m_share += round.marked > 0 ? STEP : STEP * m_boost;
            m_boost = std::min(2 * m_boost, 1 / STEP);
        }
        const double ratio = GetScale().oversubscription;
        // A slow link here and there is left to the choice of paths.
        const double usual = ratio > 1.1 ? 0.9 / ratio : 1;
        m_share = std::clamp(m_share, std::max(m_leastShare > 0 ? m_leastShare : usual, STEP), 1.0);
    }

    Round m_round;
    Time m_roundEnd;

    /// A moving mean of the marked share.
    double m_marks = 0;
    /// It doubles in each round without a cut.
    double m_boost = 1;
    double m_leastShare = 0;
};

NS_OBJECT_ENSURE_REGISTERED(RcccPacer);

/// `rccc`: Ultra Ethernet's credit. A sender speculates until it hears from the receiver.
class Rccc : public CongestionControl
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid =
            TypeId("ns3::dml::Rccc")
                .SetParent<CongestionControl>()
                .SetGroupName("Dml")
                .AddConstructor<Rccc>()
                .AddAttribute("InitialWindow",
                              "In packets; 0 for 1.5 BDPs, which is also the most.",
                              DoubleValue(0),
                              MakeDoubleAccessor(&Rccc::m_firstPackets),
                              MakeDoubleChecker<double>(0, 1e9));
        return tid;
    }

    NetworkNeeds GetNetworkNeeds(const NetworkScale& scale) const override
    {
        return GetUltraEthernetNeeds(scale);
    }

    std::optional<EcnProfile> GetEcnProfile() const override
    {
        EcnProfile profile = GetUltraEthernetMarking(GetPath());
        profile.marksLastHop = false;
        return profile;
    }

    void OnStart() override
    {
        // A receiver grants the window that is asked for, and up to another in advance.
        UseCredit<RcccPacer>(2 * GetUltraEthernetWindow(GetPath()));
        SetRate(PullPacer::LOAD * GetPath().lineRate);
        OnResume(Time());
    }

    void OnResume(Time /*idleFor*/) override
    {
        m_isSpeculating = true;
        const double most = GetUltraEthernetWindow(GetPath());
        SetCredit(m_firstPackets > 0 ? std::min(m_firstPackets * GetPath().wireBytes, most) : most);
    }

    void OnCredit(uint64_t bytes) override
    {
        StopSpeculating(static_cast<double>(bytes));
    }

    void OnNack(const Nack& /*nack*/) override
    {
        StopSpeculating(0);
    }

    std::optional<Time> GetSettlingTime() const override
    {
        return 256 * GetPath().networkRtt;
    }

    bool IsSteadyAlone() const override
    {
        return true;
    }

  private:
    void StopSpeculating(double granted)
    {
        if (std::exchange(m_isSpeculating, false))
        {
            SetCredit(std::min(GetCredit(), granted));
        }
    }

    bool m_isSpeculating = false;
    double m_firstPackets = 0;
};

DML_REGISTER(CongestionControl, Rccc, "rccc");

} // namespace

} // namespace ns3::dml
