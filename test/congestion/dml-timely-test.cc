// SPDX-License-Identifier: GPL-2.0-only

#include "dml-fake-sender.h"
#include "dml-test-network.h"

namespace ns3::dml::test
{
namespace
{

/// Times one packet. @return The rate in Gb/s.
double
TimePacket(FakeSender& sender, uint32_t rttMicroseconds)
{
    EXPECT_TRUE(sender.Send());
    sender.rtt = MicroSeconds(rttMicroseconds);
    sender.AckAt(0);
    return sender.control->GetRate() / 1e9;
}

/// The same, @p gap microseconds after the ACK before.
double
TimePacketAfter(FakeSender& sender, double gap, uint32_t rttMicroseconds)
{
    EXPECT_TRUE(sender.Send());
    sender.rtt = MicroSeconds(rttMicroseconds);
    sender.AckAt(1e6 * Simulator::Now().GetSeconds() + gap);
    return sender.control->GetRate() / 1e9;
}

TEST(Timely, SmoothsTheGradientByItsAuthorsGainAndCutsAtMostHalf)
{
    FakeSender sender("timely");
    TimePacketAfter(sender, 20, 100);
    const double first = 100 * (1 - 0.8 * 0.02 * 100 / 20);
    EXPECT_NEAR(TimePacketAfter(sender, 20, 200), first, 1e-9);
    EXPECT_NEAR(TimePacketAfter(sender, 20, 5000), first / 2, 1e-9);
}

TEST(Timely, BelowTlowRisesByOneStepInEachMinRtt)
{
    FakeSender sender("timely");
    TimePacketAfter(sender, 20, 2000);
    double rate = 100 * (1 - 0.8 * (1 - 500.0 / 1000));
    EXPECT_NEAR(TimePacketAfter(sender, 20, 1000), rate, 1e-9);
    for (uint32_t rtt = 40; rtt > 30; --rtt)
    {
        EXPECT_NEAR(TimePacketAfter(sender, 5, rtt), rate += 0.1 / 4, 1e-9);
    }
    EXPECT_NEAR(TimePacketAfter(sender, 100, 30), rate + 0.1, 1e-9);
}

TEST(Timely, SpeedsUpOnceTheRttHasFallenFiveTimes)
{
    FakeSender sender("timely");
    TimePacketAfter(sender, 20, 1000);
    double rate = TimePacketAfter(sender, 20, 1000);
    uint32_t rtt = 400;
    for (const double step : {0.1, 0.1, 0.1, 0.1, 0.5, 0.5})
    {
        EXPECT_NEAR(TimePacketAfter(sender, 20, rtt -= 10), rate += step, 1e-9);
    }
    EXPECT_NEAR(TimePacketAfter(sender, 20, rtt), rate + 0.1, 1e-9);
}

TEST(TimelyFork, CutsByTheSmoothedGradientBetweenItsThresholds)
{
    FakeSender sender("timely", {{"ns3::dml::Timely::Preset", "fork"}});
    EXPECT_EQ(TimePacket(sender, 100), 100);
    const double first = 100 * (1 - 0.8 * 0.875 * 10 / 20);
    EXPECT_NEAR(TimePacket(sender, 110), first, 1e-9);
    const double second = first * (1 - 0.8 * 0.125 * 0.875 * 10 / 20);
    EXPECT_NEAR(TimePacket(sender, 110), second, 1e-9);
    EXPECT_NEAR(TimePacket(sender, 100), second + 0.1, 1e-9);
    EXPECT_EQ(TimePacket(sender, 400), 1);
}

TEST(TimelyFork, IgnoresTheGradientOutsideThemAndSpeedsUpAfterFiveRises)
{
    FakeSender sender("timely", {{"ns3::dml::Timely::Preset", "fork"}});
    TimePacket(sender, 2000);
    double rate = 100 * (1 - 0.8 * (1 - 500.0 / 1000));
    EXPECT_NEAR(TimePacket(sender, 1000), rate, 1e-9);
    uint32_t rtt = 10;
    for (const double step : {0.1, 0.1, 0.1, 0.1, 0.1, 0.5, 0.5})
    {
        EXPECT_NEAR(TimePacket(sender, rtt += 5), rate += step, 1e-9);
    }
}

TEST(TimelyFork, TimesOnePacketARoundTrip)
{
    FakeSender sender("timely", {{"ns3::dml::Timely::Preset", "fork"}});
    TimePacket(sender, 1000);
    sender.bytesInFlight = 1000;
    EXPECT_TRUE(sender.Send());
    EXPECT_FALSE(sender.Send());
    sender.AckAt(0);
    EXPECT_EQ(sender.control->GetRate(), 100e9);
    sender.AckAt(0);
    EXPECT_DOUBLE_EQ(sender.control->GetRate(), 60e9);
}

TEST(Timely, TakesNoGradientAcrossAPause)
{
    for (const auto& [option, rate] :
         {std::pair("keep", 100 * (1 - 0.8 * 0.02 * 10 / 20)), {"reset", 100}})
    {
        FakeSender sender("timely", {{"ns3::dml::Timely::WhileIdle", option}});
        TimePacket(sender, 100);
        TimePacket(sender, 110);
        sender.control->OnResume(MilliSeconds(1));
        EXPECT_NEAR(TimePacket(sender, 300), rate, 1e-9) << option;
    }
}

TEST(Timely, RefusesThresholdsThatCross)
{
    EXPECT_THAT(
        [] {
            FakeSender("timely",
                       {{"ns3::dml::Timely::LowRtt", "2ms"}, {"ns3::dml::Timely::HighRtt", "1ms"}});
        },
        FailsWith("LowRtt"));
}

} // namespace
} // namespace ns3::dml::test
