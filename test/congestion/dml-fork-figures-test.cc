// SPDX-License-Identifier: GPL-2.0-only

#include "dml-figure.h"
#include "dml-test-network.h"

#include "ns3/dml-attribute-defaults.h"

namespace ns3::dml::test
{
namespace
{

/// Sends 10 MB from each of the second pod's first hosts to host 0, with the HPCC fork's settings.
/// @return The sorted times to the last ACK in microseconds, and the number of pauses.
std::pair<std::vector<double>, uint64_t>
RunAsInTheFork(const std::string& algorithm, uint32_t senders)
{
    NetworkConfig config = Using(algorithm);
    config.payload = 1000;
    config.overhead = 48;
    config.ackEvery = 1;
    config.roundRobin = true;
    const detail::ScopedDefaults presets({{"ns3::dml::Dcqcn::Preset", "hpcc"},
                                          {"ns3::dml::Hpcc::Preset", "fork"},
                                          {"ns3::dml::Timely::Preset", "fork"}});
    const Topology topology = FatTree().K(8);
    const Testbed bed(topology, config);
    std::vector<double> times;
    for (NodeId source = 16; source < 16 + senders; ++source)
    {
        bed.Connect(source, 0)->Send(
            10'000'000,
            [] {},
            [&times] { times.push_back(1e6 * Simulator::Now().GetSeconds()); });
    }
    Simulator::Run();
    uint64_t pauses = 0;
    for (LinkId link = 0; link < topology.GetLinks().size(); ++link)
    {
        pauses += bed.transport->GetLinkStats(link).pauses;
    }
    return {times, pauses};
}

TEST(HpccFork, ALoneFlowTakesAsLong)
{
    for (const auto& [algorithm, fork] : {std::pair<std::string, double>("dcqcn", 842),
                                          {"hpcc", 930},
                                          {"dctcp", 842},
                                          {"timely", 852}})
    {
        const double time = RunAsInTheFork(algorithm, 1).first.at(0);
        EXPECT_THAT(ReportFigure("lone flow, " + algorithm + ", us", time, fork),
                    IsWithin(0.011, fork));
    }
}

TEST(HpccFork, AnIncastTakesAsLong)
{
    for (const auto& [algorithm, fork] : {std::pair<std::string, double>("dcqcn", 16'024),
                                          {"hpcc", 14'693},
                                          {"dctcp", 13'318},
                                          {"timely", 15'805}})
    {
        const auto [times, pauses] = RunAsInTheFork(algorithm, 16);
        ASSERT_EQ(times.size(), 16U);
        const std::string what = detail::Concat("incast, ",
                                                algorithm,
                                                " (first ",
                                                times[0],
                                                ", median ",
                                                (times[7] + times[8]) / 2,
                                                ", ",
                                                pauses,
                                                " pauses), us");
        EXPECT_THAT(ReportFigure(what, times.back(), fork), IsWithin(0.03, fork));
    }
}

} // namespace
} // namespace ns3::dml::test
