// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_STRIPED_CONNECTION_H
#define DML_STRIPED_CONNECTION_H

#include "dml-connection.h"

#include "ns3/dml-fabric.h"

#include <list>

namespace ns3::dml::detail
{

/// Cuts each message over several connections, one for each pair of NICs, by their present rates.
class StripedConnection : public Connection
{
  public:
    /// @param stripes One for each of Router::PairNics, by ConnectionSpec::stripe.
    StripedConnection(const ConnectionSpec& spec,
                      const Ptr<Fabric>& fabric,
                      const std::vector<Ptr<Connection>>& stripes);

    /// A link or the routes have changed. What a stripe has been given stays with it.
    void FollowLinks();

    void SetRoute(uint32_t route) override;
    LinkShares GetLinks() const override;
    LinkShares GetRouteLinks(uint32_t route) const override;
    LinkShares GetAckLinks() const override;
    void HoldControl(bool isHeld) override;
    bool AllowsReuse() const override;
    SkipError GetSkipError() const override;
    uint64_t GetBytesSent() const override;
    Time GetIdealTime(uint64_t bytes) const override;

  private:
    struct Lane
    {
        Ptr<Connection> connection;
        FlowKey key;
        /// Its Stripe::rate in the network as it was built, and now.
        double builtRate = 0;
        double rate = 0;
        /// The lesser of that and its share of the rate limit. Messages are cut by it.
        double pace = 0;
        /// The bytes that it has been given, over its pace.
        double load = 0;
    };

    /// A lane's position, and its bytes of a message.
    using Part = std::pair<size_t, uint64_t>;
    /// The parts that each message still waits for, and its callback, in the messages' order.
    using Tally = std::list<std::pair<size_t, Callback>>;

    void DoSend(uint64_t bytes, Callback onDelivered, Callback onAcknowledged) override;
    void DoSetClass(uint32_t trafficClass) override;
    void DoSetRateLimit(double bitsPerSecond) override;
    void DoBeginIteration(uint64_t iteration, uint64_t bytes) override;
    void DoSetWeight(double weight) override;
    void DoWatchSent() override;
    void DoClose() override;

    void SetPaces();
    double Sum(double Lane::*speed) const;
    LinkShares Average(const std::function<LinkShares(const Connection&)>& getLinks) const;
    /// By @p speed, over the lanes that would end a packet first, with about a packet or more each.
    std::vector<Part> Cut(uint64_t bytes, double Lane::*speed, bool countsLoad) const;
    /// Enters a message, and returns what each of its parts is to call.
    Callback Expect(Tally& tally, size_t parts, Callback callback);

    Ptr<Fabric> m_fabric;
    std::vector<Lane> m_lanes;
    double m_limit = std::numeric_limits<double>::infinity();
    bool m_sharesNic = false;
    /// Stripes that share one end would take equal turns at it, or flood it, unless they are paced.
    bool m_needsPacing = false;
    Tally m_deliveries;
    Tally m_acknowledgements;
};

} // namespace ns3::dml::detail

#endif // DML_STRIPED_CONNECTION_H
