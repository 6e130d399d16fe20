// SPDX-License-Identifier: GPL-2.0-only

#include "dml-sections.h"

#include "ns3/dml-text.h"

#include <algorithm>
#include <unordered_map>

namespace ns3::dml::detail
{
namespace
{

template <typename Value, typename Read>
const Value&
RecallOrRead(std::unordered_map<std::string, Value>& recent, const std::string& cells, Read read)
{
    constexpr size_t MOST_REMEMBERED = 2000;
    if (const auto known = recent.find(cells); known != recent.end())
    {
        return known->second;
    }
    if (recent.size() == MOST_REMEMBERED)
    {
        recent.clear();
    }
    return recent.emplace(cells, read()).first->second;
}

void
RemoveChild(Document& map, const std::string& key)
{
    const auto hasKey = [&key](const Document& child) { return child.key == key; };
    map.children.erase(std::remove_if(map.children.begin(), map.children.end(), hasKey),
                       map.children.end());
}

/// Sets "a" or "a.b" to a single value, or to a list such as "[0, 1]".
void
SetFromCell(Document& job, const std::string& path, std::string_view cell)
{
    const size_t dot = path.find('.');
    Document& top = job.GetOrAdd(path.substr(0, dot));
    top.line = job.line;
    Document& value = dot == std::string::npos ? top : top.GetOrAdd(path.substr(dot + 1));
    value = {Document::Kind::Scalar, value.key, std::string(cell), {}, job.line};
    if (cell.front() == '[' && cell.back() == ']')
    {
        value.kind = Document::Kind::List;
        for (const std::string& item : SplitWords(cell.substr(1, cell.size() - 2), ",; "))
        {
            value.children.push_back({Document::Kind::Scalar, "", item, {}, job.line});
        }
    }
}

void
MoveToLine(Document& document, uint32_t line)
{
    document.line = line;
    for (Document& child : document.children)
    {
        MoveToLine(child, line);
    }
}

/// False for the keys that are likely to differ in every row, and that leave an iteration as it is.
bool
MayChangeIterationTime(const std::string& path)
{
    const std::string key = path.substr(0, path.find('.'));
    return key != "utility" && key != "loss" && key != "priority";
}

class JobTable
{
  public:
    JobTable(const Section& section, const TraceRows& trace, Document defaults);

    KeyedJob Read(const TraceRow& row);

  private:
    KeyedJob ReadCells(const TraceRow& row);

    const TraceRows& m_trace;
    Document m_defaults;
    Document m_row;
    Document m_ignored;
    /// Reads m_row.
    Section m_section;
    /// Whether other keys depend on `iterations`, which must then be read with them.
    bool m_hasEpochs = false;
    /// By their cells. Reading keys is slow, and jobs that are alike should share their memory.
    std::unordered_map<std::string, KeyedJob> m_recentRows;
    /// The same, by all cells but the model's.
    std::unordered_map<std::string, JobSpec> m_recentJobs;
};

JobTable::JobTable(const Section& section, const TraceRows& trace, Document defaults)
    : m_trace(trace),
      m_defaults(std::move(defaults)),
      m_section(section.ForTable(m_row, m_ignored, trace.path))
{
    Document header{Document::Kind::Map, "", "", {}, trace.headerLine};
    for (const std::string& path : trace.keys)
    {
        header.children.push_back(
            {Document::Kind::Null, path.substr(0, path.find('.')), "", {}, trace.headerLine});
    }
    Document ignored;
    AllowJobKeys(Section(header, ignored, trace.path), {"arrival", "duration"});

    const auto isOnEpochs = [](const Document& key) {
        return key.key.find("epoch") != std::string::npos;
    };
    m_hasEpochs = std::any_of(header.children.begin(), header.children.end(), isOnEpochs) ||
                  std::any_of(m_defaults.children.begin(), m_defaults.children.end(), isOnEpochs);
}

KeyedJob
JobTable::Read(const TraceRow& row)
{
    const std::string iterations = m_hasEpochs ? std::to_string(row.iterations) : "";
    KeyedJob keyed =
        RecallOrRead(m_recentRows, row.keyCells + iterations, [&] { return ReadCells(row); });
    if (keyed.hasModel && !row.model.empty())
    {
        throw Error("model", "the row gives both a name and keys such as model.gradient");
    }
    if (row.duration > 0 || (row.iterations > 0 && !m_hasEpochs))
    {
        keyed.job.iterations = row.iterations;
    }
    if (row.deadline)
    {
        keyed.job.deadline = RoundToTime(*row.deadline);
    }
    return keyed;
}

KeyedJob
JobTable::ReadCells(const TraceRow& row)
{
    KeyedJob keyed;
    m_row = m_defaults;
    MoveToLine(m_row, row.line);
    std::string cellsBesideModel;
    if (m_hasEpochs && row.iterations > 0)
    {
        cellsBesideModel = std::to_string(row.iterations);
        RemoveChild(m_row, "epochs");
        SetFromCell(m_row, "iterations", cellsBesideModel);
    }
    for (size_t i = 0, begin = 0; begin < row.keyCells.size(); ++i)
    {
        const std::string& key = m_trace.keys[i];
        const std::string_view cell = row.keyCells.c_str() + begin;
        begin += cell.size() + 1;
        if (!cell.empty())
        {
            SetFromCell(m_row, key, cell);
            if (key == "epochs" && row.iterations == 0)
            {
                RemoveChild(m_row, "iterations");
            }
        }
        keyed.timing.append(1, '\0').append(MayChangeIterationTime(key) ? cell : "");
        cellsBesideModel.append(1, '\0').append(key.rfind("model.", 0) == 0 ? "" : cell);
    }
    m_ignored.children.clear();
    keyed.job =
        RecallOrRead(m_recentJobs, cellsBesideModel, [&] { return ReadJobKeys(m_section); });
    keyed.hasModel = m_section.Has("model");
    if (keyed.hasModel)
    {
        keyed.job.model = ReadTraceModel(m_section, "model", m_section);
    }
    return keyed;
}

} // namespace

KeyedJobReader
OpenJobTable(const Section& section, const TraceRows& trace, Document defaults)
{
    const auto table = std::make_shared<JobTable>(section, trace, std::move(defaults));
    return [table](const TraceRow& row) { return table->Read(row); };
}

} // namespace ns3::dml::detail
