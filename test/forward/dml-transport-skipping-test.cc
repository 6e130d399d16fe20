// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-network.h"

namespace ns3::dml::test
{

namespace
{

class SkippedTransports : public testing::TestWithParam<const char*>
{
};

TEST_P(SkippedTransports, SkipNineOfTenPacketsOfLongFlowsThatShareALink)
{
    const auto run = [](bool skips) {
        Simulation simulation(Star().Hosts(3));
        simulation.SetNetwork(Using(GetParam()));
        simulation.AddFlow({1, 0, 800'000'000, {}, {}});
        simulation.AddFlow({2, 0, 500'000'000, MilliSeconds(5), {}});
        if (skips)
        {
            simulation.EnableFastForward();
        }
        return simulation.Run();
    };
    const Results full = run(false);
    const Results fast = run(true);
    EXPECT_LT(fast.transport.dataPackets, full.transport.dataPackets / 10);
    for (size_t flow = 0; flow < full.flows.size(); ++flow)
    {
        EXPECT_THAT(SecondsOf(fast.flows[flow].finish),
                    IsWithin(0.02, SecondsOf(full.flows[flow].finish)));
    }
}

INSTANTIATE_TEST_SUITE_P(, SkippedTransports, testing::Values("nscc", "rccc", "ndp", "powertcp"));

} // namespace

} // namespace ns3::dml::test
