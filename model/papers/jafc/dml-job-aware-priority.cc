// SPDX-License-Identifier: GPL-2.0-only

#include "dml-job-aware-priority.h"

#include "ns3/dml-named-scheduler.h"
#include "ns3/double.h"
#include "ns3/simulator.h"

#include <algorithm>

namespace ns3::dml
{
namespace
{

/// What one host knows of a job's iteration: payload in and out.
struct HostTally
{
    double expected = 0;
    double done = 0;
    double expectedOut = 0;
    uint32_t busyFlows = 0;
};

std::map<NodeId, HostTally>
TallyHosts(const Coflow& coflow, const std::vector<uint64_t>& lesson)
{
    std::map<NodeId, HostTally> hosts;
    for (size_t index = 0; index < lesson.size(); ++index)
    {
        const FlowState& flow = coflow.flows[index];
        hosts[flow.source].expectedOut += static_cast<double>(lesson[index]);
        // Otherwise it is an asynchronous worker's, which is computing.
        const bool takesPart = flow.iterationSent + flow.iterationLeft > 0;
        for (const NodeId host : {flow.source, flow.destination})
        {
            HostTally& tally = hosts[host];
            tally.expected += takesPart ? static_cast<double>(lesson[index]) : 0;
            tally.done += static_cast<double>(flow.iterationSent);
            tally.busyFlows += flow.bytesQueued > 0 ? 1 : 0;
        }
    }
    return hosts;
}

[[maybe_unused]] const bool g_hasJafc =
    RegisterScheduler("jafc", {{"fifo", "pack", "job-aware"}, "weighted-dcqcn"});

} // namespace

DML_REGISTER(PriorityPolicy, JobAwarePriority, "job-aware");

TypeId
JobAwarePriority::GetTypeId()
{
    static const TypeId tid =
        AddThresholds(TypeId("ns3::dml::JobAwarePriority"), 4'000'000, 2.5)
            .AddConstructor<JobAwarePriority>()
            .AddAttribute("Patience",
                          "An exchange rises a level whenever it has lasted so many times what it "
                          "needs alone; 0 for never.",
                          DoubleValue(2),
                          MakeDoubleAccessor(&JobAwarePriority::m_patience),
                          MakeDoubleChecker<double>(0, 1000));
    return tid;
}

std::vector<PriorityDecision>
JobAwarePriority::Prioritize(const ClusterView& view)
{
    for (auto entry = m_lessons.begin(); entry != m_lessons.end();)
    {
        const JobState& job = view.GetJob(entry->first.first);
        const bool holds = job.status == JobStatus::Running && job.restarts == entry->first.second;
        entry = holds ? std::next(entry) : m_lessons.erase(entry);
    }
    return {};
}

std::vector<CoflowDecision>
JobAwarePriority::Steer(const std::vector<const Coflow*>& coflows, const ClusterView& view)
{
    std::vector<CoflowDecision> decisions;
    for (const Coflow* coflow : coflows)
    {
        Lesson& lesson = m_lessons[{coflow->job, view.GetJob(coflow->job).restarts}];
        lesson.resize(coflow->flows.size());
        for (size_t index = 0; index < lesson.size(); ++index)
        {
            // What is queued beyond the iteration's end is marked as the next one's.
            const FlowState& flow = coflow->flows[index];
            const uint64_t queued = std::min(flow.bytesQueued, flow.iterationLeft);
            lesson[index] = std::max(lesson[index], flow.iterationSent + queued);
        }
        decisions.push_back(SteerJob(*coflow, lesson, view));
    }
    return decisions;
}

CoflowDecision
JobAwarePriority::SteerJob(const Coflow& coflow,
                           const Lesson& lesson,
                           const ClusterView& view) const
{
    // The weight has its steps even where classes are few.
    constexpr uint32_t LEAST_LEVELS = 8;
    const detail::ByteLevels levels = GetLevels(std::max(view.GetClassCount(), LEAST_LEVELS));
    const std::map<NodeId, HostTally> hosts = TallyHosts(coflow, lesson);
    const auto busiest = std::max_element(hosts.begin(), hosts.end(), [](auto& a, auto& b) {
        return a.second.expectedOut < b.second.expectedOut;
    });
    const double size = busiest->second.expectedOut;

    const auto hostRate = static_cast<double>(view.GetCapacity(busiest->first).bandwidth);
    // No exchange is late while its host has no link.
    const double patience = hostRate > 0 ? m_patience * 8 * size / hostRate : 0;
    const bool ages = m_patience > 0 && hostRate > 0;
    const Time term = std::max(detail::RoundToTime(patience), TimeStep(1));
    const int64_t terms =
        ages ? (Simulator::Now() - coflow.start).GetTimeStep() / term.GetTimeStep() : 0;
    const double discount = std::pow(levels.ratio, std::min<int64_t>(terms, 2 * levels.count));

    CoflowDecision decision{std::vector<FlowDecision>(lesson.size())};
    for (size_t index = 0; index < lesson.size(); ++index)
    {
        const HostTally& host = hosts.at(coflow.flows[index].source);
        if (coflow.flows[index].bytesQueued == 0)
        {
            continue;
        }
        // In its first iteration a job is taken to have as much left as has been seen of it.
        const double progress = coflow.number == 0 ? 0 : host.done / host.expected;
        const double left = size * (1 - progress) / discount;
        const uint32_t level = levels.Find(left);
        constexpr double MOST_WEIGHT = 4;
        const double ordinary = levels.GetEnd(LEAST_LEVELS / 2 - 1);
        FlowDecision& flow = decision.flows[index];
        flow.trafficClass = std::min(level, view.GetClassCount() - 1);
        flow.weight = std::clamp(std::sqrt(ordinary / left), 1 / MOST_WEIGHT, MOST_WEIGHT);
        if (level > 0 && coflow.number > 0)
        {
            // The least step bounds how often flows of different speeds ask.
            constexpr double LEAST_STEP = 1e-3;
            const double way = static_cast<double>(levels.GetWayDown(left)) * discount / size;
            flow.askAfterBytes = detail::ByteLevels::ToCount(
                std::max(way, LEAST_STEP) * host.expected / host.busyFlows + 1);
        }
        if (level > 0 && ages && terms < 2 * levels.count)
        {
            decision.wakeAt = coflow.start + term * (terms + 1);
        }
    }
    return decision;
}

} // namespace ns3::dml
