// SPDX-License-Identifier: GPL-2.0-only

#include "dml-sections.h"

#include "ns3/dml-text-file.h"
#include "ns3/dml-text.h"

#include <algorithm>

namespace ns3::dml::detail
{
namespace
{

/// Passes on the first few warnings of its lifetime, where each of a million rows may have one.
class WarningCap
{
  public:
    WarningCap()
        : m_previous(SetWarningHandler([this](const std::string& message) {
              if (m_messages.size() <= MOST_WARNINGS)
              {
                  m_messages.push_back(m_messages.size() < MOST_WARNINGS
                                           ? message
                                           : "further warnings on the trace are left out");
              }
          }))
    {
    }

    ~WarningCap()
    {
        SetWarningHandler(m_previous);
        std::for_each(m_messages.begin(), m_messages.end(), Warn);
    }

    WarningCap(const WarningCap&) = delete;
    WarningCap& operator=(const WarningCap&) = delete;

  private:
    static constexpr size_t MOST_WARNINGS = 10;

    std::vector<std::string> m_messages;
    WarningHandler m_previous;
};

/**
 * Until its first run, ns-3 keeps every Time in a tree, in case the resolution changes. That would
 * double the cost of loading a long trace. A run without events ends it and does nothing else.
 */
void
FixTimeResolution()
{
    if (Simulator::IsFinished() && Simulator::GetEventCount() == 0)
    {
        Simulator::Run();
    }
}

void
AllowTraceKeys(const Section& section)
{
    AllowJobKeys(section,
                 {"file",
                  "format",
                  "from",
                  "until",
                  "window",
                  "limit",
                  "min_gpus",
                  "states",
                  "default_model",
                  "mix",
                  "max_iterations",
                  "load_factor",
                  "arrival",
                  "compute_from",
                  "date_order",
                  "date_unit",
                  "time_zone",
                  "decimal_mark"});
}

/// A list of names, or of maps with a model and a weight.
std::vector<WeightedModel>
ReadTraceMix(Section& section)
{
    std::vector<WeightedModel> mix;
    const Document* list = section.GetSource().Find("mix");
    if (list != nullptr && !list->children.empty() &&
        list->children[0].kind == Document::Kind::Scalar)
    {
        for (const std::string& name : section.GetTexts("mix"))
        {
            mix.push_back({section.Blame([&] { return GetModel(name); }, "mix")});
        }
        return mix;
    }
    Document scrap;
    Section trace = section.RecordingInto(scrap);
    for (Section& item : section.GetSections("mix"))
    {
        item.AllowOnly({"model", "weight", "parallel", "batch", "recompute"});
        mix.push_back({ReadTraceModel(item, "model", section),
                       item.Get("weight", REAL, 1.0),
                       ReadRecipe(item, ReadRecipe(trace))});
        if (mix.back().recipe && !mix.back().model.transformer)
        {
            item.Fail("model", "parallel, batch and recompute are only for a transformer");
        }
    }
    return mix;
}

/// All but the job keys.
TraceOptions
ReadTraceOptions(Section& section)
{
    TraceOptions options;
    options.format = section.Get("format", TEXT, options.format);
    options.from = section.Find("from", TEXT).value_or("");
    options.until = section.Find("until", TEXT).value_or("");
    options.window = section.Find("window", TIME);
    options.limit = section.Find("limit", LARGE_COUNT);
    options.minGpus = section.Get("min_gpus", COUNT, options.minGpus);
    options.states = section.GetKind("states") == Document::Kind::Scalar
                         ? std::vector{section.Require("states", TEXT)}
                         : section.GetTexts("states");
    if (section.Has("model") && section.Has("default_model"))
    {
        section.Fail("model", "in a trace this means the same as default_model; give one of them");
    }
    if (section.Has("model") || section.Has("default_model"))
    {
        options.defaultModel =
            ReadTraceModel(section, section.Has("model") ? "model" : "default_model", section);
    }
    options.mix = ReadTraceMix(section);
    options.maxIterations = section.Find("max_iterations", LARGE_COUNT);
    options.loadFactor = section.Get("load_factor", REAL, options.loadFactor);
    options.start = section.Get("arrival", TIME, options.start);
    const std::string computeFrom = section.Choose("compute_from", {"trace", "model", "gpu"});
    options.useTraceCompute = computeFrom != "model";
    options.gpuTimeOnly = computeFrom == "gpu";
    options.dateOrder = section.Find("date_order", TEXT).value_or("");
    options.dateUnit = section.Find("date_unit", TEXT).value_or("");
    options.timeZone = section.Find("time_zone", TEXT).value_or("");
    options.decimalMark = section.Find("decimal_mark", TEXT).value_or("");
    return options;
}

} // namespace

size_t
ReadTrace(Section& scenario, Simulation& simulation)
{
    if (!scenario.Has("trace"))
    {
        return 0;
    }
    FixTimeResolution();
    const auto seed = scenario.Get<uint64_t>("seed", LARGE_COUNT, 1);
    Section section = scenario.GetSection("trace");
    AllowTraceKeys(section);
    const std::string path = section.RequirePath("file");
    std::string text =
        section.Blame([&] { return ReadTextFile(path, CsvReader::MAX_BYTES); }, "file");
    TraceOptions options = ReadTraceOptions(section);
    options.seed = seed;
    options.topology = &simulation.GetTopology();
    options.network = simulation.GetNetwork();
    Document jobKeys;
    Section jobSection = section.RecordingInto(jobKeys);
    options.defaults = ReadJobKeys(jobSection);

    TraceRows trace = section.Blame([&] { return ParseTraceRows(std::move(text), path, options); });
    section.Record("format", trace.format->name);
    std::vector<Document>& keys = jobKeys.children;
    KeyedJobReader readKeys;
    if (trace.format->HasJobKeys())
    {
        // What is not given has a default for each row, which may depend on the row's other keys.
        const auto isDefault = [&section](const Document& key) { return !section.Has(key.key); };
        keys.erase(std::remove_if(keys.begin(), keys.end(), isDefault), keys.end());
        readKeys = OpenJobTable(section, trace, jobKeys);
    }
    for (const Document& key : keys)
    {
        section.Record(key);
    }

    size_t jobs = 0;
    const auto submit = [&](const JobArrival& arrival, uint32_t line) {
        try
        {
            simulation.Submit(arrival.job, arrival.time);
            ++jobs;
        }
        catch (const Error& error)
        {
            const std::string& key = error.GetKey();
            if (key == "name" || !section.Has(key) ||
                std::count(trace.keys.begin(), trace.keys.end(), key) > 0)
            {
                throw;
            }
            section.Fail(key, Concat(error.GetCause(), " (for the job at ", path, ':', line, ')'));
        }
    };
    const WarningCap cap;
    section.Note(section.Blame([&] { return MakeTraceJobs(trace, options, readKeys, submit); }));
    return jobs;
}

} // namespace ns3::dml::detail
