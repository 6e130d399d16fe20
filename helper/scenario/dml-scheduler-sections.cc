// SPDX-License-Identifier: GPL-2.0-only

#include "dml-sections.h"

#include "ns3/dml-attribute-defaults.h"
#include "ns3/dml-dorm-queue.h"
#include "ns3/dml-fifo-queue.h"
#include "ns3/dml-harmony-network.h"
#include "ns3/dml-plugin.h"
#include "ns3/dml-text.h"

namespace ns3::dml::detail
{
namespace
{

constexpr const char* BACKFILL_ATTRIBUTE = "ns3::dml::FifoQueue::Backfill";
constexpr const char* POLICY_ATTRIBUTE = "ns3::dml::HarmonyPlacement::Policy";

/// The key and the attribute are one setting. scenario.yaml gets the key.
bool
ReadBackfill(Section& scheduler, const std::string& queue, std::optional<bool> attribute)
{
    const bool backfill = scheduler.Get("backfill", FLAG, attribute.value_or(false));
    if (attribute && *attribute != backfill)
    {
        scheduler.Fail("backfill", Concat("contradicts the attribute ", BACKFILL_ATTRIBUTE));
    }
    const TypeId type = Resolve<QueuePolicy>(queue);
    if (backfill && type != FifoQueue::GetTypeId() && !type.IsChildOf(FifoQueue::GetTypeId()))
    {
        scheduler.Fail("backfill", "applies to the queue fifo only");
    }
    return backfill;
}

NamedScheduler
ReadBaseScheduler(const Section& scheduler)
{
    // scenario.yaml names each part instead.
    Document scrap;
    const std::optional<std::string> name = scheduler.RecordingInto(scrap).Find("base", TEXT);
    return name ? scheduler.Blame([&] { return FindScheduler(*name); }, "base") : NamedScheduler();
}

/// The one attribute that names a file, which is relative to the scenario and is checked now.
std::string
ReadPolicyPath(Section& attributes)
{
    std::string path = attributes.Require(POLICY_ATTRIBUTE, TEXT);
    if (path != HarmonyNetwork::SHIPPED)
    {
        path = attributes.RequirePath(POLICY_ATTRIBUTE);
        HarmonyNetwork::Load(path);
    }
    return path;
}

} // namespace

void
ExpandSchedulerName(Document& scenario)
{
    for (Document& entry : scenario.children)
    {
        if (entry.key == "scheduler" && entry.kind == Document::Kind::Scalar)
        {
            entry.children = {{entry.kind, "base", entry.text, {}, entry.line}};
            entry.kind = Document::Kind::Map;
        }
    }
}

NamedScheduler
PeekAtScheduler(const Section& scenario)
{
    Document scrap;
    return ReadBaseScheduler(scenario.RecordingInto(scrap).GetSection("scheduler"));
}

void
ReadScheduler(Section& scenario, Simulation& simulation)
{
    // Read into a scrap, so that `attributes` keeps its place at the end of scenario.yaml.
    Document scrap;
    const std::optional<bool> attribute =
        scenario.RecordingInto(scrap).GetSection("attributes").Find(BACKFILL_ATTRIBUTE, FLAG);

    Section section = scenario.GetSection("scheduler");
    section.AllowOnly({"base", "queue", "placement", "priority", "backfill"});
    SchedulerConfig config = ReadBaseScheduler(section).policies;
    config.queue = section.Get("queue", TEXT, config.queue);
    config.placement = section.Get("placement", TEXT, config.placement);
    config.priority = section.Get("priority", TEXT, config.priority);
    section.Blame([&] { simulation.SetScheduler(config); });
    if (Resolve<QueuePolicy>(config.queue) == DormQueue::GetTypeId() && !HasDormSolver())
    {
        section.Blame([] { RequirePython("the queue dorm"); }, "queue");
    }
    simulation.SetAttribute(BACKFILL_ATTRIBUTE,
                            FLAG.format(ReadBackfill(section, config.queue, attribute)));
}

bool
IsSavedByFirstRelease(const Section& scenario)
{
    Document scrap;
    const Section attributes = scenario.RecordingInto(scrap).GetSection("attributes");
    // A saved scenario pins every attribute of its release. Nobody sets the first three by hand in
    // one scenario, and a comment would not survive an editor.
    return attributes.Has("ns3::dml::Switch::ResumeOffset") &&
           attributes.Has("ns3::dml::Swift::ResetAfter") &&
           attributes.Has("ns3::dml::Timely::HyperFactor") &&
           !(attributes.Has("ns3::dml::Swift::FitBuffer") &&
             attributes.Has("ns3::dml::Switch::EcnCeiling"));
}

void
ReadAttributes(Section& scenario, Simulation& simulation)
{
    Section section = scenario.GetSection("attributes");
    for (const auto& [name, text] : ListModuleDefaults())
    {
        if (name != BACKFILL_ATTRIBUTE)
        {
            section.Record(name, text);
        }
    }
    for (const auto& [name, text] : FIRST_RELEASE_DEFAULTS)
    {
        if (IsSavedByFirstRelease(scenario) && !section.Has(name))
        {
            section.Record(name, text);
            simulation.SetAttribute(name, text);
        }
    }
    for (const std::string& name : section.GetKeys())
    {
        if (name != BACKFILL_ATTRIBUTE && (section.Has(name) || section.IsLeftBlank(name)))
        {
            const auto read = [&] {
                return name == POLICY_ATTRIBUTE ? ReadPolicyPath(section)
                                                : section.Require(name, TEXT);
            };
            section.Blame([&] { simulation.SetAttribute(name, read()); }, name);
        }
    }
}

} // namespace ns3::dml::detail
