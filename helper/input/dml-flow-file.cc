// SPDX-License-Identifier: GPL-2.0-only

#include "dml-flow-file.h"

#include "dml-htsim-triggers.h"
#include "dml-word-rows.h"

#include "ns3/dml-text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

namespace ns3::dml
{
namespace detail
{
namespace
{

/// What the users of HPCC's simulator write for a flow that is not meant to end.
constexpr uint64_t HPCC_ENDLESS_BYTES = 1'000'000'000'000;
/// What htsim gives a flow without `prio`.
constexpr double HTSIM_DEFAULT_PRIO = 2'000'000;

class FlowFileReader
{
  public:
    FlowFileReader(const std::string& path, const FlowFileOptions& options)
        : m_path(path),
          m_options(options),
          m_rows(path, FlowFile::MAX_BYTES)
    {
    }

    FlowFile Read()
    {
        const bool isHtsim = FindHeader();
        m_file.startUnit = m_options.startUnit.value_or(isHtsim ? "ps" : "s");
        RequireKnown("start_unit", "unit", m_file.startUnit, {"s", "ms", "us", "ns", "ps"});
        m_secondsPerUnit = GetSecondsIn(m_file.startUnit);
        m_file.format = isHtsim ? "htsim" : m_options.format;
        m_header = m_rows.GetPlace();
        isHtsim ? ReadHtsim() : ReadHpcc();
        CompareCounts(m_header, m_declared.value_or(0), m_listed, "flow");
        const std::string classes = SetClasses();
        SetLabels();
        m_file.description = Describe() + classes;
        return std::move(m_file);
    }

  private:
    bool IsHtsimHeader() const
    {
        const std::vector<std::string_view>& words = m_rows.GetWords();
        const std::string key =
            words.size() == 2 && BeginsWithNumber(words[1]) ? ToLower(words[0]) : "";
        return key == "nodes" || key == "connections" || key == "triggers" || key == "failures";
    }

    /// Also one that is garbled.
    bool IsHtsimFlow() const
    {
        const std::vector<std::string_view>& words = m_rows.GetWords();
        const auto hasArrow = [](std::string_view word) {
            return word.find("->") != std::string_view::npos;
        };
        const auto has = [&words](std::string_view key) {
            return std::count(words.begin(), words.end(), key) != 0;
        };
        return BeginsWithNumber(words[0]) ? std::any_of(words.begin(), words.end(), hasArrow) ||
                                                has("size") || has("start")
                                          : hasArrow(words[0]) && BeginsWithNumber(words.back());
    }

    /// @return Whether it is htsim's.
    bool FindHeader()
    {
        while (m_rows.Next())
        {
            const bool isHtsim = IsHtsimHeader() || IsHtsimFlow();
            if (!isHtsim && !m_rows.IsData())
            {
                continue;
            }
            if (m_options.format != "auto" && isHtsim != (m_options.format == "htsim"))
            {
                m_rows.Fail(
                    "",
                    Concat("the ",
                           m_options.format,
                           " format begins with ",
                           isHtsim ? "the number of flows" : "`Nodes N` and `Connections C`"));
            }
            return isHtsim;
        }
        m_rows.Fail(
            "",
            "there is no header: expected the number of flows, or `Nodes N` and `Connections C`");
    }

    Time ReadTime(size_t index, const char* field)
    {
        const double start = m_rows.ReadReal(index, field);
        if (start < 0)
        {
            m_rows.Fail(field, Quote(m_rows.GetWords()[index]) + " is negative");
        }
        m_hasLateStart = m_hasLateStart || start > 0;
        return Blame(m_rows, field, [&] { return RoundToTime(start * m_secondsPerUnit); });
    }

    void Add(FlowSpec flow)
    {
        m_file.flows.push_back(std::move(flow));
        m_file.lines.push_back(m_rows.GetPlace().line);
    }

    void ReadHpcc()
    {
        if (m_rows.GetWords().size() != 1)
        {
            m_rows.FailToMatch("the number of flows");
        }
        m_declared = m_rows.ReadCount(0, "flows", FlowFile::MAX_FLOWS);
        if (m_file.format == "auto")
        {
            m_file.format = m_rows.LookAhead([this] { return DetectColumns(); });
        }
        m_listed = m_rows.ReadData(*m_declared, m_file.format == "conweave" ? 5 : 6, [this] {
            ReadHpccFlow();
        });
    }

    /// The last three of six cells are HPCC's `port bytes start` or ns3-rdma's `packets start
    /// stop`.
    std::string DetectColumns()
    {
        const auto hasMark = [](std::string_view word) {
            return word.find_first_of(".,") != std::string_view::npos;
        };
        const std::vector<std::string_view>& words = m_rows.GetWords();
        const auto read = [&](size_t index) {
            std::string text(words[index]);
            std::replace(text.begin(), text.end(), ',', '.');
            double number = 0;
            const auto status = std::from_chars(text.data(), text.data() + text.size(), number).ec;
            return status == std::errc() && number >= 0 ? number : NAN;
        };
        uint64_t rows = 0;
        bool hasUsualPorts = true;
        for (; rows < *m_declared && m_rows.NextData(6); ++rows)
        {
            // With a unit below seconds, HPCC's starts are often larger numbers than its sizes.
            if (words.size() != 6 || m_file.startUnit != "s" || !(read(4) <= read(5)))
            {
                return rows == 0 && words.size() == 5 ? "conweave" : "hpcc";
            }
            if (read(3) > UINT16_MAX || read(4) < 1 || (hasMark(words[4]) && !hasMark(words[3])))
            {
                return "ns3-rdma";
            }
            hasUsualPorts = hasUsualPorts && read(3) == FlowSpec().port;
        }
        const char* format = hasUsualPorts ? "hpcc" : "ns3-rdma";
        if (rows > 0)
        {
            Warn(Concat(m_path,
                        ": the rows could end in hpcc's `port bytes start` or in ns3-rdma's "
                        "`packets start stop`, and are read as ",
                        format,
                        "; set format to either"));
        }
        return format;
    }

    void ReadHpccFlow()
    {
        static const std::map<std::string, std::pair<size_t, const char*>> layouts{
            {"hpcc", {6, "port bytes start"}},
            {"conweave", {5, "bytes start"}},
            {"ns3-rdma", {6, "packets start stop"}}};
        const auto& [width, lastColumns] = layouts.at(m_file.format);
        if (m_rows.GetWords().size() != width)
        {
            m_rows.FailToMatch(Concat("a flow, `src dst class ", lastColumns, '`'));
        }
        FlowSpec flow;
        flow.source = m_rows.ReadCount(0, "src", UINT32_MAX);
        flow.destination = m_rows.ReadCount(1, "dst", UINT32_MAX);
        flow.priority = m_rows.ReadCount(2, "class", UINT32_MAX);
        if (m_file.format == "ns3-rdma")
        {
            flow.bytes = m_rows.ReadCount(3, "packets", UINT32_MAX) * m_options.packetBytes;
            flow.start = ReadTime(4, "start");
            flow.stop = ReadTime(5, "stop");
        }
        else
        {
            flow.port = width == 6 ? m_rows.ReadCount(3, "port", UINT16_MAX) : flow.port;
            flow.bytes = m_rows.ReadCount(width - 2, "bytes");
            flow.isEndless = flow.bytes >= HPCC_ENDLESS_BYTES;
            flow.start = ReadTime(width - 1, "start");
        }
        Add(std::move(flow));
    }

    [[noreturn]] void RefuseHtsimFailures(const std::string& key) const
    {
        m_rows.Fail(key,
                    "htsim's failures are not supported; give them as the scenario's `faults`");
    }

    void ReadHtsim()
    {
        do
        {
            const std::vector<std::string_view>& words = m_rows.GetWords();
            const std::string key = ToLower(words[0]);
            if (IsHtsimHeader())
            {
                ReadHtsimHeader(key);
            }
            else if ((key == "trigger" || key == "failure") &&
                     std::any_of(words.begin(), words.end(), BeginsWithNumber))
            {
                key == "trigger" ? m_triggers.ReadDefinition(m_rows) : RefuseHtsimFailures(key);
            }
            else if (IsHtsimFlow())
            {
                if (!m_declared)
                {
                    m_rows.Fail("", "`Connections C` must come before the flows");
                }
                if (m_listed++ < *m_declared)
                {
                    ReadHtsimFlow();
                }
            }
        } while (m_rows.Next());
        m_triggers.Resolve(m_file.flows, m_file.lines, m_path);
        if (m_declaredTriggers > m_triggers.Count())
        {
            m_header.Warn(Concat("declares ",
                                 m_declaredTriggers,
                                 " triggers but lists ",
                                 m_triggers.Count()));
        }

        if (m_hasLateStart && !m_options.startUnit)
        {
            Warn(m_path + ": `start` is taken as picoseconds, though some of htsim's programs take "
                          "microseconds; set start_unit to ps or us");
        }
    }

    void ReadHtsimHeader(const std::string& key)
    {
        if ((key == "nodes" && m_nodes) || (key == "connections" && m_declared))
        {
            m_rows.Fail(key, "is given twice");
        }
        if (key == "nodes")
        {
            m_nodes = m_rows.ReadCount(1, "nodes", Topology::MAX_NODES);
        }
        else if (key == "connections")
        {
            m_declared = m_rows.ReadCount(1, "connections", FlowFile::MAX_FLOWS);
            m_header = m_rows.GetPlace();
        }
        else if (key == "triggers")
        {
            m_declaredTriggers = m_rows.ReadCount(1, key);
        }
        else if (m_rows.ReadCount(1, key) > 0 && key == "failures")
        {
            RefuseHtsimFailures(key);
        }
    }

    std::pair<NodeId, NodeId> ParseHtsimEnds(std::string_view word) const
    {
        const size_t arrow = word.find("->");
        if (arrow == std::string_view::npos || arrow + 2 == word.size())
        {
            throw Error("expected SRC->DST, without blanks, not " + Quote(word));
        }
        const uint64_t source = ParseCount(word.substr(0, arrow));
        const uint64_t destination = ParseCount(word.substr(arrow + 2));
        if (const uint64_t nodes = m_nodes.value_or(Topology::MAX_NODES);
            std::max(source, destination) >= nodes)
        {
            throw Error(Concat("there is no node ",
                               std::max(source, destination),
                               " among ",
                               nodes,
                               ", numbered from 0"));
        }
        return {source, destination};
    }

    void ReadHtsimFlow()
    {
        const std::vector<std::string_view>& words = m_rows.GetWords();
        FlowSpec flow;
        std::tie(flow.source, flow.destination) =
            m_rows.Read(0, "", [this](std::string_view word) { return ParseHtsimEnds(word); });
        std::map<std::string, size_t> valueAt;
        for (size_t i = 1; i < words.size(); i += 2)
        {
            static const std::vector<std::string> keys{"id",
                                                       "size",
                                                       "start",
                                                       "prio",
                                                       "trigger",
                                                       "send_done_trigger",
                                                       "recv_done_trigger"};
            const std::string key = ToLower(words[i]);
            Blame(m_rows, "", [&] { RequireKnown("", "keyword", key, keys); });
            if (i + 1 == words.size() || !valueAt.emplace(key, i + 1).second)
            {
                m_rows.Fail(key, i + 1 == words.size() ? "a value is required" : "is given twice");
            }
        }
        const auto findTrigger = [&](const char* key) {
            return valueAt.count(key) == 0
                       ? std::nullopt
                       : std::optional<uint32_t>(m_rows.ReadCount(valueAt[key], key, UINT32_MAX));
        };
        if (const std::optional<uint32_t> id = findTrigger("trigger"))
        {
            flow.trigger = FlowTrigger{*id};
        }
        flow.firesOnDelivery = findTrigger("recv_done_trigger");
        flow.firesOnAcknowledgement = findTrigger("send_done_trigger");
        for (const char* key : {"size", flow.trigger ? "trigger" : "start"})
        {
            if (valueAt.count(key) == 0)
            {
                m_rows.Fail(key, "a value is required");
            }
        }
        flow.bytes = m_rows.ReadCount(valueAt["size"], "size");
        flow.isEndless = flow.bytes == 0;
        flow.start = valueAt.count("start") == 0 ? Time(0) : ReadTime(valueAt["start"], "start");
        m_prios.push_back(valueAt.count("prio") == 0
                              ? HTSIM_DEFAULT_PRIO
                              : m_rows.Read(valueAt["prio"], "prio", ParseReal));
        Add(std::move(flow));
    }

    /// @return How they were found, for the description.
    std::string SetClasses()
    {
        std::vector<FlowSpec>& flows = m_file.flows;
        if (m_options.priority)
        {
            for (FlowSpec& flow : flows)
            {
                flow.priority = m_options.priority;
            }
            return Concat("; all have priority ", *m_options.priority);
        }
        if (m_file.format != "htsim")
        {
            return "; the class is the priority";
        }
        // Only their order has a meaning: htsim serves the lowest first.
        std::vector<double> levels = m_prios;
        std::sort(levels.begin(), levels.end());
        levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
        if (levels.size() == 1)
        {
            return "; all have the default priority";
        }
        for (size_t i = 0; i < flows.size(); ++i)
        {
            flows[i].priority =
                std::lower_bound(levels.begin(), levels.end(), m_prios[i]) - levels.begin();
        }
        return Concat("; the ",
                      levels.size(),
                      " values of prio are, from the lowest, priorities 0 to ",
                      levels.size() - 1);
    }

    /// Each flow's place in an order that does not depend on that of the rows.
    void SetLabels()
    {
        std::vector<FlowSpec>& flows = m_file.flows;
        std::vector<uint32_t> order(flows.size());
        std::iota(order.begin(), order.end(), 0);
        const auto key = [](const FlowSpec& flow) {
            return std::tie(flow.start,
                            flow.source,
                            flow.destination,
                            flow.bytes,
                            flow.priority,
                            flow.port,
                            flow.stop);
        };
        std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) {
            return key(flows[a]) < key(flows[b]);
        });
        for (size_t place = 0; place < order.size(); ++place)
        {
            flows[order[place]].label = place;
        }
    }

    std::string Describe() const
    {
        const std::vector<FlowSpec>& flows = m_file.flows;
        const auto [first, last] = std::minmax_element(
            flows.begin(),
            flows.end(),
            [](const FlowSpec& a, const FlowSpec& b) { return a.start < b.start; });
        const auto endless = std::count_if(flows.begin(), flows.end(), [](const FlowSpec& flow) {
            return flow.isEndless;
        });
        return Concat(m_path,
                      ": flows in the ",
                      m_file.format,
                      " format: ",
                      flows.size(),
                      endless > 0 ? Concat(", of which ", endless, " endless") : "",
                      m_triggers.Count() > 0 ? Concat("; triggers: ", m_triggers.Count()) : "",
                      "; sizes in ",
                      m_file.format == "ns3-rdma"
                          ? Concat("packets of ", m_options.packetBytes, " B")
                          : "bytes",
                      "; starts in ",
                      m_file.startUnit,
                      ", from ",
                      FormatSeconds(first->start),
                      " s to ",
                      FormatSeconds(last->start),
                      " s");
    }

    std::string m_path;
    FlowFileOptions m_options;
    WordRows m_rows;
    long double m_secondsPerUnit = 1;
    FileLine m_header{};
    std::optional<uint64_t> m_declared;
    uint64_t m_listed = 0;
    bool m_hasLateStart = false;
    /// htsim's `Nodes`, and each flow's `prio`.
    std::optional<uint64_t> m_nodes;
    std::vector<double> m_prios;
    HtsimTriggers m_triggers;
    uint64_t m_declaredTriggers = 0;
    FlowFile m_file;
};

} // namespace
} // namespace detail

FlowFile
ReadFlowFile(const std::string& path, const FlowFileOptions& options)
{
    detail::RequireKnown("format",
                         "format",
                         options.format,
                         {"auto", "hpcc", "conweave", "ns3-rdma", "htsim"});
    return detail::FlowFileReader(path, options).Read();
}

} // namespace ns3::dml
