// SPDX-License-Identifier: GPL-2.0-only

#include "dml-python-part.h"

#include "ns3/dml-policies.h"
#include "ns3/simulator.h"

namespace ns3::dml::python
{
namespace
{

using Hosts = std::vector<NodeId>;

std::optional<Time>
ReadOptionalTime(const py::object& seconds, const char* what)
{
    return seconds.is_none() ? std::nullopt
                             : std::optional(FromSeconds(seconds.cast<double>(), what));
}

/// Offers every role. The registry hands it out only for those that its class has.
class PythonPolicy : public QueuePolicy,
                     public PlacementPolicy,
                     public PriorityPolicy,
                     public PythonPart
{
  public:
    QueueDecision Admit(const ClusterView& view) override
    {
        const py::gil_scoped_acquire held;
        const py::tuple answer = GetAdapter(*this).attr("admit")(WrapView(ViewLoan(view)));
        QueueDecision decision{answer[0].cast<std::vector<JobId>>(),
                               answer[1].cast<bool>(),
                               answer[2].cast<std::vector<JobId>>(),
                               answer[3].cast<std::vector<JobId>>()};
        for (const py::handle item : answer[4])
        {
            const auto [job, workers, servers, hosts, serverHosts] =
                item.cast<std::tuple<JobId, uint32_t, uint32_t, Hosts, Hosts>>();
            decision.reshape.push_back({job, workers, servers, {hosts, serverHosts}});
        }
        decision.wakeAt = ReadOptionalTime(answer[5], "wake_at");
        return decision;
    }

    Hosts PlaceWorkers(const JobState& job, const ClusterView& view) override
    {
        const py::gil_scoped_acquire held;
        return GetAdapter(*this)
            .attr("place_workers")(JobState(job), WrapView(ViewLoan(view)))
            .cast<Hosts>();
    }

    Hosts PlaceServers(const JobState& job, const Hosts& workers, const ClusterView& view) override
    {
        const py::gil_scoped_acquire held;
        const py::object answer = GetAdapter(*this).attr(
            "place_servers")(JobState(job), workers, WrapView(ViewLoan(view)));
        return answer.is_none() ? PlacementPolicy::PlaceServers(job, workers, view)
                                : answer.cast<Hosts>();
    }

    std::vector<double> ShareParameters(const JobState& job,
                                        const Placement& placement,
                                        const ClusterView& view) override
    {
        const py::gil_scoped_acquire held;
        return GetAdapter(*this)
            .attr("share_parameters")(JobState(job),
                                      placement.workers,
                                      placement.servers,
                                      WrapView(ViewLoan(view)))
            .cast<std::vector<double>>();
    }

    TrafficDecision PlanTraffic(const ClusterView& view) override
    {
        if (!PlansTraffic())
        {
            return {};
        }
        const py::gil_scoped_acquire held;
        const py::tuple answer = GetAdapter(*this).attr("plan_traffic")(WrapView(ViewLoan(view)));
        TrafficDecision decision{{}, ReadOptionalTime(answer[1], "wake_at")};
        for (const py::handle item : answer[0])
        {
            const auto plan = item.cast<py::tuple>();
            decision.plans.push_back({plan[0].cast<JobId>(),
                                      plan[1].cast<std::optional<double>>(),
                                      ReadOptionalTime(plan[2], "delay"),
                                      plan[3].cast<std::vector<uint32_t>>(),
                                      std::nullopt,
                                      plan[4].cast<std::optional<uint64_t>>()});
        }
        return decision;
    }

    std::vector<PriorityDecision> Prioritize(const ClusterView& view) override
    {
        const py::gil_scoped_acquire held;
        const py::object answer = GetAdapter(*this).attr("prioritize")(WrapView(ViewLoan(view)));
        std::vector<PriorityDecision> decisions;
        for (const py::handle item : answer)
        {
            const auto [job, trafficClass] = item.cast<std::pair<JobId, uint32_t>>();
            decisions.push_back({job, trafficClass});
        }
        return decisions;
    }

  private:
    /// Asked once, so that a class without the method pays nothing for it.
    bool PlansTraffic()
    {
        if (!m_plansTraffic)
        {
            const py::gil_scoped_acquire held;
            m_plansTraffic = GetAdapter(*this).attr("plans_traffic")().cast<bool>();
        }
        return *m_plansTraffic;
    }

    std::optional<bool> m_plansTraffic;
};

} // namespace

TypeId
DefinePolicy(TypeId type)
{
    return type.SetParent<Object>().AddConstructor<PythonPolicy>();
}

} // namespace ns3::dml::python
