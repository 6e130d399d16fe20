// SPDX-License-Identifier: GPL-2.0-only

#include "dml-results.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <numeric>

namespace ns3::dml
{

const char*
detail::GetStatusName(JobStatus status)
{
    if (status == JobStatus::Finished)
    {
        return "finished";
    }
    return status == JobStatus::Rejected ? "rejected" : "unfinished";
}

const char*
detail::GetOutcomeName(Outcome outcome)
{
    static const std::map<Outcome, const char*> names{{Outcome::Finished, "finished"},
                                                      {Outcome::Stopped, "stopped"},
                                                      {Outcome::Stuck, "stuck"},
                                                      {Outcome::Interrupted, "interrupted"},
                                                      {Outcome::Failed, "failed"}};
    return names.at(outcome);
}

std::optional<Time>
JobResult::GetCompletionTime() const
{
    return finish ? std::optional<Time>(*finish - arrival) : std::nullopt;
}

detail::RowCells
IterationResult::Pack() const
{
    return {job,
            static_cast<int64_t>(iteration),
            start.GetTimeStep(),
            duration.GetTimeStep(),
            compute.GetTimeStep(),
            static_cast<int64_t>(count),
            isSkipped ? 1 : 0};
}

IterationResult
IterationResult::Unpack(const detail::RowCells& cells)
{
    return {{static_cast<uint64_t>(cells[1]),
             TimeStep(cells[2]),
             TimeStep(cells[3]),
             TimeStep(cells[4]),
             static_cast<uint64_t>(cells[5]),
             cells[6] != 0},
            static_cast<JobId>(cells[0])};
}

detail::RowCells
EpochResult::Pack() const
{
    detail::RowCells cells{job,
                           static_cast<int64_t>(epoch),
                           end.GetTimeStep(),
                           static_cast<int64_t>(iterations),
                           loss ? 1 : 0};
    const double value = loss.value_or(0);
    std::memcpy(&cells[5], &value, sizeof(value));
    return cells;
}

EpochResult
EpochResult::Unpack(const detail::RowCells& cells)
{
    double value = 0;
    std::memcpy(&value, &cells[5], sizeof(value));
    return {static_cast<JobId>(cells[0]),
            static_cast<uint64_t>(cells[1]),
            TimeStep(cells[2]),
            static_cast<uint64_t>(cells[3]),
            cells[4] == 0 ? std::nullopt : std::optional(value)};
}

std::optional<double>
Results::GetTotalUtility() const
{
    std::optional<double> total;
    for (const JobResult& job : jobs)
    {
        if (job.utility || job.hasUtility)
        {
            total = total.value_or(0) + job.utility.value_or(0);
        }
    }
    return total;
}

uint64_t
Results::CountMissedDeadlines() const
{
    return std::count_if(jobs.begin(), jobs.end(), [](const JobResult& job) {
        return !job.metDeadline.value_or(true);
    });
}

uint64_t
Results::CountIterationsSimulated() const
{
    return std::accumulate(jobs.begin(),
                           jobs.end(),
                           uint64_t{0},
                           [](uint64_t sum, const JobResult& job) {
                               return sum + job.iterations - job.iterationsSkipped;
                           });
}

uint64_t
Results::CountIterationsSkipped() const
{
    return std::accumulate(
        jobs.begin(),
        jobs.end(),
        uint64_t{0},
        [](uint64_t sum, const JobResult& job) { return sum + job.iterationsSkipped; });
}

const JobResult&
Results::GetJob(const std::string& name) const
{
    std::vector<std::string> names;
    for (const JobResult& job : jobs)
    {
        if (job.name == name)
        {
            return job;
        }
        names.push_back(job.name);
    }
    throw Error(detail::DescribeUnknown("job", name, names));
}

uint64_t
Results::CountJobs(JobStatus status) const
{
    return std::count_if(jobs.begin(), jobs.end(), [status](const JobResult& job) {
        return job.status == status;
    });
}

bool
Results::HasUnfinishedJobs() const
{
    return CountJobs(JobStatus::Finished) + CountJobs(JobStatus::Rejected) < jobs.size();
}

std::optional<Time>
Results::GetMeanCompletionTime() const
{
    long double ticks = 0;
    uint64_t count = 0;
    for (const JobResult& job : jobs)
    {
        if (job.status != JobStatus::Rejected)
        {
            ticks +=
                std::max(Time(0), job.finish.value_or(simulatedTime) - job.arrival).GetTimeStep();
            ++count;
        }
    }
    return count == 0 ? std::nullopt : std::optional<Time>(TimeStep(std::llround(ticks / count)));
}

std::optional<Time>
Results::GetMakespan() const
{
    Time first = Time::Max();
    Time last;
    bool allFinished = outcome == Outcome::Finished;
    const auto cover = [&](Time begin, const std::optional<Time>& finish) {
        first = std::min(first, begin);
        last = std::max(last, finish.value_or(last));
        allFinished = allFinished && finish;
    };
    for (const JobResult& job : jobs)
    {
        if (job.status != JobStatus::Rejected)
        {
            cover(job.arrival, job.finish);
        }
    }
    for (const FlowResult& flow : flows)
    {
        if (!flow.isOfEndlessTraffic)
        {
            cover(flow.start, flow.finish);
        }
    }
    return allFinished && first <= last ? std::optional<Time>(last - first) : std::nullopt;
}

LinkStats
Results::GetLinkTotals() const
{
    LinkStats totals;
    for (const LinkResult& link : links)
    {
        totals.bytes += link.bytes;
        totals.peakQueueBytes = std::max(totals.peakQueueBytes, link.peakQueueBytes);
        totals.marks += link.marks;
        totals.pauses += link.pauses;
        totals.drops += link.drops;
    }
    return totals;
}

} // namespace ns3::dml
