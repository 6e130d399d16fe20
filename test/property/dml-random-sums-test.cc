// SPDX-License-Identifier: GPL-2.0-only

#include "dml-random-network.h"

#include "ns3/dml-network-scale.h"
#include "ns3/dml-path-timing.h"
#include "ns3/dml-sum-stream.h"

#include <set>

namespace ns3::dml::test
{

namespace
{

/// Workers on every host but the first, which is the server, and a check of each result.
class SummedRun
{
  public:
    SummedRun(const Testbed& bed, Dice& dice)
    {
        const std::vector<NodeId>& hosts = bed.fabric->GetTopology().GetHosts();
        std::vector<detail::FlowKey> keys;
        for (size_t host = 1; host < hosts.size(); ++host)
        {
            for (uint32_t workers = dice.Between(1, 2); workers > 0; --workers)
            {
                keys.push_back(
                    detail::GetConnectionKey(*bed.fabric, {hosts[host], hosts[0], 0, 0, "", ""}));
                keys.back().hash = keys.front().hash;
            }
        }
        m_results.resize(keys.size());
        const NetworkScale scale(bed.fabric->GetTopology(), bed.fabric->GetConfig());
        m_stream.emplace(bed.fabric, keys, scale.rtt, m_stats);
        m_stream->SetSlots(dice.OneOf<uint32_t>({1, 4, 64}));
        m_stream->onSum = [this](uint32_t worker, uint64_t offset, uint64_t sum) {
            Check(worker, offset, sum);
        };
        bed.fabric->TraceConnectWithoutContext(
            "Reroute",
            MakeCallback(&detail::SumStream::Reroute, &*m_stream));
    }

    void PostAtRandom(Dice& dice, uint32_t payload)
    {
        for (uint32_t message = 0, count = dice.Between(1, 4); message < count; ++message)
        {
            const uint64_t bytes = dice.Between(1, payload * dice.OneOf<uint32_t>({1, 10, 60}));
            m_packets += (bytes + payload - 1) / payload;
            for (uint32_t worker = 0; worker < m_results.size(); ++worker)
            {
                m_open += 2;
                const Connection::Callback done = [this] { --m_open; };
                Simulator::Schedule(MicroSeconds(100 * message + dice.Between(0, 99)),
                                    &detail::SumStream::Post,
                                    &*m_stream,
                                    worker,
                                    bytes,
                                    done,
                                    done);
            }
            Simulator::Schedule(MicroSeconds(dice.Between(0, 600)),
                                &detail::SumStream::SetClass,
                                &*m_stream,
                                dice.Between(0, 2));
        }
    }

    void ExpectAllDone()
    {
        ASSERT_EQ(m_open, 0U);
        for (const std::set<uint64_t>& offsets : m_results)
        {
            EXPECT_EQ(offsets.size(), m_packets);
        }
        EXPECT_EQ(m_stream->CountSlotsInUse(), 0U);
        EXPECT_FALSE(m_stream->HasFrames());
        m_stream->Close();
    }

  private:
    void Check(uint32_t worker, uint64_t offset, uint64_t sum)
    {
        uint64_t expected = 0;
        for (uint32_t each = 0; each < m_results.size(); ++each)
        {
            expected += detail::SumStream::GetValue(each, offset);
        }
        EXPECT_EQ(sum, expected);
        EXPECT_TRUE(m_results[worker].insert(offset).second);
    }

    TransportStats m_stats;
    std::optional<detail::SumStream> m_stream;
    std::vector<std::set<uint64_t>> m_results;
    uint64_t m_packets = 0;
    uint64_t m_open = 0;
};

TEST(Property, EverySumHoldsEachWorkerOnceAndFreesItsSlots)
{
    const uint32_t seeds = std::getenv("DML_LONG") != nullptr ? 20'000 : 300;
    for (uint32_t seed = 0; seed < seeds && !HasFailure(); ++seed)
    {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        Dice dice(seed);
        const NetworkConfig config = DrawConfig(dice);
        const Testbed bed(DrawTopology(dice, !config.pfc), config);
        ScheduleFaults(dice, *bed.fabric);
        SummedRun run(bed, dice);
        run.PostAtRandom(dice, config.payload);
        Simulator::Stop(Seconds(1000));
        Simulator::Run();
        run.ExpectAllDone();
    }
}

} // namespace

} // namespace ns3::dml::test
