// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CONGESTION_CONTROL_H
#define DML_CONGESTION_CONTROL_H

#include "dml-receiver-hook.h"

#include "ns3/dml-connection.h"
#include "ns3/dml-network-scale.h"
#include "ns3/dml-registry.h"
#include "ns3/dml-switch-hook.h"
#include "ns3/nstime.h"
#include "ns3/object.h"

#include <optional>

namespace ns3::dml
{

/// What a sender knows of its path before it sends. Rates are bits a second on the wire.
struct PathInfo
{
    double lineRate;
    double bottleneckRate;
    /// Of a full packet and its ACK, with no queueing and without the algorithm's field.
    Time baseRtt;
    uint32_t switches;
    /// Of a full packet, with the algorithm's field.
    uint32_t payloadBytes;
    uint32_t wireBytes;
    /// Without PFC, and if the buffer has a given size: what the bottleneck needs to send that
    /// much.
    std::optional<Time> bufferTime = std::nullopt;
    /// The base RTT of the network's longest path, and at least this one's.
    Time networkRtt{};
    bool hasTrimming = false;
};

/// Its field is that of the packet that caused it, as the receiver left it.
struct Ack : PacketField
{
    Time now;
    /// Of the packet that caused this ACK.
    Time rtt;
    /// Every byte before this one has arrived.
    uint64_t sequence;
    /// The payload that this ACK is the first to report as arrived.
    uint64_t newBytes;
    /// The payload that arrived with an ECN mark since the ACK before.
    uint64_t markedBytes;
    /// That of the packet that caused it: see PathSelector.
    uint32_t path = 0;
};

/// The receiver asks for a packet again, since it was trimmed or refused. It has that one's field.
struct Nack : PacketField
{
    Time now;
    uint64_t sequence;
    uint32_t payloadBytes;
    uint32_t path;
    /// Whether it was trimmed at the port in front of the receiver.
    bool wasTrimmedLast;
};

/// The settings that an algorithm is made for. They are the defaults of a network that names it.
struct NetworkNeeds
{
    std::optional<bool> pfc{};
    std::optional<bool> trimming{};
    std::optional<std::string> routing{};
    std::optional<uint32_t> ackEvery{};
    /// For NetworkConfig::queueLimit, with trimming and without it.
    double queueBytes = 0;
    double queueBytesWithoutTrimming = 0;
};

enum class LossSignal : uint8_t
{
    Nak,
    Timeout,
};

namespace detail
{

/// The sender that a congestion control steers.
class Steerable
{
  public:
    virtual ~Steerable() = default;
    virtual void SteerRate(double bitsPerSecond) = 0;
    virtual void SteerWindow(uint64_t bytes) = 0;
    virtual void SteerClass(uint32_t trafficClass) = 0;
    virtual void SetTimer(uint32_t timer, std::optional<Time> delay) = 0;
    virtual void DeclareField(const std::type_info& type,
                              uint32_t memoryBytes,
                              uint32_t wireBytes) = 0;
    virtual void DeclareSwitchHook(TypeId type) = 0;
    virtual const FlowContext& GetFlowContext() = 0;
    virtual uint64_t GetNextSequence() const = 0;
    virtual uint64_t GetBytesInFlight() const = 0;
    virtual void Resend(uint64_t sequence) = 0;
    virtual void DeclareCredit(TypeId hook, int64_t window) = 0;
    virtual void SteerCredit(int64_t bytes) = 0;
    virtual int64_t GetCredit() const = 0;
};

} // namespace detail

/**
 * The base of every congestion control. Each connection has an instance of its own, which starts at
 * line rate with no window. A subclass overrides the hooks that it needs, and is made known with
 * DML_REGISTER(CongestionControl, Subclass, "name").
 */
class CongestionControl : public Object
{
  public:
    static constexpr const char* KIND = "congestion control";
    static constexpr uint32_t MAX_TIMERS = 16;
    static constexpr uint64_t NO_WINDOW = std::numeric_limits<uint64_t>::max();

    static TypeId GetTypeId();

    /// It is asked of an instance that has no connection. By default there are none.
    virtual NetworkNeeds GetNetworkNeeds(const NetworkScale& scale) const;
    /// How switches should mark this algorithm's packets. By default they do not. Asked after
    /// OnStart.
    virtual std::optional<EcnProfile> GetEcnProfile() const;

    /// Each of so many packets before the window is full asks for an ACK. Asked after OnStart. By
    /// default it is one more than `ack_every`, with which a window of one BDP fills the path.
    virtual std::optional<uint32_t> GetAckMargin() const;
    /// Whether fast-forward may take the result of a situation from an equal one before. Say so
    /// only if nothing but the traffic decides what it does. By default true of the module's own.
    virtual bool AllowsReuse() const;

    /**
     * Lets fast-forward skip packets, if AllowsReuse does too. It is the least time for which flows
     * that share a link must be watched before their rates can be trusted. By default there is
     * none.
     */
    virtual std::optional<Time> GetSettlingTime() const;
    /**
     * Whether, alone on an idle path, it would now send at its rate whatever ACKs came. Then
     * fast-forward skips its packets at once, and runs only its timers. By default it would not.
     * With an ECN profile, a path counts as idle while its queues are too short to be marked.
     */
    virtual bool IsSteadyAlone() const;
    /**
     * Whether flows that differ only in their history end up with equal rates. Then fast-forward
     * need not wait for them to get there. By default they may stay unequal.
     */
    virtual bool ConvergesToEqualShares() const;
    /**
     * Say so if nothing but ECN marks and its timers moves its rate, and it has no window. It is
     * the time within which it takes all marks as one. Fast-forward can then replace short
     * transients by a model of the queues, which calls OnMark in place of OnAck. By default there
     * is none.
     */
    virtual std::optional<Time> GetMarkInterval() const;
    virtual void OnMark(Time now);
    /// Fast-forward has stopped its timers for so long. Move any times that it has noted.
    virtual void OnSkip(Time length);

    /// The connection is set up, and GetPath() can be read.
    virtual void OnStart();
    /// A packet is about to leave.
    virtual void OnSend(DataPacket& packet);
    /// At the receiver, before it decides on an ACK. By default a marked packet gets one at once.
    virtual void OnReceive(DataPacket& packet);
    virtual void OnAck(const Ack& ack);
    /// A control frame from DataPacket::SendFeedback has arrived.
    virtual void OnFeedback(const PacketField& feedback);
    /// The sender will resend that packet. By default it calls OnLoss.
    virtual void OnNack(const Nack& nack);
    /// The receiver has granted so many more bytes.
    virtual void OnCredit(uint64_t bytes);
    /// The sender is about to retransmit.
    virtual void OnLoss(LossSignal signal);
    virtual void OnTimer(uint32_t timer);
    /// Everything that was queued has been acknowledged.
    virtual void OnIdle();
    /// A message ends the idle period that OnIdle began.
    virtual void OnResume(Time idleFor);

    const PathInfo& GetPath() const;
    double GetRate() const;
    uint64_t GetWindow() const;

    /// For transports: binds the algorithm to its sender and starts it.
    void Attach(detail::Steerable& sender, const PathInfo& path);

  protected:
    /// In OnStart: gives every packet, ACK and feedback frame a @p Field, which takes @p wireBytes
    /// on the wire.
    template <typename Field>
    void UseField(uint32_t wireBytes)
    {
        static_assert(std::is_trivially_copyable_v<Field> &&
                          sizeof(Field) <= detail::MAX_FIELD_BYTES &&
                          alignof(Field) <= alignof(std::max_align_t),
                      "a field is a plain struct of at most 256 bytes");
        DeclareField(typeid(Field), sizeof(Field), wireBytes);
    }

    /// In OnStart: has switches run a @p Hook for this connection's packets.
    template <typename Hook>
    void UseSwitchHook()
    {
        static_assert(std::is_base_of_v<SwitchHook, Hook>);
        DeclareSwitchHook(Hook::GetTypeId());
    }

    /**
     * In OnStart, after UseField: from now on each packet costs its bytes on the wire in credit,
     * which a @p Hook in the receiving NIC grants. The sender asks for up to @p window bytes ahead,
     * and has none at first.
     */
    template <typename Hook>
    void UseCredit(double window)
    {
        static_assert(std::is_base_of_v<ReceiverHook, Hook>);
        DeclareCredit(Hook::GetTypeId(), window);
    }

    /// Gives it credit that nobody granted, or takes some away. A packet may leave while any is
    /// left.
    void SetCredit(double bytes);
    double GetCredit() const;
    /// Takes the packet that begins at @p sequence as lost, if it is under way.
    void Resend(uint64_t sequence);
    /// The payload that is neither acknowledged nor taken as lost.
    uint64_t GetBytesInFlight() const;

    const FlowContext& GetContext() const;
    /// The offset of the next byte to send. Once an ACK passes it, a round trip is over.
    uint64_t GetNextSequence() const;

    /// Bits a second on the wire, kept between 1 Kb/s and the line rate.
    void SetRate(double bitsPerSecond);
    /// The most payload that may be unacknowledged. One packet may always be.
    void SetWindow(double bytes);
    void SetClass(uint32_t trafficClass);
    /// Calls OnTimer(@p timer) once. Starting a running timer moves it.
    void StartTimer(uint32_t timer, Time delay);
    void StopTimer(uint32_t timer);

  private:
    detail::Steerable& GetSender() const;
    void DeclareField(const std::type_info& type, uint32_t memoryBytes, uint32_t wireBytes);
    void DeclareSwitchHook(TypeId type);
    void DeclareCredit(TypeId hook, double window);

    detail::Steerable* m_sender = nullptr;
    PathInfo m_path{};
    bool m_isStarting = false;
    double m_rate = 0;
    uint64_t m_window = NO_WINDOW;
};

} // namespace ns3::dml

#endif // DML_CONGESTION_CONTROL_H
