// SPDX-License-Identifier: GPL-2.0-only

#include "dml-program-forecast.h"

#include "dml-job-programs.h"

#include <algorithm>
#include <map>
#include <memory>

namespace ns3::dml::detail
{

namespace
{

class ForecastRun : public ProgramRunner::Executor
{
  public:
    ForecastRun(const RankPrograms& programs, TransferPlanner& planner, ProgramForecast& forecast)
        : m_programs(programs),
          m_planner(planner),
          m_forecast(forecast),
          m_runner(programs, *this, true),
          m_mostLoad(*std::max_element(programs.expertLoads.begin(), programs.expertLoads.end()))
    {
    }

    void Run()
    {
        m_runner.Begin();
        while (!m_ends.empty())
        {
            const auto end = m_ends.extract(m_ends.begin());
            m_forecast.seconds = end.key();
            m_runner.Complete(end.mapped());
        }
    }

  private:
    void Compute(RankOperation operation) override
    {
        const Operation& what = m_runner.Get(operation);
        const double load = what.skew == Operation::Skew::None ? 1 : m_mostLoad;
        m_ends.emplace(m_forecast.seconds + 1e-9 * load * static_cast<double>(what.amount),
                       operation);
    }

    void Transfer(RankOperation operation) override
    {
        const Operation& what = m_runner.Get(operation);
        const TransferPattern& pattern = m_planner.GetPattern(operation.rank, what);
        const double now = m_forecast.seconds;
        const double end = now + m_planner.GetTiming(pattern, what.amount).GetAlone(pattern);
        m_ends.emplace(end, operation);
        if (pattern.networkSteps > 0)
        {
            m_forecast.transfers[{m_programs.ranks[operation.rank].program, what.traffic}]
                .push_back({now, end, static_cast<double>(what.amount)});
        }
    }

    const RankPrograms& m_programs;
    TransferPlanner& m_planner;
    ProgramForecast& m_forecast;
    ProgramRunner m_runner;
    double m_mostLoad;
    std::multimap<double, RankOperation> m_ends;
};

} // namespace

ProgramForecast::ProgramForecast(const RankPrograms& programs, TransferPlanner& planner)
{
    ForecastRun(programs, planner, *this).Run();
}

Time
EstimateProgramsAlone(const JobSpec& job, const Topology& topology, const NetworkConfig& network)
{
    const NodeId host = FindSlowestHost(topology, job.placement.workers);
    std::vector<Seat> seats = GpuSeats().Claim(topology, job.placement.workers, job.gpusPerWorker);
    if (seats.size() != job.workers)
    {
        const uint32_t perHost =
            std::clamp(topology.GetHost(host).capacity.gpus / job.gpusPerWorker, 1U, job.workers);
        seats = GpuSeats().Claim(topology, std::vector(perHost, host), job.gpusPerWorker);
        seats.resize(job.workers);
        for (uint32_t rank = 0; rank < job.workers; ++rank)
        {
            seats[rank] = seats[rank % perHost];
            seats[rank].host = rank / perHost;
        }
    }
    const std::shared_ptr<const RankPrograms> programs = BuildPrograms(job, topology.GetHost(host));
    TransferPlanner planner(*programs,
                            seats,
                            topology,
                            host,
                            network,
                            [](const Seat&, const Seat&) { return 0.0; });
    return RoundToTime(ProgramForecast(*programs, planner).seconds);
}

} // namespace ns3::dml::detail
