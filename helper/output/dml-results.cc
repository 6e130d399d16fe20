// SPDX-License-Identifier: GPL-2.0-only

#include "dml-results.h"

#include "dml-result-directory.h"
#include "dml-text-table.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <numeric>
#include <ostream>

namespace ns3::dml
{
namespace
{

using detail::ShowCount;
using detail::ShowTime;

constexpr size_t MOST_ROWS_PRINTED = 24;

void
PrintRows(std::ostream& stream,
          const std::vector<detail::TextRow>& rows,
          size_t textColumns,
          size_t total)
{
    if (total > 0)
    {
        detail::PrintTable(stream, rows, textColumns);
        if (total > MOST_ROWS_PRINTED)
        {
            stream << "... and " << ShowCount(total - MOST_ROWS_PRINTED) << " more\n";
        }
        stream << '\n';
    }
}

void
PrintJobs(std::ostream& stream, const std::vector<JobResult>& jobs)
{
    std::vector<detail::TextRow> rows{{"job",
                                       "status",
                                       "sync",
                                       "workers",
                                       "arrival",
                                       "waited",
                                       "completion",
                                       "iteration",
                                       "sent"}};
    for (size_t i = 0; i < std::min(jobs.size(), MOST_ROWS_PRINTED); ++i)
    {
        const JobResult& job = jobs[i];
        rows.push_back({job.name,
                        detail::GetStatusName(job.status),
                        job.sync,
                        std::to_string(job.workers),
                        ShowTime(job.arrival),
                        job.start ? ShowTime(*job.start - job.arrival) : "-",
                        ShowTime(job.GetCompletionTime()),
                        ShowTime(job.meanIteration),
                        detail::ShowBytes(job.bytesSent)});
    }
    PrintRows(stream, rows, 3, jobs.size());
}

void
PrintThroughput(std::ostream& stream, const std::vector<JobResult>& jobs)
{
    std::vector<detail::TextRow> rows{{"job", "exposed in an iteration", "tokens/s", "MFU"}};
    size_t count = 0;
    for (const JobResult& job : jobs)
    {
        if (job.tokensPerSecond && job.mfu && count++ < MOST_ROWS_PRINTED)
        {
            std::vector<std::string> parts;
            for (const Communication& each : job.communication)
            {
                parts.push_back(detail::Concat(
                    GetTrafficName(each.kind),
                    ' ',
                    ShowTime(Seconds(each.exposed / static_cast<double>(job.iterations)))));
            }
            rows.push_back({job.name,
                            parts.empty() ? "-" : detail::Join(parts, ", "),
                            ShowCount(std::llround(*job.tokensPerSecond)),
                            detail::FormatFixed(100 * *job.mfu, 1) + "%"});
        }
    }
    PrintRows(stream, rows, 2, count);
}

void
PrintFlows(std::ostream& stream, const std::vector<FlowResult>& flows)
{
    const size_t listed = std::count_if(flows.begin(), flows.end(), [](const FlowResult& flow) {
        return !flow.background;
    });
    std::vector<detail::TextRow> rows{
        {"flow", "src", "dst", "size", "start", "completion", "slowdown"}};
    for (size_t id = 0; id < std::min(listed, MOST_ROWS_PRINTED); ++id)
    {
        const FlowRecord& flow = flows[id];
        const std::optional<double> slowdown = flow.GetSlowdown();
        rows.push_back({std::to_string(id),
                        std::to_string(flow.source),
                        std::to_string(flow.destination),
                        detail::ShowBytes(flow.bytes),
                        ShowTime(flow.start),
                        ShowTime(flow.GetCompletionTime()),
                        slowdown ? detail::FormatFixed(*slowdown, 2) : "-"});
    }
    PrintRows(stream, rows, 1, listed);
}

void
PrintFastForward(std::ostream& stream, const Results& results)
{
    double worst = 0;
    std::vector<std::string> unsettled;
    for (const JobResult& job : results.jobs)
    {
        worst =
            std::max(worst,
                     job.error.GetDouble() /
                         std::max(1.0, job.GetCompletionTime().value_or(Time::Max()).GetDouble()));
        if (job.didNotSettle)
        {
            unsettled.push_back(detail::Quote(job.name));
        }
    }
    if (const uint64_t skipped = results.CountIterationsSkipped();
        skipped > 0 || (results.transport.skippedPackets > 0 && !results.jobs.empty()))
    {
        stream << "Skipped: " << ShowCount(skipped) << " of "
               << ShowCount(skipped + results.CountIterationsSimulated())
               << " iterations; completion times may be off by up to "
               << detail::FormatFixed(100 * worst, 2) << "%\n";
    }
    if (const size_t count = unsettled.size(); count > 0)
    {
        constexpr size_t MOST_NAMED = 5;
        unsettled.resize(std::min(count, MOST_NAMED));
        stream << "Slow:    " << detail::Join(unsettled, ", ")
               << (count > MOST_NAMED ? " and " + ShowCount(count - MOST_NAMED) + " more" : "")
               << " did not settle for a while, and had to be simulated\n";
    }
}

void
PrintBackground(std::ostream& stream, const Results& results)
{
    uint64_t finished = 0;
    std::vector<double> slowdowns;
    for (const FlowResult& flow : results.flows)
    {
        if (flow.background)
        {
            finished += flow.finish ? 1 : 0;
            FlowRecord soFar = flow;
            soFar.finish = flow.finish.value_or(results.simulatedTime);
            slowdowns.push_back(flow.connection ? soFar.GetSlowdown().value_or(0) : 0);
        }
    }
    if (slowdowns.empty())
    {
        return;
    }
    std::sort(slowdowns.begin(), slowdowns.end());
    stream << "Traffic: " << ShowCount(finished) << " of " << ShowCount(slowdowns.size())
           << " background flows finished, slowdown "
           << (finished < slowdowns.size() ? "at least " : "")
           << detail::FormatFixed(slowdowns[slowdowns.size() / 2], 2) << " at the median and "
           << detail::FormatFixed(slowdowns[slowdowns.size() * 99 / 100], 2)
           << " at the 99th percentile\n";
}

} // namespace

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
        totals.trims += link.trims;
    }
    return totals;
}

void
Results::Write(const std::string& directory) const
{
    detail::WriteResultDirectory(*this, directory);
}

std::ostream&
operator<<(std::ostream& stream, const Results& results)
{
    PrintJobs(stream, results.jobs);
    PrintThroughput(stream, results.jobs);
    PrintFlows(stream, results.flows);
    if (!results.jobs.empty())
    {
        stream << "Jobs:    " << ShowCount(results.CountJobs(JobStatus::Finished)) << " of "
               << ShowCount(results.jobs.size()) << " finished, mean completion time "
               << (results.HasUnfinishedJobs() ? "at least " : "")
               << ShowTime(results.GetMeanCompletionTime()) << ", makespan "
               << ShowTime(results.GetMakespan()) << '\n';
    }
    if (const std::optional<double> utility = results.GetTotalUtility())
    {
        stream << "Utility: " << detail::FormatFixed(*utility, 2) << '\n';
    }
    if (const uint64_t missed = results.CountMissedDeadlines(); missed > 0)
    {
        stream << "Late:    " << ShowCount(missed) << (missed == 1 ? " job" : " jobs") << '\n';
    }
    PrintFastForward(stream, results);
    PrintBackground(stream, results);
    const LinkStats totals = results.GetLinkTotals();
    stream << "Network: " << ShowCount(results.transport.dataPackets) << " data packets, "
           << ShowCount(totals.marks) << " marks, " << ShowCount(totals.pauses) << " pauses, "
           << ShowCount(totals.drops) << " drops, "
           << (totals.trims > 0 ? ShowCount(totals.trims) + " trims, " : "")
           << ShowCount(results.transport.retransmissions) << " resent"
           << (results.transport.skippedPackets > 0
                   ? "; not counting " + ShowCount(results.transport.skippedPackets) +
                         " skipped packets\n"
                   : "\n")
           << "Run:     " << ShowTime(results.simulatedTime) << " simulated in "
           << detail::FormatFixed(results.cpuSeconds, 2) << " s of CPU\n";
    if (!results.unfinished.empty())
    {
        stream << "Ended:   " << results.unfinished << '\n';
    }
    return stream;
}

} // namespace ns3::dml
