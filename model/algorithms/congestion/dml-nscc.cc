// SPDX-License-Identifier: GPL-2.0-only

#include "dml-ultra-ethernet.h"

#include "ns3/double.h"
#include "ns3/simulator.h"

#include <algorithm>

namespace ns3::dml
{

namespace
{

/// `nscc`: Ultra Ethernet's window, which marks and delay steer together. Bytes are on the wire,
/// and times in seconds.
class Nscc : public CongestionControl
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid =
            TypeId("ns3::dml::Nscc")
                .SetParent<CongestionControl>()
                .SetGroupName("Dml")
                .AddConstructor<Nscc>()
                .AddAttribute("InitialWindow",
                              "In packets; 0 for 1.5 BDPs, which is also the most.",
                              DoubleValue(0),
                              MakeDoubleAccessor(&Nscc::m_firstPackets),
                              MakeDoubleChecker<double>(0, 1e9))
                .AddAttribute("TargetDelay",
                              "The queueing delay that it aims at, in the network's RTTs; 0 for "
                              "0.75 with trimming, and 1 without.",
                              DoubleValue(0),
                              MakeDoubleAccessor(&Nscc::m_targetRtts),
                              MakeDoubleChecker<double>(0, 100))
                .AddAttribute("Gamma",
                              "Scales the cut for a delay beyond the target.",
                              DoubleValue(0.8),
                              MakeDoubleAccessor(&Nscc::m_gamma),
                              MakeDoubleChecker<double>(0, 1))
                .AddAttribute("DelayGain",
                              "The weight of the latest delay in its mean.",
                              DoubleValue(0.0125),
                              MakeDoubleAccessor(&Nscc::m_delayGain),
                              MakeDoubleChecker<double>(0, 1));
        return tid;
    }

    NetworkNeeds GetNetworkNeeds(const NetworkScale& scale) const override
    {
        return GetUltraEthernetNeeds(scale);
    }

    std::optional<EcnProfile> GetEcnProfile() const override
    {
        return GetUltraEthernetMarking(GetPath());
    }

    std::optional<uint32_t> GetAckMargin() const override
    {
        return 1;
    }

    void OnStart() override
    {
        // The steps were chosen for 100 Gb/s and 12 us, and scale from there.
        constexpr double REFERENCE_RTT = 12e-6;
        constexpr double REFERENCE_BDP = 150e3;
        const PathInfo& path = GetPath();
        m_baseRtt = path.baseRtt.GetSeconds();
        m_networkRtt = path.networkRtt.GetSeconds();
        m_target = m_networkRtt * (m_targetRtts > 0 ? m_targetRtts : (path.hasTrimming ? 0.75 : 1));
        m_scale = path.lineRate * m_networkRtt / 8 / REFERENCE_BDP;
        m_fairStep = 5 * path.payloadBytes * m_scale;
        m_stepPerSecond = 4 * path.payloadBytes * m_scale / REFERENCE_RTT;
        m_wirePerPayload = 1.0 * path.wireBytes / path.payloadBytes;
        m_secondsPerStep = TimeStep(1).GetSeconds();
        m_most = GetUltraEthernetWindow(path);
        Apply(m_firstPackets > 0 ? m_firstPackets * path.wireBytes : m_most);
    }

    void OnAck(const Ack& ack) override
    {
        const double now = ToSeconds(ack.now);
        const double bytes = static_cast<double>(ack.newBytes) * m_wirePerPayload;
        const double delay = std::max(ToSeconds(ack.rtt) - m_baseRtt, 0.0);
        const bool isMarked = ack.markedBytes > 0;
        // A long delay without a mark is from a queue that has drained since.
        NoteDelay(!isMarked && delay > m_target ? m_baseRtt / 4 : delay);
        m_achieved += bytes;
        m_toIgnore -= bytes;
        m_sinceAdjustment += bytes;
        if (AdaptQuickly(now, isMarked, delay > 4 * m_target))
        {
            return;
        }
        if (!isMarked)
        {
            Increase(bytes, delay);
        }
        else if (delay >= m_target)
        {
            Decrease(now);
        }
        // A mark without delay is left to the choice of paths.
        Adjust(now);
    }

    void OnNack(const Nack& nack) override
    {
        NoteLoss(ToSeconds(nack.now), nack.payloadBytes * m_wirePerPayload);
    }

    void OnLoss(LossSignal /*signal*/) override
    {
        NoteLoss(ToSeconds(Simulator::Now()), GetPath().wireBytes);
    }

    std::optional<Time> GetSettlingTime() const override
    {
        return Seconds(256 * (m_networkRtt + m_target));
    }

    bool IsSteadyAlone() const override
    {
        return m_window >= m_most;
    }

    void OnSkip(Time length) override
    {
        for (double* time : {&m_periodEnd, &m_lastCut, &m_lastStep})
        {
            *time += *time > 0 ? ToSeconds(length) : 0;
        }
    }

  private:
    double ToSeconds(Time time) const
    {
        return static_cast<double>(time.GetTimeStep()) * m_secondsPerStep;
    }

    void NoteDelay(double delay)
    {
        m_meanDelay += m_delayGain * (delay - m_meanDelay);
    }

    void NoteLoss(double now, double bytes)
    {
        NoteDelay(m_networkRtt);
        m_toIgnore -= bytes;
        m_hasLost = true;
        if (!AdaptQuickly(now, true, true))
        {
            Apply(m_window - bytes);
        }
    }

    /// Under heavy congestion, the window becomes what got through in the last period.
    /// @return Whether that settles this ACK.
    bool AdaptQuickly(double now, bool isMarked, bool isSevere)
    {
        // Packets from before the last such cut still tell of the old queue.
        bool isSettled = m_toIgnore > 0 && isMarked;
        if (!isSettled && now > m_periodEnd)
        {
            isSettled = m_periodEnd > 0 && (m_hasLost || isSevere) && m_achieved < m_most / 8;
            if (isSettled)
            {
                Apply(m_achieved);
                m_toIgnore = static_cast<double>(GetBytesInFlight()) * m_wirePerPayload;
                m_hasLost = false;
            }
            m_achieved = 0;
            m_periodEnd = now + m_baseRtt + m_target;
        }
        if (isSettled)
        {
            m_pendingIncrease = m_sinceAdjustment = 0;
        }
        return isSettled;
    }

    void Increase(double bytes, double delay)
    {
        constexpr double NO_DELAY = 1e-6;
        if (delay >= m_target)
        {
            m_pendingIncrease += m_fairStep * bytes;
            return;
        }
        m_withoutDelay = delay < NO_DELAY ? m_withoutDelay + bytes : 0;
        if (m_withoutDelay > m_window)
        {
            Apply(m_window + 0.25 * m_scale * bytes);
        }
        else
        {
            m_pendingIncrease += m_stepPerSecond * bytes * (m_target - delay);
        }
    }

    void Decrease(double now)
    {
        m_withoutDelay = 0;
        if (m_meanDelay > m_target && now - m_lastCut > m_baseRtt)
        {
            Apply(m_window * std::max(1 - m_gamma * (m_meanDelay - m_target) / m_meanDelay, 0.5));
            m_lastCut = now;
        }
    }

    /// Increases are gathered over eight packets, or over a round trip, which also earns a small
    /// step.
    void Adjust(double now)
    {
        const bool isNewRound = now - m_lastStep > m_networkRtt;
        if (isNewRound || m_sinceAdjustment > 8 * GetPath().wireBytes)
        {
            Apply(m_window + m_pendingIncrease / m_window +
                  (isNewRound ? 0.15 * GetPath().payloadBytes * m_scale : 0));
            m_lastStep = isNewRound ? now : m_lastStep;
            m_pendingIncrease = m_sinceAdjustment = 0;
        }
    }

    void Apply(double window)
    {
        const PathInfo& path = GetPath();
        m_window = std::clamp<double>(window, path.wireBytes, m_most);
        // A packet leaves only if all of it fits.
        SetWindow(m_window / m_wirePerPayload - path.payloadBytes + 1);
    }

    double m_window = 0;
    double m_meanDelay = 0;
    /// Times the window.
    double m_pendingIncrease = 0;
    double m_sinceAdjustment = 0;
    double m_withoutDelay = 0;
    double m_lastCut = 0;
    double m_lastStep = 0;
    /// @name For AdaptQuickly.
    /// @{
    double m_achieved = 0;
    double m_toIgnore = 0;
    double m_periodEnd = 0;
    bool m_hasLost = false;
    /// @}

    double m_baseRtt = 0;
    double m_networkRtt = 0;
    double m_target = 0;
    double m_most = 0;
    double m_scale = 0;
    double m_fairStep = 0;
    double m_stepPerSecond = 0;
    double m_wirePerPayload = 0;
    double m_secondsPerStep = 0;

    double m_firstPackets = 0;
    double m_targetRtts = 0;
    double m_gamma = 0;
    double m_delayGain = 0;
};

DML_REGISTER(CongestionControl, Nscc, "nscc");

} // namespace

} // namespace ns3::dml
