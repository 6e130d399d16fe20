// SPDX-License-Identifier: GPL-2.0-only

#include "dml-skip-ledger.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"

#include <cmath>

namespace ns3::dml::detail
{

namespace
{

void
AddBytes(uint64_t& total, uint64_t iterations, double bytesEach, const JobState& job)
{
    // It leaves room for what is simulated.
    constexpr uint64_t MOST = 18'000'000'000'000'000'000U;
    const long double sum = std::round(static_cast<long double>(iterations) * bytesEach) + total;
    if (sum > MOST && total < MOST)
    {
        Warn("job " + Quote(job.spec.name) +
             " takes a count of bytes beyond 1.8e19, where it stays");
    }
    total = sum > MOST ? MOST : static_cast<uint64_t>(sum);
}

} // namespace

SkipLedger::SkipLedger(Cluster& itsCluster)
    : cluster(itsCluster),
      m_linkBytes(itsCluster.GetTopology().GetLinks().size())
{
}

void
SkipLedger::Credit(JobId id, uint64_t count, Time duration, const IterationTraffic& traffic)
{
    JobEntry& entry = cluster.GetEntry(id);
    JobState& job = entry.state;
    CreditIterations(job, count, duration);
    job.iterationsSkipped += count;
    job.lastIterationEnd += duration;
    AddBytes(entry.life->bytesSent, count, traffic.payload, job);
    AddBytes(m_packets, count, traffic.packets, job);
    for (const auto& [link, bytes] : traffic.wireBytes)
    {
        AddBytes(m_linkBytes[link], count, bytes, job);
    }
}

uint64_t
SkipLedger::GetBytes(LinkId link) const
{
    return m_linkBytes.at(link);
}

} // namespace ns3::dml::detail
