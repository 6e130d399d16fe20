// SPDX-License-Identifier: GPL-2.0-only

#include "dml-trace-jobs.h"

#include "ns3/dml-iteration-estimate.h"
#include "ns3/dml-random.h"
#include "ns3/dml-text.h"
#include "ns3/dml-transformer-split.h"
#include "ns3/rng-seed-manager.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

namespace ns3::dml::detail
{
namespace
{

void
CheckTraceOptions(const TraceOptions& options)
{
    if (!(options.loadFactor >= 1e-6))
    {
        throw Error("load_factor", "must be at least 0.000001");
    }
    if (options.maxIterations == 0U || options.limit == 0U)
    {
        throw Error(options.limit == 0U ? "limit" : "max_iterations", "must be at least 1");
    }
    if (options.window && !options.window->IsStrictlyPositive())
    {
        throw Error("window", "must be above zero");
    }
    if (options.defaults.gpusPerWorker == 0)
    {
        throw Error("gpus_per_worker", "a worker needs at least one GPU");
    }
    if (options.defaultModel && !options.mix.empty())
    {
        throw Error("mix", "give either this or default_model");
    }
}

RandomStream
MakeTraceStream(const TraceOptions& options, RandomUse use)
{
    const ScopedRun run(options.seed.value_or(RngSeedManager::GetRun()));
    return RandomStream(use);
}

/**
 * Narrows @p range to options.window. Every window that holds a job is equally likely.
 * @param submissions Of the range's jobs, in order.
 * @param end Of the trace.
 */
void
DrawTraceWindow(TraceWindow& range,
                const std::vector<long double>& submissions,
                long double end,
                const TraceOptions& options)
{
    const long double length = options.window->GetSeconds();
    const long double span = std::min(range.until.value_or(end), end) - range.from;
    if (length > span)
    {
        throw Error("window",
                    Concat("is longer than the ",
                           FormatFixed(static_cast<double>(span), 3),
                           " s",
                           " of the trace that it is drawn from"));
    }
    // The starts that take in a job form intervals, which are laid end to end.
    std::vector<long double> ends;
    std::vector<long double> totals{0};
    for (const long double submitted : submissions)
    {
        const long double first =
            std::max(submitted - length, ends.empty() ? range.from : ends.back());
        ends.push_back(std::min(submitted, range.from + span - length));
        totals.push_back(totals.back() + std::max(ends.back() - first, 0.0L));
    }
    const long double drawn =
        MakeTraceStream(options, RandomUse::TraceWindow).Uniform() * totals.back();
    const auto total = std::lower_bound(totals.begin() + 1, totals.end(), drawn);
    const long double start = ends[total - totals.begin() - 1] - (*total - drawn);
    const std::string offset = FormatFixed(static_cast<double>(start - range.from), 3) + " s";
    range = {start,
             start + length,
             Concat("this seed's window, ",
                    offset,
                    " after ",
                    range.fromText.empty() ? "the start" : range.fromText)};
}

/// The models for rows that name none that is built in.
class StandInModels
{
  public:
    explicit StandInModels(const TraceOptions& options)
        : m_models(options.defaultModel ? std::vector<WeightedModel>{{*options.defaultModel}}
                                        : options.mix),
          m_random(MakeTraceStream(options, RandomUse::TraceMix))
    {
        double sum = 0;
        for (const WeightedModel& model : m_models)
        {
            if (!(model.weight > 0) || std::isinf(sum += model.weight))
            {
                throw Error("mix", "each weight must be above zero");
            }
            if (const JobSpec& job = options.defaults;
                model.model.transformer &&
                (job.sync != "ring" || job.gpusPerWorker != 1 || job.options->compression))
            {
                throw Error(
                    Concat("sync, gpus_per_worker and compression are not for the transformer ",
                           Quote(model.model.name)));
            }
        }
    }

    bool IsEmpty() const
    {
        return m_models.empty();
    }

    double Draw()
    {
        return m_models.empty() ? 0 : m_random.Uniform();
    }

    /// Among those whose split suits the job's workers. Throws Error if there is none.
    const WeightedModel& Choose(double draw, const JobSpec& job) const
    {
        std::vector<double> bounds;
        std::string obstacle;
        for (const WeightedModel& model : m_models)
        {
            const std::string own = FindObstacle(model, job);
            obstacle = own.empty() ? obstacle : own;
            bounds.push_back((bounds.empty() ? 0 : bounds.back()) +
                             (own.empty() ? model.weight : 0));
        }
        if (bounds.back() == 0)
        {
            throw Error(Concat("no model of the mix suits ", job.workers, " GPUs: ", obstacle));
        }
        const double drawn = std::max(draw * bounds.back(), std::numeric_limits<double>::min());
        return m_models[std::lower_bound(bounds.begin(), bounds.end(), drawn) - bounds.begin()];
    }

  private:
    static std::string FindObstacle(const WeightedModel& model, const JobSpec& row)
    {
        try
        {
            if (model.model.transformer)
            {
                JobSpec job;
                job.workers = row.workers;
                job.model = model.model;
                job.options.Edit().recipe = model.recipe ? model.recipe : row.options->recipe;
                [[maybe_unused]] const TransformerSplit checked(job);
            }
            return "";
        }
        catch (const Error& error)
        {
            return error.GetCause();
        }
    }

    std::vector<WeightedModel> m_models;
    RandomStream m_random;
};

class TraceJobMaker
{
  public:
    TraceJobMaker(const TraceRows& trace,
                  const TraceOptions& options,
                  const KeyedJobReader& readKeys)
        : m_trace(trace),
          m_options(options),
          m_readKeys(readKeys),
          m_standIns(options)
    {
    }

    /// Takes every row in turn. Empty for one that is left out.
    std::optional<JobArrival> Make(const TraceRow& row)
    {
        // Rows that are left out count and draw too, so no selection changes a job's name or model.
        const size_t position = m_rows++;
        const double draw = m_standIns.Draw();
        if (const std::optional<LeftOut> reason = FindReasonToLeaveOut(row))
        {
            ++m_leftOut[*reason];
            return std::nullopt;
        }
        ++m_jobs;
        KeyedJob keyed = m_readKeys ? m_readKeys(row) : ReadPublishedRow(row);
        JobSpec& job = keyed.job;
        job.name = m_options.defaults.name + (row.id.empty() ? std::to_string(position) : row.id);
        const ModelProfile* model = keyed.hasModel ? nullptr : &ChooseModel(row, draw, job);
        if (model != nullptr)
        {
            job.model = *model;
        }
        if (job.options->recipe && !job.model.transformer)
        {
            // The trace's keys are for all its jobs.
            job.options.Edit().recipe.reset();
        }
        if (model != nullptr && model->transformer)
        {
            // Its compute time follows from its shape. The row's is another model's, or another
            // split's.
            job.iterations = row.iterations > 0 && row.duration > 0 && m_options.useTraceCompute
                                 ? 0
                                 : job.iterations;
        }
        else if (row.compute > 0)
        {
            job.model.compute = RoundToTime(row.compute);
            ++m_timedByTrace;
        }
        else if (row.iterations > 0 && row.duration > 0 && m_options.useTraceCompute)
        {
            FitToDuration(row, keyed, model);
        }
        if (job.iterations == 0)
        {
            job.iterations = CountIterations(row, keyed, model);
        }
        if (m_options.maxIterations && job.iterations > *m_options.maxIterations)
        {
            job.iterations = *m_options.maxIterations;
            ++m_capped;
        }
        const long double since =
            std::max(row.submitted - m_trace.window.from, 0.0L) / m_options.loadFactor;
        return JobArrival{Job(std::move(job)), m_options.start + RoundToTime(since)};
    }

    /// Before the first row is made.
    bool WouldTake(const TraceRow& row) const
    {
        return !FindReasonToLeaveOut(row);
    }

    /// After the last row. Returns the note.
    std::string Finish() const
    {
        if (m_jobs == 0)
        {
            throw Error("file",
                        Concat("no job is left of ", Quote(m_trace.path), ": ", DescribeLeftOut()));
        }
        WarnOfUnknownModels();
        if (m_unfitted > 0)
        {
            Warn(Concat(m_trace.path,
                        ": on this network the communication alone would outlast the duration of ",
                        m_unfitted,
                        " jobs, so those get fewer iterations; `compute_from: model` keeps the "
                        "iterations instead"));
        }
        if (m_hasUnfittedExchange)
        {
            Warn(m_trace.path +
                 ": without TraceOptions::topology, communication is not taken out of the "
                 "durations, so jobs of several GPUs will run longer than those");
        }
        std::vector<std::string> parts{Concat(m_trace.path, ": ", m_trace.description)};
        if (!m_trace.window.fromText.empty())
        {
            parts.push_back("arrivals count from " + m_trace.window.fromText);
        }
        parts.push_back(Concat(m_jobs, " of ", m_rows, " rows taken"));
        if (m_jobs < m_rows)
        {
            parts.push_back("left out: " + DescribeLeftOut());
        }
        const auto count = [&parts](const char* what, size_t jobs, const std::string& source) {
            if (jobs > 0)
            {
                parts.push_back(Concat(what, " of ", jobs, ' ', source));
            }
        };
        count("models", m_stoodIn, m_options.defaultModel ? "from default_model" : "from the mix");
        count("compute times", m_timedByTrace, "from " + m_trace.computeSource);
        count("compute times", m_fitted, "from durations less communication");
        count("compute times", m_jobs - m_timedByTrace - m_fitted, "from the models");
        count("iterations", m_sizedByDuration, "from durations");
        count("iterations", m_capped, "cut to max_iterations");
        return Join(parts, "; ");
    }

  private:
    std::optional<LeftOut> FindReasonToLeaveOut(const TraceRow& row) const
    {
        const TraceWindow& window = m_trace.window;
        if (row.leftOut)
        {
            return row.leftOut;
        }
        // Half a nanosecond, since 0.3 s in a cell and in a key differ in their last bits.
        const long double moment = row.submitted + 0.5e-9L;
        if (moment < window.from || (window.until && moment >= *window.until))
        {
            return LeftOut::Window;
        }
        if (m_options.minGpus > 1 && CountGpus(row) < m_options.minGpus)
        {
            return LeftOut::FewGpus;
        }
        return m_jobs == m_options.limit ? std::optional(LeftOut::Limit) : std::nullopt;
    }

    uint64_t CountGpus(const TraceRow& row) const
    {
        if (!m_readKeys)
        {
            return row.gpus;
        }
        const JobSpec job = m_readKeys(row).job;
        return uint64_t{job.workers} * job.gpusPerWorker;
    }

    KeyedJob ReadPublishedRow(const TraceRow& row) const
    {
        KeyedJob keyed{m_options.defaults};
        JobSpec& job = keyed.job;
        if (row.gpus % job.gpusPerWorker != 0)
        {
            throw Error(
                m_trace.gpuColumn,
                Concat(row.gpus, " is no multiple of gpus_per_worker, ", job.gpusPerWorker));
        }
        job.workers = row.gpus / job.gpusPerWorker;
        job.iterations = row.iterations > 0 ? row.iterations : job.iterations;
        if (row.deadline)
        {
            job.deadline = RoundToTime(*row.deadline);
        }
        return keyed;
    }

    /// It gives @p job the recipe that the mix has for that model.
    const ModelProfile& ChooseModel(const TraceRow& row, double draw, JobSpec& job)
    {
        const auto [entry, isNew] = m_builtIn.try_emplace(row.model);
        std::optional<ModelProfile>& builtIn = entry->second;
        if (isNew)
        {
            builtIn = FindModel(row.model);
        }
        if (builtIn)
        {
            return *builtIn;
        }
        if (m_standIns.IsEmpty() && m_trace.modelColumn.empty())
        {
            throw Error("the " + m_trace.format->name +
                        " format names no models; give `default_model`, or a mix to draw from, as "
                        "in `mix: [resnet50, vgg16]`");
        }
        if (m_standIns.IsEmpty())
        {
            throw Error(m_trace.modelColumn,
                        (row.model.empty() ? "the cell is empty"
                                           : DescribeUnknown("model", row.model, GetModelNames())) +
                            "; default_model or mix can stand in for it");
        }
        ++m_stoodIn;
        const WeightedModel& standIn = m_standIns.Choose(draw, job);
        if (standIn.recipe)
        {
            job.options.Edit().recipe = standIn.recipe;
        }
        return standIn.model;
    }

    uint64_t CountIterations(const TraceRow& row, const KeyedJob& keyed, const ModelProfile* model)
    {
        if (row.duration <= 0)
        {
            throw Error(
                "iterations",
                "the row has neither these nor a duration, and the trace's settings give none");
        }
        const Time iteration = RecallEstimate(keyed, model, keyed.job.model.compute);
        ++m_sizedByDuration;
        const double iterations =
            std::round(row.duration * TicksPerSecond() / iteration.GetDouble());
        return static_cast<uint64_t>(std::clamp<double>(iterations, 1, LONGEST_TIME));
    }

    /// Sets the compute time with which the job, alone, takes the row's duration. If there is none,
    /// the duration counts for more than the iterations, which are left to follow from it.
    void FitToDuration(const TraceRow& row, KeyedJob& keyed, const ModelProfile* model)
    {
        JobSpec& job = keyed.job;
        const Time iteration = RoundToTime(row.duration / static_cast<double>(row.iterations));
        const bool exchanges = job.workers > 1 || job.UsesServers();
        m_hasUnfittedExchange =
            m_hasUnfittedExchange || (exchanges && m_options.topology == nullptr);
        const Time compute = exchanges && m_options.topology != nullptr
                                 ? FindCompute(iteration, keyed, model)
                                 : iteration;
        if (compute.IsStrictlyPositive())
        {
            job.model.compute = compute;
            ++m_fitted;
        }
        else
        {
            job.iterations = 0;
            ++m_unfitted;
        }
    }

    /// That which makes an iteration so long. Not above zero if communication alone takes longer.
    Time FindCompute(Time iteration, const KeyedJob& keyed, const ModelProfile* model)
    {
        // Estimates are costly, so all rows share those at a few compute times, 19% apart.
        const auto computeAt = [](int step) { return RoundToTime(1e-6 * std::exp2(step / 4.0)); };
        const auto exposedAt = [&](int step) {
            return RecallEstimate(keyed, model, computeAt(step)) - computeAt(step);
        };
        const bool hides = keyed.job.options->overlap || keyed.job.HasRanks();
        if (!hides || computeAt(0) + exposedAt(0) >= iteration)
        {
            return iteration - exposedAt(0);
        }
        int low = 0;
        int high = static_cast<int>(4 * std::log2(iteration.GetSeconds() * 1e6)) + 1;
        while (high - low > 1)
        {
            const int middle = (low + high) / 2;
            (computeAt(middle) + exposedAt(middle) < iteration ? low : high) = middle;
        }
        const Time least = computeAt(low) + exposedAt(low);
        const Time range = std::max(computeAt(high) + exposedAt(high) - least, TimeStep(1));
        return computeAt(low) + RoundToTime((computeAt(high) - computeAt(low)).GetSeconds() *
                                            (iteration - least).GetDouble() / range.GetDouble());
    }

    Time RecallEstimate(const KeyedJob& keyed, const ModelProfile* model, Time compute)
    {
        const auto [entry, isNew] =
            m_estimates.try_emplace({model, compute, keyed.job.workers, keyed.timing});
        if (isNew)
        {
            entry->second = EstimateIteration(keyed.job, compute);
        }
        return entry->second;
    }

    Time EstimateIteration(JobSpec job, Time compute) const
    {
        if (m_options.topology == nullptr)
        {
            throw Error("turning a duration into iterations needs TraceOptions::topology");
        }
        const Topology& topology = *m_options.topology;
        job.iterations = 1;
        job.model.compute = compute;
        job.Check();
        // A job that the cluster cannot hold is timed at the cluster's size, which bounds the work.
        uint64_t gpus = 0;
        for (const NodeId host : topology.GetHosts())
        {
            gpus += topology.GetHost(host).capacity.gpus;
        }
        if (job.placement.workers.empty() && !job.HasRanks())
        {
            job.workers = std::clamp<uint64_t>(gpus / job.gpusPerWorker, 1, job.workers);
        }
        Time iteration = EstimateIterationAlone(job, topology, m_options.network);
        if (!iteration.IsStrictlyPositive())
        {
            throw Error("model", "an iteration takes no time, so none fills the duration");
        }
        return iteration;
    }

    std::string DescribeLeftOut() const
    {
        static const std::map<LeftOut, const char*> reasons{
            {LeftOut::NoGpu, "without a GPU"},
            {LeftOut::NeverRan, "without a running time"},
            {LeftOut::State, "in other states"},
            {LeftOut::Window, "outside the window"},
            {LeftOut::FewGpus, "below min_gpus"},
            {LeftOut::Limit, "beyond the limit"}};
        std::vector<std::string> parts;
        parts.reserve(m_leftOut.size());
        for (const auto& [reason, rows] : m_leftOut)
        {
            parts.push_back(Concat(rows, ' ', reasons.at(reason)));
        }
        return Join(parts, ", ");
    }

    void WarnOfUnknownModels() const
    {
        constexpr size_t MOST_NAMES = 10;
        std::vector<std::string> names;
        for (const auto& [name, builtIn] : m_builtIn)
        {
            if (!builtIn && !name.empty() && names.size() <= MOST_NAMES)
            {
                names.push_back(names.size() < MOST_NAMES ? Quote(name) : "and more");
            }
        }
        if (!names.empty())
        {
            Warn(Concat(m_trace.path,
                        ": ",
                        m_options.defaultModel ? m_options.defaultModel->name : "the mix",
                        " stands in for models that are not built in: ",
                        Join(names, ", ")));
        }
    }

    const TraceRows& m_trace;
    const TraceOptions& m_options;
    const KeyedJobReader& m_readKeys;
    StandInModels m_standIns;
    /// By the trace's spelling.
    std::map<std::string, std::optional<ModelProfile>> m_builtIn;
    /// By model, compute time, workers and KeyedJob::timing.
    std::map<std::tuple<const ModelProfile*, Time, uint32_t, std::string>, Time> m_estimates;
    std::map<LeftOut, size_t> m_leftOut;
    size_t m_rows = 0;
    size_t m_jobs = 0;
    size_t m_stoodIn = 0;
    size_t m_timedByTrace = 0;
    size_t m_sizedByDuration = 0;
    size_t m_fitted = 0;
    size_t m_unfitted = 0;
    size_t m_capped = 0;
    bool m_hasUnfittedExchange = false;
};

struct TraceRowPlace
{
    const TraceRows& trace;
    uint32_t line;

    [[noreturn]] void Fail(const std::string& key, const std::string& cause) const
    {
        const bool isId = key == "name" && !trace.format->HasJobKeys();
        FileLine{trace.path, line}.Fail(isId ? trace.idColumn : key, cause);
    }
};

} // namespace

std::string
MakeTraceJobs(TraceRows& trace,
              const TraceOptions& options,
              const KeyedJobReader& readKeys,
              const TraceJobSink& sink)
{
    CheckTraceOptions(options);
    TraceJobMaker maker(trace, options, readKeys);
    std::vector<long double> submissions;
    for (size_t i = 0; options.window && i < trace.rows.size(); ++i)
    {
        const TraceRow& row = trace.rows[i];
        if (Blame(TraceRowPlace{trace, row.line}, "", [&] { return maker.WouldTake(row); }))
        {
            submissions.push_back(row.submitted);
        }
    }
    if (!submissions.empty())
    {
        DrawTraceWindow(trace.window, submissions, trace.rows.back().submitted, options);
    }
    for (; !trace.rows.empty(); trace.rows.pop_front())
    {
        const TraceRow& row = trace.rows.front();
        Blame(TraceRowPlace{trace, row.line}, "", [&] {
            if (std::optional<JobArrival> arrival = maker.Make(row))
            {
                sink(std::move(*arrival), row.line);
            }
        });
    }
    return maker.Finish();
}

} // namespace ns3::dml::detail
