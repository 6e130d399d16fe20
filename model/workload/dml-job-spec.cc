// SPDX-License-Identifier: GPL-2.0-only

#include "dml-job-spec.h"

#include "dml-transformer-split.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml
{
namespace
{

using detail::Concat;

void
Require(bool holds, const char* key, const char* cause)
{
    if (!holds)
    {
        throw Error(key, cause);
    }
}

void
CheckTasks(const JobSpec& job)
{
    if (job.workers == 0 || job.workers > JobSpec::MAX_TASKS)
    {
        throw Error("workers",
                    Concat("a job needs between 1 and ", JobSpec::MAX_TASKS, " workers"));
    }
    Require(job.gpusPerWorker > 0, "gpus_per_worker", "a worker needs at least one GPU");
    if (job.UsesServers() ? job.servers == 0 || job.servers > JobSpec::MAX_TASKS : job.servers != 0)
    {
        throw Error("servers",
                    Concat("sync ps, ps-async and in-network need between 1 and ",
                           JobSpec::MAX_TASKS,
                           " servers, and no other has any"));
    }
    if (!job.placement.workers.empty() && job.placement.workers.size() != job.workers)
    {
        throw Error("hosts",
                    Concat("lists ",
                           job.placement.workers.size(),
                           " hosts for ",
                           job.workers,
                           " workers; give one for each worker"));
    }
    if (!job.placement.servers.empty() && job.placement.servers.size() != job.servers)
    {
        throw Error("server_hosts",
                    Concat("lists ",
                           job.placement.servers.size(),
                           " hosts for ",
                           job.servers,
                           " servers; give one for each server"));
    }
}

void
CheckServerOptions(const JobSpec& job)
{
    const JobOptions& options = *job.options;
    const std::vector<double>& shares = options.sharding.shares;
    Require(options.staleness == 0 || job.sync == "ps", "staleness", "needs sync ps");
    if (job.IsSummedInNetwork())
    {
        Require(!options.compression, "compression", "switches sum only whole gradients");
        Require(!options.overlap || options.overlap->order == Overlap::Order::AsReady,
                "overlap",
                "switches need all workers to send in one order, so in-network has only the order "
                "ready");
    }
    if (!job.UsesServers())
    {
        const char* const cause = "needs parameter servers";
        Require(!options.sharding.byTensor && shares.empty(), "shards", cause);
        Require(options.serverSite == ServerSite::Anywhere, "servers_on", cause);
        Require(!options.aggregateInHost, "aggregate_in_host", cause);
    }
    if (!shares.empty())
    {
        if (shares.size() != job.servers || options.sharding.byTensor)
        {
            throw Error("shards",
                        Concat("lists ",
                               shares.size(),
                               " shares for ",
                               job.servers,
                               " servers; give one for each server, or none"));
        }
        Require(std::all_of(shares.begin(),
                            shares.end(),
                            [](double share) { return share >= 0 && std::isfinite(share); }) &&
                    *std::max_element(shares.begin(), shares.end()) > 0,
                "shards",
                "shares must not be negative, nor all zero");
    }
}

void
CheckPace(const JobOptions& options)
{
    Require(options.jitter >= 0 && options.jitter <= 1,
            "jitter",
            "is a share of the compute time, between 0 and 1");
    if (const std::optional<Straggler>& straggler = options.straggler)
    {
        Require(straggler->slowdown >= 1 && straggler->slowdown <= 1e6,
                "straggler",
                "its slowdown must be between 1 and a million");
        Require((straggler->worker ? 1 : 0) + (straggler->movesEvery ? 1 : 0) +
                        (straggler->chance ? 1 : 0) ==
                    1,
                "straggler",
                "give one of worker, moves_every and chance");
        Require(straggler->movesEvery.value_or(Seconds(1)).IsStrictlyPositive(),
                "straggler",
                "moves_every must be above zero");
        Require(straggler->chance.value_or(0) >= 0 && straggler->chance.value_or(0) <= 1,
                "straggler",
                "its chance must be between 0 and 1");
    }
}

void
CheckLoss(const JobSpec& job)
{
    const Convergence& convergence = job.options->convergence;
    Require(job.loss || !convergence.IsSet(), "converge", "needs a loss curve");
    Require(convergence.window > 0, "converge", "its epochs must be above zero");
    if (job.loss)
    {
        Require(job.iterationsPerEpoch > 0, "loss", "needs iterations_per_epoch");
        const uint64_t epochs = job.iterations / job.iterationsPerEpoch;
        if (const uint64_t length = job.loss->GetLength().value_or(epochs); length < epochs)
        {
            throw Error("loss", Concat("covers ", length, " epochs, but the job has ", epochs));
        }
    }
}

void
CheckRanks(const JobSpec& job)
{
    const JobOptions& options = *job.options;
    Require(!options.recipe || job.model.transformer,
            "model",
            "parallel, batch and recompute are only for a transformer");
    if (!job.HasRanks())
    {
        return;
    }
    const char* const cause = "is not for a transformer or a workload file";
    Require(job.sync == "ring", "sync", "a transformer or a workload file has its own collectives");
    Require(job.gpusPerWorker == 1,
            "gpus_per_worker",
            "in a transformer or a workload file, each worker is one GPU");
    Require(!options.compression, "compression", cause);
    Require(options.maxWorkers <= job.workers, "max_workers", cause);
    for (const JobChange& change : options.changes)
    {
        Require(change.action != JobChange::Action::Resize,
                "changes",
                "a transformer or a workload file cannot be resized");
    }
    if (options.overlap)
    {
        Require(!job.model.workload, "overlap", "a workload file says itself what overlaps");
        Require(options.overlap->order == Overlap::Order::AsReady,
                "overlap",
                "a transformer has only the order ready");
    }
    if (job.model.transformer)
    {
        [[maybe_unused]] const detail::TransformerSplit checked(job);
    }
}

void
CheckChangeOrder(const std::vector<JobChange>& changes)
{
    using Action = JobChange::Action;
    bool isSuspended = false;
    for (size_t index = 0; index < changes.size(); ++index)
    {
        const JobChange& change = changes[index];
        Require(index == 0 || changes[index - 1].time <= change.time,
                "changes",
                "must be in the order of their times");
        const bool hasSize = change.workers > 0 || change.servers > 0;
        const bool hasHosts =
            !change.placement.workers.empty() || !change.placement.servers.empty();
        Require(change.action == Action::Resize ? hasSize || hasHosts : !hasSize,
                "changes",
                "a resize gives workers or servers, and no other action does");
        if (change.action == Action::Preempt || change.action == Action::Resume)
        {
            Require(!hasHosts, "changes", "only a resize or a migration gives hosts");
            Require(isSuspended == (change.action == Action::Resume),
                    "changes",
                    "preempt and resume must take turns");
            isSuspended = !isSuspended;
        }
    }
    Require(!isSuspended, "changes", "the job is pre-empted and never resumed");
}

} // namespace

void
detail::CheckTraining(const JobSpec& job)
{
    CheckTasks(job);
    Require(job.iterations > 0, "iterations", "a job needs at least one iteration");
    Require(!job.model.compute.IsStrictlyNegative(), "model", "the compute time is negative");
    Require(job.model.compute.GetDouble() * static_cast<double>(job.iterations) <=
                static_cast<double>(LONGEST_TIME),
            "iterations",
            "the job would compute for longer than the longest simulated time");
    Require(std::max(job.iterations, job.iterationsPerEpoch) <= INT64_MAX / job.workers,
            "iterations",
            "times the workers, that is more than can be counted");
    CheckServerOptions(job);
    CheckPace(*job.options);
    CheckRanks(job);
    if (const std::optional<Overlap>& overlap = job.options->overlap)
    {
        Require(overlap->partBytes > 0 && overlap->credit > 0,
                "overlap",
                "its part and its credit must be above zero");
    }
}

bool
JobSpec::UsesServers() const
{
    return sync == "ps" || sync == "ps-async" || IsSummedInNetwork();
}

bool
JobSpec::IsSummedInNetwork() const
{
    return sync == "in-network";
}

bool
JobSpec::IsInLockstep() const
{
    return sync != "ps-async" && options->staleness == 0;
}

bool
JobSpec::PullsFollowPushes() const
{
    return UsesServers() && IsInLockstep() && !options->overlap && !IsSummedInNetwork();
}

bool
JobSpec::HasRanks() const
{
    return model.transformer || model.workload;
}

uint32_t
JobSpec::GetTensorDegree() const
{
    if (model.workload)
    {
        return model.workload->tensor;
    }
    return options->recipe.value_or(Recipe()).parallel.tensor;
}

void
JobSpec::Check() const
{
    if (!detail::IsPrintable(name))
    {
        throw Error("name", detail::Quote(name) + " holds a character that cannot be printed");
    }
    detail::CheckTraining(*this);
    Require(!options->straggler || options->straggler->worker.value_or(0) < workers,
            "straggler",
            "the job has no such worker; they count from 0");
    CheckLoss(*this);
    Require(options->maxWorkers == 0 ||
                (options->maxWorkers >= workers && options->maxWorkers <= MAX_TASKS),
            "max_workers",
            "must be between the job's workers and a million");
    Require(!deadline || deadline->IsStrictlyPositive(), "deadline", "must be above zero");
    if (options->utility)
    {
        options->utility->Check();
    }
    const RestartCosts& costs = options->costs;
    Require(!std::min({costs.preempt, costs.resize, costs.migrate}).IsStrictlyNegative(),
            "costs",
            "one is negative");
    CheckChangeOrder(options->changes);
}

} // namespace ns3::dml
