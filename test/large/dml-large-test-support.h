// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_LARGE_TEST_SUPPORT_H
#define DML_LARGE_TEST_SUPPORT_H

#include "dml-test-support.h"

#include "ns3/dml-scenario.h"

#include <cstdint>
#include <string>
#include <vector>

namespace ns3::dml::test
{

inline Results
RunLargeScenario(const TemporaryFolder& folder, const std::string& yaml)
{
    return LoadScenario(folder.Write("s.yaml", yaml), {}).simulation.Run();
}

inline Results
RunLargeScenario(const std::string& yaml)
{
    return RunLargeScenario(TemporaryFolder(), yaml);
}

/// Zeros if the job has no such traffic.
inline Communication
GetKind(const JobResult& job, TrafficKind kind)
{
    for (const Communication& entry : job.communication)
    {
        if (entry.kind == kind)
        {
            return entry;
        }
    }
    return {kind};
}

inline double
GetFirstIteration(const Results& results)
{
    return SecondsOf(results.jobs.at(0).meanIteration);
}

/// On the links from @p node.
inline std::vector<uint64_t>
ListBytesFrom(const Results& results, const std::string& node)
{
    std::vector<uint64_t> bytes;
    for (const LinkResult& link : results.links)
    {
        if (link.from == node)
        {
            bytes.push_back(link.bytes);
        }
    }
    return bytes;
}

} // namespace ns3::dml::test

#endif // DML_LARGE_TEST_SUPPORT_H
