// SPDX-License-Identifier: GPL-2.0-only

#include "dml-htsim-triggers.h"

#include <string_view>

namespace ns3::dml::detail
{

void
HtsimTriggers::ReadDefinition(const WordRows& rows)
{
    const std::vector<std::string_view>& words = rows.GetWords();
    const std::string type = words.size() > 3 && ToLower(words[1]) == "id" ? ToLower(words[3]) : "";
    const bool isBarrier = type == "barrier" && words.size() == 6 && ToLower(words[4]) == "count";
    if (!isBarrier && !(words.size() == 4 && (type == "oneshot" || type == "multishot")))
    {
        rows.FailToMatch("`trigger id K`, and then `oneshot`, `multishot` or `barrier count N`");
    }
    const uint32_t count = isBarrier ? rows.ReadCount(5, "count", UINT32_MAX) : 1;
    if (count == 0)
    {
        rows.Fail("count", "must be at least 1");
    }
    if (!m_triggers
             .emplace(rows.ReadCount(2, "id", UINT32_MAX), Trigger{type == "multishot" ? 0 : count})
             .second)
    {
        rows.Fail("id", "another trigger has it");
    }
}

void
HtsimTriggers::Resolve(std::vector<FlowSpec>& flows,
                       const std::vector<uint32_t>& lines,
                       const std::string& path)
{
    const auto find = [&](uint32_t id, size_t flow) -> Trigger& {
        if (m_triggers.count(id) == 0)
        {
            FileLine{path, lines[flow]}.Fail(
                "",
                Concat("trigger ", id, " is not defined; the file may be cut off"));
        }
        return m_triggers.at(id);
    };
    std::vector<size_t> started;
    for (size_t flow = 0; flow < flows.size(); ++flow)
    {
        if (std::optional<FlowTrigger>& awaited = flows[flow].trigger)
        {
            Trigger& trigger = find(awaited->id, flow);
            awaited->firing = trigger.count > 0 ? trigger.count : trigger.flowsByFiring.size() + 1;
            trigger.flowsByFiring.emplace(awaited->firing, flow);
        }
        else
        {
            started.push_back(flow);
        }
    }
    for (size_t next = 0; next < started.size(); ++next)
    {
        const FlowSpec& flow = flows[started[next]];
        for (const std::optional<uint32_t>& fired :
             {flow.firesOnDelivery, flow.firesOnAcknowledgement})
        {
            if (fired && !flow.isEndless)
            {
                Trigger& trigger = find(*fired, started[next]);
                ++trigger.firings;
                while (const auto waiting = trigger.flowsByFiring.extract(trigger.firings))
                {
                    started.push_back(waiting.mapped());
                }
            }
        }
    }
    for (const auto& [id, trigger] : m_triggers)
    {
        if (const auto left = trigger.flowsByFiring.begin(); left != trigger.flowsByFiring.end())
        {
            FileLine{path, lines[left->second]}.Fail(
                "",
                Concat("the flow never starts: it needs firing ",
                       left->first,
                       " of trigger ",
                       id,
                       ", which fires ",
                       trigger.firings,
                       " times, since flows are missing or wait for each other in a cycle"));
        }
    }
}

} // namespace ns3::dml::detail
