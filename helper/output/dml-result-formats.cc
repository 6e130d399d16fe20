// SPDX-License-Identifier: GPL-2.0-only

#include "dml-result-formats.h"

#include "dml-csv-writer.h"

#include "ns3/dml-scenario-inputs.h"
#include "ns3/dml-text.h"
#include "ns3/dml-version.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace ns3::dml::detail
{
namespace
{

constexpr int RESULT_FORMAT_VERSION = 1;

std::optional<ExactNumber>
WithAllDigits(const std::optional<double>& number)
{
    return number ? std::optional(ExactNumber{*number}) : std::nullopt;
}

void
WriteJobs(std::ostream& stream, const Results& results)
{
    stream << ",model,sync,workers,servers,epochs,loss,restarts,deadline_met,utility,iterations_"
              "simulated,iterations_skipped,jct_error_s,unsettled,planned_finish_s,planned_utility,"
              "tokens_per_s,mfu\n";
    for (const JobResult& job : results.jobs)
    {
        CsvWriter(stream).WriteRow(job.name,
                                   GetStatusName(job.status),
                                   job.arrival,
                                   job.start,
                                   job.finish,
                                   job.GetCompletionTime(),
                                   job.iterations,
                                   job.meanIteration,
                                   job.bytesSent,
                                   job.model,
                                   job.sync,
                                   job.workers,
                                   job.servers,
                                   job.epochs,
                                   WithAllDigits(job.loss),
                                   job.restarts,
                                   job.metDeadline ? std::optional(*job.metDeadline ? 1U : 0U)
                                                   : std::nullopt,
                                   WithAllDigits(job.utility),
                                   job.iterations - job.iterationsSkipped,
                                   job.iterationsSkipped,
                                   job.finish ? std::optional(job.error) : std::nullopt,
                                   job.didNotSettle ? 1U : 0U,
                                   job.plannedFinish,
                                   WithAllDigits(job.plannedUtility),
                                   job.tokensPerSecond,
                                   job.mfu);
    }
}

void
WriteCommunication(std::ostream& stream, const Results& results)
{
    stream << '\n';
    for (const JobResult& job : results.jobs)
    {
        for (const Communication& row : job.communication)
        {
            CsvWriter(stream).WriteRow(job.name,
                                       GetTrafficName(row.kind),
                                       FormatFixed(row.bytes, 0),
                                       FormatFixed(row.time, 9),
                                       FormatFixed(row.exposed, 9));
        }
    }
}

void
WriteTraffic(std::ostream& stream, const Results& results)
{
    stream << '\n';
    for (const auto& [hosts, bytes] : results.traffic)
    {
        CsvWriter(stream).WriteRow(hosts.first, hosts.second, FormatFixed(bytes, 0));
    }
}

void
WriteEpochs(std::ostream& stream, const Results& results)
{
    stream << '\n';
    for (const EpochResult& row : results.epochs)
    {
        CsvWriter(stream).WriteRow(results.jobs[row.job].name,
                                   row.epoch,
                                   row.end,
                                   row.iterations,
                                   WithAllDigits(row.loss));
    }
}

void
WriteFlows(std::ostream& stream, const Results& results)
{
    static const std::map<FlowKind, const char*> kinds{{FlowKind::Listed, "listed"},
                                                       {FlowKind::Endless, "endless"},
                                                       {FlowKind::Poisson, "poisson"},
                                                       {FlowKind::Incast, "incast"}};
    stream << ",kind,background,connection,ideal_fct_s\n";
    for (uint64_t id = 0; id < results.flows.size(); ++id)
    {
        const FlowResult& flow = results.flows[id];
        CsvWriter(stream).WriteRow(
            id,
            flow.source,
            flow.destination,
            flow.bytes,
            flow.priority,
            flow.start,
            flow.finish,
            flow.GetCompletionTime(),
            flow.GetSlowdown(),
            kinds.at(flow.kind),
            flow.background,
            flow.connection,
            flow.connection && !flow.isEndless ? std::optional(flow.idealDuration) : std::nullopt);
    }
}

void
WriteIterations(std::ostream& stream, const Results& results)
{
    stream << '\n';
    for (const IterationResult& row : results.iterations)
    {
        CsvWriter(stream).WriteRow(results.jobs[row.job].name,
                                   row.iteration,
                                   row.count,
                                   row.start,
                                   row.duration,
                                   row.compute,
                                   row.duration - row.compute,
                                   row.isSkipped ? 1U : 0U);
    }
}

std::string
ListHosts(const std::vector<NodeId>& hosts)
{
    std::string list;
    for (const NodeId host : hosts)
    {
        list.append(list.empty() ? "" : " ").append(std::to_string(host));
    }
    return list;
}

std::string
ListShares(const std::vector<double>& shares)
{
    std::vector<std::string> texts;
    texts.reserve(shares.size());
    for (const double share : shares)
    {
        texts.push_back(FormatFixed(share, 6));
    }
    return Join(texts, " ");
}

void
WriteDecisions(std::ostream& stream, const Results& results)
{
    static const std::map<DecisionKind, const char*> names{{DecisionKind::Admit, "admit"},
                                                           {DecisionKind::Place, "place"},
                                                           {DecisionKind::SetClass, "class"},
                                                           {DecisionKind::Reject, "reject"},
                                                           {DecisionKind::Preempt, "preempt"},
                                                           {DecisionKind::Resize, "resize"},
                                                           {DecisionKind::Migrate, "migrate"}};
    stream << ",workers,servers,shares\n";
    for (const DecisionResult& row : results.decisions)
    {
        CsvWriter(stream).WriteRow(
            row.time,
            results.jobs[row.job].name,
            names.at(row.kind),
            ListHosts(row.placement.workers),
            ListHosts(row.placement.servers),
            row.kind == DecisionKind::SetClass ? std::to_string(row.trafficClass) : "",
            row.workers,
            row.servers,
            ListShares(row.shares));
    }
}

void
WriteLinks(std::ostream& stream, const Results& results)
{
    stream << ",mean_rate_bps,trims\n";
    const double seconds = results.simulatedTime.GetSeconds();
    for (const LinkResult& link : results.links)
    {
        // A frame counts from its first bit, so a run that stops mid-frame could exceed 1.
        const double use =
            link.bytes == 0
                ? 0
                : std::min(1.0, 8 * static_cast<double>(link.bytes) / (link.meanRate * seconds));
        CsvWriter(stream).WriteRow(link.from,
                                   link.to,
                                   static_cast<uint64_t>(std::llround(link.rate)),
                                   link.bytes,
                                   use,
                                   link.peakQueueBytes,
                                   link.marks,
                                   link.pauses,
                                   link.drops,
                                   static_cast<uint64_t>(std::llround(link.meanWorkingRate)),
                                   link.trims);
    }
}

void
WriteCongestion(std::ostream& stream, const Results& results)
{
    stream << '\n';
    for (const CongestionInterval& row : results.congestion)
    {
        CsvWriter(stream)
            .WriteRow(row.start, row.end, row.peakQueueBytes, row.marks, row.pauses, row.drops);
    }
}

void
WriteScenario(std::ostream& stream, const Results& results)
{
    const std::string saved = results.inputs ? results.inputs->Save().yaml : "";
    const std::string& yaml = saved.empty() ? results.scenarioYaml : saved;
    stream << (yaml.empty() ? "# This run was set up by a program, not from a scenario file.\n"
                            : yaml);
}

void
WriteSummary(std::ostream& stream, const Results& results)
{
    using Json = nlohmann::ordered_json;
    const auto seconds = [](const std::optional<Time>& time) {
        return time ? Json(ParseReal(FormatSeconds(*time))) : Json();
    };
    const LinkStats totals = results.GetLinkTotals();
    const uint64_t finished = results.CountJobs(JobStatus::Finished);
    const uint64_t rejected = results.CountJobs(JobStatus::Rejected);
    Json summary;
    summary["outcome"] = GetOutcomeName(results.outcome);
    summary["unfinished"] = results.unfinished;
    summary["jobs_finished"] = finished;
    summary["jobs_rejected"] = rejected;
    summary["jobs_unfinished"] = results.jobs.size() - finished - rejected;
    summary["mean_jct_s"] = seconds(results.GetMeanCompletionTime());
    summary["mean_jct_is_lower_bound"] = results.HasUnfinishedJobs();
    summary["makespan_s"] = seconds(results.GetMakespan());
    const std::optional<double> utility = results.GetTotalUtility();
    summary["total_utility"] = utility ? Json(*utility) : Json();
    summary["deadlines_missed"] = results.CountMissedDeadlines();
    summary["simulated_s"] = seconds(results.simulatedTime);
    summary["data_packets"] = results.transport.dataPackets;
    summary["packets_skipped"] = results.transport.skippedPackets;
    summary["drops"] = totals.drops;
    summary["trims"] = totals.trims;
    summary["ecn_marks"] = totals.marks;
    summary["pfc_pauses"] = totals.pauses;
    summary["retransmissions"] = results.transport.retransmissions;
    summary["iterations_simulated"] = results.CountIterationsSimulated();
    summary["iterations_skipped"] = results.CountIterationsSkipped();
    summary["seed"] = results.seed;
    summary["dml_version"] = GetVersion();
    summary["ns3_version"] = GetNs3Version();
    summary["simulator"] = results.simulator;
    summary["cpu_s"] = results.cpuSeconds;
    // The signature has opened the object.
    stream << ' ' << RESULT_FORMAT_VERSION << ',' << summary.dump(2).substr(1) << '\n';
}

} // namespace

const std::vector<ResultFormat>&
GetResultFormats()
{
    static const std::vector<ResultFormat> formats{
        {"jobs.csv",
         "name,status,arrival_s,start_s,finish_s,jct_s,iterations,mean_iteration_s,bytes_sent",
         WriteJobs},
        {"flows.csv", "id,src,dst,bytes,priority,start_s,finish_s,fct_s,slowdown", WriteFlows},
        {"iterations.csv",
         "job,iteration,count,start_s,duration_s,compute_s,exposed_comm_s,skipped",
         WriteIterations},
        {"communication.csv", "job,kind,bytes,time_s,exposed_s", WriteCommunication},
        {"traffic.csv", "src,dst,bytes", WriteTraffic},
        {"epochs.csv", "job,epoch,end_s,iterations,loss", WriteEpochs},
        {"decisions.csv", "time_s,job,decision,hosts,server_hosts,class", WriteDecisions},
        {"links.csv",
         "from,to,rate_bps,bytes,utilization,peak_queue_bytes,ecn_marks,pfc_pauses,drops",
         WriteLinks},
        {"congestion.csv",
         "start_s,end_s,peak_queue_bytes,ecn_marks,pfc_pauses,drops",
         WriteCongestion},
        {SCENARIO_FILE,
         "# The scenario of the results in this folder, with every default filled in.\n",
         WriteScenario},
        {SUMMARY_FILE, "{\n  \"format_version\":", WriteSummary},
    };
    return formats;
}

} // namespace ns3::dml::detail
