// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/dml-text.h"

namespace ns3::dml::test
{

TEST(UnknownName, GetsOnlyANearOneAsAGuess)
{
    const std::vector<std::string> known{"none",
                                         "dcqcn",
                                         "hpcc",
                                         "timely",
                                         "ns3::dml::Dcqcn::Gain"};
    for (const auto& [name, guess] :
         std::map<std::string, std::string>{{"HPCC", "hpcc"},
                                            {"hpcc++", "hpcc"},
                                            {"nnoe", "none"},
                                            {"timly", "timely"},
                                            {"ns3::dml::Dcqcn::Gian", "ns3::dml::Dcqcn::Gain"}})
    {
        EXPECT_THAT(detail::DescribeUnknown("cc", name, known),
                    testing::HasSubstr("did you mean '" + guess + "'?"));
    }
    for (const char* name : {"ndp", "nscc", "", "ns3::dml::Other::Speed"})
    {
        EXPECT_THAT(
            detail::DescribeUnknown("cc", name, known),
            testing::StartsWith("unknown cc '" + std::string(name) + "' (known: none, dcqcn"));
    }
}

} // namespace ns3::dml::test
