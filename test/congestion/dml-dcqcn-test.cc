// SPDX-License-Identifier: GPL-2.0-only

#include "dml-fake-sender.h"
#include "dml-test-network.h"

#include <cmath>

namespace ns3::dml::test
{
namespace
{

using testing::DoubleEq;

TEST(Dcqcn, HalvesAtTheFirstMarkAndRecoversByHalves)
{
    FakeSender sender("dcqcn");
    sender.AckAt(1, 0);
    EXPECT_EQ(sender.control->GetRate(), 100e9);
    sender.AckAt(10, 1000);
    EXPECT_EQ(sender.control->GetRate(), 50e9);
    sender.AdvanceTo(309);
    EXPECT_EQ(sender.control->GetRate(), 50e9);
    sender.AdvanceTo(311);
    EXPECT_EQ(sender.control->GetRate(), 75e9);
    // With no more marks it reaches the line rate, and its timer stops.
    Simulator::Run();
    EXPECT_EQ(sender.control->GetRate(), 100e9);
}

TEST(Dcqcn, CutsAtMostOnceInItsIntervalByHalfOfAlpha)
{
    FakeSender sender("dcqcn");
    sender.AckAt(10, 1000);
    sender.AckAt(11.5, 1000);
    sender.AckAt(11.6, 1000);
    sender.AdvanceTo(13.9);
    EXPECT_EQ(sender.control->GetRate(), 50e9);
    sender.AdvanceTo(20);
    // Four intervals of alpha have ended at 14 us, and only the second had marks.
    const double g = 1.0 / 256;
    const double alpha = ((1 - g) * (1 - g) + g) * (1 - g) * (1 - g);
    EXPECT_THAT(sender.control->GetRate(), DoubleEq(50e9 * (1 - alpha / 2)));
}

TEST(Dcqcn, RaisesALoweredTargetAdditivelyAndThenFaster)
{
    FakeSender sender("dcqcn", {{"ns3::dml::Dcqcn::Gain", "0"}});
    sender.AckAt(0, 1000);
    sender.AckAt(350, 1000);
    // The rate had risen to 75, which is now the target.
    double rate = 37.5e9;
    double time = 351;
    for (const double target : {75e9, 75.02e9, 75.22e9, 75.42e9})
    {
        sender.AdvanceTo(time += 300);
        EXPECT_THAT(sender.control->GetRate(), DoubleEq(rate = (rate + target) / 2));
    }
}

TEST(Dcqcn, StaysAboveItsPresetsLeastRate)
{
    for (const auto& [preset, least] : {std::pair("hpcc", 1e9), {"conweave", 100e6}})
    {
        FakeSender sender("dcqcn", {{"ns3::dml::Dcqcn::Preset", preset}});
        for (int microsecond = 0; microsecond < 200; ++microsecond)
        {
            sender.AckAt(microsecond, 1000);
        }
        EXPECT_EQ(sender.control->GetRate(), least);
    }
}

TEST(Dcqcn, ByDefaultTakesThePapersIncreaseTimerOnLinksSlowerThanHpccs)
{
    // The first increase comes after 55 us or after 300.
    for (const auto& [line, share] : {std::pair(10e9, 0.75), {25e9, 0.5}})
    {
        FakeSender sender("dcqcn", {}, line);
        sender.AckAt(0, 1000);
        sender.AdvanceTo(56);
        EXPECT_EQ(sender.control->GetRate(), share * line);
    }
}

TEST(Dcqcn, AnIdleQueuePairRecoversKeepsOrResetsAsTold)
{
    for (const auto& [option, rate] :
         {std::pair("recover", 87.5e9), {"keep", 50e9}, {"reset", 100e9}})
    {
        FakeSender sender("dcqcn", {{"ns3::dml::Dcqcn::WhileIdle", option}});
        sender.AckAt(0, 1000);
        sender.control->OnIdle();
        sender.AdvanceTo(700);
        sender.control->OnResume(MicroSeconds(700));
        EXPECT_EQ(sender.control->GetRate(), rate) << option;
    }
}

TEST(Dcqcn, AKeptRateRisesOnceTheBusyPeriodsAddUp)
{
    FakeSender sender("dcqcn", {{"ns3::dml::Dcqcn::WhileIdle", "keep"}});
    sender.AckAt(0, 1000);
    sender.AdvanceTo(200);
    sender.control->OnIdle();
    sender.AdvanceTo(1200);
    sender.control->OnResume(MilliSeconds(1));
    sender.AdvanceTo(1299);
    EXPECT_EQ(sender.control->GetRate(), 50e9);
    sender.AdvanceTo(1301);
    EXPECT_EQ(sender.control->GetRate(), 75e9);
}

} // namespace
} // namespace ns3::dml::test
