// SPDX-License-Identifier: GPL-2.0-only

#include "../record/dml-record-test-support.h"

namespace ns3::dml::test
{

class FlowRate : public RecordedRun, public testing::WithParamInterface<const char*>
{
  protected:
    /// The column of the first flow. Headers are a fiftieth of a packet, give or take TCP's.
    double Measure(const std::string& scenario, const std::string& column) const
    {
        Run(scenario, {std::string("network.transport=") + GetParam()});
        return std::stod(ReadTable("flows.csv").at(0).at(column));
    }

    static constexpr double WIRE_BITS = 8 * (4096 + 82) / 4096.0;
    const std::string m_star = "topology: {kind: star, hosts: 3, rate: 25Gbps}\n";
};

TEST_P(FlowRate, CapsTheRateOnTheWire)
{
    const double capped = 2e6 * WIRE_BITS / 2e9;
    const std::string flow = "flows: [{src: 0, dst: 1, size: 2MB, rate: 2Gbps}]";
    EXPECT_THAT(Measure(m_star + flow, "fct_s"), IsWithin(0.01, capped));
    EXPECT_THAT(Measure("topology: {kind: rail, hosts: 2, nics: 2}\n" + flow, "fct_s"),
                IsWithin(0.01, capped));
    m_folder.Write("f.txt", "1\n0 1 3 100 2000000 0\n");
    EXPECT_THAT(Measure(m_star + "flows: {file: f.txt, rate: 2Gbps}", "fct_s"),
                IsWithin(0.01, capped));
}

TEST_P(FlowRate, AboveTheLinksChangesLittle)
{
    EXPECT_THAT(Measure(m_star + "flows: [{src: 0, dst: 1, size: 5MB, rate: 1Tbps}]", "fct_s"),
                IsWithin(0.03, 5e6 * WIRE_BITS / 25e9));
}

TEST_P(FlowRate, CapsAnEndlessFlow)
{
    EXPECT_THAT(
        Measure(m_star + "stop: 10ms\nflows: [{src: 0, dst: 1, size: endless, rate: 2Gbps}]",
                "bytes"),
        IsWithin(0.01, 2e9 * 10e-3 / WIRE_BITS));
}

TEST_P(FlowRate, MustBeAboveZero)
{
    EXPECT_THAT([&] { Measure(m_star + "flows: [{src: 0, dst: 1, size: 1, rate: 0}]", "fct_s"); },
                FailsWith("s.yaml:2: flows[0].rate: "));
}

INSTANTIATE_TEST_SUITE_P(Transports, FlowRate, testing::Values("rdma", "fluid", "tcp"));

} // namespace ns3::dml::test
