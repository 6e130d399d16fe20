// SPDX-License-Identifier: GPL-2.0-only

#include "dml-fake-sender.h"
#include "dml-test-network.h"

namespace ns3::dml::test
{
namespace
{

/// What 100 Gb/s sends in the fake path's 10 us and two packets of 84 ns.
constexpr double DCTCP_WINDOW = 10.168 * 12'500;

TEST(Dctcp, CutsOnceAWindowAndThenGrowsByAPacketAWindow)
{
    FakeSender sender("dctcp");
    sender.bytesInFlight = 2000;
    for (int ack = 0; ack < 3; ++ack)
    {
        sender.AckAt(0, 1000);
        EXPECT_NEAR(sender.control->GetWindow(), DCTCP_WINDOW / 2, 1);
    }
    sender.AckAt(0);
    EXPECT_NEAR(sender.control->GetWindow(), DCTCP_WINDOW / 2 + 2e6 / DCTCP_WINDOW, 1);
}

TEST(Dctcp, CutsByHalfOfTheAverageShareOfMarks)
{
    FakeSender sender("dctcp");
    sender.bytesInFlight = 3000;
    // A round of one packet without a mark, and then one of four whose last is marked.
    for (const uint64_t marked : {0, 0, 0, 0, 1000})
    {
        EXPECT_NEAR(sender.control->GetWindow(), DCTCP_WINDOW, 1);
        sender.AckAt(0, marked);
    }
    const double alpha = 15.0 / 16 * 15 / 16 + 0.25 / 16;
    EXPECT_NEAR(sender.control->GetWindow(), DCTCP_WINDOW * (1 - alpha / 2), 1);
}

TEST(Dctcp, HalvesAtALossAndStartsSlowlyAfterATimeout)
{
    FakeSender sender("dctcp", {{"ns3::dml::Dctcp::WhileIdle", "reset"}});
    sender.bytesInFlight = 100'000;
    sender.control->OnLoss(LossSignal::Nak);
    sender.control->OnLoss(LossSignal::Nak);
    EXPECT_NEAR(sender.control->GetWindow(), DCTCP_WINDOW / 2, 1);
    sender.control->OnLoss(LossSignal::Timeout);
    for (int packets = 1; packets < 80; ++packets)
    {
        EXPECT_NEAR(sender.control->GetWindow(), std::min(1000.0 * packets, DCTCP_WINDOW / 2), 1);
        sender.AckAt(0);
    }
    sender.control->OnResume(Time(0));
    EXPECT_NEAR(sender.control->GetWindow(), DCTCP_WINDOW, 1);
}

TEST(Dctcp, AsksForAStepAt30KBForEach10G)
{
    EXPECT_THAT(*FakeSender("dctcp").control->GetEcnProfile(),
                testing::FieldsAre(30e3, 30e3, 1, 10e9, true));
}

} // namespace
} // namespace ns3::dml::test
