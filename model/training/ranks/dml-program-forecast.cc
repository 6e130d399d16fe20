// SPDX-License-Identifier: GPL-2.0-only

#include "dml-program-forecast.h"

#include "dml-job-programs.h"

#include <algorithm>
#include <map>
#include <memory>
#include <set>

namespace ns3::dml::detail
{

namespace
{

class ForecastRun : public ProgramRunner::Executor
{
  public:
    ForecastRun(const RankPrograms& programs,
                const std::vector<Seat>& seats,
                TransferPlanner& planner,
                ProgramForecast& forecast)
        : m_programs(programs),
          m_planner(planner),
          m_forecast(forecast),
          m_runner(programs, *this, true),
          m_mostLoad(*std::max_element(programs.expertLoads.begin(), programs.expertLoads.end())),
          m_twins(programs.programs.size())
    {
        const std::vector<uint32_t> firstRanks = programs.ListFirstRanks();
        for (uint32_t rank = 0; rank < seats.size(); ++rank)
        {
            if (const uint32_t program = programs.ranks[rank].program;
                seats[rank].host == seats[firstRanks[program]].host)
            {
                m_twins[program].push_back(rank);
            }
        }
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
        double end = now + m_planner.GetTiming(pattern, what.amount).GetAlone(pattern);
        std::vector<const TransferPattern*> seen;
        std::set<uint32_t> senders;
        for (const uint32_t twin : m_twins[m_programs.ranks[operation.rank].program])
        {
            const TransferPattern& other = m_planner.GetPattern(twin, what);
            if (other.networkSteps > 0 && std::count(seen.begin(), seen.end(), &other) == 0)
            {
                seen.push_back(&other);
                end = std::max(end, OccupyPorts(other, what.amount));
                for (const uint32_t rank :
                     what.kind == Operation::Kind::Send ? std::vector{twin} : other.ranks)
                {
                    senders.insert(m_programs.ranks[rank].program);
                }
            }
        }
        m_ends.emplace(end, operation);
        for (const uint32_t program : senders)
        {
            m_forecast.transfers[{program, what.traffic}].push_back(
                {now, end, static_cast<double>(what.amount)});
        }
    }

    /// @return When the last of them is free again.
    double OccupyPorts(const TransferPattern& pattern, uint64_t bytes)
    {
        const TransferTiming timing = m_planner.GetTiming(pattern, bytes);
        double end = 0;
        for (const auto& [port, secondsPerByte] : pattern.secondsPerByte)
        {
            double& free = m_portsFree[port];
            free = std::max(free, m_forecast.seconds + timing.launch) +
                   timing.rounds * timing.wireBytes * secondsPerByte;
            end = std::max(end, free);
        }
        return end;
    }

    const RankPrograms& m_programs;
    TransferPlanner& m_planner;
    ProgramForecast& m_forecast;
    ProgramRunner m_runner;
    double m_mostLoad;
    /// For each program, its ranks on the host of its first. They do the same at the same time.
    std::vector<std::vector<uint32_t>> m_twins;
    std::map<TransferPattern::Port, double> m_portsFree;
    std::multimap<double, RankOperation> m_ends;
};

} // namespace

ProgramForecast::ProgramForecast(const RankPrograms& programs,
                                 const std::vector<Seat>& seats,
                                 TransferPlanner& planner)
{
    ForecastRun(programs, seats, planner, *this).Run();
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
                            topology.GetHost(host).nccl,
                            network,
                            [](const Seat&, const Seat&) { return 0.0; });
    return RoundToTime(ProgramForecast(*programs, seats, planner).seconds);
}

} // namespace ns3::dml::detail
