// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_DCQCN_H
#define DML_DCQCN_H

#include "ns3/dml-congestion-control.h"

namespace ns3::dml
{

/**
 * `dcqcn` (Zhu et al., SIGCOMM 2015), in the form that the HPCC family of simulators gives it:
 * marks come back on ACKs, and flows start at line rate.
 */
class Dcqcn : public CongestionControl
{
  public:
    static TypeId GetTypeId();

    std::optional<EcnProfile> GetEcnProfile() const override;
    void OnStart() override;
    void OnSend(DataPacket& packet) override;
    void OnAck(const Ack& ack) override;
    void OnTimer(uint32_t timer) override;
    void OnIdle() override;
    void OnResume(Time idleFor) override;
    std::optional<Time> GetSettlingTime() const override;
    bool IsSteadyAlone() const override;
    bool ConvergesToEqualShares() const override;
    std::optional<Time> GetMarkInterval() const override;
    void OnMark(Time now) override;
    void OnSkip(Time length) override;

  protected:
    /// Scales the additive and the hyper step. A subclass can make the algorithm more or less
    /// eager.
    virtual double GetIncreaseFactor() const;
    /// Scales a cut, which still takes at most half of the rate.
    virtual double GetCutFactor() const;

  private:
    /// Rates are bits a second.
    struct Parameters
    {
        Time alphaInterval;
        Time cutInterval;
        Time increaseInterval;
        uint32_t fastRecoverySteps;
        double additiveStep;
        double hyperStep;
        double minRate;
        /// 0 for none.
        uint64_t byteCounter;
        /// Otherwise a cut lowers the target only if the rate has risen since the cut before.
        bool alwaysLowersTarget;
        EcnProfile ecn;
    };

    enum TimerId : uint8_t
    {
        CUT,
        INCREASE,
    };

    Parameters GetPreset() const;
    void Reset();
    void DecayAlpha(Time now);
    void Cut(Time now);
    void Increase();
    void ScheduleIncrease(Time time);

    Parameters m_parameters{};
    bool m_everMarked = false;
    bool m_markedInInterval = false;
    bool m_cutPending = false;
    double m_alpha = 1;
    double m_gain = 0;
    double m_target = 0;
    Time m_alphaIntervalStart;
    Time m_nextCutAllowed;
    Time m_nextIncrease;
    uint32_t m_timerStage = 0;
    uint32_t m_byteStage = 0;
    uint64_t m_bytesInStage = 0;

    std::string m_preset;
    std::string m_whileIdle;
    Time m_alphaInterval;
    Time m_cutInterval;
    Time m_increaseInterval;
    int32_t m_fastRecoverySteps = 0;
    DataRate m_additiveStep;
    DataRate m_hyperStep;
    DataRate m_minRate;
    int64_t m_byteCounter = 0;
};

} // namespace ns3::dml

#endif // DML_DCQCN_H
