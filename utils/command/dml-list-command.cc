// SPDX-License-Identifier: GPL-2.0-only

#include "dml-commands.h"
#include "dml-options.h"

#include "ns3/dml-attribute-defaults.h"
#include "ns3/dml-built-in-models.h"
#include "ns3/dml-collective.h"
#include "ns3/dml-compressor.h"
#include "ns3/dml-congestion-control.h"
#include "ns3/dml-fluid-transport.h"
#include "ns3/dml-iteration-builder.h"
#include "ns3/dml-load-balancer.h"
#include "ns3/dml-plugin.h"
#include "ns3/dml-policies.h"
#include "ns3/dml-rdma-transport.h"
#include "ns3/dml-registry.h"
#include "ns3/dml-sections.h"
#include "ns3/dml-switch-hook.h"
#include "ns3/dml-tcp-transport.h"
#include "ns3/dml-text-table.h"
#include "ns3/dml-text.h"
#include "ns3/tcp-congestion-ops.h"

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <iostream>
#include <map>
#include <regex>
#include <set>

namespace ns3::dml::command
{
namespace
{

using detail::Document;

struct ListedType
{
    std::string name;
    TypeId type;
};

/// One part of the listing: what `print` shows, then types with their attributes.
struct ListedKind
{
    std::string name;
    std::string heading;
    std::vector<ListedType> types;
    void (*print)() = nullptr;
};

void
PrintModelList()
{
    std::vector<detail::TextRow> rows{
        {"  name", "source of the compute time", "layers", "parameters", "gradient", "compute"}};
    for (const detail::BuiltInModel& model : detail::GetBuiltInModels())
    {
        const ModelProfile profile = GetModel(model.name);
        const uint64_t parameters =
            profile.gradientBytes / detail::BuiltInModel::BYTES_PER_PARAMETER;
        rows.push_back({"  " + model.name,
                        model.source,
                        detail::ShowCount(profile.layers->size()),
                        detail::ShowCount(parameters),
                        detail::ShowBytes(profile.gradientBytes),
                        detail::FormatTime(profile.compute)});
    }
    detail::PrintTable(std::cout, rows, 2);
    rows = {{"  transformer", "layers", "hidden", "experts", "parameters", "tokens"}};
    for (const auto& [name, shape] : GetBuiltInTransformers())
    {
        rows.push_back({"  " + name,
                        detail::ShowCount(shape.layers),
                        detail::ShowCount(shape.hidden),
                        detail::ShowCount(shape.experts),
                        detail::ShowCount(static_cast<uint64_t>(shape.Complete().CountWeights())),
                        detail::ShowCount(shape.tokens)});
    }
    std::cout << '\n';
    detail::PrintTable(std::cout, rows, 1);
}

/// The keys of @p resolved that @p known lacks, with their values.
std::string
ShowAddedKeys(const Document& resolved, const Document& known)
{
    std::vector<std::string> added;
    for (const Document& entry : resolved.children)
    {
        if (known.Find(entry.key) == nullptr)
        {
            added.push_back(entry.key + ": " + entry.text);
        }
    }
    return detail::Join(added, ", ");
}

/// Builds a small one as a scenario would, so that the keys and defaults are the reader's own.
void
PrintTopologyKind(const std::string& kind, const std::vector<std::string>& required)
{
    Document source;
    detail::ApplyOverride(source, "topology.kind=" + kind);
    for (const std::string& key : required)
    {
        detail::ApplyOverride(source, "topology." + key + "=4");
    }
    Document resolved;
    detail::Section scenario(source, resolved, kind);
    detail::ReadTopology(scenario);
    std::cout << "  " << kind << "\n      requires " << detail::Join(required, ", ") << "\n      "
              << ShowAddedKeys(*resolved.Find("topology"), *source.Find("topology")) << '\n';
}

void
PrintTopologyList()
{
    PrintTopologyKind("dumbbell", {"hosts_per_side"});
    PrintTopologyKind("fat-tree", {"k"});
    PrintTopologyKind("leaf-spine", {"leaves", "spines", "hosts_per_leaf"});
    PrintTopologyKind("rail", {"hosts", "nics"});
    PrintTopologyKind("star", {"hosts"});
    std::cout << "  file\n      requires file\n      format: auto\n";
}

/// A job's keys, with the defaults that a scenario fills in.
Document
ResolveJobWithSync(const std::string& sync)
{
    Document source;
    detail::ApplyOverride(source, "sync=" + sync);
    Document resolved;
    detail::Section job(source, resolved, sync);
    detail::ReadJobKeys(job);
    return resolved;
}

void
PrintServerSyncs()
{
    const std::vector<std::string> collectives = GetNames<Collective>();
    for (const std::string& sync : detail::ListSyncs())
    {
        if (std::count(collectives.begin(), collectives.end(), sync) == 0)
        {
            std::cout << "  " << sync << "\n      "
                      << ShowAddedKeys(ResolveJobWithSync(sync), ResolveJobWithSync("ring"))
                      << '\n';
        }
    }
}

void
PrintSchedulerList()
{
    for (const std::string& name : GetSchedulerNames())
    {
        const auto [parts, control] = FindScheduler(name);
        std::cout << "  " << name << "\n      queue: " << parts.queue
                  << ", placement: " << parts.placement << ", priority: " << parts.priority
                  << (control.empty() ? "" : ", cc: " + control) << '\n';
    }
}

template <typename Base>
ListedKind
ListKind(const std::string& name, const std::string& heading, void (*print)() = nullptr)
{
    ListedKind kind{name, heading, {}, print};
    for (const std::string& member : GetNames<Base>())
    {
        kind.types.push_back({member, detail::ResolveName(Base::GetTypeId(), name, member, "")});
    }
    return kind;
}

bool
IsSettable(const TypeId::AttributeInformation& attribute)
{
    return (attribute.flags & TypeId::ATTR_CONSTRUCT) != 0 &&
           attribute.supportLevel != TypeId::SupportLevel::OBSOLETE;
}

bool
HasSettings(TypeId type)
{
    for (size_t i = 0; i < type.GetAttributeN(); ++i)
    {
        if (IsSettable(type.GetAttribute(i)))
        {
            return true;
        }
    }
    return false;
}

/// The type and its ancestors.
std::vector<TypeId>
GetLineage(TypeId type)
{
    std::vector<TypeId> lineage{type};
    // ns-3 gives TcpCubic the socket as its parent, by mistake.
    while (lineage.back().HasParent() &&
           lineage.back().GetParent().GetName() != "ns3::TcpSocketBase")
    {
        lineage.push_back(lineage.back().GetParent());
    }
    return lineage;
}

/// Whether it is the module's or a plug-in's, and not ns-3's.
bool
IsOurType(TypeId type)
{
    return type.GetGroupName() == "Dml" || type.GetName().rfind("ns3::", 0) != 0 ||
           type.IsChildOf(SwitchHook::GetTypeId());
}

/// The module's and the plug-ins' types that have attributes and are not chosen by name, such as
/// the switch.
std::vector<ListedType>
ListOtherTypes(const std::vector<ListedKind>& kinds)
{
    std::set<TypeId> shown;
    for (const ListedKind& kind : kinds)
    {
        for (const ListedType& listed : kind.types)
        {
            const std::vector<TypeId> lineage = GetLineage(listed.type);
            shown.insert(lineage.begin(), lineage.end());
        }
    }
    std::vector<ListedType> others;
    for (uint16_t i = 0; i < TypeId::GetRegisteredN(); ++i)
    {
        const TypeId type = TypeId::GetRegistered(i);
        if (IsOurType(type) && HasSettings(type) && shown.count(type) == 0)
        {
            others.push_back({"", type});
        }
    }
    std::sort(others.begin(), others.end(), [](const ListedType& a, const ListedType& b) {
        return a.type.GetName() < b.type.GetName();
    });
    return others;
}

/**
 * Such as " = void (*)(const JobState&)". The registry has only the name of a callback's type, but
 * the accessor's own type is a template over the TracedCallback. Empty if it is not.
 */
std::string
DescribeSignature(const TraceSourceAccessor& accessor)
{
    const std::string type = boost::core::demangle(typeid(accessor).name());
    const std::string opening = "TracedCallback<";
    const size_t begin = type.find(opening);
    if (begin == std::string::npos)
    {
        return "";
    }
    std::string arguments;
    int depth = 1;
    for (const char letter : type.substr(begin + opening.size()))
    {
        depth += letter == '<' ? 1 : (letter == '>' ? -1 : 0);
        if (depth == 0)
        {
            break;
        }
        arguments += letter;
    }
    for (const auto& [pattern, spelling] : std::vector<std::pair<std::string, std::string>>{
             {"ns3::(dml::)?", ""},
             {boost::core::demangle(typeid(uint64_t).name()), "uint64_t"},
             {boost::core::demangle(typeid(uint32_t).name()), "uint32_t"},
             {"([^ ]+) const&", "const $1&"}})
    {
        arguments = std::regex_replace(arguments, std::regex(pattern), spelling);
    }
    return detail::Concat(" = void (*)(", detail::Trim(arguments), ')');
}

void
PrintTraceSourceList()
{
    std::map<std::string, TypeId> types;
    for (uint16_t i = 0; i < TypeId::GetRegisteredN(); ++i)
    {
        const TypeId type = TypeId::GetRegistered(i);
        if (IsOurType(type) && type.GetTraceSourceN() > 0)
        {
            types.emplace(type.GetName(), type);
        }
    }
    for (const auto& [name, type] : types)
    {
        std::cout << "  " << name << '\n';
        for (size_t i = 0; i < type.GetTraceSourceN(); ++i)
        {
            const TypeId::TraceSourceInformation source = type.GetTraceSource(i);
            std::cout << "      " << name << "::" << source.name << ": " << source.callback
                      << DescribeSignature(*source.accessor) << "\n          " << source.help
                      << '\n';
        }
    }
}

std::vector<ListedKind>
GetListedKinds()
{
    std::vector<ListedKind> kinds{
        {"models", "a job's model", {}, PrintModelList},
        ListKind<Collective>("syncs", "a job's sync", PrintServerSyncs),
        ListKind<Compressor>(
            "compressors",
            "a job's compression.kind; beside it, write IndexBytes as index_bytes"),
        ListKind<InterferenceModel>("interference", "hosts.interference, which may also be none"),
        {"topologies",
         "topology.kind, with the defaults when each required key is 4",
         {},
         PrintTopologyList},
        {"transports",
         "network.transport",
         {{"rdma", RdmaTransport::GetTypeId()},
          {"tcp", TcpTransport::GetTypeId()},
          {"fluid", FluidTransport::GetTypeId()}}},
        ListKind<CongestionControl>("cc", "network.cc or a job's cc, with rdma"),
        ListKind<TcpCongestionOps>("tcp-cc", "network.cc or a job's cc, with tcp"),
        ListKind<LoadBalancer>("routing", "network.routing"),
        {"schedulers",
         "scheduler, for which a policy's name may also stand",
         {},
         PrintSchedulerList},
        ListKind<QueuePolicy>("queues", "scheduler.queue"),
        ListKind<PlacementPolicy>("placements", "scheduler.placement"),
        ListKind<PriorityPolicy>("priorities", "scheduler.priority")};
    kinds.push_back({"other", "further settings for attributes", ListOtherTypes(kinds)});
    kinds.push_back({"traces", "trace sources and their callbacks", {}, PrintTraceSourceList});
    return kinds;
}

void
PrintOwnAttributes(TypeId type)
{
    for (size_t i = 0; i < type.GetAttributeN(); ++i)
    {
        const TypeId::AttributeInformation attribute = type.GetAttribute(i);
        if (!IsSettable(attribute))
        {
            continue;
        }
        std::cout << "      " << type.GetAttributeFullName(i) << ": "
                  << detail::FormatDefault(attribute);
        if (attribute.checker->HasUnderlyingTypeInformation())
        {
            const std::string choices = attribute.checker->GetUnderlyingTypeInformation();
            std::cout << (choices.find('|') == std::string::npos ? "" : "  (" + choices + ")");
        }
        std::cout << "\n          " << attribute.help << '\n';
    }
}

void
PrintListedKind(const ListedKind& kind)
{
    std::cout << kind.name << " (" << kind.heading << ")\n";
    if (kind.print != nullptr)
    {
        kind.print();
    }
    for (const auto& [name, type] : kind.types)
    {
        std::cout << "  " << (name.empty() ? "" : name + "  ") << type.GetName() << '\n';
        for (const TypeId& owner : GetLineage(type))
        {
            PrintOwnAttributes(owner);
        }
    }
}

} // namespace

int
List(const Arguments& arguments)
{
    CommandLineWords words = ParseOptions(arguments, {{"plugin", 0, true}});
    if (words.operands.size() > 1)
    {
        throw Error("list takes one kind at most, as in: dml list models");
    }
    for (const std::string& plugin : words.values["plugin"])
    {
        LoadPlugin(plugin);
    }
    std::vector<std::string> names;
    bool hasPrinted = false;
    for (const ListedKind& kind : GetListedKinds())
    {
        names.push_back(kind.name);
        if (words.operands.empty() || words.operands.front() == kind.name)
        {
            std::cout << (hasPrinted ? "\n" : "");
            PrintListedKind(kind);
            hasPrinted = true;
        }
    }
    if (!hasPrinted)
    {
        throw Error(detail::DescribeUnknown("kind", words.operands.front(), names));
    }
    return EXIT_SUCCESS;
}

} // namespace ns3::dml::command
