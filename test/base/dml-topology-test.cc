// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-network.h"

#include <set>

namespace ns3::dml::test
{
namespace
{

void
ExpectSize(const Topology& topology, size_t hosts, size_t switches, size_t cables)
{
    EXPECT_EQ(topology.GetHosts().size(), hosts);
    EXPECT_EQ(topology.GetNodeCount(), hosts + switches);
    EXPECT_EQ(topology.GetLinks().size(), 2 * cables);
}

TEST(Topology, ShapesHaveTheirTextbookSizes)
{
    ExpectSize(Star().Hosts(5), 5, 1, 5);
    ExpectSize(Dumbbell().HostsPerSide(3), 6, 2, 7);
    ExpectSize(LeafSpine().Leaves(4).Spines(2).HostsPerLeaf(3), 12, 6, 12 + 8);
    ExpectSize(FatTree().K(6), 54, 45, 3 * 54);
}

TEST(Topology, OnlyLinksBetweenSwitchesHaveTheFabricRate)
{
    const Topology topology = FatTree().K(4).Rate("25Gbps").FabricRate("400Gbps");
    for (const LinkSpec& link : topology.GetLinks())
    {
        EXPECT_EQ(link.rate, topology.IsHost(link.from) || topology.IsHost(link.to) ? 25e9 : 400e9);
    }
}

TEST(Topology, BadShapesAreRefused)
{
    EXPECT_THAT([] { FatTree().K(5).Build(); }, FailsWith("k: must be even"));
    EXPECT_THAT([] { FatTree().K(100'000).Build(); }, FailsWith("at most"));
    EXPECT_THAT([] { LeafSpine().Leaves(2).HostsPerLeaf(2).Build(); }, FailsWith("spines"));
    EXPECT_THAT([] { Star().Hosts(2).Rate(100).Build(); }, FailsWith("a bare number is bit/s"));
}

TEST(Router, FatTreePathsAreShortestAndUseEveryCoreEvenly)
{
    const Topology topology = FatTree().K(8);
    detail::Router router(topology);
    EXPECT_EQ(router.GetPath(0, 3, 0).size(), 2U);
    EXPECT_EQ(router.GetPath(0, 4, 0).size(), 4U);

    std::map<NodeId, int> flowsByCore;
    for (uint64_t flow = 0; flow < 16'000; ++flow)
    {
        const detail::Path path = router.GetPath(0, 127, flow);
        ASSERT_EQ(path.size(), 6U);
        ++flowsByCore[topology.GetLinks()[path[2]].to];
    }
    ASSERT_EQ(flowsByCore.size(), 16U);
    for (const auto& [core, flows] : flowsByCore)
    {
        EXPECT_NEAR(flows, 1000, 4 * 30.6); // Four standard deviations of the binomial.
    }
}

TEST(Router, NoPathLeadsThroughAHost)
{
    Topology topology;
    const NodeId left = topology.AddSwitch();
    const NodeId right = topology.AddSwitch();
    const NodeId a = topology.AddHost();
    const NodeId bridge = topology.AddHost();
    const NodeId b = topology.AddHost();
    for (const auto& [host, hub] :
         {std::pair(a, left), {bridge, left}, {bridge, right}, {b, right}})
    {
        topology.AddLink(host, hub, 1e9, Time(0));
    }
    detail::Router router(topology);
    EXPECT_TRUE(router.GetPath(a, b, 0).empty());
    EXPECT_EQ(router.GetPath(a, bridge, 0).size(), 2U);
    EXPECT_EQ(router.GetPath(bridge, b, 0).size(), 2U);
}

} // namespace
} // namespace ns3::dml::test
