// SPDX-License-Identifier: GPL-2.0-only

#include "dml-progress.h"

#include "ns3/dml-compat.h"
#include "ns3/simulator.h"

#include <algorithm>

namespace ns3::dml::detail
{
namespace
{

/// What simulating one task's iteration costs without its packets, as bytes that cost the same.
constexpr double BYTES_PER_TASK_STEP = 20e3;

/// The bytes that an iteration will send between hosts. Before placement, a guess.
double
EstimateIterationBytes(const JobState& job, const Topology& topology)
{
    const JobSpec& spec = job.spec;
    if (job.status == JobStatus::Running)
    {
        double bytes = 0;
        for (const auto& [link, carried] : job.linkBytes)
        {
            bytes +=
                topology.IsHost(topology.GetLinks()[link].from) ? static_cast<double>(carried) : 0;
        }
        return bytes;
    }
    const uint32_t perHost =
        std::max(1U,
                 topology.GetHost(topology.GetHosts().front()).capacity.gpus / spec.gpusPerWorker);
    const uint32_t hosts = (spec.workers + perHost - 1) / perHost;
    return 2 * static_cast<double>(spec.model.gradientBytes) * (hosts - 1) *
           (spec.servers > 0 ? perHost : 1);
}

} // namespace

Progress
MeasureProgress(const Work& work,
                const Transport& transport,
                const std::optional<Time>& stop,
                bool skips)
{
    const Cluster& cluster = *work.cluster;
    Progress progress{Simulator::Now(), 0, 0, cluster.GetJobCount()};
    auto done =
        static_cast<double>(transport.GetStats().payloadBytes - work.flows->GetEndlessBytes());
    double total = 0;
    double iterations = 0;
    double iterationsDone = 0;
    for (JobId id = 0; id < cluster.GetJobCount(); ++id)
    {
        const JobState& job = cluster.GetJob(id);
        const double stepCost = BYTES_PER_TASK_STEP * (job.spec.workers + job.spec.servers);
        const double stepsDone = stepCost * static_cast<double>(job.iterationsDone);
        done += stepsDone;
        constexpr uint64_t WORTH_SKIPPING = 100;
        const uint64_t left = job.finish || job.status == JobStatus::Rejected
                                  ? 0
                                  : job.spec.iterations - job.iterationsDone;
        progress.couldFastForward = progress.couldFastForward || (!skips && left >= WORTH_SKIPPING);
        iterationsDone += static_cast<double>(job.iterationsDone);
        iterations += static_cast<double>(job.iterationsDone + left);
        if (job.status == JobStatus::Finished || job.status == JobStatus::Rejected)
        {
            ++progress.jobsDone;
            total += stepsDone + static_cast<double>(cluster.GetBytesSent(id));
        }
        else
        {
            total += (stepCost + EstimateIterationBytes(job, cluster.GetTopology())) *
                     static_cast<double>(job.spec.iterations);
        }
    }
    for (const FlowRecord& flow : work.flows->GetRecords())
    {
        total += static_cast<double>(flow.bytes);
    }
    for (const Ptr<BackgroundTraffic>& traffic : work.background)
    {
        if (const BackgroundSpec& spec = traffic->GetSpec(); spec.until)
        {
            total += traffic->GetByteRate() * (*spec.until - spec.start).GetSeconds();
        }
        else
        {
            done -= static_cast<double>(traffic->GetFlows()->GetBytesSent());
        }
    }
    if (skips && iterations > 0)
    {
        // Then a job costs about the same however long it is, and only some of its bytes are
        // simulated.
        done = iterationsDone / iterations +
               static_cast<double>(progress.jobsDone) / static_cast<double>(progress.jobs);
        total = 2;
    }
    const double ofTime = stop ? progress.now.GetSeconds() / stop->GetSeconds() : 0;
    progress.fraction = std::min(1.0, std::max(ofTime, total > 0 ? done / total : 0));
    return progress;
}

WallClockTicker::WallClockTicker(std::function<void()> tick)
    : m_tick(std::make_shared<Tick>())
{
    m_tick->function = std::move(tick);
    m_thread = std::thread(&WallClockTicker::Loop, this);
}

WallClockTicker::~WallClockTicker()
{
    {
        const std::lock_guard<std::mutex> lock(m_mutex);
        m_ending = true;
    }
    m_endRequested.notify_one();
    m_thread.join();
    m_tick->function = [] {};
}

void
WallClockTicker::Loop()
{
    std::unique_lock<std::mutex> lock(m_mutex);
    while (
        !m_endRequested.wait_for(lock, std::chrono::milliseconds(200), [this] { return m_ending; }))
    {
        if (m_tick->isPending.exchange(true))
        {
            continue;
        }
        try
        {
            // The one call that ns-3 allows from another thread.
            ScheduleActionOn(Simulator::NO_CONTEXT, Time(0), [tick = m_tick] {
                tick->function();
                tick->isPending = false;
            });
        }
        catch (const std::bad_alloc&)
        {
            // The simulator's thread will meet it too, and can save the run.
            m_tick->isPending = false;
        }
    }
}

} // namespace ns3::dml::detail
