// SPDX-License-Identifier: GPL-2.0-only

#include "dml-trace-rows.h"

#include "ns3/dml-text.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace ns3::dml::detail
{
namespace
{

/// What to run for a file that has the columns which a trace needs.
constexpr const char* SACCT_COMMAND = "`sacct -a -X -P -o JobID,Submit,Elapsed,AllocTRES,State`";

/// In a list such as "cpu=8,gres/gpu=2,mem=64G". Throws Error if sacct has cut the number off.
uint64_t
CountTresGpus(const std::string& resources)
{
    // Where a cluster also counts GPUs by type, as "gres/gpu:a100=2", those are the same GPUs.
    uint64_t typed = 0;
    for (const std::string& resource : SplitWords(resources, ", "))
    {
        const std::string count = resource.substr(resource.find('=') + 1);
        if (resource.back() == '+')
        {
            throw Error(Concat("sacct has cut ",
                               Quote(resources),
                               " short; widen the column, as in AllocTRES%200, or run ",
                               SACCT_COMMAND));
        }
        if (resource.rfind("gres/gpu=", 0) == 0)
        {
            return ParseCount(count);
        }
        if (resource.rfind("gres/gpu:", 0) == 0)
        {
            typed += std::min<uint64_t>(ParseCount(count), UINT32_MAX);
        }
    }
    return typed;
}

/// "cancelled" for "CANCELLED by 1001", and for "CANCELLED+", which is that cut short.
std::string
SimplifySlurmState(std::string_view state)
{
    const std::string word = ToLower(state.substr(0, state.find_first_of(" +")));
    return word == "out_of_me" ? "out_of_memory" : word;
}

/// The iterations that one of Pollux's six applications needs at a global batch size. Its traces
/// and Sia's leave them out.
uint64_t
CountPolluxIterations(const std::string& application, uint64_t batchSize)
{
    struct Measured
    {
        uint64_t smallestBatch;
        /// At that batch size, at twice that, and so on.
        std::vector<uint64_t> iterations;
    };

    // Measured by Qiao et al. (OSDI 2021): the last epoch in their artifact's validation tables.
    static const std::map<std::string, Measured> applications{
        {"bert", {12, {14774, 7427, 3732, 1885, 940, 480}}},
        {"cifar10", {128, {39062, 20377, 10615, 5722, 3178, 2011}}},
        {"deepspeech2", {20, {28536, 14711, 7683, 4041, 2264, 1423}}},
        {"imagenet", {200, {576525, 292995, 150231, 78453, 42123, 23972, 14461}}},
        {"ncf", {256, {194174, 97094, 48625, 24308, 12172, 6122, 3069, 1548}}},
        {"yolov3", {8, {103444, 52905, 27430, 14577, 8075, 4809, 3143}}}};
    const std::string remedy = "; give `iterations` for all jobs instead";
    const auto found = applications.find(ToLower(application));
    if (found == applications.end())
    {
        throw Error("application", Quote(application) + " is none of Pollux's six" + remedy);
    }
    const auto& [smallest, iterations] = found->second;
    for (size_t i = 0; i < iterations.size(); ++i)
    {
        if (smallest << i == batchSize)
        {
            return iterations[i];
        }
    }
    throw Error("batch_size",
                Concat("Pollux measured ",
                       found->first,
                       " at ",
                       smallest,
                       " and its doubles up to ",
                       smallest << (iterations.size() - 1),
                       ", not at ",
                       batchSize,
                       remedy));
}

/// Where a file has the columns that its format names.
class TraceColumns
{
  public:
    TraceColumns(const CsvReader& csv, const TraceFormat& format)
    {
        for (const auto& [field, names] : format.columns)
        {
            for (const std::string& name : SplitWords(names))
            {
                if (const CsvColumn column = csv.Find(name);
                    !IsNamed(field) || (!Has(field) && column.Exists()))
                {
                    m_columns[field] = column;
                }
            }
        }
    }

    const CsvColumn& operator[](TraceField field) const
    {
        static const CsvColumn missing;
        const auto found = m_columns.find(field);
        return found == m_columns.end() ? missing : found->second;
    }

    /// Whether the format has it.
    bool IsNamed(TraceField field) const
    {
        return m_columns.count(field) != 0;
    }

    /// Whether the file has it.
    bool Has(TraceField field) const
    {
        return (*this)[field].Exists();
    }

  private:
    std::map<TraceField, CsvColumn> m_columns;
};

/// Without a batch size in brackets, and by its own name where a trace has another for it.
std::string
SpellTraceModel(const TraceFormat& format, std::string_view cell)
{
    static const std::map<std::pair<std::string, std::string>, std::string> models{
        {{"pollux", "cifar10"}, "resnet18"},
        {{"pollux", "imagenet"}, "resnet50"},
        {{"synergy", "res18"}, "resnet18"},
        {{"synergy", "res50"}, "resnet50"}};
    const std::string name(format.fields.empty() ? cell : Trim(cell.substr(0, cell.find('('))));
    const auto model = models.find({format.name, ToLower(name)});
    return model == models.end() ? name : model->second;
}

class PublishedRowReader
{
  public:
    PublishedRowReader(CsvReader& csv,
                       TraceClock& clock,
                       const TraceOptions& options,
                       TraceRows& trace)
        : m_csv(csv),
          m_clock(clock),
          m_options(options),
          m_trace(trace),
          m_format(*trace.format),
          m_columns(m_csv, m_format),
          m_isSlurm(m_columns.IsNamed(F::Tres)),
          m_hasSpan(m_columns.IsNamed(F::Started) && !m_columns.Has(F::Duration) &&
                    (!m_columns.IsNamed(F::Duration) || m_columns.Has(F::Ended))),
          m_hasStages(m_options.useTraceCompute && m_columns.Has(F::GpuTime)),
          m_takesWholeTime(m_hasStages && !m_options.gpuTimeOnly &&
                           m_columns.Has(F::IterationTime) && m_columns.Has(F::NetworkTime))
    {
        CheckColumns();
        for (const std::string& state : m_options.states)
        {
            m_wantedStates.insert(ToLower(state));
        }
    }

    void ReadAll()
    {
        const size_t fields = SplitWords(m_format.fields).size();
        while (NextTraceRow(m_csv))
        {
            if (fields > 0 && m_csv.CountCells() != fields)
            {
                m_csv.Fail("",
                           Concat("the row has ",
                                  m_csv.CountCells(),
                                  " fields, but the first has ",
                                  fields));
            }
            if (m_isSlurm && GetText(F::Id).find('.') != std::string::npos)
            {
                ++m_jobSteps;
                continue;
            }
            m_trace.rows.push_back(ReadRow());
        }
        for (const std::string& state : m_wantedStates)
        {
            RequireKnown("states", "state", state, {m_knownStates.begin(), m_knownStates.end()});
        }
        Describe();
    }

  private:
    using F = TraceField;

    /// Does nothing if the format lacks it.
    void Require(F field) const
    {
        m_csv.RefuseLookalike(m_columns[field]);
        if (m_columns.IsNamed(field) && !m_columns.Has(field))
        {
            m_csv.Fail(m_columns[field].name,
                       Concat("the header has no such column, which the ",
                              m_format.name,
                              " format needs",
                              m_isSlurm ? Concat("; run ", SACCT_COMMAND) : ""));
        }
    }

    void CheckColumns() const
    {
        if (!m_options.states.empty() && !m_columns.Has(F::State))
        {
            throw Error("states", Quote(m_trace.path) + " has no column of states");
        }
        for (const F field : {F::Gpus, F::Tres, F::Submitted, F::Instances, F::BatchSize})
        {
            Require(field);
        }
        if (m_isSlurm)
        {
            // Only the id tells a job from its steps.
            Require(F::Id);
        }
        if (m_hasSpan)
        {
            Require(F::Started);
            Require(F::Ended);
            return;
        }
        if (!m_columns.IsNamed(F::Iterations))
        {
            Require(F::Duration);
        }
        for (const F field : {F::Iterations, F::Model, F::Duration})
        {
            m_csv.RefuseLookalike(m_columns[field]);
        }
    }

    const std::string& GetText(F field) const
    {
        return m_csv.GetText(m_columns[field]);
    }

    TraceRow ReadRow()
    {
        TraceRow row;
        row.line = m_csv.GetLine();
        const std::optional<long double> submitted = m_clock.ReadMoment(m_columns[F::Submitted]);
        if (!submitted)
        {
            m_csv.Fail(m_columns[F::Submitted].name, "the cell is empty");
        }
        row.submitted = *submitted;
        row.id = GetText(F::Id);
        row.model = SpellTraceModel(m_format, GetText(F::Model));
        row.gpus = ReadGpus();
        row.iterations = ReadIterations(row.gpus);
        if (m_options.useTraceCompute || row.iterations == 0)
        {
            row.duration = ReadDuration();
        }
        row.compute = ReadCompute();
        const bool isTimed = m_hasSpan || (m_columns.Has(F::Duration) &&
                                           !m_columns.Has(F::Iterations) && row.iterations == 0);
        // Slurm lists no resources for a job that has not started.
        if (row.gpus == 0 && !(m_isSlurm && row.duration <= 0))
        {
            row.leftOut = LeftOut::NoGpu;
        }
        else if (isTimed && row.duration <= 0)
        {
            row.leftOut = LeftOut::NeverRan;
        }
        if (!IsInWantedState() && !row.leftOut)
        {
            row.leftOut = LeftOut::State;
        }
        if (!row.leftOut)
        {
            row.deadline = ReadDeadline(row.submitted);
            RefuseCutId(row.id);
        }
        return row;
    }

    void RefuseCutId(const std::string& id) const
    {
        if (m_isSlurm && !id.empty() && id.back() == '+')
        {
            m_csv.Fail(m_columns[F::Id].name,
                       Concat("sacct has cut ",
                              Quote(id),
                              " short, so it could be a job or a step; widen the column, as in "
                              "JobID%30, or run ",
                              SACCT_COMMAND));
        }
    }

    /// A share of a GPU becomes a whole one, since workers do not share GPUs here.
    double ReadInstancesGpus()
    {
        const double each = m_csv.GetNumber(m_columns[F::Gpus]).value_or(0);
        if (each < 0)
        {
            m_csv.RefuseCell(m_columns[F::Gpus], "is negative");
        }
        m_roundedUp += std::ceil(each) > each ? 1 : 0;
        return std::ceil(each) *
               static_cast<double>(m_csv.GetCount(m_columns[F::Instances]).value_or(1));
    }

    uint32_t ReadGpus()
    {
        const F field = m_isSlurm ? F::Tres : F::Gpus;
        double count = 1;
        if (m_isSlurm)
        {
            count = static_cast<double>(Blame(m_csv, m_columns[field].name, [this] {
                return CountTresGpus(GetText(F::Tres));
            }));
        }
        else if (m_columns.Has(F::Instances))
        {
            count = ReadInstancesGpus();
        }
        else if (m_columns.Has(field))
        {
            const std::optional<uint64_t> given = m_csv.GetCount(m_columns[field]);
            const JobSpec& defaults = m_options.defaults;
            count = static_cast<double>(
                given.value_or(uint64_t{defaults.workers} * defaults.gpusPerWorker));
            if (!given && count == 0)
            {
                m_csv.Fail(m_columns[field].name, "the cell is empty");
            }
            m_roundedUp +=
                count == 1 && m_csv.GetCount(m_columns[F::GpuShare]).value_or(1000) < 1000 ? 1 : 0;
        }
        if (count > JobSpec::MAX_TASKS)
        {
            m_csv.Fail(m_columns[field].name, Concat("is above the limit of ", JobSpec::MAX_TASKS));
        }
        return static_cast<uint32_t>(count);
    }

    uint64_t ReadIterations(uint32_t gpus) const
    {
        if (m_columns.Has(F::TotalSteps))
        {
            const uint64_t total = ReadTraceIterations(m_csv, m_columns[F::TotalSteps]);
            return gpus == 0 ? 0 : total / gpus + (total % gpus == 0 ? 0 : 1);
        }
        if (m_columns.Has(F::BatchSize) && m_options.defaults.iterations == 0)
        {
            const uint64_t batch = m_csv.GetCount(m_columns[F::BatchSize]).value_or(0);
            return Blame(m_csv, "", [&] {
                return CountPolluxIterations(GetText(F::Model), batch);
            });
        }
        return ReadTraceIterations(m_csv, m_columns[F::Iterations]);
    }

    /// Empty also for the words with which files say that there is no such time.
    std::optional<long double> ReadMomentIfAny(F field)
    {
        const std::string word = ToLower(GetText(field));
        const bool isNone = word == "unknown" || word == "none" || word == "inf" || word == "nan";
        return isNone ? std::nullopt : m_clock.ReadMoment(m_columns[field]);
    }

    double ReadSpan(F field)
    {
        return m_clock.ReadSpan(m_columns[field]).value_or(0);
    }

    double ReadDuration()
    {
        if (!m_hasSpan)
        {
            return ReadSpan(F::Duration);
        }
        const std::optional<long double> start = ReadMomentIfAny(F::Started);
        const std::optional<long double> end = ReadMomentIfAny(F::Ended);
        return start && end ? *end - *start : 0;
    }

    double ReadCompute()
    {
        const double gpuTime = m_hasStages ? ReadSpan(F::GpuTime) : 0;
        // Where the stages overlapped, the difference is less than the GPU's time alone.
        return m_takesWholeTime
                   ? std::max(gpuTime, ReadSpan(F::IterationTime) - ReadSpan(F::NetworkTime))
                   : gpuTime;
    }

    std::optional<double> ReadDeadline(long double submitted)
    {
        if (m_csv.GetCount(m_columns[F::BestEffort]) == 1U)
        {
            return std::nullopt;
        }
        std::optional<double> deadline;
        const F field = m_columns.Has(F::DueAfter) ? F::DueAfter : F::DueAt;
        if (const size_t dash = GetText(F::DueAfter).find('-'); dash != std::string::npos)
        {
            deadline = Blame(m_csv, m_columns[field].name, [&] {
                return ParseReal(GetText(field).substr(0, dash));
            });
        }
        else if (field == F::DueAfter)
        {
            deadline = m_clock.ReadSpan(m_columns[field]);
        }
        else if (const std::optional<long double> due = ReadMomentIfAny(field))
        {
            deadline = *due - submitted;
        }
        if (deadline && *deadline <= 0)
        {
            m_csv.RefuseCell(m_columns[field], "is not after the submission");
        }
        return deadline;
    }

    bool IsInWantedState()
    {
        if (m_wantedStates.empty())
        {
            return true;
        }
        const std::string& cell = GetText(F::State);
        const std::string state = m_isSlurm ? SimplifySlurmState(cell) : ToLower(cell);
        m_knownStates.insert(state);
        return m_wantedStates.count(state) != 0;
    }

    void Describe()
    {
        m_trace.gpuColumn = m_columns[m_isSlurm ? F::Tres : F::Gpus].name;
        m_trace.modelColumn = m_columns[F::Model].name;
        m_trace.idColumn = m_columns[F::Id].name;
        m_trace.computeSource = m_takesWholeTime
                                    ? "iteration_time less the network's resource_time_2"
                                    : "the GPU's resource_time_1";
        std::string& description = m_trace.description;
        if (m_hasSpan)
        {
            description += Concat(" (a job ran from ",
                                  m_columns[F::Started].name,
                                  " to ",
                                  m_columns[F::Ended].name,
                                  ')');
        }
        const bool isOverridden = m_columns.Has(F::BatchSize) && m_options.defaults.iterations > 0;
        description += m_format.remark.empty() || isOverridden ? "" : " (" + m_format.remark + ')';
        description += m_jobSteps > 0 ? Concat("; job steps skipped: ", m_jobSteps) : "";
        description += m_roundedUp > 0
                           ? Concat("; rows whose share of a GPU is rounded up: ", m_roundedUp)
                           : "";
    }

    CsvReader& m_csv;
    TraceClock& m_clock;
    const TraceOptions& m_options;
    TraceRows& m_trace;
    const TraceFormat& m_format;
    TraceColumns m_columns;
    bool m_isSlurm;
    /// Whether a start and an end give the duration.
    bool m_hasSpan;
    bool m_hasStages;
    bool m_takesWholeTime;
    std::set<std::string> m_wantedStates;
    /// Those of Slurm, Helios and Acme, and those that the file has.
    std::set<std::string> m_knownStates{"cancelled",
                                        "completed",
                                        "failed",
                                        "node_fail",
                                        "out_of_memory",
                                        "preempted",
                                        "running",
                                        "timeout"};
    size_t m_jobSteps = 0;
    size_t m_roundedUp = 0;
};

} // namespace

void
ReadPublishedRows(CsvReader& csv, TraceClock& clock, const TraceOptions& options, TraceRows& trace)
{
    PublishedRowReader(csv, clock, options, trace).ReadAll();
}

} // namespace ns3::dml::detail
