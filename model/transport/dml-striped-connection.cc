// SPDX-License-Identifier: GPL-2.0-only

#include "dml-striped-connection.h"

#include "dml-path-timing.h"

#include "ns3/dml-forwarding.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace ns3::dml::detail
{

StripedConnection::StripedConnection(const ConnectionSpec& spec,
                                     const Ptr<Fabric>& fabric,
                                     const std::vector<Ptr<Connection>>& stripes)
    : Connection(spec, fabric->GetConfig().classes),
      m_fabric(fabric)
{
    const std::vector<Stripe> built =
        fabric->GetNominalRouter().PairNics(spec.source, spec.destination);
    for (const Ptr<Connection>& connection : stripes)
    {
        const FlowKey key = GetConnectionKey(*PeekPointer(fabric), connection->GetSpec());
        const auto own = std::find_if(built.begin(), built.end(), [&](const Stripe& stripe) {
            return key.nics && stripe.nics.source == key.nics->source &&
                   stripe.nics.destination == key.nics->destination;
        });
        // A job's seats may join NICs that the hosts would not.
        const NicPair nics = key.nics.value_or(NicPair());
        const std::vector<LinkSpec>& links = fabric->GetTopology().GetLinks();
        m_lanes.push_back({connection,
                           key,
                           own != built.end()
                               ? own->rate
                               : std::min(links[nics.source].rate, links[nics.destination].rate)});
    }
    FollowLinks();
}

void
StripedConnection::FollowLinks()
{
    std::vector<Stripe> stripes;
    for (const Lane& lane : m_lanes)
    {
        const auto nics = m_fabric->GetForwarding().GetRouter().FindWorkingNics(lane.key);
        stripes.push_back({nics.value_or(lane.key.nics.value_or(NicPair())), lane.builtRate});
    }
    m_fabric->GetRouterNow().Fit(stripes);

    // With no way left, messages wait where they will be needed after a recovery.
    const bool isCut = SumRates(stripes) == 0;
    std::set<LinkId> nics;
    std::set<std::pair<LinkId, LinkId>> pairs;
    for (size_t i = 0; i < m_lanes.size(); ++i)
    {
        m_lanes[i].rate = isCut ? m_lanes[i].builtRate : stripes[i].rate;
        m_lanes[i].load = 0;
        nics.insert({stripes[i].nics.source, stripes[i].nics.destination});
        pairs.emplace(stripes[i].nics.source, stripes[i].nics.destination);
    }
    m_needsPacing = nics.size() < 2 * pairs.size();
    m_sharesNic = nics.size() < 2 * m_lanes.size();
    SetPaces();
}

void
StripedConnection::SetPaces()
{
    const double built = Sum(&Lane::builtRate);
    for (Lane& lane : m_lanes)
    {
        const double limit = m_limit * (lane.builtRate / built);
        lane.pace = std::min(lane.rate, limit);
        const bool isPaced = m_needsPacing && lane.rate > 0;
        lane.connection->SetRateLimit(std::max(1.0, isPaced ? lane.pace : limit));
    }
}

double
StripedConnection::Sum(double Lane::*speed) const
{
    double sum = 0;
    for (const Lane& lane : m_lanes)
    {
        sum += lane.*speed;
    }
    return sum;
}

std::vector<StripedConnection::Part>
StripedConnection::Cut(uint64_t bytes, double Lane::*speed, bool countsLoad) const
{
    const uint32_t payload = m_fabric->GetConfig().payload;
    std::vector<std::pair<double, size_t>> order;
    for (size_t i = 0; i < m_lanes.size(); ++i)
    {
        if (const Lane& lane = m_lanes[i]; lane.*speed > 0)
        {
            order.emplace_back((countsLoad ? lane.load : 0) + payload / lane.*speed, i);
        }
    }
    std::sort(order.begin(), order.end());
    order.resize(std::clamp<uint64_t>(bytes / payload, 1, order.size()));

    double speedLeft = 0;
    for (const auto& [end, i] : order)
    {
        speedLeft += m_lanes[i].*speed;
    }
    std::vector<Part> parts;
    for (const auto& [end, i] : order)
    {
        const double share = static_cast<double>(bytes) * (m_lanes[i].*speed / speedLeft);
        const uint64_t part = i == order.back().second
                                  ? bytes
                                  : std::min(bytes, static_cast<uint64_t>(std::round(share)));
        if (part > 0)
        {
            parts.emplace_back(i, part);
        }
        bytes -= part;
        speedLeft -= m_lanes[i].*speed;
    }
    return parts;
}

void
StripedConnection::DoSend(uint64_t bytes, Callback onDelivered, Callback onAcknowledged)
{
    const std::vector<Part> parts = Cut(bytes, &Lane::pace, true);
    const Callback delivered = Expect(m_deliveries, parts.size(), std::move(onDelivered));
    const Callback acknowledged =
        onAcknowledged ? Expect(m_acknowledgements, parts.size(), std::move(onAcknowledged))
                       : nullptr;
    for (const auto& [i, part] : parts)
    {
        m_lanes[i].load += static_cast<double>(part) / m_lanes[i].pace;
        m_lanes[i].connection->Send(part, delivered, acknowledged);
    }
}

Connection::Callback
StripedConnection::Expect(Tally& tally, size_t parts, Callback callback)
{
    size_t& partsLeft = tally.emplace_back(parts, std::move(callback)).first;
    return [self = Ptr<StripedConnection>(this), &tally, &partsLeft] {
        --partsLeft;
        while (!tally.empty() && tally.front().first == 0)
        {
            const Callback done = std::move(tally.front().second);
            tally.pop_front();
            if (done)
            {
                done();
            }
        }
    };
}

void
StripedConnection::DoSetClass(uint32_t trafficClass)
{
    for (const Lane& lane : m_lanes)
    {
        lane.connection->SetClass(trafficClass);
    }
}

void
StripedConnection::DoSetRateLimit(double bitsPerSecond)
{
    m_limit = bitsPerSecond;
    SetPaces();
}

void
StripedConnection::DoBeginIteration(uint64_t iteration, uint64_t bytes)
{
    const double bytesPerPace = static_cast<double>(bytes) / Sum(&Lane::pace);
    for (const Lane& lane : m_lanes)
    {
        lane.connection->BeginIteration(iteration, std::llround(bytesPerPace * lane.pace));
    }
}

void
StripedConnection::DoSetWeight(double weight)
{
    for (const Lane& lane : m_lanes)
    {
        lane.connection->SetWeight(weight);
    }
}

void
StripedConnection::SetRoute(uint32_t route)
{
    for (const Lane& lane : m_lanes)
    {
        lane.connection->SetRoute(route);
    }
}

LinkShares
StripedConnection::GetRouteLinks(uint32_t route) const
{
    return Average([route](const Connection& stripe) { return stripe.GetRouteLinks(route); });
}

void
StripedConnection::DoWatchSent()
{
    // The sum cannot get there before one stripe has sent its part, or all that it has.
    const uint64_t part = (GetWatched() - GetBytesSent() - 1) / m_lanes.size() + 1;
    for (const Lane& lane : m_lanes)
    {
        const uint64_t sent = lane.connection->GetBytesSent();
        const uint64_t unsent = lane.connection->GetBytesQueued() - sent;
        lane.connection->WatchSent(sent + (unsent > 0 ? std::min(part, unsent) : part),
                                   [this] { EndWatch(); });
    }
}

void
StripedConnection::DoClose()
{
    for (const Lane& lane : m_lanes)
    {
        lane.connection->Close();
    }
    m_deliveries.clear();
    m_acknowledgements.clear();
}

LinkShares
StripedConnection::GetLinks() const
{
    return Average(&Connection::GetLinks);
}

LinkShares
StripedConnection::Average(const std::function<LinkShares(const Connection&)>& getLinks) const
{
    const double total = Sum(&Lane::rate);
    LinkShares shares;
    for (const Lane& lane : m_lanes)
    {
        for (const auto& [link, share] : lane.rate > 0 ? getLinks(*lane.connection) : LinkShares())
        {
            shares[link] += share * (lane.rate / total);
        }
    }
    return shares;
}

LinkShares
StripedConnection::GetAckLinks() const
{
    return Average(&Connection::GetAckLinks);
}

void
StripedConnection::HoldControl(bool isHeld)
{
    for (const Lane& lane : m_lanes)
    {
        lane.connection->HoldControl(isHeld);
    }
}

bool
StripedConnection::AllowsReuse() const
{
    return m_lanes.front().connection->AllowsReuse();
}

uint64_t
StripedConnection::GetBytesSent() const
{
    uint64_t bytes = 0;
    for (const Lane& lane : m_lanes)
    {
        bytes += lane.connection->GetBytesSent();
    }
    return bytes;
}

Time
StripedConnection::GetIdealTime(uint64_t bytes) const
{
    const NetworkConfig& config = m_fabric->GetConfig();
    const double wireBitsPerByte = 8.0 * (config.payload + config.overhead) / config.payload;
    Time slowest;
    for (const auto& [i, part] : Cut(bytes, &Lane::rate, false))
    {
        const Lane& lane = m_lanes[i];
        slowest = std::max(slowest, lane.connection->GetIdealTime(part));
        if (m_sharesNic && part > config.payload)
        {
            const double bits = wireBitsPerByte * static_cast<double>(part - config.payload);
            slowest = std::max(slowest,
                               lane.connection->GetIdealTime(config.payload) +
                                   RoundToTime(bits / lane.rate));
        }
    }
    return slowest;
}

SkipError
StripedConnection::GetSkipError() const
{
    SkipError most;
    for (const Lane& lane : m_lanes)
    {
        most.RaiseTo(lane.connection->GetSkipError());
    }
    return most;
}

} // namespace ns3::dml::detail
