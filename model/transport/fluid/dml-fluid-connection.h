// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FLUID_CONNECTION_H
#define DML_FLUID_CONNECTION_H

#include "dml-fluid-network.h"

#include "ns3/dml-compact-queue.h"
#include "ns3/dml-pair-route.h"
#include "ns3/dml-transport.h"

namespace ns3::dml::detail
{

/// What the packets would have added up to.
struct FluidTotals
{
    TransportStats transport;
    /// By link.
    std::vector<double> linkBytes;
};

/// The messages from one NIC, which drain one after another and arrive a path's latency later.
class FluidConnection final : public Connection, private FluidFlow
{
  public:
    /// @param id Unique in @p network.
    /// @param past It gets what went by an old route, and must last until this is closed.
    /// @param flowletGap A pause after which it takes a new path. NEVER unless it sends flowlets.
    FluidConnection(const ConnectionSpec& spec,
                    uint64_t id,
                    const Ptr<FluidNetwork>& network,
                    FluidTotals& past,
                    Ticks flowletGap);

    void SetRoute(uint32_t route) override;
    void HoldControl(bool isHeld) override;
    LinkShares GetLinks() const override;
    LinkShares GetRouteLinks(uint32_t route) const override;
    /// None if ACKs take no capacity, since they then affect nobody.
    LinkShares GetAckLinks() const override;
    uint64_t GetBytesSent() const override;
    Time GetIdealTime(uint64_t bytes) const override;

    /// Adds what it has sent since its route last changed.
    void AddTo(FluidTotals& totals) const;
    /// The fabric's routes have changed.
    void Reroute();
    /// Whether it has something to send and no way to.
    bool IsStranded() const;

  private:
    struct Message
    {
        uint64_t bytes;
        Callback onDelivered;
        Callback onAcknowledged;
        /// Known once it has left.
        Ticks arrival;
    };

    struct Tally
    {
        uint64_t payload = 0;
        uint64_t packets = 0;
        uint64_t acks = 0;
    };

    /// What follows from a message's size. Most are as large as the one before.
    struct Shape
    {
        uint64_t bytes = 0;
        uint64_t packets = 0;
        uint64_t acks = 0;
        double wireBits = 0;
        /// Ticks from the last bit's leaving to its arrival. Empty until it is needed.
        std::optional<double> latency;
    };

    void DoSend(uint64_t bytes, Callback onDelivered, Callback onAcknowledged) override;
    void DoSetClass(uint32_t newClass) override;
    void DoSetRateLimit(double bitsPerSecond) override;
    void DoWatchSent() override;
    void DoClose() override;

    void PassMark() override;
    double FinishMessage(Ticks now, double fraction) override;
    const Path& GetReturnPath() const override;
    const ConnectionSpec& GetTracedSpec() const override;

    /// Where the data goes now.
    LinkShares FindLinks() const;
    bool HasUnsent() const;
    void StartIfAble();
    /// @return The bits of the first unsent message.
    double BeginMessage();
    void MarkWatched();
    double MeasureLatency() const;
    void Deliver(Ticks now);
    void ScheduleAcknowledgement(Callback onAcknowledged, Ticks now);
    /// With the part of a message that has left.
    Tally Count() const;

    Ptr<FluidNetwork> m_network;
    const NetworkConfig& m_config;
    FluidTotals& m_past;
    /// Those that have not arrived. The first m_underWay of them have left.
    CompactQueue<Message> m_messages;
    size_t m_underWay = 0;
    Shape m_shape;
    Tally m_sent;
    Tally m_sentByOldRoutes;
    Ticks m_flowletGap;
    Ticks m_lastDeparture = 0;
    uint32_t m_flowlets = 0;
    bool m_isHeld = false;
    Ticks m_lastArrival = 0;
    Ticks m_lastAcknowledgement = 0;
    PairRoute m_forward;
    PairRoute m_back;
    Path m_returnPath;
    LinkShares m_links;
    Timer m_deliveryTimer;
};

} // namespace ns3::dml::detail

#endif // DML_FLUID_CONNECTION_H
