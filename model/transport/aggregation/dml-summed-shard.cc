// SPDX-License-Identifier: GPL-2.0-only

#include "dml-summed-shard.h"

#include "ns3/dml-compat.h"
#include "ns3/dml-path-timing.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <memory>
#include <utility>

namespace ns3::dml::detail
{

namespace
{

/// Each connection begins with another of its NICs, but packets are summed only on their way to the
/// same one.
template <typename Stripes>
void
AimAtOneNic(FlowKey& key, const FlowKey& first, const Stripes& stripes)
{
    for (const auto& stripe : stripes)
    {
        if (key.nics && first.nics && key.nics->destination != first.nics->destination &&
            stripe.nics.destination == first.nics->destination)
        {
            key.nics = stripe.nics;
        }
    }
}

} // namespace

/// A worker's push or pull. Messages complete in order, when all their parts have.
class SummedShard::Half final : public Connection
{
  public:
    /// @param pull Null if this is the pull.
    Half(std::shared_ptr<SummedShard> shard,
         uint32_t worker,
         const Ptr<Connection>& plain,
         const Ptr<Half>& pull)
        : Connection(plain->GetSpec(), shard->m_classes),
          m_shard(std::move(shard)),
          m_worker(worker),
          m_place(m_shard->m_places[worker]),
          m_plain(plain),
          m_pull(pull)
    {
        TakeTraceFrom(*plain);
        m_shard->m_halves.insert(this);
        for (size_t stream = 0; IsRemotePush() && stream < m_shard->m_streams.size(); ++stream)
        {
            m_shard->m_streams[stream]->Watch(m_place, [this] { FollowWatch(); });
        }
    }

    ~Half() override
    {
        m_shard->m_halves.erase(this);
        for (size_t stream = 0; IsRemotePush() && stream < m_shard->m_streams.size(); ++stream)
        {
            m_shard->m_streams[stream]->Watch(m_place, nullptr);
        }
    }

    LinkShares GetLinks() const override
    {
        return AddSummedLinks(m_plain->GetLinks());
    }

    LinkShares GetRouteLinks(uint32_t route) const override
    {
        return AddSummedLinks(m_plain->GetRouteLinks(route));
    }

    LinkShares GetAckLinks() const override
    {
        return m_shard->m_share < 1 ? m_plain->GetAckLinks() : LinkShares();
    }

    void SetRoute(uint32_t route) override
    {
        m_plain->SetRoute(route);
    }

    void HoldControl(bool isHeld) override
    {
        m_plain->HoldControl(isHeld);
    }

    bool AllowsReuse() const override
    {
        return false;
    }

    SkipError GetSkipError() const override
    {
        return m_plain->GetSkipError();
    }

    uint64_t GetBytesSent() const override
    {
        return m_plain->GetBytesSent() + CountSummedSent();
    }

    Time GetIdealTime(uint64_t bytes) const override
    {
        return m_plain->GetIdealTime(bytes);
    }

  private:
    struct Message
    {
        /// It includes one for the part on the plain connection, even if that is empty.
        size_t partsLeft = 1;
        uint64_t summedBytes = 0;
        Callback onDelivered{};
    };

    bool IsRemotePush() const
    {
        return m_pull && m_place != SumTree::NONE;
    }

    uint64_t CountSummedSent() const
    {
        uint64_t bytes = 0;
        for (const auto& stream : m_shard->m_streams)
        {
            bytes += IsRemotePush() ? stream->GetBytesSent(m_place) : stream->GetBytesAnswered();
        }
        return std::min(bytes, m_summedBytes);
    }

    void FollowWatch()
    {
        if (GetWatched() != UNWATCHED)
        {
            NoteBytesSent(GetBytesSent());
            DoWatchSent();
        }
    }

    /// The two parts of a push share the limit as they share the bytes.
    void DivideRateLimit()
    {
        const double share = IsRemotePush() ? m_shard->m_share : 0;
        const auto take = [this](double part) {
            return part > 0 ? std::max(m_rateLimit * part, 1.0) : m_rateLimit;
        };
        m_plain->SetRateLimit(take(1 - share));
        for (size_t stream = 0; IsRemotePush() && stream < m_shard->m_streams.size(); ++stream)
        {
            m_shard->m_streams[stream]->SetRateLimit(
                m_place,
                take(share / static_cast<double>(m_shard->m_streams.size())));
        }
    }

    LinkShares AddSummedLinks(const LinkShares& plain) const
    {
        const double share = m_place == SumTree::NONE ? 0 : m_shard->m_share;
        LinkShares links;
        for (const auto& [link, part] : share < 1 ? plain : LinkShares())
        {
            links[link] = part * (1 - share);
        }
        for (size_t stream = 0; share > 0 && stream < m_shard->m_streams.size(); ++stream)
        {
            for (const auto& [link, part] : m_shard->m_streams[stream]->GetLinks(m_place))
            {
                links[m_pull ? link : Topology::Reverse(link)] +=
                    part * share / static_cast<double>(m_shard->m_streams.size());
            }
        }
        return links;
    }

    /// What to call when a part of the message is through.
    Callback Expect(Message& message)
    {
        return [self = Ptr<Half>(this), &message] {
            if (self->IsClosed())
            {
                return;
            }
            --message.partsLeft;
            while (!self->m_messages.empty() && self->m_messages.front().partsLeft == 0)
            {
                const Callback done = std::move(self->m_messages.front().onDelivered);
                self->m_messages.pop_front();
                ++self->m_completed;
                done();
            }
        };
    }

    /// Posts the summed part of a push, and has the pull expect its results.
    void Sum(Message& push, uint64_t bytes)
    {
        const uint64_t summed = m_shard->Split(m_sent, bytes);
        Message& pull = m_pull->m_messages.emplace_back();
        if (m_place == SumTree::NONE)
        {
            m_shard->PostLocally(m_worker, summed);
            return;
        }
        push.summedBytes = pull.summedBytes = summed;
        for (size_t stream = 0; stream < m_shard->m_streams.size(); ++stream)
        {
            if (const uint64_t piece = m_shard->GetPiece(stream, summed); piece > 0)
            {
                ++push.partsLeft;
                ++pull.partsLeft;
                m_shard->m_streams[stream]->Post(m_place,
                                                 piece,
                                                 Expect(push),
                                                 m_pull->Expect(pull));
            }
        }
    }

    void DoSend(uint64_t bytes, Callback onDelivered, Callback onAcknowledged) override
    {
        Message& message = m_pull ? m_messages.emplace_back() : m_messages.at(m_sent - m_completed);
        if (std::isfinite(m_rateLimit))
        {
            DivideRateLimit();
        }
        if (m_pull)
        {
            Sum(message, bytes);
        }
        ++m_sent;
        m_summedBytes += message.summedBytes;
        message.onDelivered = [first = std::move(onDelivered), second = std::move(onAcknowledged)] {
            for (const Callback* callback : {&first, &second})
            {
                if (*callback)
                {
                    (*callback)();
                }
            }
        };
        bytes > message.summedBytes ? m_plain->Send(bytes - message.summedBytes, Expect(message))
                                    : static_cast<void>(ScheduleAction(Time(0), Expect(message)));
        FollowWatch();
    }

    void DoSetClass(uint32_t trafficClass) override
    {
        m_plain->SetClass(trafficClass);
        for (const auto& stream : m_shard->m_streams)
        {
            // A stream has one class, which is that of its first worker's push.
            if (m_place == 0 && m_pull)
            {
                stream->SetClass(trafficClass);
            }
        }
    }

    void DoSetRateLimit(double bitsPerSecond) override
    {
        m_rateLimit = bitsPerSecond;
        DivideRateLimit();
    }

    void DoBeginIteration(uint64_t iteration, uint64_t bytes) override
    {
        m_plain->BeginIteration(iteration,
                                std::llround(static_cast<double>(bytes) * (1 - m_shard->m_share)));
    }

    void DoSetWeight(double weight) override
    {
        m_plain->SetWeight(weight);
    }

    void DoWatchSent() override
    {
        if (GetWatched() != UNWATCHED)
        {
            m_plain->WatchSent(GetWatched() - std::min(GetWatched(), CountSummedSent()),
                               [this] { EndWatch(); });
        }
    }

    void DoClose() override
    {
        m_plain->Close();
        m_shard->Close();
        m_messages.clear();
    }

    std::shared_ptr<SummedShard> m_shard;
    uint32_t m_worker;
    uint32_t m_place;
    Ptr<Connection> m_plain;
    Ptr<Half> m_pull;
    std::deque<Message> m_messages;
    uint64_t m_sent = 0;
    uint64_t m_completed = 0;
    /// Of the messages that have been posted.
    uint64_t m_summedBytes = 0;
    double m_rateLimit = INFINITY;
};

SummedShard::SummedShard(const Ptr<Fabric>& fabric,
                         std::vector<ServerLink> links,
                         double weight,
                         Time networkRtt,
                         TransportStats& stats)
    : m_links(std::move(links)),
      m_classes(fabric->GetConfig().classes)
{
    std::vector<ConnectionSpec> remote;
    size_t stripes = SIZE_MAX;
    for (const ServerLink& link : m_links)
    {
        const ConnectionSpec& spec = link.push->GetSpec();
        m_places.push_back(spec.source == spec.destination ? SumTree::NONE : remote.size());
        if (spec.source != spec.destination)
        {
            remote.push_back(spec);
            const size_t nics =
                spec.nics.empty()
                    ? fabric->GetNominalRouter().PairNics(spec.source, spec.destination).size()
                    : spec.nics.size();
            stripes = std::min(stripes, fabric->GetConfig().stripe ? nics : 1);
        }
    }
    for (size_t stripe = 0; !remote.empty() && stripe < stripes; ++stripe)
    {
        std::vector<FlowKey> keys;
        for (ConnectionSpec& spec : remote)
        {
            spec.stripe = stripe;
            keys.push_back(GetConnectionKey(*PeekPointer(fabric), spec));
            // With one hash, paths that meet stay together.
            keys.back().hash = keys.front().hash;
            if (spec.nics.empty())
            {
                AimAtOneNic(keys.back(),
                            keys.front(),
                            fabric->GetNominalRouter().PairNics(spec.source, spec.destination));
            }
        }
        SumStream& stream = *m_streams.emplace_back(
            std::make_unique<SumStream>(fabric, std::move(keys), networkRtt, stats));
        stream.SetClass(remote.front().trafficClass);
        // A quarter more, for the waits behind other packets.
        const double slots = (1.25 * stream.CountPacketsInRtt() + 2) * weight;
        m_wantedSlots =
            std::max(m_wantedSlots, static_cast<uint32_t>(std::ceil(std::clamp(slots, 1.0, 1e9))));
    }
    for (uint32_t worker = 0; worker < m_places.size(); ++worker)
    {
        if (m_places[worker] == SumTree::NONE)
        {
            m_localEnds[worker].resize(m_streams.size());
            PostLocally(worker, 0);
        }
    }
}

ServerLink
SummedShard::Wrap(uint32_t worker)
{
    const auto pull = Create<Half>(shared_from_this(), worker, m_links[worker].pull, nullptr);
    return {Create<Half>(shared_from_this(), worker, m_links[worker].push, pull), pull};
}

std::map<NodeId, uint64_t>
SummedShard::CountWantedSlots(const Topology& topology) const
{
    std::map<NodeId, uint64_t> slots;
    for (const auto& stream : m_streams)
    {
        for (const auto& [node, sums] : stream->GetTree().CountSums(topology))
        {
            slots[node] += uint64_t{sums} * m_wantedSlots;
        }
    }
    return slots;
}

void
SummedShard::SetShare(double share)
{
    const auto slots = static_cast<uint32_t>(share * m_wantedSlots + 1e-9);
    m_share = m_streams.empty() ? 0 : 1.0 * slots / m_wantedSlots;
    for (const auto& stream : m_streams)
    {
        stream->SetSlots(slots);
    }
}

uint64_t
SummedShard::Split(uint64_t number, uint64_t bytes)
{
    const auto summed = static_cast<uint64_t>(static_cast<long double>(bytes) * m_share);
    const auto entry = m_splits.try_emplace(number, summed, 0).first;
    const uint64_t agreed = entry->second.first;
    if (++entry->second.second == m_links.size())
    {
        m_splits.erase(entry);
    }
    return agreed;
}

uint64_t
SummedShard::GetPiece(size_t stream, uint64_t bytes) const
{
    return (bytes + stream) / m_streams.size();
}

void
SummedShard::PostLocally(uint32_t worker, uint64_t bytes)
{
    for (size_t stream = 0; stream < m_streams.size(); ++stream)
    {
        uint64_t least = m_localEnds[worker][stream] += GetPiece(stream, bytes);
        for (const auto& [other, ends] : m_localEnds)
        {
            least = std::min(least, ends[stream]);
        }
        m_streams[stream]->SetLocalEnd(least);
    }
}

void
SummedShard::Dispose()
{
    // Their callbacks hold the job, which holds them.
    for (const Ptr<Connection>& half :
         std::vector<Ptr<Connection>>(m_halves.begin(), m_halves.end()))
    {
        half->Close();
    }
}

void
SummedShard::Close()
{
    if (!std::exchange(m_isClosed, true))
    {
        for (const auto& stream : m_streams)
        {
            stream->Close();
        }
    }
}

} // namespace ns3::dml::detail
