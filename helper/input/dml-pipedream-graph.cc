// SPDX-License-Identifier: GPL-2.0-only

#include "dml-model-formats.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"
#include "ns3/dml-units.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace ns3::dml::detail
{
namespace
{

constexpr std::string_view GRAPH_SEPARATOR = "--";
constexpr size_t MOST_GRAPH_EDGES = 1'000'000;

/// "node9" before "node10", which is the order in which the profiler met them.
struct ByNodeNumber
{
    bool operator()(const std::string& a, const std::string& b) const
    {
        return a.size() != b.size() ? a.size() < b.size() : a < b;
    }
};

struct GraphNode
{
    Layer layer;
    bool isInput = false;
    FileLine place{};
    std::vector<std::string> successors{};
    size_t predecessors = 0;
};

struct GraphEdge
{
    std::string from;
    std::string to;
    FileLine place;
};

using GraphNodes = std::map<std::string, GraphNode, ByNodeNumber>;

std::map<std::string, std::string>
SplitNodeFigures(const std::string& figures)
{
    std::map<std::string, std::string> values;
    for (const std::string& field : SplitWords(figures, ","))
    {
        const size_t equals = field.find('=');
        if (equals == std::string::npos)
        {
            throw Error("expected name=number between commas, with a decimal point, but found " +
                        Quote(Trim(field)));
        }
        const std::string name = ToLower(Trim(field.substr(0, equals)));
        if (!values.emplace(name, Trim(field.substr(equals + 1))).second)
        {
            throw Error(Quote(name) + " is given twice");
        }
    }
    return values;
}

/// @param convert From the number. Its Error, too, is put down to the figure.
template <typename Convert>
auto
GetNodeFigure(const std::map<std::string, std::string>& values,
              const std::string& name,
              Convert convert)
{
    const auto found = values.find(name);
    if (found == values.end())
    {
        throw Error(name, "is missing");
    }
    try
    {
        const double number = ParseReal(found->second);
        if (number < 0)
        {
            throw Error(Quote(found->second) + " is negative");
        }
        return convert(number);
    }
    catch (const Error& error)
    {
        throw Error(name, error.GetCause());
    }
}

/// @param text What follows the node's id: "description -- figures".
GraphNode
ParseGraphNode(const std::string& id, std::string text)
{
    // The optimiser's output adds the pipeline stage, which does not change the model.
    if (const size_t last = text.rfind(GRAPH_SEPARATOR);
        last != std::string::npos && text.find("stage_id", last) != std::string::npos)
    {
        text.resize(last);
    }
    const size_t split = text.rfind(GRAPH_SEPARATOR);
    if (split == std::string::npos)
    {
        throw Error("expected a node, 'id -- description -- figures', or an edge, 'id -- id'");
    }
    const auto values = SplitNodeFigures(text.substr(split + GRAPH_SEPARATOR.size()));
    const auto toTime = [](double milliseconds) { return RoundToTime(milliseconds / 1e3L); };
    const auto toBytes = [](double bytes) {
        if (bytes != std::floor(bytes) || bytes >= 0x1p63)
        {
            throw Error("must be a whole number of bytes, below 2^63");
        }
        return static_cast<uint64_t>(bytes);
    };
    const std::string kind(Trim(text.substr(0, std::min(split, text.find('(')))));
    GraphNode node{{id + ' ' + kind,
                    GetNodeFigure(values, "parameter_size", toBytes),
                    GetNodeFigure(values, "forward_compute_time", toTime),
                    GetNodeFigure(values, "backward_compute_time", toTime)}};
    // "Input", or "Input0" and so on where there are several.
    node.isInput = ToLower(kind.substr(0, kind.find_last_not_of("0123456789") + 1)) == "input" &&
                   node.layer.gradientBytes == 0;
    return node;
}

void
ReadGraphLine(const WordRows& rows, GraphNodes& nodes, std::vector<GraphEdge>& edges)
{
    const std::string_view line = rows.GetText();
    const size_t split = line.find(GRAPH_SEPARATOR);
    const std::string id = ToLower(Trim(line.substr(0, split)));
    const std::string rest(
        split == std::string::npos ? "" : Trim(line.substr(split + GRAPH_SEPARATOR.size())));
    if (!rest.empty() && rest.find_first_of(" \t=") == std::string::npos)
    {
        edges.push_back({id, ToLower(rest), rows.GetPlace()});
    }
    else
    {
        const auto [entry, isNew] = nodes.emplace(id, ParseGraphNode(id, rest));
        if (!isNew)
        {
            throw Error(Concat(Quote(id), " is on line ", entry->second.place.line, " too"));
        }
        entry->second.place = rows.GetPlace();
    }
    if (nodes.size() > ModelProfile::MAX_LAYERS || edges.size() > MOST_GRAPH_EDGES)
    {
        throw Error(Concat("more than the limit of ",
                           ModelProfile::MAX_LAYERS,
                           " nodes or ",
                           MOST_GRAPH_EDGES,
                           " edges"));
    }
}

GraphNodes
ReadGraph(WordRows& rows)
{
    GraphNodes nodes;
    std::vector<GraphEdge> edges;
    do
    {
        ReadGraphLine(rows, nodes, edges);
    } while (rows.Next());
    if (nodes.size() > 1 && edges.empty())
    {
        throw Error("no edges follow the nodes; is the file cut short?");
    }
    for (const GraphEdge& edge : edges)
    {
        for (const std::string& end : {edge.from, edge.to})
        {
            if (nodes.count(end) == 0)
            {
                edge.place.Fail("", "the edge names " + Quote(end) + ", which is not a node");
            }
        }
        nodes[edge.from].successors.push_back(edge.to);
        ++nodes[edge.to].predecessors;
    }
    return nodes;
}

/// Of the nodes whose inputs are ready, the one with the lowest number runs next.
std::vector<Layer>
OrderGraphLayers(GraphNodes nodes)
{
    std::set<std::string, ByNodeNumber> ready;
    for (const auto& [id, node] : nodes)
    {
        if (node.predecessors == 0)
        {
            ready.insert(id);
        }
    }
    std::vector<Layer> layers;
    while (!ready.empty())
    {
        const GraphNode node =
            std::move(nodes.extract(ready.extract(ready.begin()).value()).mapped());
        for (const std::string& successor : node.successors)
        {
            if (--nodes[successor].predecessors == 0)
            {
                ready.insert(successor);
            }
        }
        if (!node.isInput)
        {
            layers.push_back(node.layer);
        }
    }
    if (!nodes.empty())
    {
        nodes.begin()->second.place.Fail("",
                                         Quote(nodes.begin()->first) +
                                             " can never run: the edges form a cycle");
    }
    return layers;
}

} // namespace

bool
BeginsPipeDreamGraph(const WordRows& rows)
{
    const std::string lower = ToLower(rows.GetText());
    return lower.find(GRAPH_SEPARATOR) != std::string::npos &&
           (lower.rfind("node", 0) == 0 || lower.find("_compute_time") != std::string::npos);
}

ModelFile
ParsePipeDreamGraph(WordRows& rows)
{
    ModelFile file;
    file.profile = ModelProfile::FromLayers(file.profile.name, OrderGraphLayers(ReadGraph(rows)));
    file.description = "a PipeDream graph in ms and bytes; Input nodes load data and are left out";
    return file;
}

} // namespace ns3::dml::detail
