// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_JOB_SPEC_H
#define DML_JOB_SPEC_H

#include "dml-job-options.h"
#include "dml-model-profile.h"

#include "ns3/dml-shared.h"
#include "ns3/dml-units.h"

#include <memory>
#include <optional>

namespace ns3::dml
{

/// What a task reserves on its host, apart from GPUs.
struct Demand
{
    uint32_t cpus = 0;
    uint64_t memory = 0;
    /// Bits a second. It limits who shares a host, not how fast they send.
    uint64_t bandwidth = 0;
};

/// A training job as its owner describes it.
struct JobSpec
{
    static constexpr uint32_t MAX_TASKS = 1'000'000;

    /// Empty to have one made up.
    std::string name;
    ModelProfile model;
    uint32_t workers = 0;
    uint32_t gpusPerWorker = 1;
    /// "ps", "ps-async", "in-network", or the name of a Collective.
    std::string sync = "ring";
    uint32_t servers = 0;
    /// At most: the job may converge earlier.
    uint64_t iterations = 0;
    /// Zero for a job that has no epochs.
    uint64_t iterationsPerEpoch = 0;
    /// By hand. Either list may be empty, which leaves those tasks to the placement policy.
    Placement placement;
    /// By hand. It wins over the priority policy's.
    std::optional<uint32_t> priority;
    /// Empty for the network's.
    std::string congestionControl;

    Demand workerDemand;
    Demand serverDemand;
    /// From its arrival. Missing it is reported, and stops nothing.
    std::optional<Time> deadline;
    std::shared_ptr<const LossCurve> loss;
    Shared<JobOptions> options;

    /// Whether `sync` asks for parameter servers.
    bool UsesServers() const;
    /// Whether switches sum its gradients on the way to those.
    bool IsSummedInNetwork() const;
    /// Whether each iteration waits for all the workers.
    bool IsInLockstep() const;
    /// Whether it has servers, and all of an iteration's pushes come before its pulls.
    bool PullsFollowPushes() const;
    /// Whether its model is a transformer or a workload, whose ranks have parts of their own. Such
    /// a job cannot be resized.
    bool HasRanks() const;
    /// So many consecutive workers belong on one host.
    uint32_t GetTensorDegree() const;
    /// Throws Error if the job makes no sense, on any cluster.
    void Check() const;
};

namespace detail
{

/// The part of JobSpec::Check that must also hold after a resize.
void CheckTraining(const JobSpec& job);

} // namespace detail

} // namespace ns3::dml

#endif // DML_JOB_SPEC_H
