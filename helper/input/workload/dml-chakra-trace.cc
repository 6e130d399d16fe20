// SPDX-License-Identifier: GPL-2.0-only

#include "dml-chakra-nodes.h"
#include "dml-workload-formats.h"

#include "ns3/dml-text-file.h"
#include "ns3/dml-units.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <numeric>
#include <regex>
#include <set>
#include <unordered_map>
#include <utility>

namespace ns3::dml::detail
{

namespace
{

/// The prefix and the rank.
std::optional<std::pair<std::string, uint32_t>>
SplitChakraName(const std::string& name)
{
    static const std::regex ending(R"(\.(\d{1,6})\.et(\.gz)?$)");
    std::smatch match;
    return std::regex_search(name, match, ending)
               ? std::optional(
                     std::pair<std::string, uint32_t>(match.prefix(), std::stoul(match[1])))
               : std::nullopt;
}

std::vector<std::string>
ListChakraFiles(const std::filesystem::path& given)
{
    const auto own = SplitChakraName(given.filename());
    if (!own)
    {
        return {given};
    }
    std::map<uint32_t, std::string> files;
    std::error_code ignored;
    for (const auto& entry :
         std::filesystem::directory_iterator(given.parent_path() / ".", ignored))
    {
        if (const auto name = SplitChakraName(entry.path().filename());
            name && name->first == own->first)
        {
            // Of a file and its gzipped copy, the shorter name.
            const std::string path = given.parent_path() / entry.path().filename();
            std::string& kept = files.try_emplace(name->second, path).first->second;
            kept = std::min(kept, path);
        }
    }
    files[own->second] = given;
    std::vector<std::string> paths;
    for (const auto& [rank, path] : files)
    {
        if (rank != paths.size())
        {
            throw LocatedError(given,
                               "",
                               Concat("rank ",
                                      paths.size(),
                                      " is missing: there is no file ",
                                      Quote(Concat(own->first, '.', paths.size(), ".et"))));
        }
        paths.push_back(path);
    }
    return paths;
}

class ChakraReader
{
  public:
    ChakraReader(const std::string& path, const WorkloadFileOptions& options)
        : m_paths(options.replicates ? std::vector{path} : ListChakraFiles(path)),
          m_replicates(options.replicates),
          m_firstDimension(options.firstDimension)
    {
        if (!options.groups.empty())
        {
            const auto groups =
                nlohmann::json::parse(ReadTextFile(options.groups, WorkloadFile::MAX_BYTES),
                                      nullptr,
                                      false);
            if (!groups.is_object())
            {
                throw LocatedError(options.groups,
                                   "",
                                   R"(expected JSON such as {"1": [0, 1], "2": [2, 3]})");
            }
            for (const auto& [name, ranks] : groups.items())
            {
                m_members.emplace(name, ListMembers(name, ranks));
            }
        }
    }

    WorkloadFile Read()
    {
        for (const std::string& path : m_paths)
        {
            const std::string bytes = ReadFileBytes(path, WorkloadFile::MAX_BYTES);
            InFile(path, [&] { ReadRank(bytes); });
        }
        InFile(m_paths.front(), [&] { FillGroups(); });
        MatchSizes();
        const auto checked =
            MakeFixedWorkload(std::make_shared<const RankPrograms>(std::move(m_all)),
                              m_paths.front());
        if (m_paths.size() == 1 && !m_groups.empty() && !m_replicates)
        {
            Warn(m_paths.front() + ": the trace has one rank, so its collectives send nothing; "
                                   "`replicate: true` runs it on each worker");
        }
        WorkloadFile file;
        file.model.workload = std::make_shared<Workload>(Workload{
            m_replicates ? 0 : checked->ranks,
            1,
            [checked, rooflines = m_rooflines, replicates = m_replicates](uint32_t workers,
                                                                          const HostSpec& host) {
                const std::shared_ptr<const RankPrograms> programs =
                    checked->build(replicates ? 1 : workers, host);
                return Fit(programs, rooflines, workers, host.gpu);
            }});
        file.format = "chakra";
        file.description =
            Concat("a Chakra trace; ranks: ",
                   m_paths.size(),
                   "; nodes: ",
                   m_nodes,
                   "; process groups: ",
                   m_groups.size(),
                   m_unorderedRanks > 0
                       ? Concat("; the control dependencies of ",
                                m_unorderedRanks,
                                " ranks are ignored, since they name missing nodes or form a cycle")
                       : "",
                   m_rooflines.empty()
                       ? ""
                       : "; compute without a duration is timed by its num_ops and tensor_size");
        file.paths = m_paths;
        return file;
    }

  private:
    /// A rank runs one CPU node, one GPU node and one send at a time.
    enum Stream : uint8_t
    {
        CPU = 1,
        GPU,
        SENDS,
    };

    /// Each the id of a node, and the operation that waits for it.
    using Dependencies = std::vector<std::pair<uint64_t, OperationId>>;

    /// A compute node that has no duration.
    struct Roofline
    {
        uint32_t rank;
        OperationId id;
        double flops;
        double bytes;
    };

    template <typename Action>
    static void InFile(const std::string& path, Action action)
    {
        try
        {
            action();
        }
        catch (const Error& error)
        {
            throw LocatedError(path, "", error.what());
        }
    }

    /// Gives the programs what depends on the GPU, and on the workers if they all run one.
    static std::shared_ptr<const RankPrograms> Fit(const std::shared_ptr<const RankPrograms>& read,
                                                   const std::vector<Roofline>& rooflines,
                                                   uint32_t workers,
                                                   const GpuSpec& gpu)
    {
        if (rooflines.empty() && read->ranks.size() == workers)
        {
            return read;
        }
        const auto programs = std::make_shared<RankPrograms>(*read);
        for (const Roofline& node : rooflines)
        {
            const double seconds =
                std::max(node.flops / (gpu.flops * gpu.efficiency),
                         8 * node.bytes / (gpu.memoryRate * gpu.memoryEfficiency));
            programs->programs[node.rank].operations[node.id].amount =
                Operation::MakeCompute(1e9 * seconds).amount;
        }
        if (programs->ranks.size() < workers)
        {
            std::vector<Operation>& operations = programs->programs.front().operations;
            CheckOperationCount(0, static_cast<double>(operations.size()) * workers);
            programs->ranks.resize(workers);
            for (std::vector<uint32_t>& group : programs->groups)
            {
                group.resize(workers);
                std::iota(group.begin(), group.end(), 0);
            }
            for (Operation& operation : operations)
            {
                JoinShards(operation, workers);
            }
        }
        return programs;
    }

    /// Chakra gives a rank's input, which for an all-gather is its shard.
    static void JoinShards(Operation& operation, size_t ranks)
    {
        if (operation.kind == Operation::Kind::Collective &&
            operation.collective == CollectiveKind::AllGather)
        {
            operation.amount = Operation::MakeCompute(static_cast<double>(operation.amount) *
                                                      static_cast<double>(ranks))
                                   .amount;
        }
    }

    void ReadRank(const std::string& bytes)
    {
        Program program;
        std::unordered_map<uint64_t, OperationId> ids;
        Dependencies dependencies;
        Dependencies controls;
        const size_t firstRoofline = m_rooflines.size();
        ParseChakraNodes(bytes, [&](ChakraNode node) {
            const OperationId id = program.operations.size();
            CheckOperationCount(++m_nodes, 0);
            try
            {
                if (!ids.emplace(node.id, id).second)
                {
                    throw Error("its id is given twice");
                }
                program.operations.push_back(Convert(node, id));
            }
            catch (const Error& error)
            {
                throw Error(Concat("node ", node.id, ' ', Quote(node.name), ": ", error.what()));
            }
            constexpr size_t LONGEST_NAME = 60;
            program.operations.back().label = program.labels.size();
            program.labels.push_back(Concat(node.name.substr(0, LONGEST_NAME),
                                            node.name.empty() ? "" : " ",
                                            '#',
                                            node.id));
            for (const uint64_t before : node.dataDependencies)
            {
                dependencies.emplace_back(before, id);
            }
            for (const uint64_t before : node.controlDependencies)
            {
                controls.emplace_back(before, id);
            }
        });
        for (const auto& [before, after] : dependencies)
        {
            if (ids.count(before) == 0)
            {
                throw Error(Concat(program.Describe(after),
                                   " depends on node ",
                                   before,
                                   ", which is missing; the file may be cut off"));
            }
            program.edges.push_back({ids[before], after});
        }
        m_unorderedRanks += controls.empty() || TryToAdd(controls, ids, program) ? 0 : 1;
        const std::vector<OperationId> places = PutInOrder(program);
        for (size_t index = firstRoofline; index < m_rooflines.size(); ++index)
        {
            m_rooflines[index].id = places[m_rooflines[index].id];
        }
        m_all.ranks.push_back({static_cast<uint32_t>(m_all.programs.size())});
        m_all.programs.push_back(std::move(program));
    }

    /// PyTorch's converter writes the calling operator as a control dependency, which orders
    /// nothing.
    static bool TryToAdd(const Dependencies& controls,
                         const std::unordered_map<uint64_t, OperationId>& ids,
                         Program& program)
    {
        if (!std::all_of(controls.begin(), controls.end(), [&](const auto& control) {
                return ids.count(control.first) != 0;
            }))
        {
            return false;
        }
        for (const auto& [before, after] : controls)
        {
            program.edges.push_back({ids.at(before), after});
        }
        try
        {
            program.Sort();
            return true;
        }
        catch (const Error&)
        {
            program.edges.resize(program.edges.size() - controls.size());
            return false;
        }
    }

    /// Sorts the operations, and has each group's collectives follow each other, as in NCCL.
    /// @return Each operation's new id.
    static std::vector<OperationId> PutInOrder(Program& program)
    {
        std::vector<OperationId> places(program.operations.size());
        std::vector<Operation> sorted;
        for (const OperationId id : program.Sort())
        {
            places[id] = sorted.size();
            sorted.push_back(program.operations[id]);
        }
        program.operations = std::move(sorted);
        for (Program::Edge& edge : program.edges)
        {
            edge = {places[edge.before], places[edge.after]};
        }
        std::map<uint32_t, OperationId> latest;
        for (OperationId id = 0; id < places.size(); ++id)
        {
            if (const Operation& operation = program.operations[id];
                operation.kind == Operation::Kind::Collective &&
                !latest.emplace(operation.target, id).second)
            {
                program.edges.push_back({std::exchange(latest[operation.target], id), id});
            }
        }
        return places;
    }

    Operation Convert(const ChakraNode& node, OperationId id)
    {
        enum Type : uint8_t
        {
            METADATA = 1,
            COMPUTE = 4,
            SEND,
            RECEIVE,
            COLLECTIVE,
        };

        if (node.type > COLLECTIVE)
        {
            throw Error(Concat("its type, ", node.type, ", is not known"));
        }
        if (node.type <= METADATA)
        {
            ReadGroupList(node.inputs);
            return {};
        }
        const bool isOnCpu = node.FindCount("is_cpu_op").value_or(0) != 0;
        // PyTorch also lists the call that starts a transfer, with no size.
        if (node.type >= SEND && !(isOnCpu && !node.FindCount("comm_size")))
        {
            return node.type == COLLECTIVE ? ConvertCollective(node)
                                           : ConvertMessage(node, node.type == SEND);
        }
        Operation compute = Operation::MakeCompute(1e3 * static_cast<double>(node.microseconds));
        compute.stream = isOnCpu ? CPU : GPU;
        compute.isOnCpu = isOnCpu;
        if (const std::optional<uint64_t> flops = node.FindCount("num_ops");
            node.microseconds == 0 && (flops || node.type < COMPUTE))
        {
            m_rooflines.push_back({static_cast<uint32_t>(m_all.ranks.size()),
                                   id,
                                   static_cast<double>(flops.value_or(0)),
                                   static_cast<double>(node.FindCount("tensor_size").value_or(0))});
        }
        return compute;
    }

    static uint64_t RequireCount(const ChakraNode& node,
                                 const std::string& attribute,
                                 uint64_t most)
    {
        const std::optional<uint64_t> count = node.FindCount(attribute);
        if (!count || *count > most)
        {
            throw Error(count ? Concat("its ", attribute, " is above ", most)
                              : "it has no " + attribute);
        }
        return *count;
    }

    Operation ConvertMessage(const ChakraNode& node, bool isSend) const
    {
        if (m_replicates)
        {
            throw Error("a trace with sends and receives cannot be replicated");
        }
        const uint32_t peer =
            RequireCount(node, isSend ? "comm_dst" : "comm_src", Operation::ANY - 1);
        const uint32_t tag =
            node.FindCount("comm_tag") ? RequireCount(node, "comm_tag", Operation::ANY - 1) : 0;
        Operation message =
            Operation::MakeMessage(isSend ? Operation::Kind::Send : Operation::Kind::Receive,
                                   peer,
                                   tag,
                                   isSend ? RequireCount(node, "comm_size", INT64_MAX) : 0,
                                   TrafficKind::Other);
        message.stream = isSend ? SENDS : 0;
        return message;
    }

    Operation ConvertCollective(const ChakraNode& node)
    {
        // A reduce is a broadcast's chain, backwards.
        constexpr uint64_t BARRIER = 9;
        static const std::map<uint64_t, CollectiveKind> kinds{{0, CollectiveKind::AllReduce},
                                                              {1, CollectiveKind::Broadcast},
                                                              {2, CollectiveKind::AllGather},
                                                              {5, CollectiveKind::Broadcast},
                                                              {6, CollectiveKind::AllToAll},
                                                              {7, CollectiveKind::ReduceScatter},
                                                              {8, CollectiveKind::ReduceScatter},
                                                              {BARRIER, CollectiveKind::AllReduce}};
        const uint64_t type = RequireCount(node, "comm_type", BARRIER);
        if (kinds.count(type) == 0)
        {
            throw Error(
                "a gather or a scatter is not supported, since Chakra does not name its root");
        }
        const auto text = node.texts.find("pg_name");
        const std::string name = text != node.texts.end()
                                     ? text->second
                                     : std::to_string(node.FindCount("pg_name").value_or(0));
        const uint32_t group =
            m_groups
                .try_emplace(name.empty() || name == "0" ? FindDimensionGroup(node.dimensions)
                                                         : name,
                             m_groups.size())
                .first->second;
        const uint64_t bytes = type == BARRIER ? 1 : RequireCount(node, "comm_size", INT64_MAX);
        return Operation::MakeCollective(kinds.at(type),
                                         group,
                                         static_cast<double>(bytes),
                                         TrafficKind::Other);
    }

    /// The name of the present rank's group in those dimensions of ASTRA-sim's network.
    std::string FindDimensionGroup(const std::vector<uint64_t>& involved)
    {
        if (std::count(involved.begin(), involved.end(), 0) == 0)
        {
            return "0";
        }
        if (m_firstDimension == 0 || m_replicates)
        {
            throw Error("its involved_dim leaves out a dimension of ASTRA-sim's network; give the "
                        "ranks in the first of two as `first_dimension`, without `replicate`");
        }
        const uint32_t own = m_all.ranks.size();
        const bool spansFirst = involved[0] != 0;
        const bool spansSecond = involved.size() > 1 && involved[1] != 0;
        std::string name = Concat("at ",
                                  spansFirst ? "any" : Concat(own % m_firstDimension),
                                  ", ",
                                  spansSecond ? "any" : Concat(own / m_firstDimension));
        const auto [members, isNew] = m_members.try_emplace(name);
        for (uint32_t rank = 0; isNew && rank < m_paths.size(); ++rank)
        {
            if ((spansFirst || rank % m_firstDimension == own % m_firstDimension) &&
                (spansSecond || rank / m_firstDimension == own / m_firstDimension))
            {
                members->second.push_back(rank);
            }
        }
        return name;
    }

    /// PyTorch's metadata node has a JSON list, within two more characters at each end.
    void ReadGroupList(const std::string& inputs)
    {
        const auto list =
            nlohmann::json::parse(inputs.size() > 4 ? inputs.substr(2, inputs.size() - 4) : "",
                                  nullptr,
                                  false);
        for (const nlohmann::json& group : list)
        {
            if (group.is_object() && group.contains("pg_name") && group["pg_name"].is_string() &&
                group.contains("ranks"))
            {
                m_members.emplace(group["pg_name"], ListMembers(group["pg_name"], group["ranks"]));
            }
        }
    }

    static std::vector<uint64_t> ListMembers(const std::string& name, const nlohmann::json& ranks)
    {
        if (!ranks.is_array() ||
            !std::all_of(ranks.begin(), ranks.end(), [](const nlohmann::json& rank) {
                return rank.is_number_unsigned();
            }))
        {
            throw Error("the process group " + Quote(name) + " is no list of ranks");
        }
        return ranks;
    }

    void FillGroups()
    {
        m_all.groups.resize(m_groups.size());
        for (const auto& [name, id] : m_groups)
        {
            if (name != "0" && (m_replicates || m_members.count(name) == 0))
            {
                throw Error("the process group " + Quote(name) +
                            (m_replicates
                                 ? " cannot be replicated"
                                 : " is not defined; name a JSON file with its ranks as `groups`"));
            }
            std::vector<uint32_t>& group = m_all.groups[id];
            for (const uint64_t rank : m_replicates ? std::vector<uint64_t>() : m_members[name])
            {
                if (rank >= m_paths.size())
                {
                    throw Error(Concat("the process group ",
                                       Quote(name),
                                       " has rank ",
                                       rank,
                                       ", whose file is missing"));
                }
                group.push_back(rank);
            }
            if (std::set(group.begin(), group.end()).size() < group.size())
            {
                throw Error("the process group " + Quote(name) + " has a rank twice");
            }
            if (group.empty())
            {
                group.resize(m_paths.size());
                std::iota(group.begin(), group.end(), 0);
            }
        }
    }

    /// Ranks may give one collective different sizes, and all then wait for the largest.
    void MatchSizes()
    {
        std::map<std::pair<uint32_t, uint32_t>, uint64_t> largest;
        bool haveGrown = false;
        for (const bool isKnown : {false, true})
        {
            for (Program& program : m_all.programs)
            {
                std::map<uint32_t, uint32_t> turns;
                for (Operation& operation : program.operations)
                {
                    if (operation.kind == Operation::Kind::Collective)
                    {
                        uint64_t& bytes = largest[{operation.target, turns[operation.target]++}];
                        haveGrown = haveGrown || bytes > operation.amount;
                        operation.amount = bytes = std::max(bytes, operation.amount);
                        JoinShards(operation, isKnown ? m_all.groups[operation.target].size() : 1);
                    }
                }
            }
        }
        if (haveGrown)
        {
            Warn(m_paths.front() +
                 ": ranks give a collective different sizes, and all of them send the largest");
        }
    }

    std::vector<std::string> m_paths;
    bool m_replicates;
    uint32_t m_firstDimension;
    /// The ranks whose control dependencies cannot be obeyed.
    size_t m_unorderedRanks = 0;
    RankPrograms m_all;
    uint32_t m_nodes = 0;
    /// By name, the groups that are used, and the ranks of those that are defined.
    std::map<std::string, uint32_t> m_groups;
    std::map<std::string, std::vector<uint64_t>> m_members;
    std::vector<Roofline> m_rooflines;
};

} // namespace

bool
IsNamedAsChakra(const std::string& path)
{
    return SplitChakraName(std::filesystem::path(path).filename()).has_value();
}

WorkloadFile
ReadChakraTrace(const std::string& path, const WorkloadFileOptions& options)
{
    return ChakraReader(path, options).Read();
}

} // namespace ns3::dml::detail
