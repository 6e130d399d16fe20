// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/dml-attribute-defaults.h"
#include "ns3/dml-scenario.h"

#include <regex>

namespace ns3::dml::test
{

class ListCommand : public testing::Test
{
  protected:
    static std::string List(const std::string& words, int status = 0)
    {
        return RunCommandLine("list " + words, status);
    }

    TemporaryFolder m_folder;
};

TEST_F(ListCommand, ShowsEveryModelAndEveryAttributeWithItsDefault)
{
    const std::string listing = List("");
    for (const std::string& name : GetModelNames())
    {
        EXPECT_THAT(listing, testing::HasSubstr("\n  " + name + ' '));
    }
    EXPECT_THAT(listing, testing::ContainsRegex("resnet50 .* 25,557,032 "));
    for (const auto& [name, value] : detail::ListModuleDefaults())
    {
        // The tests register types of their own.
        if (name.rfind("ns3::dml::", 0) == 0 && name.find("::test::") == std::string::npos)
        {
            EXPECT_THAT(listing, testing::HasSubstr(detail::Concat(name, ": ", value)));
        }
    }
    EXPECT_THAT(listing, testing::HasSubstr("ns3::TcpCubic::Beta: 0.7\n"));
    EXPECT_THAT(listing, testing::Not(testing::HasSubstr("TcpSocket")));
}

TEST_F(ListCommand, ShowsTheTopologiesAndTransportsThatAScenarioTakes)
{
    for (const auto& [kind, key] :
         {std::pair{"topologies", "topology.kind"}, {"transports", "network.transport"}})
    {
        std::string refusal;
        try
        {
            LoadScenario(m_folder.Write("s.yaml", "topology: {kind: star, hosts: 2}"),
                         {key + std::string("=?????????")});
        }
        catch (const Error& error)
        {
            refusal = error.what();
        }
        std::smatch known;
        ASSERT_TRUE(std::regex_search(refusal, known, std::regex(R"(known: ([^)]+))"))) << refusal;
        const std::string listing = List(kind);
        std::istringstream names(known[1]);
        for (std::string name; std::getline(names >> std::ws, name, ',');)
        {
            EXPECT_THAT(listing, testing::ContainsRegex("\n  " + name + "[ \n]"));
        }
    }
}

TEST_F(ListCommand, ShowsEverySyncAndTheKeysOfServers)
{
    const std::string listing = List("syncs");
    for (const char* name : {"ring", "halving-doubling", "all-to-all", "ps-async"})
    {
        EXPECT_THAT(listing, testing::ContainsRegex(detail::Concat("\n  ", name, "[ \n]")));
    }
    EXPECT_THAT(listing, testing::ContainsRegex("\n  ps\n[^\n]*servers: 1, staleness: 0"));
    EXPECT_THAT(List("compressors"), testing::HasSubstr("ns3::dml::TopK::Density: "));
}

TEST_F(ListCommand, ShowsEveryTraceSourceOfTheModule)
{
    const std::string listing = List("traces");
    EXPECT_THAT(listing,
                testing::HasSubstr("ns3::dml::FabricDevice::Drop: "
                                   "ns3::dml::FabricDevice::DropCallback = "
                                   "void (*)(const FrameInfo&, DropReason)\n"));
    for (const char* callback : {"QueueCallback = void (*)(uint32_t, uint64_t)\n",
                                 "RerouteCallback = void (*)()\n",
                                 "ConnectCallback = void (*)(const Ptr<Connection>&)\n"})
    {
        EXPECT_THAT(listing, testing::HasSubstr(callback));
    }
    EXPECT_THAT(listing, testing::Not(testing::HasSubstr("Callback\n")));
    for (uint16_t i = 0; i < TypeId::GetRegisteredN(); ++i)
    {
        const TypeId type = TypeId::GetRegistered(i);
        for (size_t source = 0; source < type.GetTraceSourceN(); ++source)
        {
            const std::string name = type.GetName() + "::" + type.GetTraceSource(source).name;
            EXPECT_EQ(listing.find(' ' + name + ": ") != std::string::npos,
                      type.GetGroupName() == "Dml")
                << name;
        }
    }
}

TEST_F(ListCommand, ShowsOneKindWithWhatAPluginAdds)
{
    EXPECT_THAT(List("cc"), testing::Not(testing::HasSubstr("fair-rate")));
    const std::string listing = List("--plugin '" + FindBuilt("lib/libfair-rate.so") + "' cc");
    EXPECT_THAT(listing, testing::HasSubstr("\n  fair-rate  FairRate\n"));
    EXPECT_THAT(List("other --plugin '" + FindBuilt("lib/libfair-rate.so") + "'"),
                testing::HasSubstr("FairRatePort::Interval: 25us\n"));
    EXPECT_THAT(listing, testing::Not(testing::HasSubstr("resnet50")));
    EXPECT_THAT(List("model", 2), testing::HasSubstr("did you mean 'models'"));
}

} // namespace ns3::dml::test
