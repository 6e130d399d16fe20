// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/config.h"
#include "ns3/dml-scenario.h"
#include "ns3/double.h"

namespace ns3::dml::test
{
namespace
{

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class UnusedSetting : public testing::Test
{
  protected:
    /// @return The warnings.
    std::vector<std::string> Run(const std::string& transport, std::vector<std::string> overrides)
    {
        const WarningLog warnings;
        overrides.push_back("network.transport=" + transport);
        m_saved = ParseScenario(m_text, "s.yaml", overrides).simulation.Run().scenarioYaml;
        return warnings.messages;
    }

    std::string m_text = "{topology: {kind: star, hosts: 2}, flows: [{src: 0, dst: 1, size: 9kB}]}";
    std::string m_saved;
};

TEST_F(UnusedSetting, IsNamedUnderEveryTransportButThoseThatUseIt)
{
    for (const auto& [name, value, users] : std::vector<std::array<std::string, 3>>{
             {"ns3::dml::Dcqcn::Gain", "0.5", "rdma"},
             {"ns3::dml::Dctcp::Gain", "0.5", ""},
             {"ns3::dml::RdmaTransport::RetryLimit", "3", "rdma"},
             {"ns3::dml::TcpTransport::UseEcn", "false", "tcp"},
             {"ns3::dml::PacketNetwork::MarkThreshold", "9kB", "tcp"},
             {"ns3::dml::Switch::EcnMin", "9kB", "rdma tcp"},
             {"ns3::dml::Fabric::RerouteDelay", "1ms", "rdma tcp fluid"},
             {"ns3::TcpDctcp::DctcpShiftG", "0.5", "tcp"},
             {"ns3::TcpCubic::Beta", "0.5", ""},
             {"ns3::TcpSocketBase::Sack", "false", "tcp"},
             {"ns3::Ipv4L3Protocol::DefaultTtl", "9", "tcp"},
             {"ns3::TcpSocket::SegmentSize", "1000", ""},
             // This is ns-3's default, but not the transport's.
             {"ns3::TcpSocket::DelAckCount", "2", ""}})
    {
        for (const std::string transport : {"rdma", "tcp", "fluid"})
        {
            const std::vector<std::string> warnings =
                Run(transport, {detail::Concat("attributes.", name, "=", value)});
            if (users.find(transport) != std::string::npos)
            {
                EXPECT_THAT(warnings, IsEmpty()) << transport;
            }
            else
            {
                EXPECT_THAT(warnings, ElementsAre(HasSubstr("unused settings: " + name)))
                    << transport;
            }
        }
    }
}

TEST_F(UnusedSetting, AnAttributeCountsWhereverItsObjectIsMade)
{
    const std::string gain = "attributes.ns3::dml::Dctcp::Gain=0.5";
    EXPECT_THAT(Run("rdma", {gain, "flows.0.cc=dctcp"}), IsEmpty());
    EXPECT_THAT(Run("rdma", {gain, "flows.0.cc=none"}), testing::SizeIs(1));
    // An enumeration.
    EXPECT_THAT(Run("rdma", {"attributes.ns3::TcpLedbat::SSParam=no"}), testing::SizeIs(1));
    EXPECT_THAT(Run("tcp", {"attributes.ns3::TcpLedbat::SSParam=no", "network.cc=ns3::TcpLedbat"}),
                IsEmpty());
}

TEST_F(UnusedSetting, AllShareOneWarningThatSaysWhatToSetInstead)
{
    EXPECT_THAT(Run("tcp",
                    {"network={ack_every: 2, recovery: selective}",
                     "attributes.ns3::TcpSocket::InitialCwnd=4"}),
                ElementsAre(AllOf(HasSubstr("network.ack_every, network.recovery"),
                                  HasSubstr("ns3::dml::TcpTransport::InitialWindow"))));
}

TEST_F(UnusedSetting, ASavedScenarioWarnsOfNothingMore)
{
    for (const std::string transport : {"rdma", "tcp", "fluid"})
    {
        EXPECT_THAT(Run(transport, {}), IsEmpty());
        const std::string original = std::exchange(m_text, m_saved);
        EXPECT_THAT(Run(transport, {}), IsEmpty());
        m_text = original;
    }
}

TEST_F(UnusedSetting, NsThreesOwnWayToSetADefaultCountsToo)
{
    Config::SetDefault("ns3::dml::Dctcp::Gain", DoubleValue(0.5));
    EXPECT_THAT(Run("rdma", {}), ElementsAre(HasSubstr("ns3::dml::Dctcp::Gain")));
    Config::Reset();
}

} // namespace
} // namespace ns3::dml::test
