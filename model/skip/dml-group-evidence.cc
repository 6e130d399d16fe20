// SPDX-License-Identifier: GPL-2.0-only

#include "dml-group-evidence.h"

#include <algorithm>

namespace ns3::dml::detail
{
namespace
{

Evidence::Job
DescribeNeeds(const GroupMember& member, const Transport& transport, double tolerance)
{
    // Fewer than this say little about a random quantity's variance, or a rare event's frequency.
    constexpr double LEAST_SAMPLES = 24;
    const JobSpec& spec = member.job.spec;
    Evidence::Job job{&member.track};
    job.workers = &member.workerTracks;
    job.jitter = spec.options->jitter;
    const bool isLossy =
        std::any_of(member.resources.begin(), member.resources.end(), [&](SharedResource resource) {
            const std::vector<LinkSpec>& links = transport.GetTopology().GetLinks();
            return resource < links.size() && links[resource].loss > 0;
        });
    job.isRandom = spec.options->jitter > 0 || isLossy;
    // A transport has state, which can take a few iterations to show.
    constexpr double LEAST_ON_NETWORK = 3.5;
    job.leastIterations =
        job.isRandom ? LEAST_SAMPLES : (member.resources.empty() ? 0 : LEAST_ON_NETWORK);
    if (const std::optional<Straggler>& straggler = spec.options->straggler)
    {
        if (const double chance = straggler->chance.value_or(0); chance > 0)
        {
            job.isRandom = true;
            job.leastIterations = LEAST_SAMPLES / std::min(1.0, chance * spec.workers);
        }
        job.leastTicks = 2.0 * spec.workers * straggler->movesEvery.value_or(Time(0)).GetDouble();
    }
    if (TimeValue timeout; isLossy && transport.GetAttributeFailSafe("MinTimeout", timeout))
    {
        // Few losses end in a timeout. One that has not shown in some time may yet come three times
        // in such a time.
        job.leastTicks = std::max(job.leastTicks, 3 * timeout.Get().GetDouble() / tolerance);
    }
    job.hasRareEvents = isLossy || spec.options->straggler || spec.options->staleness > 0;
    // A worker may use up its lead only slowly.
    job.leastIterations = std::max(job.leastIterations, 4.0 * spec.options->staleness);
    if (spec.sync == "ps-async")
    {
        job.isRandom = true;
        job.leastIterations = std::max(job.leastIterations, LEAST_SAMPLES);
    }
    return job;
}

std::vector<Evidence::Contact>
FindContacts(const std::vector<GroupMember*>& members, const Topology& topology)
{
    std::map<LinkId, std::vector<std::pair<size_t, double>>> users;
    for (size_t index = 0; index < members.size(); ++index)
    {
        for (const auto& [link, bytes] : members[index]->job.linkBytes)
        {
            users[link].emplace_back(index,
                                     8 * static_cast<double>(bytes) /
                                         topology.GetLinks()[link].rate * TicksPerSecond());
        }
    }
    std::map<std::pair<size_t, size_t>, Evidence::Contact> closest;
    for (const auto& [link, jobs] : users)
    {
        for (auto a = jobs.begin(); a != jobs.end(); ++a)
        {
            for (auto b = a + 1; b != jobs.end(); ++b)
            {
                Evidence::Contact& contact = closest[{a->first, b->first}];
                if (a->second * b->second >= contact.firstBusy * contact.secondBusy)
                {
                    contact = {a->first, b->first, a->second, b->second};
                }
            }
        }
    }
    std::vector<Evidence::Contact> contacts;
    contacts.reserve(closest.size());
    for (const auto& [pair, contact] : closest)
    {
        contacts.push_back(contact);
    }
    return contacts;
}

} // namespace

Evidence
PrepareEvidence(const std::vector<GroupMember*>& members,
                const Transport& transport,
                double tolerance)
{
    Evidence evidence;
    for (const GroupMember* member : members)
    {
        evidence.jobs.push_back(DescribeNeeds(*member, transport, tolerance));
    }
    evidence.contacts = FindContacts(members, transport.GetTopologyNow());
    return evidence;
}

} // namespace ns3::dml::detail
