// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FAKE_SENDER_H
#define DML_FAKE_SENDER_H

#include "ns3/dml-attribute-defaults.h"
#include "ns3/dml-congestion-control.h"
#include "ns3/simulator.h"

#include <map>

namespace ns3::dml::test
{

/// Stands in for a queue pair, so that an algorithm can be fed ACKs by hand.
class FakeSender : public detail::Steerable, private detail::FrameOwner
{
  public:
    /// The path has one switch, a base RTT of 10 us and packets of 1000 B, with 48 B of headers.
    explicit FakeSender(const std::string& algorithm,
                        std::vector<detail::AttributeDefault> attributes = {},
                        double lineRate = 100e9)
    {
        const detail::ScopedDefaults defaults(std::move(attributes));
        control =
            detail::Instantiate<CongestionControl>(detail::Resolve<CongestionControl>(algorithm));
        m_frame.owner = this;
        control->Attach(*this,
                        {lineRate,
                         lineRate,
                         MicroSeconds(10),
                         1,
                         1000,
                         1048,
                         std::nullopt,
                         MicroSeconds(10),
                         true});
    }

    ~FakeSender() override
    {
        Simulator::Destroy();
    }

    /// Runs the algorithm's timers up to and including @p microseconds.
    void AdvanceTo(double microseconds)
    {
        Simulator::Stop(NanoSeconds(std::llround(microseconds * 1000)) - Simulator::Now());
        Simulator::Run();
    }

    /// Acknowledges one packet.
    void AckAt(double microseconds, uint64_t markedBytes = 0)
    {
        AdvanceTo(microseconds);
        acknowledged += 1000;
        control->OnAck({GetPacket(), Simulator::Now(), rtt, acknowledged, 1000, markedBytes});
    }

    /// Sends the next packet, and returns whether the algorithm asked for an ACK of it.
    bool Send()
    {
        m_frame.sequence = GetNextSequence();
        m_frame.payloadBytes = 1000;
        m_frame.requestsAck = false;
        DataPacket packet = GetPacket();
        control->OnSend(packet);
        return m_frame.requestsAck;
    }

    /// Every ACK carries this packet's field.
    DataPacket GetPacket()
    {
        return {m_frame, m_pool};
    }

    Ptr<CongestionControl> control;
    FlowContext context;
    Time rtt = MicroSeconds(10);
    uint64_t acknowledged = 0;
    uint64_t bytesInFlight = 0;
    uint32_t fieldWireBytes = 0;
    int64_t credit = 0;

  private:
    void SteerRate(double /*bitsPerSecond*/) override
    {
    }

    void SteerWindow(uint64_t /*bytes*/) override
    {
    }

    void SteerClass(uint32_t /*trafficClass*/) override
    {
    }

    void SetTimer(uint32_t timer, std::optional<Time> delay) override
    {
        m_timers[timer].Cancel();
        if (delay)
        {
            m_timers[timer] =
                Simulator::Schedule(*delay, &CongestionControl::OnTimer, control, timer);
        }
    }

    void DeclareField(const std::type_info& type,
                      uint32_t /*memoryBytes*/,
                      uint32_t wireBytes) override
    {
        fieldType = &type;
        fieldWireBytes = wireBytes;
    }

    void DeclareSwitchHook(TypeId /*type*/) override
    {
    }

    const FlowContext& GetFlowContext() override
    {
        return context;
    }

    uint64_t GetNextSequence() const override
    {
        return acknowledged + bytesInFlight;
    }

    uint64_t GetBytesInFlight() const override
    {
        return bytesInFlight;
    }

    void Resend(uint64_t /*sequence*/) override
    {
    }

    void DeclareCredit(TypeId /*hook*/, int64_t /*window*/) override
    {
    }

    void SteerCredit(int64_t bytes) override
    {
        credit = bytes;
    }

    int64_t GetCredit() const override
    {
        return credit;
    }

    void Deliver(detail::Frame* /*frame*/, detail::Ticks /*now*/) override
    {
    }

    void Discard(detail::Frame* /*frame*/, DropReason /*reason*/, detail::Ticks /*now*/) override
    {
    }

    void Describe(detail::Frame& /*frame*/, FrameInfo& /*info*/) const override
    {
    }

    detail::Frame* MakeFeedback(detail::Frame& /*data*/) override
    {
        return nullptr;
    }

    detail::FramePool m_pool;
    detail::Frame& m_frame = *m_pool.Take();
    std::map<uint32_t, EventId> m_timers;
};

} // namespace ns3::dml::test

#endif // DML_FAKE_SENDER_H
