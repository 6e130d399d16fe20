// SPDX-License-Identifier: GPL-2.0-only

#include "dml-background-traffic.h"

#include "ns3/dml-compat.h"
#include "ns3/dml-error.h"
#include "ns3/dml-reach.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <set>

namespace ns3::dml
{
namespace
{

void
CheckIncasts(const Incasts& incasts, const std::vector<NodeId>& hosts, const Topology& topology)
{
    size_t others = hosts.size() - 1;
    if (incasts.destination)
    {
        topology.RequireHost(*incasts.destination, "dst");
        others = hosts.size() - std::count(hosts.begin(), hosts.end(), *incasts.destination);
    }
    if (incasts.senders == 0 || incasts.senders > others)
    {
        throw Error("senders",
                    detail::Concat("must be at least 1, and at most the ",
                                   others,
                                   " hosts besides the receiver"));
    }
    if (incasts.bytes == 0)
    {
        throw Error("size", "a flow needs at least one byte");
    }
    if (!incasts.every.IsStrictlyPositive())
    {
        throw Error("every", "must be above zero");
    }
}

void
CheckBackgroundRoutes(const BackgroundSpec& spec,
                      const std::vector<NodeId>& hosts,
                      const Topology& topology)
{
    const detail::Reach reach(topology);
    if (reach.IsFull())
    {
        return;
    }
    const auto* incasts = std::get_if<Incasts>(&spec.pattern);
    const bool hasOneReceiver = incasts != nullptr && incasts->destination;
    for (const NodeId to : hasOneReceiver ? std::vector{*incasts->destination} : hosts)
    {
        for (const NodeId from : hosts)
        {
            reach.RequireRoute(from, to, "hosts");
        }
    }
}

} // namespace

void
detail::CheckBackground(const BackgroundSpec& spec, const Topology& topology, uint32_t classes)
{
    std::set<NodeId> seen;
    for (const NodeId host : spec.hosts)
    {
        topology.RequireHost(host, "hosts");
        if (!seen.insert(host).second)
        {
            throw Error("hosts", Concat("host ", host, " is listed twice"));
        }
    }
    const std::vector<NodeId>& hosts = spec.hosts.empty() ? topology.GetHosts() : spec.hosts;
    if (const auto* incasts = std::get_if<Incasts>(&spec.pattern))
    {
        CheckIncasts(*incasts, hosts, topology);
    }
    else if (const double load = std::get<PoissonFlows>(spec.pattern).load;
             !(load > 0 && load <= 1))
    {
        throw Error("load", "must be above 0 and at most 1; half the hosts' rate is 0.5");
    }
    else if (hosts.size() < 2)
    {
        throw Error("hosts", "flows need at least two hosts");
    }
    CheckBackgroundRoutes(spec, hosts, topology);
    if (spec.start.IsStrictlyNegative())
    {
        throw Error("start", "is negative");
    }
    if (spec.until && *spec.until <= spec.start)
    {
        throw Error("until", "must be after start");
    }
    CheckClass(spec.priority.value_or(0), classes);
}

NS_OBJECT_ENSURE_REGISTERED(BackgroundTraffic);

TypeId
BackgroundTraffic::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::BackgroundTraffic").SetParent<Object>().SetGroupName("Dml");
    return tid;
}

BackgroundTraffic::BackgroundTraffic(const Ptr<Transport>& transport,
                                     BackgroundSpec spec,
                                     uint32_t stream)
    : m_spec(std::move(spec)),
      // Labels of its own, so that its flows' paths are unrelated to those of other flows.
      m_flows(CreateObject<FlowSet>(transport, (uint64_t{stream} + 1) << 40)),
      m_draws(detail::RandomUse::Background, stream)
{
    transport->RequireLive();
    const Topology& topology = transport->GetTopology();
    detail::CheckBackground(m_spec, topology, transport->GetClassCount());
    if (m_spec.hosts.empty())
    {
        m_spec.hosts = topology.GetHosts();
    }
    double sum = 0;
    for (const NodeId host : m_spec.hosts)
    {
        for (const LinkId link : topology.GetLinksFrom(host))
        {
            sum += topology.GetLinks()[link].rate;
        }
        m_summedRates.push_back(sum);
    }
    if (const auto* flows = std::get_if<PoissonFlows>(&m_spec.pattern))
    {
        m_meanGap = flows->sizes.GetMean() / GetByteRate();
    }
}

void
BackgroundTraffic::Start()
{
    Stop();
    m_next = std::max(m_spec.start, Simulator::Now()).GetTimeStep();
    ScheduleNext();
}

void
BackgroundTraffic::Stop()
{
    ++m_spell;
}

void
BackgroundTraffic::ScheduleNext()
{
    // The hosts' Poisson streams add up to one, which needs a single pending event.
    if (m_meanGap > 0)
    {
        m_next += m_draws.Exponential(m_meanGap) * detail::TicksPerSecond();
    }
    m_isExhausted = m_next >= (m_spec.until ? m_spec.until->GetTimeStep() : detail::LONGEST_TIME);
    if (!m_isExhausted)
    {
        detail::ScheduleAction(TimeStep(static_cast<uint64_t>(m_next)) - Simulator::Now(),
                               [self = Ptr<BackgroundTraffic>(this), spell = m_spell] {
                                   if (spell == self->m_spell)
                                   {
                                       self->Offer();
                                   }
                               });
    }
}

void
BackgroundTraffic::Offer()
{
    if (const auto* incasts = std::get_if<Incasts>(&m_spec.pattern))
    {
        OfferIncast(*incasts);
        m_next += incasts->every.GetTimeStep();
    }
    else
    {
        OfferFlow(std::get<PoissonFlows>(m_spec.pattern));
    }
    ScheduleNext();
}

void
BackgroundTraffic::OfferFlow(const PoissonFlows& pattern)
{
    const std::vector<NodeId>& hosts = m_spec.hosts;
    const size_t source = std::upper_bound(m_summedRates.begin(),
                                           m_summedRates.end() - 1,
                                           m_draws.Uniform() * m_summedRates.back()) -
                          m_summedRates.begin();
    const size_t destination = (source + 1 + m_draws.Below(hosts.size() - 1)) % hosts.size();
    AddFlow(hosts[source], hosts[destination], pattern.sizes.GetQuantile(m_draws.Uniform()));
}

void
BackgroundTraffic::OfferIncast(const Incasts& pattern)
{
    std::vector<NodeId> hosts = m_spec.hosts;
    const NodeId destination =
        pattern.destination ? *pattern.destination : hosts[m_draws.Below(hosts.size())];
    hosts.erase(std::remove(hosts.begin(), hosts.end(), destination), hosts.end());
    // std::sample would draw differently in each standard library.
    for (size_t i = 0; i < pattern.senders; ++i)
    {
        std::swap(hosts[i], hosts[i + m_draws.Below(hosts.size() - i)]);
        AddFlow(hosts[i], destination, pattern.bytes);
    }
}

void
BackgroundTraffic::AddFlow(NodeId source, NodeId destination, uint64_t bytes)
{
    m_flows->Add(
        {source, destination, bytes, Simulator::Now(), m_spec.priority, m_spec.congestionControl});
}

const BackgroundSpec&
BackgroundTraffic::GetSpec() const
{
    return m_spec;
}

Ptr<FlowSet>
BackgroundTraffic::GetFlows() const
{
    return m_flows;
}

bool
BackgroundTraffic::IsDone() const
{
    return m_isExhausted && m_flows->IsDone();
}

double
BackgroundTraffic::GetByteRate() const
{
    if (const auto* incasts = std::get_if<Incasts>(&m_spec.pattern))
    {
        return incasts->senders * static_cast<double>(incasts->bytes) / incasts->every.GetSeconds();
    }
    return std::get<PoissonFlows>(m_spec.pattern).load * m_summedRates.back() / 8;
}

} // namespace ns3::dml
