// SPDX-License-Identifier: GPL-2.0-only

#include "dml-trace-layouts.h"

#include "dml-pollux-applications.h"
#include "dml-sacct.h"

#include "ns3/dml-text.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace ns3::dml::detail
{
namespace
{

/// Beyond every row, so its cells are blank.
constexpr size_t NO_COLUMN = SIZE_MAX;

/// Empty for a blank cell.
std::optional<uint64_t>
ReadTraceCount(const CsvReader& csv, const CsvColumn& column)
{
    if (!column.unit.empty())
    {
        csv.Fail(column.name, "a count has no unit, but the header says " + Quote(column.unit));
    }
    return csv.GetCount(column);
}

/// Where a file has the columns that its format names.
class TraceColumns
{
  public:
    TraceColumns(const CsvReader& csv, const TraceFormat& format)
        : m_csv(csv),
          m_format(format)
    {
        const std::vector<std::string> fields = format.GetFields();
        for (const auto& entry : format.columns)
        {
            for (const std::string& name : format.GetNames(entry.first))
            {
                const auto field = std::find(fields.begin(), fields.end(), name);
                const CsvColumn column =
                    field == fields.end()
                        ? FindTraceColumn(csv, name)
                        : CsvColumn{static_cast<size_t>(field - fields.begin()), name};
                if (!IsNamed(entry.first) || (!Has(entry.first) && column.index != NO_COLUMN))
                {
                    m_columns[entry.first] = column;
                }
            }
        }
    }

    /// A missing column is one whose cells are all blank.
    const CsvColumn& operator[](TraceField field) const
    {
        static const CsvColumn missing{NO_COLUMN, ""};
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
        return (*this)[field].index != NO_COLUMN;
    }

    /// For a column whose absence would change the jobs without a word.
    void RefuseLookalike(TraceField field) const
    {
        if (IsNamed(field) && !Has(field))
        {
            m_csv.RefuseLookalike((*this)[field].name,
                                  ", with any unit in brackets after the name");
        }
    }

    /// Does nothing if the format lacks it.
    void Require(TraceField field) const
    {
        RefuseLookalike(field);
        if (IsNamed(field) && !Has(field))
        {
            m_csv.Fail((*this)[field].name,
                       Concat("the header has no such column, which the ",
                              m_format.name,
                              " format needs",
                              IsNamed(TraceField::Tres) ? Concat("; run ", SACCT_COMMAND) : ""));
        }
    }

  private:
    const CsvReader& m_csv;
    const TraceFormat& m_format;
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
    explicit PublishedRowReader(const TraceReading& reading)
        : m_csv(reading.csv),
          m_clock(reading.clock),
          m_options(reading.options),
          m_trace(reading.trace),
          m_format(*reading.trace.format),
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
        const size_t fields = m_format.GetFields().size();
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
            if (m_knownStates.count(state) == 0)
            {
                throw Error(
                    "states",
                    DescribeUnknown("state", state, {m_knownStates.begin(), m_knownStates.end()}));
            }
        }
        Describe();
    }

  private:
    using F = TraceField;

    void CheckColumns() const
    {
        if (!m_options.states.empty() && !m_columns.Has(F::State))
        {
            throw Error("states", Quote(m_trace.path) + " has no column of states");
        }
        for (const F field : {F::Gpus, F::Tres, F::Submitted, F::Instances, F::BatchSize})
        {
            m_columns.Require(field);
        }
        if (m_isSlurm)
        {
            // Only the id tells a job from its steps.
            m_columns.Require(F::Id);
        }
        if (m_hasSpan)
        {
            m_columns.Require(F::Started);
            m_columns.Require(F::Ended);
            return;
        }
        if (!m_columns.IsNamed(F::Iterations))
        {
            m_columns.Require(F::Duration);
        }
        for (const F field : {F::Iterations, F::Model, F::Duration})
        {
            m_columns.RefuseLookalike(field);
        }
    }

    const std::string& GetText(F field) const
    {
        return m_csv.GetText(m_columns[field]);
    }

    /// Runs @p action, and places its Error at the current row.
    template <typename Action>
    auto Blame(F field, Action action) const
    {
        try
        {
            return action();
        }
        catch (const LocatedError&)
        {
            throw;
        }
        catch (const Error& error)
        {
            m_csv.Fail(error.GetKey().empty() ? m_columns[field].name : error.GetKey(),
                       error.GetCause());
        }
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
        const std::string cell = m_csv.GetQuantity(m_columns[F::Gpus]);
        const double each = Blame(F::Gpus, [&] { return cell.empty() ? 0 : ParseReal(cell); });
        if (each < 0)
        {
            m_csv.Fail(m_columns[F::Gpus].name, Quote(cell) + " is negative");
        }
        m_roundedUp += std::ceil(each) > each ? 1 : 0;
        return std::ceil(each) *
               static_cast<double>(ReadTraceCount(m_csv, m_columns[F::Instances]).value_or(1));
    }

    uint32_t ReadGpus()
    {
        const F field = m_isSlurm ? F::Tres : F::Gpus;
        double count = 1;
        if (m_isSlurm)
        {
            count = static_cast<double>(
                Blame(field, [this] { return CountTresGpus(GetText(F::Tres)); }));
        }
        else if (m_columns.Has(F::Instances))
        {
            count = ReadInstancesGpus();
        }
        else if (m_columns.Has(field))
        {
            const std::optional<uint64_t> given = ReadTraceCount(m_csv, m_columns[field]);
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
            const uint64_t batch = ReadTraceCount(m_csv, m_columns[F::BatchSize]).value_or(0);
            return Blame(F::Model, [&] { return CountPolluxIterations(GetText(F::Model), batch); });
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
            deadline = Blame(field, [&] { return ParseReal(GetText(field).substr(0, dash)); });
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
            m_csv.Fail(m_columns[field].name,
                       Quote(GetText(field)) + " is not after the submission");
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

CsvColumn
FindTraceColumn(const CsvReader& csv, const std::string& name)
{
    return csv.Find(name).value_or(CsvColumn{NO_COLUMN, name});
}

uint64_t
ReadTraceIterations(const CsvReader& csv, const CsvColumn& column)
{
    const std::optional<uint64_t> iterations = ReadTraceCount(csv, column);
    if (iterations == 0U)
    {
        csv.Fail(column.name, "a job needs at least one iteration");
    }
    return iterations.value_or(0);
}

bool
NextTraceRow(CsvReader& csv)
{
    if (!csv.NextRow())
    {
        return false;
    }
    const std::string& first = csv.GetText(CsvColumn{});
    const std::string word = ToLower(first.substr(0, first.find(':')));
    if (word == "total" || word == "totals" || word == "grand total" || word == "sum")
    {
        csv.Fail("",
                 Quote(first) + " seems to begin a row of totals; delete it, or rename the job");
    }
    return true;
}

void
ReadPublishedRows(const TraceReading& reading)
{
    PublishedRowReader(reading).ReadAll();
}

} // namespace ns3::dml::detail
