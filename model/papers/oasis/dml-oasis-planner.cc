// SPDX-License-Identifier: GPL-2.0-only

#include "dml-oasis-planner.h"

#include "ns3/dml-compressor.h"
#include "ns3/dml-error.h"
#include "ns3/dml-first-fit.h"
#include "ns3/dml-resource-ledger.h"
#include "ns3/dml-text.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml::detail
{
namespace
{

uint64_t
DivideRoundingUp(uint64_t amount, uint64_t part)
{
    return amount / part + (amount % part > 0 ? 1 : 0);
}

/// The paper's tau + 2e / b, where the job reserves bandwidth. An all-reduce needs up to as long.
double
GetPlannedBatchSeconds(const JobState& state, const ClusterView& view)
{
    const JobSpec& job = state.spec;
    if (job.workerDemand.bandwidth == 0)
    {
        return view.GetIterationEstimate(state.id).GetSeconds();
    }
    const uint64_t gradient = job.model.gradientBytes;
    uint64_t bytes = 2 * gradient;
    Time compute = job.model.compute;
    if (const std::optional<Compression>& compression = job.options->compression)
    {
        const Ptr<Compressor> compressor = CreateCompressor(*compression);
        bytes =
            compressor->GetWireBytes(gradient, 1) + compressor->GetPullBytes(gradient, job.workers);
        compute += compressor->GetTime(gradient);
    }
    return compute.GetSeconds() +
           8 * static_cast<double>(bytes) / static_cast<double>(job.workerDemand.bandwidth);
}

void
WarnOfOasisRejection(const JobState& job, const std::string& reason)
{
    Warn(Concat("job ", Quote(job.spec.name), " is rejected: ", reason));
}

} // namespace

OasisPlanner::OasisPlanner(const OasisSettings& settings, const ClusterView& view)
    : m_settings(settings),
      m_view(view),
      m_calendar(view),
      m_prices{ExponentialPrices(settings.lowFactor, settings.highFactor),
               ExponentialPrices(settings.lowFactor, settings.highFactor)},
      m_utility(settings.horizon),
      m_work(settings.horizon)
{
}

Bookings
OasisPlanner::Book(const JobState& job)
{
    const std::optional<uint64_t> work = CountWorkLeft(job);
    if (!work)
    {
        WarnOfOasisRejection(job, "a restart and a batch take longer than ns3::dml::Oasis::Slot");
        return {};
    }
    SlotProblem problem = Pose(job, job.GetMaxWorkers());
    problem.work = *work;
    if (!m_settings.end.IsZero())
    {
        const uint64_t end = m_settings.end.GetTimeStep() / m_settings.slot.GetTimeStep();
        problem.slots = std::min<uint64_t>(problem.slots, end - std::min(end, GetFirstSlot()));
    }
    const uint64_t shortest = DivideRoundingUp(*work, job.GetMaxWorkers());
    if (shortest > problem.slots)
    {
        if (m_settings.end.IsZero())
        {
            WarnOfOasisRejection(
                job,
                Concat("it needs ", shortest, " slots, more than ns3::dml::Oasis::Horizon"));
        }
        else if (m_settings.end < m_settings.slot)
        {
            WarnOfOasisRejection(job, "ns3::dml::Oasis::End comes before the first slot's end");
        }
        return {};
    }
    const double bestUtility = GetUtility(job, shortest - 1);
    if (bestUtility <= 0)
    {
        return {};
    }
    Observe(job, problem, bestUtility);
    const SlotSchedule schedule = FindBestSchedule(problem);
    return schedule.utility > schedule.cost ? Commit(job, schedule) : Bookings{};
}

Bookings
OasisPlanner::BookOvertime(const JobState& job, uint32_t mostWorkers)
{
    SlotProblem problem = Pose(job, mostWorkers);
    // A resize can lengthen the estimate of a batch beyond a slot.
    const uint64_t work = CountWorkLeft(job).value_or(job.batches - job.batchesDone);
    uint64_t room = 0;
    for (uint32_t slot = 0; slot < problem.slots && room < work; ++slot)
    {
        room += problem.getCosts(slot).size() - 1;
    }
    problem.work = std::min(work, room);
    return room == 0 ? Bookings{} : Commit(job, FindBestSchedule(problem));
}

void
OasisPlanner::Cancel(const JobSpec& job, const Bookings& bookings)
{
    for (auto slot = bookings.lower_bound(GetFirstSlot()); slot != bookings.end(); ++slot)
    {
        m_calendar.Cancel(slot->first, job, slot->second);
    }
}

void
OasisPlanner::StartAfresh()
{
    m_calendar = Calendar(m_view);
}

void
OasisPlanner::Renew(const JobSpec& job, Bookings& bookings)
{
    auto slot = bookings.lower_bound(GetFirstSlot());
    for (; slot != bookings.end() && m_calendar.HasRoom(slot->first, job, slot->second) &&
           !FindMissingRoute(job, slot->second, m_view.GetReach());
         ++slot)
    {
        m_calendar.Book(slot->first, job, slot->second);
    }
    bookings.erase(slot, bookings.end());
}

bool
OasisPlanner::HasHostsFor(const JobState& job) const
{
    return FirstFit(m_view.GetTopology(), m_view.GetReach())
        .Fit(job.spec, {}, {1, CountServersFor(job, 1)})
        .has_value();
}

uint64_t
OasisPlanner::GetFirstSlot() const
{
    return DivideRoundingUp(Simulator::Now().GetTimeStep(), m_settings.slot.GetTimeStep());
}

std::optional<uint64_t>
OasisPlanner::CountWorkLeft(const JobState& job) const
{
    // Any slot may begin with a restart, which loses the batches that were under way.
    const RestartCosts& costs = job.spec.options->costs;
    const Time usable = m_settings.slot - std::max({costs.preempt, costs.resize, costs.migrate});
    const uint64_t left = job.batches - job.batchesDone;
    // Rounding must not take a batch from a quotient that is whole.
    const double batches =
        std::floor(usable.GetSeconds() * (1 + 1e-12) / GetPlannedBatchSeconds(job, m_view));
    if (!(batches >= 1))
    {
        return std::nullopt;
    }
    return batches >= static_cast<double>(left)
               ? 1
               : DivideRoundingUp(left, static_cast<uint64_t>(batches));
}

double
OasisPlanner::GetUtility(const JobState& job, uint64_t slot) const
{
    const Time finish = m_settings.slot * (GetFirstSlot() + slot + 1);
    return job.spec.options->utility.value_or(Utility{}).GetValue(finish - job.arrival);
}

void
OasisPlanner::Observe(const JobState& job, const SlotProblem& problem, double bestUtility)
{
    const double slots = m_settings.end.IsZero()
                             ? m_settings.horizon
                             : m_settings.end.GetDouble() / m_settings.slot.GetDouble();
    const double atOnce = job.spec.options->utility.value_or(Utility{}).GetValue(Time(0));
    const double worstUtility = std::max({GetUtility(job, problem.slots - 1),
                                          atOnce * m_settings.floor,
                                          std::numeric_limits<double>::min()});
    // Without the job itself, or the first to arrive would be priced out of an empty cluster.
    const uint64_t now = GetFirstSlot();
    const uint64_t shortest = DivideRoundingUp(problem.work, job.GetMaxWorkers());
    const double inflow = m_settings.demandShare * m_utility.GetPerSlot(now, shortest) *
                          std::min(1.0, m_work.GetPerSlot(now, shortest));
    const auto observe = [&](ExponentialPrices& prices, const Resources& need, bool avoidsGpus) {
        ExponentialPrices::Evidence evidence{need,
                                             static_cast<double>(problem.work),
                                             bestUtility,
                                             worstUtility};
        ResourceVector total{};
        for (const Resources& capacity : m_calendar.GetCapacity())
        {
            if (CountRoom(capacity, need) > 0 && !(avoidsGpus && capacity.gpus > 0))
            {
                AddResourceVector(evidence.supply, capacity, slots);
                AddResourceVector(total, capacity, 1);
            }
        }
        prices.Observe(evidence);
        prices.SetDemand(inflow, total);
        return DivideResources(ToResourceVector(need), total);
    };
    const ResourceVector shares = observe(m_prices.workers, GetWorkerNeed(job.spec), false);
    m_utility.Add(now, bestUtility);
    m_work.Add(now,
               static_cast<double>(problem.work) * *std::max_element(shares.begin(), shares.end()));
    if (job.spec.UsesServers())
    {
        observe(m_prices.servers,
                GetServerNeed(job.spec),
                job.spec.options->serverSite == ServerSite::WithoutGpus);
    }
}

SlotOffer
OasisPlanner::GetOffer(const JobState& job, uint32_t slot) const
{
    const auto offer = [&](const std::vector<NodeId>& hosts) {
        return SlotOffer(job,
                         hosts,
                         m_calendar.GetFree(GetFirstSlot() + slot),
                         m_calendar.GetCapacity(),
                         m_prices);
    };
    const Reach& reach = m_view.GetReach();
    if (reach.IsFull() || (!reach.IsTransitive() && !job.spec.UsesServers()))
    {
        // In a mesh, the cluster puts the workers in an order that works.
        return offer(m_view.GetTopology().GetHosts());
    }
    std::map<std::pair<int64_t, double>, const Reach::Hosts*> groups;
    for (const Reach::Hosts& hosts : reach.GetGroups())
    {
        const std::vector<double> costs = offer(hosts).ListCosts(job.GetMaxWorkers());
        groups.try_emplace({-static_cast<int64_t>(costs.size()), costs.back()}, &hosts);
    }
    return offer(*groups.begin()->second);
}

SlotProblem
OasisPlanner::Pose(const JobState& job, uint32_t mostWorkers) const
{
    SlotProblem problem;
    const uint64_t slotsInTime = NEVER / m_settings.slot.GetTimeStep();
    problem.slots =
        std::min<uint64_t>(m_settings.horizon, slotsInTime - std::min(slotsInTime, GetFirstSlot()));
    problem.getCosts = [this, &job, mostWorkers](uint32_t slot) {
        return GetOffer(job, slot).ListCosts(mostWorkers);
    };
    problem.getUtility = [this, &job](uint32_t slot) { return GetUtility(job, slot); };
    return problem;
}

Bookings
OasisPlanner::Commit(const JobState& job, const SlotSchedule& schedule)
{
    const uint64_t first = GetFirstSlot();
    m_calendar.ForgetBefore(first);
    Bookings bookings;
    for (uint32_t slot = 0; slot < schedule.workers.size(); ++slot)
    {
        if (schedule.workers[slot] > 0)
        {
            bookings[first + slot] = GetOffer(job, slot).Place(schedule.workers[slot]);
            m_calendar.Book(first + slot, job.spec, bookings[first + slot]);
        }
    }
    return bookings;
}

} // namespace ns3::dml::detail
