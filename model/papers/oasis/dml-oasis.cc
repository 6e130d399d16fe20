// SPDX-License-Identifier: GPL-2.0-only

#include "dml-oasis.h"

#include "ns3/dml-choice.h"
#include "ns3/dml-error.h"
#include "ns3/dml-first-fit.h"
#include "ns3/dml-named-scheduler.h"
#include "ns3/dml-text.h"
#include "ns3/double.h"
#include "ns3/simulator.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <utility>

namespace ns3::dml
{

DML_REGISTER(QueuePolicy, Oasis, "oasis");
DML_REGISTER(PlacementPolicy, Oasis, "oasis");

[[maybe_unused]] static const bool g_hasOasis =
    RegisterScheduler("oasis", {{"oasis", "oasis", "reserved"}});

TypeId
Oasis::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::Oasis")
            .SetParent<Object>()
            .SetGroupName("Dml")
            .AddConstructor<Oasis>()
            .AddAttribute("Slot",
                          "How long a job keeps its size and hosts.",
                          TimeValue(Minutes(20)),
                          MakeTimeAccessor(&Oasis::m_slot),
                          MakeTimeChecker(NanoSeconds(1)))
            .AddAttribute("Horizon",
                          "How many slots ahead a job may be booked.",
                          UintegerValue(300),
                          MakeUintegerAccessor(&Oasis::m_horizon),
                          MakeUintegerChecker<uint32_t>(1, 10'000))
            .AddAttribute("End",
                          "The paper's T: no job is planned to finish later. Zero for none.",
                          TimeValue(Time(0)),
                          MakeTimeAccessor(&Oasis::m_end),
                          MakeTimeChecker(Time(0)))
            .AddAttribute("LowestPrice",
                          "How L is estimated: from the utility that has been arriving, which is "
                          "our rule, or by the paper's bound alone.",
                          StringValue("demand"),
                          MakeStringAccessor(&Oasis::m_lowestPrice),
                          MakeChoiceChecker({"demand", "bound"}))
            .AddAttribute("DemandShare",
                          "At L, the whole of a resource costs this share of the arriving utility.",
                          DoubleValue(0.0625),
                          MakeDoubleAccessor(&Oasis::m_demandShare),
                          MakeDoubleChecker<double>(0, 100))
            .AddAttribute("Floor",
                          "For the bound on L, a late job counts as worth at least this part of "
                          "its utility.",
                          DoubleValue(1),
                          MakeDoubleAccessor(&Oasis::m_floor),
                          MakeDoubleChecker<double>(1e-250, 1))
            .AddAttribute("LowFactor",
                          "Multiplies the bound on L, the price on an empty host.",
                          DoubleValue(1),
                          MakeDoubleAccessor(&Oasis::m_lowFactor),
                          MakeDoubleChecker<double>(1e-30, 1e30))
            .AddAttribute("HighFactor",
                          "Multiplies the estimate of U, the price on a full host.",
                          DoubleValue(1),
                          MakeDoubleAccessor(&Oasis::m_highFactor),
                          MakeDoubleChecker<double>(1e-30, 1e30));
    return tid;
}

QueueDecision
Oasis::Admit(const ClusterView& view)
{
    if (!m_planner)
    {
        m_planner.emplace(detail::OasisSettings{m_slot,
                                                m_horizon,
                                                m_end,
                                                m_floor,
                                                m_lowFactor,
                                                m_highFactor,
                                                m_lowestPrice == "demand" ? m_demandShare : 0},
                          view);
    }
    const uint64_t slot = Simulator::Now().GetTimeStep() / m_slot.GetTimeStep();
    QueueDecision decision;
    decision.backfill = true;
    CloseContracts(view);
    FollowLinks(view);
    BookOvertime(slot, view);
    BookArrivals(view, decision);
    FollowBookings(slot, view, decision);
    // If no job has a booking, those that wait need a link to recover and not a slot to end.
    if (std::any_of(m_contracts.begin(), m_contracts.end(), [](const auto& contract) {
            return !contract.second.bookings.empty();
        }))
    {
        decision.wakeAt = m_slot * (slot + 1);
    }
    return decision;
}

void
Oasis::CloseContracts(const ClusterView& view)
{
    for (auto contract = m_contracts.begin(); contract != m_contracts.end();)
    {
        const JobState& job = view.GetJob(contract->first);
        if (job.status == JobStatus::Finished || job.status == JobStatus::Rejected)
        {
            m_planner->Cancel(job.spec, contract->second.bookings);
            contract = m_contracts.erase(contract);
        }
        else
        {
            ++contract;
        }
    }
}

void
Oasis::FollowLinks(const ClusterView& view)
{
    if (std::exchange(m_linkChanges, view.CountLinkChanges()) == view.CountLinkChanges())
    {
        return;
    }
    m_planner->StartAfresh();
    for (auto& [id, contract] : m_contracts)
    {
        m_planner->Renew(view.GetJob(id).spec, contract.bookings);
        contract.mostWorkers = view.GetJob(id).GetMaxWorkers();
    }
}

void
Oasis::BookOvertime(uint64_t slot, const ClusterView& view)
{
    for (auto& [id, contract] : m_contracts)
    {
        if (contract.bookings.lower_bound(slot) != contract.bookings.end())
        {
            continue;
        }
        const JobState& job = view.GetJob(id);
        // Another placement policy may have found no hosts for so many, or they may crowd each
        // other so that no iteration ends in a slot.
        if (!contract.bookings.empty() && job.batchesDone == contract.batchesDone)
        {
            contract.mostWorkers = std::max(contract.mostWorkers / 2, 1U);
        }
        contract.batchesDone = job.batchesDone;
        contract.bookings = m_planner->BookOvertime(job, contract.mostWorkers);
    }
}

void
Oasis::BookArrivals(const ClusterView& view, QueueDecision& decision)
{
    for (const JobId id : view.GetWaiting())
    {
        if (m_contracts.count(id) != 0)
        {
            continue;
        }
        const JobState& job = view.GetJob(id);
        if (!job.spec.placement.workers.empty() || !job.spec.placement.servers.empty() ||
            !job.spec.options->changes.empty())
        {
            throw Error(detail::Concat("the queue oasis books every job's hosts, so job ",
                                       detail::Quote(job.spec.name),
                                       " cannot be placed or changed by hand"));
        }
        if (job.spec.HasRanks())
        {
            throw Error(
                "the queue oasis resizes every job, which the transformer or workload of job " +
                detail::Quote(job.spec.name) + " does not allow");
        }
        if (m_linkChanges > 0 && !m_planner->HasHostsFor(job))
        {
            continue;
        }
        Bookings bookings = m_planner->Book(job);
        if (bookings.empty())
        {
            decision.reject.push_back(id);
            continue;
        }
        decision.promises.push_back({id, m_slot * (bookings.rbegin()->first + 1)});
        m_contracts[id] = {std::move(bookings), {}, 0, job.GetMaxWorkers()};
    }
}

void
Oasis::FollowBookings(uint64_t slot, const ClusterView& view, QueueDecision& decision)
{
    for (auto& [id, contract] : m_contracts)
    {
        const bool isRunning = view.GetJob(id).status == JobStatus::Running;
        const auto booking = contract.bookings.find(slot);
        if (booking == contract.bookings.end())
        {
            if (isRunning)
            {
                decision.preempt.push_back(id);
            }
            continue;
        }
        const Placement& booked = booking->second;
        if (booked.workers != contract.current.workers ||
            booked.servers != contract.current.servers)
        {
            contract.current = booked;
            decision.reshape.push_back({id,
                                        static_cast<uint32_t>(booked.workers.size()),
                                        static_cast<uint32_t>(booked.servers.size())});
        }
        if (!isRunning)
        {
            decision.start.push_back(id);
        }
    }
}

std::vector<NodeId>
Oasis::PlaceWorkers(const JobState& job, const ClusterView& view)
{
    // A link may have lost bandwidth since the slot began.
    const Placement& booked = GetCurrentBooking(job.id);
    const bool isShort =
        view.CountLinkChanges() > 0 && !detail::FirstFit(view).Take(job.spec, booked);
    return isShort ? std::vector<NodeId>() : booked.workers;
}

std::vector<NodeId>
Oasis::PlaceServers(const JobState& job,
                    const std::vector<NodeId>& /*workers*/,
                    const ClusterView& /*view*/)
{
    return GetCurrentBooking(job.id).servers;
}

Bookings
Oasis::GetBookings(JobId job) const
{
    const auto contract = m_contracts.find(job);
    return contract == m_contracts.end() ? Bookings{} : contract->second.bookings;
}

const Placement&
Oasis::GetCurrentBooking(JobId job) const
{
    const auto contract = m_contracts.find(job);
    if (contract == m_contracts.end())
    {
        throw Error("the placement oasis needs the queue oasis, which books the hosts");
    }
    return contract->second.current;
}

} // namespace ns3::dml
