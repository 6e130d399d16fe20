// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/dml-document.h"

namespace ns3::dml::test
{

TEST(DocumentLimits, TooManyValuesAreRefusedBeforeTheyAreStored)
{
    const TemporaryFolder folder;
    const std::string path = folder.Write("s.yaml", "jobs: [" + std::string(4'000'000, ',') + "]");
    EXPECT_THAT(
        [&] { detail::ReadDocument(path); },
        FailsWith(
            "s.yaml:1: with its aliases expanded, a scenario may hold 4000000 keys and values"));
}

TEST(DocumentLimits, TextThatScenarioYamlCouldNotHoldIsRefused)
{
    detail::Document document;
    for (const char* assignment : {"name=caf\xe9", R"(name="\uFFFF")"})
    {
        EXPECT_THAT([&] { detail::ApplyOverride(document, assignment); },
                    FailsWith("is not text that can be saved"));
    }
    detail::ApplyOverride(document, "name=caf\xc3\xa9");
    EXPECT_EQ(detail::FormatDocument(document), "name: caf\xc3\xa9\n");
}

} // namespace ns3::dml::test
