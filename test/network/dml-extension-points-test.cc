// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-network.h"

#include "ns3/dml-congestion-control.h"
#include "ns3/dml-path-selector.h"

#include <array>
#include <functional>
#include <utility>

namespace ns3::dml::test
{

namespace
{

class ScriptedPort;

/// A congestion control whose hooks a test fills in.
class Scripted : public CongestionControl
{
  public:
    using CongestionControl::Resend;

    struct Script
    {
        std::function<void(ScriptedPort&, DataPacket&)> onEnqueue;
        std::optional<Overflow> verdict;
        std::function<void(Scripted&, DataPacket&)> onSend;
        std::function<void(DataPacket&)> onReceive;
        std::function<void(Scripted&, const Ack&)> onAck;
        std::vector<uint64_t> nacks;
    };

    static inline Script* script = nullptr;

    static TypeId GetTypeId()
    {
        static const TypeId tid =
            TypeId("Scripted").SetParent<CongestionControl>().AddConstructor<Scripted>();
        return tid;
    }

    void OnStart() override;

    void OnSend(DataPacket& packet) override
    {
        script->onSend ? script->onSend(*this, packet) : void();
    }

    void OnReceive(DataPacket& packet) override
    {
        script->onReceive ? script->onReceive(packet) : void();
    }

    void OnAck(const Ack& ack) override
    {
        script->onAck ? script->onAck(*this, ack) : void();
    }

    void OnNack(const Nack& nack) override
    {
        script->nacks.push_back(nack.sequence);
    }
};

class ScriptedPort : public SwitchHook
{
  public:
    using SwitchHook::Copy;
    using SwitchHook::Forward;
    using SwitchHook::GetPort;
    using SwitchHook::Take;

    static TypeId GetTypeId()
    {
        static const TypeId tid =
            TypeId("ScriptedPort").SetParent<SwitchHook>().AddConstructor<ScriptedPort>();
        return tid;
    }

    void OnEnqueue(DataPacket& packet) override
    {
        Scripted::script->onEnqueue ? Scripted::script->onEnqueue(*this, packet) : void();
    }

    Overflow OnOverflow(DataPacket& /*packet*/, Overflow usual) override
    {
        return Scripted::script->verdict.value_or(usual);
    }

    HeldPacket held;
};

void
Scripted::OnStart()
{
    UseSwitchHook<ScriptedPort>();
}

DML_REGISTER(CongestionControl, Scripted, "scripted");

class ExtensionPoints : public testing::Test
{
  protected:
    ExtensionPoints()
    {
        Scripted::script = &m_script;
        m_config.pfc = false;
        m_config.recovery = Recovery::Selective;
        m_config.payload = 1000;
        m_config.ackEvery = 1;
    }

    /// Sends five packets from host 0 to host 1. @return Their numbers, as they arrive.
    std::vector<uint64_t> SendFive(const Topology& topology = Star().Hosts(2))
    {
        const Testbed bed(topology, m_config);
        std::vector<uint64_t> arrivals;
        bed.Listen<const FrameInfo&>(
            topology.GetLinksFrom(1).front(),
            "Rx",
            [&](const FrameInfo& frame) { arrivals.push_back(frame.sequence / 1000); });
        double end = 0;
        bed.Connect(0, 1)->Send(5000, NoteTime(end));
        Simulator::Run();
        EXPECT_GT(end, 0);
        for (const LinkId link :
             topology.GetLinksFrom(topology.GetLinks()[topology.GetLinksFrom(0).front()].to))
        {
            m_uplinkPackets.push_back(bed.transport->GetLinkStats(link).bytes / 1082);
        }
        return arrivals;
    }

    Scripted::Script m_script;
    NetworkConfig m_config = Using("scripted");
    std::vector<uint64_t> m_uplinkPackets;
};

TEST_F(ExtensionPoints, ASwitchHoldsAPacketAndSendsItLater)
{
    m_script.onEnqueue = [](ScriptedPort& port, DataPacket& packet) {
        if (packet.GetSequence() == 1000)
        {
            port.held = ScriptedPort::Take(packet);
        }
        else if (packet.GetSequence() == 3000)
        {
            port.Forward(std::move(port.held));
        }
    };
    m_config.routing = "spray";
    EXPECT_THAT(SendFive(), testing::ElementsAre(0, 2, 3, 1, 4));
}

TEST_F(ExtensionPoints, AConsumedPacketIsResent)
{
    m_script.onEnqueue = [isFirst = true](ScriptedPort&, DataPacket& packet) mutable {
        if (packet.GetSequence() == 2000 && std::exchange(isFirst, false))
        {
            ScriptedPort::Take(packet);
        }
    };
    EXPECT_THAT(SendFive(), testing::ElementsAre(0, 1, 3, 4, 2));
}

TEST_F(ExtensionPoints, ASwitchCopiesPacketsOntoAnotherPath)
{
    const Topology topology = LeafSpine().Leaves(2).Spines(2).HostsPerLeaf(1);
    const std::array links{topology.FindLinks("leaf0", "spine0").front(),
                           topology.FindLinks("leaf0", "spine1").front()};
    m_script.onEnqueue = [&](ScriptedPort& port, DataPacket& packet) {
        if (const LinkId own = port.GetPort().GetLink(); own == links[0] || own == links[1])
        {
            port.Forward(ScriptedPort::Copy(packet), links[own == links[0] ? 1 : 0]);
        }
    };
    EXPECT_THAT(SendFive(topology), testing::UnorderedElementsAre(0, 0, 1, 1, 2, 2, 3, 3, 4, 4));
    EXPECT_THAT(m_uplinkPackets, testing::UnorderedElementsAre(0, 5, 5));
}

TEST_F(ExtensionPoints, AReceiverRefusesAPacketAndGetsItAgain)
{
    m_script.onReceive = [isFirst = true](DataPacket& packet) mutable {
        if (packet.GetSequence() == 1000 && std::exchange(isFirst, false))
        {
            packet.Refuse();
        }
    };
    EXPECT_THAT(SendFive(), testing::ElementsAre(0, 1, 2, 3, 4, 1));
    EXPECT_THAT(m_script.nacks, testing::ElementsAre(1000));
}

TEST_F(ExtensionPoints, ASenderResendsOnlyWhatIsUnderWay)
{
    m_script.onAck = [](Scripted& control, const Ack& ack) {
        if (ack.sequence == 1000)
        {
            control.Resend(0);
            control.Resend(4000);
            control.Resend(9000);
        }
    };
    EXPECT_THAT(SendFive(), testing::ElementsAre(0, 1, 2, 3, 4, 4));
}

TEST_F(ExtensionPoints, ASenderChoosesPathsAndHearsOfThem)
{
    std::vector<uint32_t> paths;
    m_script.onSend = [](Scripted&, DataPacket& packet) { packet.SetPath(77); };
    m_script.onAck = [&](Scripted&, const Ack& ack) { paths.push_back(ack.path); };
    m_config.routing = "reps";
    SendFive(LeafSpine().Leaves(2).Spines(3).HostsPerLeaf(1));
    EXPECT_THAT(paths, testing::ElementsAre(77, 77, 77, 77, 77));
    EXPECT_THAT(m_uplinkPackets, testing::UnorderedElementsAre(0, 0, 0, 5));

    m_config.routing = "ecmp";
    EXPECT_THAT([&] { SendFive(); }, FailsWith("needs a routing such as reps"));
}

TEST_F(ExtensionPoints, AHookOverrulesWhetherAFullQueueTrims)
{
    m_config.queueLimit = 10'000;
    for (const bool trims : {true, false})
    {
        m_config.trimming = !trims;
        m_script.verdict = trims ? Overflow::Trim : Overflow::Drop;
        m_script.nacks.clear();
        const Results results = RunFlows(Star().Hosts(3), m_config, MakeIncast(2, 100'000));
        const LinkStats totals = results.GetLinkTotals();
        EXPECT_EQ(results.outcome, Outcome::Finished);
        EXPECT_EQ(std::pair(totals.trims > 0, totals.drops > 0), std::pair(trims, !trims));
        EXPECT_EQ(m_script.nacks.size(), totals.trims);
    }
}

TEST_F(ExtensionPoints, AHeaderOvertakesTheQueueThatHadNoRoomForIt)
{
    m_config.queueLimit = 100'000;
    m_config.trimming = true;
    const Testbed bed(Star().Hosts(3), m_config);
    Simulator::Schedule(Time(0), &Connection::Send, bed.Connect(1, 0), 200'000, nullptr, nullptr);
    Simulator::Schedule(Time(0), &Connection::Send, bed.Connect(2, 0), 200'000, nullptr, nullptr);
    uint64_t latestData = 0;
    std::optional<uint64_t> lead;
    bed.Listen<const FrameInfo&>(bed.GetDownlink(0), "Tx", [&](const FrameInfo& frame) {
        if (frame.kind == FrameKind::Data)
        {
            latestData = frame.sequence;
        }
        else if (!lead)
        {
            lead = frame.sequence - latestData;
            EXPECT_EQ(frame.wireBytes, m_config.overhead);
        }
    });
    Simulator::Run();
    // The queue holds 92 packets, half of them from each sender. A drop is drawn among the last 16.
    EXPECT_NEAR(lead.value_or(0), 42'000, 5000);
}

TEST(RoundRobinRouting, GivesEachPathOnePacketOfEachRound)
{
    NetworkConfig config = Using("none");
    config.routing = "round-robin";
    const Results results =
        RunFlows(FatTree().K(4), config, {{0, 15, uint64_t{400} * 4096, {}, {}}});
    std::vector<uint64_t> packets;
    for (const LinkResult& link : results.links)
    {
        if (link.from.rfind("core", 0) == 0 && link.bytes >= 50 * 4178U)
        {
            packets.push_back(link.bytes / 4178);
        }
    }
    EXPECT_THAT(packets, testing::ElementsAre(100, 100, 100, 100));
}

} // namespace

} // namespace ns3::dml::test
