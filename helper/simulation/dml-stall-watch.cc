// SPDX-License-Identifier: GPL-2.0-only

#include "dml-stall-watch.h"

#include "ns3/dml-error.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{
namespace
{

constexpr uint64_t MILLISECONDS_BETWEEN_LOOKS = 10;
/// Above the longest retransmission timeout at the default settings.
constexpr uint64_t MILLISECONDS_OF_PATIENCE = 100;

} // namespace

template <typename... Ignored>
void
StallWatch::Resume(Ignored... /*arguments*/)
{
    if (const std::optional<Time> since = std::exchange(m_heldSince, std::nullopt))
    {
        Warn(Concat("endless background traffic was held back from ",
                    FormatSeconds(*since),
                    " s to ",
                    FormatSeconds(Simulator::Now()),
                    " s, while the work looked stuck"));
        for (const Ptr<BackgroundTraffic>& traffic : m_work.GetEndless())
        {
            traffic->Start();
        }
        m_work.flows->HoldEndless(false);
        m_lastStep = Simulator::Now();
        ScheduleLook();
    }
}

StallWatch::StallWatch(const Work& work,
                       const Ptr<Transport>& transport,
                       const std::vector<LinkFault>& faults)
    : m_work(work),
      m_transport(transport),
      m_faults(faults)
{
    work.cluster->TraceConnectWithoutContext(
        "Decision",
        MakeCallback(&StallWatch::Resume<const JobState&, DecisionKind>, this));
    work.cluster->TraceConnectWithoutContext(
        "Iteration",
        MakeCallback(&StallWatch::Resume<const JobState&, const IterationRecord&>, this));
    work.flows->TraceConnectWithoutContext("Finish",
                                           MakeCallback(&StallWatch::Resume<uint64_t>, this));
    if (const Ptr<Fabric> fabric = transport->GetFabric())
    {
        fabric->TraceConnectWithoutContext("Reroute", MakeCallback(&StallWatch::Resume<>, this));
    }
    ScheduleLook();
}

void
StallWatch::ScheduleLook()
{
    Simulator::Schedule(MilliSeconds(MILLISECONDS_BETWEEN_LOOKS), &StallWatch::Look, this);
}

void
StallWatch::Look()
{
    const Time now = Simulator::Now();
    if (const uint64_t steps = CountSteps(); std::exchange(m_steps, steps) != steps)
    {
        m_lastStep = now;
    }
    const Time patience = MilliSeconds(MILLISECONDS_OF_PATIENCE) + FindLongestCompute();
    if (now < m_lastStep + patience || now < FindLastPlannedTime() + patience ||
        m_work.IsOnlyEndless() || (!AreJobsOnlyWaiting() && m_transport->DescribeStall().empty()))
    {
        ScheduleLook();
        return;
    }
    m_heldSince = now;
    for (const Ptr<BackgroundTraffic>& traffic : m_work.GetEndless())
    {
        traffic->Stop();
    }
    m_work.flows->HoldEndless(true);
}

bool
StallWatch::AreJobsOnlyWaiting() const
{
    return m_work.cluster->GetRunning().empty() && !m_work.cluster->GetWaiting().empty() &&
           m_work.AreFlowsDone() && FindLastPlannedTime() <= Simulator::Now();
}

uint64_t
StallWatch::CountSteps() const
{
    uint64_t steps = m_work.flows->GetBytesSent();
    for (JobId id = 0; id < m_work.cluster->GetJobCount(); ++id)
    {
        const JobState& job = m_work.cluster->GetJob(id);
        steps += (job.start ? 1 : 0) + job.iterationsDone + m_work.cluster->GetBytesSent(id);
    }
    for (const Ptr<BackgroundTraffic>& traffic : m_work.background)
    {
        steps += traffic->GetSpec().until ? traffic->GetFlows()->GetBytesSent() : 0;
    }
    return steps;
}

Time
StallWatch::FindLastPlannedTime() const
{
    Time last = m_work.cluster->GetLastPlannedTime();
    for (const FlowRecord& flow : m_work.flows->GetRecords())
    {
        last = std::max(last, flow.start);
    }
    for (const Ptr<BackgroundTraffic>& traffic : m_work.background)
    {
        last = std::max(last, traffic->GetSpec().until.value_or(last));
    }
    for (const LinkFault& fault : m_faults)
    {
        last = std::max(last, fault.time);
    }
    return last;
}

Time
StallWatch::FindLongestCompute() const
{
    Time longest;
    for (const JobId id : m_work.cluster->GetRunning())
    {
        const JobSpec& job = m_work.cluster->GetJob(id).spec;
        const double slowdown = job.options->straggler.value_or(Straggler()).slowdown;
        longest = std::max(longest, RoundToTime(job.model.compute.GetSeconds() * slowdown));
    }
    return longest;
}

} // namespace ns3::dml::detail
