// SPDX-License-Identifier: GPL-2.0-only

#include "../record/dml-record-test-support.h"

#include "ns3/dml-topology-file.h"

#include <array>
#include <boost/algorithm/string.hpp>
#include <set>

namespace ns3::dml::test
{

class HtsimTopology : public RecordedRun
{
  protected:
    Topology Read(const std::string& text) const
    {
        return ReadTopologyFile(m_folder.Write("t.topo", text)).topology;
    }

    /// Each link's other end, Gb/s and nanoseconds.
    static std::string ListLinks(const Topology& topology, const std::string& node)
    {
        std::multiset<std::string> links;
        for (const LinkId id : topology.GetLinksFrom(topology.FindNode(node)))
        {
            const LinkSpec& link = topology.GetLinks()[id];
            links.insert(detail::Concat(topology.GetName(link.to),
                                        ' ',
                                        link.rate / 1e9,
                                        ' ',
                                        link.delay.GetNanoSeconds()));
        }
        return boost::join(links, ", ");
    }

    const std::string m_twoTiers = "Nodes 8\nTiers 2\nPodsize 8\n\n"
                                   "Tier 0\nDownlink_speed_Gbps 200\nRadix_Down 4\nRadix_Up 2\n"
                                   "Oversubscribed 2\nDownlink_Latency_ns 500\n\n"
                                   "Tier 1\nDownlink_speed_Gbps 200\nRadix_Down 2\n"
                                   "Downlink_Latency_ns 500\n";
};

TEST_F(HtsimTopology, TwoTiersAreLeavesAndSpines)
{
    const Topology topology = Read("My network\r\n# of 2024\n" + m_twoTiers + "The end\n");
    EXPECT_EQ(topology.GetHosts().size(), 8U);
    EXPECT_EQ(topology.GetNodeCount(), 12U);
    EXPECT_EQ(ListLinks(topology, "leaf1"),
              "host4 200 500, host5 200 500, host6 200 500, host7 200 500, spine0 200 500, spine1 "
              "200 500");

    m_folder.Write("t.topo", m_twoTiers);
    Run("topology: {kind: file, file: t.topo}\nflows: [{src: 0, dst: 7, size: 1MB}]");
    // 245 packets with 82 B each, four links, and a full packet stored in each of three switches.
    EXPECT_THAT(std::stod(ReadTable("flows.csv").at(0).at("fct_s")),
                IsWithin(0.005, (1e6 + 245 * 82 + 3 * 4178) * 8 / 200e9 + 4 * 500e-9));
}

TEST_F(HtsimTopology, ThreeTiersAreWiredAsInHtsim)
{
    // Aggregation switch a of a pod goes to the cores a, a + 2 and so on.
    const Topology topology = Read("nodes 12\ntiers 3\npodsize 4\n"
                                   "Tier 0\nDownlink_speed_Gbps 400\nRadix_Down 2\nRadix_Up "
                                   "2\nDownlink_Latency_ns 100\nSwitch_Latency_ns 20\n"
                                   "Tier 1\nDownlink_speed_Gbps 400\nRadix_Down 2\nRadix_Up "
                                   "4\nDownlink_Latency_ns 200\nOversubscribed 2\n"
                                   "Tier 2\nDownlink_speed_Gbps 100\nRadix_Down 6\nBundle "
                                   "2\nDownlink_Latency_ns 300\nSwitch_Latency_ns 60");
    EXPECT_EQ(topology.GetNodeCount(), 12U + 6 + 6 + 4);
    EXPECT_EQ(ListLinks(topology, "edge2"),
              "agg2 400 210, agg3 400 210, host4 400 110, host5 400 110");
    EXPECT_EQ(
        ListLinks(topology, "agg3"),
        "core1 100 330, core1 100 330, core3 100 330, core3 100 330, edge2 400 210, edge3 400 210");
}

TEST_F(HtsimTopology, SaysWhatItLeavesOut)
{
    const WarningLog warnings;
    Read(m_twoTiers + "Queue_Down 100000\n");
    EXPECT_THAT(warnings.messages, testing::ElementsAre(testing::HasSubstr("are not used")));
}

TEST_F(HtsimTopology, ErrorsNameLineAndCause)
{
    for (const auto& fault : std::vector<std::array<std::string, 3>>{
             {"Tiers 2", "Tiers 4", "t.topo:2: Tiers: must be 2 or 3"},
             {"Tiers 2", "Tiers 3", "t.topo:2: Tiers: the file has no `Tier 2`"},
             {"Podsize 8", "Podsize 4", "t.topo:3: Podsize: must equal Nodes"},
             {"Podsize 8", "Podsize 0", "t.topo:3: Podsize: must be at least 1"},
             {"Radix_Down 4", "Radix_Down 3", "t.topo:3: Podsize: 8 is no multiple of tier 0's"},
             {"Radix_Down 2", "Radix_Down 4", "t.topo:14: Radix_Down: must be 2"},
             {"Radix_Up 2",
              "Radix_Up 4",
              "t.topo:9: Oversubscribed: the radices and speeds give 1"},
             {"Radix_Up 2", "", "t.topo:5: Radix_Up: a value is required"},
             {"Radix_Up 2", "Radix_Up two", "t.topo:8: Radix_Up: 'two'"},
             {"Radix_Up 2", "Radix_Down 4", "t.topo:8: Radix_Down: is given twice"},
             {"Oversubscribed 2", "Bundel 2", "t.topo:9: unknown keyword 'Bundel'; did you mean"},
             {"Radix_Up 2\nOversubscribed 2", "Radix_Up 4000000000", "a topology has at most"}})
    {
        EXPECT_THAT([&] { Read(boost::replace_first_copy(m_twoTiers, fault[0], fault[1])); },
                    FailsWith(fault[2]));
    }
}

} // namespace ns3::dml::test
