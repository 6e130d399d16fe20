// SPDX-License-Identifier: GPL-2.0-only

#include "dml-fake-sender.h"
#include "dml-test-network.h"

#include "ns3/dml-telemetry.h"

namespace ns3::dml::test
{
namespace
{

/// With T at 10 us, the full window is 125,000 B and the fork's step is 50 B.
struct HpccSender : FakeSender
{
    explicit HpccSender(const std::string& attribute = "Preset", const std::string& value = "fork")
        : FakeSender("hpcc",
                     {{"ns3::dml::Hpcc::Preset", "fork"},
                      {"ns3::dml::Hpcc::BaseRtt", "10us"},
                      {"ns3::dml::Hpcc::" + attribute, value}})
    {
    }

    /// An ACK from a path with a busy 100 Gb/s link, whose @p load is since the ACK before, and an
    /// idle one.
    double Report(double microseconds, double load, uint32_t queueBytes = 0, LinkId link = 7)
    {
        sent += std::llround((microseconds - std::exchange(last, microseconds)) * 12'500 * load);
        const int64_t time = NanoSeconds(std::llround(microseconds * 1000)).GetTimeStep();
        GetPacket().GetField<Telemetry>() = {
            2,
            0,
            {{{time, sent, 100e9, queueBytes, link}, {time, 0, 100e9, 0, link + 1}}}};
        AckAt(microseconds);
        return static_cast<double>(control->GetWindow());
    }

    uint64_t sent = 0;
    double last = 0;
};

TEST(Hpcc, ScalesTheWindowByTheBusiestLinksLoadAndStandingQueue)
{
    HpccSender sender;
    EXPECT_EQ(sender.fieldWireBytes, 10U);
    EXPECT_NEAR(sender.Report(0, 1, 125'000), 125'000, 1);
    // Of two queue lengths the shorter counts: one full window.
    const double window = 125'000 * 0.95 / 2 + 50;
    EXPECT_NEAR(sender.Report(10, 1, 500'000), window, 1);
    EXPECT_THAT(sender.control->GetRate(), IsWithin(1e-9, window * 8 / 10e-6));
    EXPECT_NEAR(sender.Report(20, 0.5), window * 0.95 / 0.5 + 50, 1);
    EXPECT_NEAR(sender.Report(30, 0), 125'000, 1);
}

TEST(Hpcc, AveragesTheAcksOfARoundAndReactsToThemOnce)
{
    HpccSender sender;
    sender.bytesInFlight = 100'000;
    sender.Report(0, 1, 125'000);
    EXPECT_NEAR(sender.Report(5, 1, 125'000), 125'000 * 0.95 / 1.5 + 50, 1);
    EXPECT_NEAR(sender.Report(10, 1, 125'000), 125'000 * 0.95 / 1.75 + 50, 1);
}

TEST(Hpcc, RisesAdditivelyForMaxStageRounds)
{
    HpccSender sender("MaxStage", "2");
    sender.Report(0, 1, 375'000);
    const double window = 125'000 * 0.95 / 4 + 50;
    EXPECT_NEAR(sender.Report(10, 1, 375'000), window, 1);
    EXPECT_NEAR(sender.Report(20, 0.5), window + 50, 1);
    EXPECT_NEAR(sender.Report(30, 0.5), window + 100, 1);
    EXPECT_NEAR(sender.Report(40, 0.5), (window + 100) * 1.9 + 50, 1);
}

TEST(Hpcc, ByDefaultTakesThePapersStepForSixteenFlowsAndFiveStages)
{
    HpccSender sender("Preset", "paper");
    const double step = 125'000 * (1 - 0.95) / 16;
    sender.Report(0, 1, 375'000);
    double window = 125'000 * 0.95 / 4 + step;
    EXPECT_NEAR(sender.Report(10, 1, 375'000), window, 1);
    for (const double time : {20, 30, 40, 50, 60})
    {
        EXPECT_NEAR(sender.Report(time, 0.5), window += step, 1);
    }
    EXPECT_NEAR(sender.Report(70, 0.5), window * 1.9 + step, 1);
}

TEST(Hpcc, AFullWindowIsAtLeastSixteenPackets)
{
    EXPECT_NEAR(FakeSender("hpcc", {}, 1e9).control->GetWindow(), 16 * (1048 + 10), 1);
}

TEST(Hpcc, ComparesOnlyRecordsOfTheSameLink)
{
    HpccSender sender;
    sender.Report(0, 1);
    EXPECT_NEAR(sender.Report(10, 1, 0, 20), 125'000, 1);
    EXPECT_NEAR(sender.Report(20, 1), 125'000 * 0.95 + 50, 1);
}

TEST(Hpcc, MeasuresNothingAcrossAPause)
{
    for (const auto& [option, window] :
         {std::pair("keep", 125'000 * 0.95 + 50), {"reset", 125'000}})
    {
        HpccSender sender("WhileIdle", option);
        sender.Report(0, 1);
        sender.Report(10, 1);
        sender.control->OnResume(MilliSeconds(1));
        EXPECT_NEAR(sender.Report(1010, 0), window, 1) << option;
    }
}

} // namespace
} // namespace ns3::dml::test
