// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_JOB_OPTIONS_H
#define DML_JOB_OPTIONS_H

#include "dml-loss-curve.h"
#include "dml-transformer.h"
#include "dml-utility.h"

#include "ns3/dml-topology.h"

#include <map>

namespace ns3::dml
{

/// Each task's host. A host appears once for each task on it.
struct Placement
{
    std::vector<NodeId> workers;
    std::vector<NodeId> servers;
};

/// How the parameters are dealt out to the servers.
struct Sharding
{
    /// Whether each layer goes whole to one server: the largest first, to the one that has least.
    bool byTensor = false;
    /// Otherwise each server's part of every layer. Empty for equal parts.
    std::vector<double> shares{};
};

/// Where the servers may be, unless they are placed by hand.
enum class ServerSite : uint8_t
{
    /// Where the placement policy likes.
    Anywhere,
    /// On hosts of the job's workers.
    WithWorkers,
    /// On other hosts.
    Apart,
    /// On hosts that have no GPUs.
    WithoutGpus,
};

/// Sending gradients while the backward pass goes on.
struct Overlap
{
    enum class Order : uint8_t
    {
        /// As the backward pass produces them. The next iteration waits for them all.
        AsReady,
        /// The first layers first, as in ByteScheduler. A layer's next forward pass waits for its
        /// own parameters only.
        ByLayer,
    };

    Order order = Order::AsReady;
    /// Layers wait to go together until they make up this much.
    uint64_t bucketBytes = 0;
    /// ByLayer: a larger bucket is cut into parts of this size, and `credit` parts are on their way
    /// at a time.
    uint64_t partBytes = 4'000'000;
    uint32_t credit = 4;
};

/// Workers that compute slowly. Give one of `worker`, `movesEvery` and `chance`.
struct Straggler
{
    /// How many times as long they take.
    double slowdown = 1;
    std::optional<uint32_t> worker{};
    /// Each worker in turn is slow for this long, from the job's start.
    std::optional<Time> movesEvery{};
    /// That a worker is slow in an iteration.
    std::optional<double> chance{};
};

struct Compression
{
    /// A Compressor's short name, or the name of its TypeId.
    std::string kind;
    /// Its attributes, spelled as in a scenario: {{"density", "0.01"}}.
    std::map<std::string, std::string> settings{};
};

/// How long a job holds its new resources and does no work, after each kind of change.
struct RestartCosts
{
    Time preempt = Seconds(30);
    Time resize = Seconds(30);
    Time migrate = Seconds(30);
};

/// Something that is done to a job by hand.
struct JobChange
{
    enum class Action : uint8_t
    {
        /// It gives up its resources, and is kept from the queue until a Resume.
        Preempt,
        Resume,
        Resize,
        Migrate,
    };

    Time time;
    Action action = Action::Preempt;
    /// Resize: the new numbers of tasks. Zero keeps the number.
    uint32_t workers = 0;
    uint32_t servers = 0;
    /// Resize and Migrate: the new hosts. Either list may be left to the placement policy.
    Placement placement{};
};

/// What most jobs leave as it is, or have in common with many others.
struct JobOptions
{
    /// @name For parameter servers.
    /// @{
    /// With "ps": how many iterations a worker may be ahead of the slowest.
    uint32_t staleness = 0;
    Sharding sharding;
    ServerSite serverSite = ServerSite::Anywhere;
    /// Whether a host's workers sum their gradients first, so that one of them pushes and pulls.
    bool aggregateInHost = false;
    /// @}

    /// Only for a transformer.
    std::optional<Recipe> recipe;
    std::optional<Overlap> overlap;
    /// The standard deviation of a worker's compute time, over its mean.
    double jitter = 0;
    std::optional<Straggler> straggler;
    std::optional<Compression> compression;

    Convergence convergence;
    std::optional<Utility> utility;
    RestartCosts costs;
    std::vector<JobChange> changes;
    /// What a queue policy that resizes jobs may grow it to. Zero for as many as it has.
    uint32_t maxWorkers = 0;
};

} // namespace ns3::dml

#endif // DML_JOB_OPTIONS_H
