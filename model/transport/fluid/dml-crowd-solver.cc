// SPDX-License-Identifier: GPL-2.0-only

#include "dml-crowd-solver.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{

CrowdSolver::Crossing*
CrowdSolver::Link::Find(const Crowd& crowd)
{
    const auto found = std::find_if(crossings.begin(), crossings.end(), [&](const Crossing& each) {
        return each.crowd == &crowd;
    });
    return found == crossings.end() ? nullptr : &*found;
}

CrowdSolver::CrowdSolver(size_t links, uint32_t leastCrowd, uint32_t patience)
    : m_solver(links),
      m_leastCrowd(leastCrowd),
      m_patience(patience),
      m_links(links)
{
}

void
CrowdSolver::SetCapacity(LinkId link, double capacity)
{
    m_links[link].capacity = capacity;
    MarkStale(link);
}

void
CrowdSolver::Add(Flow& flow)
{
    m_solver.Add(flow);
}

void
CrowdSolver::Remove(Flow& flow)
{
    if (flow.m_crowd != nullptr)
    {
        Leave(flow);
    }
    else
    {
        m_solver.Remove(flow);
    }
}

void
CrowdSolver::Touch(Flow& flow)
{
    if (flow.m_crowd != nullptr)
    {
        Leave(flow);
        m_solver.Add(flow);
    }
    else
    {
        m_solver.Touch(flow);
    }
}

bool
CrowdSolver::HasChanges() const
{
    return m_solver.HasChanges() || !m_staleLinks.empty() || !m_staleCrowds.empty();
}

const CrowdSolver::Changes&
CrowdSolver::Solve()
{
    m_changes.flows.clear();
    m_changes.crowds.clear();
    // Only once, so that a crowd cannot form and break up for ever.
    bool mayGather = true;
    while (HasChanges())
    {
        Refresh();
        const std::vector<MaxMinFlow*>& solved = m_solver.Solve();
        for (MaxMinFlow* flow : solved)
        {
            Review(static_cast<Flow&>(*flow));
        }
        const bool hasCrowds = m_emptyCrowds.size() < m_crowds.size();
        if (!HasChanges() && (hasCrowds || solved.size() >= m_leastCrowd) &&
            std::exchange(mayGather, false))
        {
            Gather(solved);
        }
    }
    return m_changes;
}

void
CrowdSolver::MarkStale(LinkId link)
{
    if (!std::exchange(m_links[link].isStale, true))
    {
        m_staleLinks.push_back(link);
    }
}

void
CrowdSolver::MarkStale(Crowd& crowd)
{
    if (!std::exchange(crowd.isStale, true))
    {
        m_solver.Remove(crowd);
        m_staleCrowds.push_back(&crowd);
    }
}

void
CrowdSolver::Refresh()
{
    for (const LinkId id : m_staleLinks)
    {
        Link& link = m_links[id];
        double reserved = 0;
        for (const Crossing& crossing : link.crossings)
        {
            reserved += crossing.crowd->ceiling * crossing.shares;
        }
        if (!link.isTight && !link.crossings.empty() && reserved >= link.capacity)
        {
            Tighten(id);
        }
        m_solver.SetCapacity(id, link.isTight ? link.capacity : link.capacity - reserved);
        link.isStale = false;
    }
    m_staleLinks.clear();
    for (Crowd* crowd : m_staleCrowds)
    {
        crowd->isStale = false;
        crowd->SetLinks(crowd->tightLinks);
        if (crowd->members.empty())
        {
            m_emptyCrowds.push_back(crowd);
        }
        else
        {
            m_solver.Add(*crowd);
        }
    }
    m_staleCrowds.clear();
}

void
CrowdSolver::Tighten(LinkId id)
{
    m_links[id].isTight = true;
    MarkStale(id);
    for (const Crossing& crossing : m_links[id].crossings)
    {
        MarkStale(*crossing.crowd);
        crossing.crowd->tightLinks[id] = crossing.shares;
    }
}

void
CrowdSolver::Review(Flow& solved)
{
    const LinkId id = solved.GetBottleneck();
    Link* bottleneck = id == MaxMinFlow::NO_LINK ? nullptr : &m_links[id];
    if (!solved.m_isCrowd)
    {
        m_changes.flows.push_back(&solved);
        if (bottleneck != nullptr && !bottleneck->isTight && !bottleneck->crossings.empty())
        {
            Tighten(id);
        }
        return;
    }
    auto& crowd = static_cast<Crowd&>(solved);
    const size_t size = crowd.members.size();
    const bool keptItsSize = size <= 2 * crowd.founders && 2 * size > crowd.founders;
    if (keptItsSize && bottleneck != nullptr && bottleneck->Find(crowd)->members == size)
    {
        crowd.anchor = id;
        m_changes.crowds.push_back(&crowd);
        return;
    }
    constexpr int MOST_SETBACKS = 4;
    uint8_t& setbacks = m_links[crowd.anchor].setbacks;
    setbacks = keptItsSize ? std::min(setbacks + 1, MOST_SETBACKS) : 0;
    while (!crowd.members.empty())
    {
        Touch(*crowd.members.back());
    }
}

void
CrowdSolver::Gather(const std::vector<MaxMinFlow*>& solved)
{
    m_candidates.clear();
    for (MaxMinFlow* each : solved)
    {
        auto& flow = static_cast<Flow&>(*each);
        if (flow.m_isCrowd || flow.GetBottleneck() == MaxMinFlow::NO_LINK)
        {
            continue;
        }
        if (Crowd* crowd = FindCrowd(flow))
        {
            Join(flow, *crowd);
            continue;
        }
        Link& link = m_links[flow.GetBottleneck()];
        link.chances += ++link.candidates == m_leastCrowd ? 1 : 0;
        m_candidates.push_back(&flow);
    }

    std::vector<Crowd*> founded;
    for (Flow* flow : m_candidates)
    {
        Link& link = m_links[flow->GetBottleneck()];
        link.candidates = 0;
        if (link.chances >= m_patience << link.setbacks)
        {
            Crowd* crowd = FindCrowd(*flow);
            Join(*flow, crowd != nullptr ? *crowd : *founded.emplace_back(&FoundCrowd(*flow)));
        }
    }
    for (Crowd* crowd : founded)
    {
        Link& anchor = m_links[crowd->anchor];
        anchor.chances = 0;
        crowd->founders = crowd->members.size();
        // What half of them would get with the link to themselves.
        crowd->ceiling = 2 * anchor.capacity / anchor.Find(*crowd)->shares;
        crowd->limit = std::min(crowd->limit, crowd->ceiling);
    }
}

CrowdSolver::Crowd*
CrowdSolver::FindCrowd(const Flow& flow) const
{
    for (const Crossing& crossing : m_links[flow.GetBottleneck()].crossings)
    {
        if (crossing.crowd->anchor == flow.GetBottleneck() &&
            crossing.crowd->trafficClass == flow.trafficClass)
        {
            return crossing.crowd;
        }
    }
    return nullptr;
}

CrowdSolver::Crowd&
CrowdSolver::FoundCrowd(const Flow& flow)
{
    if (m_emptyCrowds.empty())
    {
        m_emptyCrowds.push_back(&m_crowds.emplace_back());
        m_crowds.back().index = m_crowds.size() - 1;
        m_crowds.back().m_isCrowd = true;
    }
    Crowd& crowd = *m_emptyCrowds.back();
    m_emptyCrowds.pop_back();
    crowd.anchor = flow.GetBottleneck();
    crowd.trafficClass = flow.trafficClass;
    crowd.limit = flow.limit;
    Tighten(crowd.anchor);
    return crowd;
}

void
CrowdSolver::Join(Flow& flow, Crowd& crowd)
{
    m_solver.Remove(flow);
    MarkStale(crowd);
    flow.m_crowd = &crowd;
    flow.m_position = crowd.members.size();
    crowd.members.push_back(&flow);
    crowd.limit = std::min(crowd.limit, flow.limit);
    for (const MaxMinFlow::Use& use : flow.GetUses())
    {
        Link& link = m_links[use.link];
        Crossing* crossing = link.Find(crowd);
        if (crossing == nullptr)
        {
            crossing = &link.crossings.emplace_back(Crossing{&crowd, 0, 0});
        }
        ++crossing->members;
        crossing->shares += use.share;
        if (link.isTight)
        {
            crowd.tightLinks[use.link] = crossing->shares;
        }
        MarkStale(use.link);
    }
}

void
CrowdSolver::Leave(Flow& flow)
{
    Crowd& crowd = *std::exchange(flow.m_crowd, nullptr);
    MarkStale(crowd);
    crowd.members.back()->m_position = flow.m_position;
    crowd.members[flow.m_position] = crowd.members.back();
    crowd.members.pop_back();
    for (const MaxMinFlow::Use& use : flow.GetUses())
    {
        Link& link = m_links[use.link];
        Crossing& crossing = *link.Find(crowd);
        crossing.shares -= use.share;
        if (--crossing.members == 0)
        {
            crossing = link.crossings.back();
            link.crossings.pop_back();
            link.isTight = link.isTight && !link.crossings.empty();
            crowd.tightLinks.erase(use.link);
        }
        else if (link.isTight)
        {
            crowd.tightLinks[use.link] = crossing.shares;
        }
        MarkStale(use.link);
    }
}

} // namespace ns3::dml::detail
