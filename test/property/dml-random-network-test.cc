// SPDX-License-Identifier: GPL-2.0-only

#include "dml-random-network.h"

#include "ns3/dml-buffer-plan.h"
#include "ns3/dml-congestion-control.h"
#include "ns3/dml-pull-pacer.h"
#include "ns3/dml-switch.h"

namespace ns3::dml::test
{
namespace
{

/// It sends nothing that was not granted, so that the wire shows its whole account.
class OnlyOnCredit : public CongestionControl
{
  public:
    static constexpr int64_t WINDOW = 50'000;

    static TypeId GetTypeId()
    {
        static const TypeId tid =
            TypeId("OnlyOnCredit").SetParent<CongestionControl>().AddConstructor<OnlyOnCredit>();
        return tid;
    }

    void OnStart() override
    {
        UseCredit<PullPacer>(WINDOW);
    }
};

DML_REGISTER(CongestionControl, OnlyOnCredit, "only-on-credit");

/// Checks, from the trace sources alone, what must hold in any run.
class Auditor
{
  public:
    Auditor(const Testbed& bed, bool mayOverflow)
    {
        const Topology& topology = bed.fabric->GetTopology();
        m_freeAt.resize(topology.GetLinks().size());
        for (LinkId id = 0; id < m_freeAt.size(); ++id)
        {
            const LinkSpec& link = topology.GetLinks()[id];
            bed.Listen<const FrameInfo&>(id,
                                         "Tx",
                                         [this, id, rate = link.rate](const FrameInfo& frame) {
                                             CheckRate(id, rate, frame);
                                         });
            bed.Listen<const FrameInfo&, DropReason>(
                id,
                "Drop",
                [mayOverflow](const FrameInfo&, DropReason reason) {
                    EXPECT_TRUE(mayOverflow || reason != DropReason::BufferFull);
                });
            if (const Switch* hub =
                    PeekPointer(bed.fabric->GetNodes().Get(link.from)->GetObject<Switch>()))
            {
                m_switches.push_back(hub);
                bed.Listen<uint32_t, uint64_t>(id, "Queue", [hub](uint32_t, uint64_t bytes) {
                    EXPECT_TRUE(bytes <= hub->GetUsedBytes() &&
                                hub->GetUsedBytes() <= hub->GetBufferBytes());
                });
            }
            else
            {
                bed.Listen<const FrameInfo&>(
                    id,
                    "Rx",
                    [this, host = link.from](const FrameInfo& frame) { NoteArrival(host, frame); });
                bed.Listen<const FrameInfo&>(id, "Tx", [this](const FrameInfo& frame) {
                    NoteDeparture(frame);
                });
            }
        }
    }

    /// Under OnlyOnCredit, at the end. A sender may be a packet in debt.
    void ExpectBalancedCredit(int64_t packetBytes) const
    {
        for (const auto& [connection, account] : m_accounts)
        {
            EXPECT_LT(account.spent, account.granted + packetBytes);
            // A NACK earns credit, even if another copy of its packet has arrived.
            EXPECT_LE(account.granted - account.spent,
                      OnlyOnCredit::WINDOW +
                          packetBytes * static_cast<int64_t>(account.unanswered.size()));
        }
    }

    void ExpectEmptyBuffers() const
    {
        for (const Switch* hub : m_switches)
        {
            EXPECT_EQ(hub->GetUsedBytes(), 0U);
        }
    }

    /// By source and destination, each byte counted once.
    std::map<std::pair<NodeId, NodeId>, uint64_t> arrivedBytes;

  private:
    struct Account
    {
        int64_t granted = 0;
        int64_t spent = 0;
        /// NACKs that no resend has followed, by offset.
        std::multiset<uint64_t> unanswered;
    };

    void NoteDeparture(const FrameInfo& frame)
    {
        Account& account = m_accounts[frame.connection];
        account.spent += frame.kind == FrameKind::Data ? frame.wireBytes : 0;
        if (frame.kind == FrameKind::Nack)
        {
            account.unanswered.insert(frame.sequence);
        }
        else if (const auto nack = account.unanswered.find(frame.sequence);
                 frame.kind == FrameKind::Data && nack != account.unanswered.end())
        {
            account.unanswered.erase(nack);
        }
        else if (frame.kind == FrameKind::Credit)
        {
            account.granted = static_cast<int64_t>(frame.sequence);
        }
    }

    void CheckRate(LinkId link, double rate, const FrameInfo& frame)
    {
        // Times are whole nanoseconds, so a frame may have begun up to one earlier.
        const double now = Simulator::Now().GetDouble();
        EXPECT_LE(m_freeAt[link], now + 1e-3);
        m_freeAt[link] = std::max(m_freeAt[link], now - 1) + 8e9 * frame.wireBytes / rate;
    }

    void NoteArrival(NodeId host, const FrameInfo& frame)
    {
        if (frame.kind == FrameKind::Data)
        {
            EXPECT_EQ(frame.destination, host);
            const bool isNew = m_packets.emplace(frame.connection, frame.sequence).second;
            arrivedBytes[{frame.source, host}] += isNew ? frame.payloadBytes : 0;
        }
    }

    std::vector<double> m_freeAt;
    std::map<uint64_t, Account> m_accounts;

    std::vector<const Switch*> m_switches;
    std::set<std::pair<uint64_t, uint64_t>> m_packets;
};

void
RunRandomNetwork(uint32_t seed)
{
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Dice dice(seed);
    NetworkConfig config = DrawConfig(dice);
    const Topology topology = DrawTopology(dice, !config.pfc);
    uint64_t headroom = 0;
    for (NodeId node = 0; !topology.IsHost(node); ++node)
    {
        headroom = std::max(headroom, detail::PlanBuffer(topology, node, config).headroom);
    }
    config.buffer = headroom + dice.OneOf<uint64_t>({40'000, 300'000, 10'000'000});
    const Testbed bed(topology, config);
    const bool hasFaults = ScheduleFaults(dice, *bed.fabric);
    Auditor auditor(bed, !config.pfc || hasFaults);

    std::map<std::pair<NodeId, NodeId>, uint64_t> sent;
    std::map<std::pair<NodeId, NodeId>, uint64_t> delivered;
    std::deque<std::array<uint32_t, 3>> counts;
    const bool isOnCredit = seed % 5 == 0;
    for (uint32_t label = dice.Between(1, 8); label > 0; --label)
    {
        const NodeId source = dice.OneOf(topology.GetHosts());
        const std::pair ends(source,
                             source == topology.GetHosts()[0] || label % 4 == 0
                                 ? dice.OneOf(topology.GetHosts())
                                 : topology.GetHosts()[0]);
        if (ends.first == ends.second)
        {
            continue;
        }
        const Ptr<Connection> connection = bed.transport->Connect(
            {ends.first,
             ends.second,
             dice.Between(0, 2),
             label,
             "",
             isOnCredit ? "only-on-credit" : dice.OneOf(ListBuiltIn<CongestionControl>())});
        auto& count = counts.emplace_back(std::array<uint32_t, 3>{dice.Between(1, 4), 0, 0});
        for (uint32_t message = 0; message < count[0]; ++message)
        {
            const uint64_t bytes =
                dice.Between(1, config.payload * dice.OneOf<uint32_t>({1, 10, 200}));
            sent[ends] += bytes;
            const auto onDelivered = [&, ends, bytes, message] {
                EXPECT_EQ(count[1]++, message);
                EXPECT_LE(delivered[ends] += bytes, auditor.arrivedBytes[ends]);
            };
            Simulator::Schedule(MicroSeconds(100 * message),
                                &Connection::Send,
                                connection,
                                bytes,
                                onDelivered,
                                [&count] { ++count[2]; });
            Simulator::Schedule(MicroSeconds(dice.Between(0, 600)),
                                &Connection::SetClass,
                                connection,
                                dice.Between(0, 2));
        }
    }
    // Far beyond what the slowest case needs, so that a livelock fails instead of hanging.
    Simulator::Stop(Seconds(1000));
    Simulator::Run();

    for (const auto& [messages, deliveries, acknowledgements] : counts)
    {
        EXPECT_EQ(std::pair(deliveries, acknowledgements), std::pair(messages, messages))
            << bed.transport->DescribeStall();
    }
    EXPECT_EQ(auditor.arrivedBytes, sent);
    auditor.ExpectEmptyBuffers();
    if (isOnCredit)
    {
        auditor.ExpectBalancedCredit(config.payload + config.overhead);
    }
}

class RandomNetworks : public testing::TestWithParam<uint32_t>
{
};

TEST_P(RandomNetworks, DeliverEveryByteOnceWithinRatesAndBuffers)
{
    const uint32_t seeds = std::getenv("DML_LONG") != nullptr ? 5000 : 100;
    for (uint32_t i = 0; i < seeds && !HasFailure(); ++i)
    {
        RunRandomNetwork(4 * i + GetParam());
    }
}

INSTANTIATE_TEST_SUITE_P(Property, RandomNetworks, testing::Range(0U, 4U));

TEST(Combinations, EveryAlgorithmRunsWithEveryRoutingWithAndWithoutPfc)
{
    for (const std::string& algorithm : ListBuiltIn<CongestionControl>())
    {
        for (const std::string& routing : ListBuiltIn<LoadBalancer>())
        {
            for (const bool pfc : {true, false})
            {
                NetworkConfig config = Using(algorithm);
                config.routing = routing;
                config.pfc = pfc;
                config.kept = {"pfc", "routing"};
                config.classes = 1;
                config.buffer = 400'000;
                const Results results =
                    RunJobs(FatTree().K(4),
                            config,
                            {Job("1MB", MicroSeconds(100))
                                 .Hosts({0, 5, 9, 13})
                                 .ServerHosts({2})
                                 .Iterations(2),
                             Job("1MB", Time(0)).Hosts({3, 4, 15}).Iterations(2)});
                EXPECT_EQ(results.outcome, Outcome::Finished)
                    << algorithm << " " << routing << " " << pfc;
                EXPECT_EQ(results.transport.payloadBytes, 2 * (8 + 4) * 1'000'000U);
                EXPECT_TRUE(!pfc ||
                            results.transport.retransmissions + results.GetLinkTotals().drops == 0)
                    << algorithm << " " << routing;
            }
        }
    }
}

} // namespace
} // namespace ns3::dml::test
