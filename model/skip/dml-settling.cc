// SPDX-License-Identifier: GPL-2.0-only

// README.md explains the method.

#include "dml-settling.h"

#include "dml-phase-drift.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace ns3::dml::detail
{
namespace
{

/// Patterns of more iterations than this move a mean by under 0.6%.
constexpr uint32_t HIGHEST_ORDER = 5;
/// How far a pattern may move in one skip, in its cycles.
constexpr double PHASE_STEP = 0.25;
/// A skip is not worth its disturbance unless it is this many times as long as what was observed.
constexpr double LEAST_GAIN = 2;

constexpr double ITERATIONS_FOR_STATISTICS = 12;
/// In iterations.
constexpr double LONG_HISTORY = 200;

/// What is left of a wave, under a Hann window that holds so many of its cycles.
double
GetLeak(double cycles)
{
    return cycles <= 1 ? 1 : std::min(1.0, 1 / (M_PI * cycles * (cycles * cycles - 1)));
}

/// For how long two parts of a job will lie against each other as they have been seen to.
double
FindValidity(const ProgressTrack& first, const ProgressTrack& second)
{
    if (first.IsEmpty() || second.IsEmpty())
    {
        return 0;
    }
    const double to = std::min(first.GetLast().time, second.GetLast().time);
    double from = std::max(first.GetFirst().time, second.GetFirst().time);
    from += (to - from) / 4;
    if (!(from < to))
    {
        return 0;
    }
    const double ratio = second.GetRate(from, to) / first.GetRate(from, to);
    const Resonance resonance{1, static_cast<uint64_t>(std::llround(std::max(ratio, 1 / ratio)))};
    const PhaseDrift drift = ratio < 1 ? MeasureDrift(second, first, resonance, from, to)
                                       : MeasureDrift(first, second, resonance, from, to);
    constexpr double NEGLIGIBLE_CYCLES = 0.01;
    return drift.isConfined || drift.range >= 1 ? INFINITY
                                                : (to - from) * NEGLIGIBLE_CYCLES / drift.range;
}

/// Judges the evidence from some time on.
class Examination
{
  public:
    Examination(const Evidence& evidence, double since, double tolerance)
        : m_evidence(evidence),
          m_tolerance(tolerance),
          m_doubts(evidence.jobs.size())
    {
        if (!FindWindow(since))
        {
            return;
        }
        for (size_t job = 0; job < m_doubts.size(); ++job)
        {
            m_rates.push_back(evidence.jobs[job].track->GetRate(m_from, m_to));
            WeighNoise(job);
        }
        for (const Evidence::Contact& contact : evidence.contacts)
        {
            WeighPhases(contact);
        }
    }

    std::vector<double> GetNoise() const
    {
        std::vector<double> noise;
        noise.reserve(m_doubts.size());
        for (const Doubt& doubt : m_doubts)
        {
            noise.push_back(doubt.noise);
        }
        return noise;
    }

    /// For good.
    std::optional<Forecast> Settle() const
    {
        return Conclude(ApplyLocks(m_locks), INFINITY, false, [](const Doubt& doubt) {
            return doubt.present + doubt.future;
        });
    }

    /// For as long as the jobs lie against each other much as they do now.
    std::optional<Forecast> Project() const
    {
        // A phase that wavers may yet prove to be confined, which a skip would only put off.
        constexpr double GAIN_IF_WAVERING = 50;
        if (m_horizon < (m_wavers ? GAIN_IF_WAVERING : LEAST_GAIN) * (m_to - m_from))
        {
            return std::nullopt;
        }
        return Conclude(ApplyLocks(m_aimless), m_horizon, false, [](const Doubt& doubt) {
            return doubt.present;
        });
    }

    /// For one pause, which is a small part of every job's life.
    std::optional<Forecast> Guess() const
    {
        // A few equal iterations prove little.
        const double least = m_tolerance * (1 + ITERATIONS_FOR_STATISTICS / m_iterations);
        return Conclude(m_rates, INFINITY, true, [least](const Doubt& doubt) {
            return std::max(doubt.roughNoise + doubt.mostPhase, least * least);
        });
    }

  private:
    /// Squares of relative errors.
    struct Doubt
    {
        /// In the rate as it is now.
        double present = 0;
        /// From what changes too slowly to have shown yet.
        double future = 0;
        /// From as few as two iterations, without the safeguards of a lasting forecast.
        double roughNoise = 0;
        /// The largest of the phases' terms. With many rivals, their sum is far too high.
        double mostPhase = 0;
        /// Not squared: what the sub-windows say.
        double noise = 0;
    };

    struct Lock
    {
        size_t slower;
        size_t faster;
        double ratio;
    };

    /// Jobs that keep in step go on doing so, whatever the noise in their rates says.
    std::vector<double> ApplyLocks(const std::vector<Lock>& locks) const
    {
        std::vector<double> rates = m_rates;
        for (const Lock& lock : locks)
        {
            rates[lock.slower] = (rates[lock.slower] + rates[lock.faster] / lock.ratio) / 2;
            rates[lock.faster] = rates[lock.slower] * lock.ratio;
        }
        return rates;
    }

    bool FindWindow(double since)
    {
        for (const Evidence::Job& job : m_evidence.jobs)
        {
            m_from = std::max(m_from, job.track->FindPointFrom(since));
            m_to = std::min(m_to, job.track->GetLast().time);
        }
        if (!(m_from < m_to))
        {
            return false;
        }
        // The first quarter may be a transient, or the first eighth of a long history.
        constexpr double ENOUGH_TO_TRIM = 8;
        if (const double count = CountIterations(); count >= ENOUGH_TO_TRIM)
        {
            m_from += (m_to - m_from) * std::clamp(LONG_HISTORY / 4 / count, 0.125, 0.25);
        }
        m_iterations = CountIterations();
        // The others' last points may come just before the slowest job's second.
        return m_iterations >= 1.5;
    }

    /// Of the slowest job.
    double CountIterations() const
    {
        double fewest = INFINITY;
        for (const Evidence::Job& job : m_evidence.jobs)
        {
            fewest = std::min(fewest, job.track->GetCountAt(m_to) - job.track->GetCountAt(m_from));
        }
        return fewest;
    }

    void WeighNoise(size_t index)
    {
        constexpr double SPREAD_TO_ERROR = 12;
        const Evidence::Job& job = m_evidence.jobs[index];
        const double length = m_to - m_from;
        const double iterations = length * m_rates[index];
        const ProgressTrack::Spread spread = job.track->GetSpread(m_from, m_to);
        Doubt& doubt = m_doubts[index];
        double error = job.isRandom || m_evidence.isCongested
                           ? INFINITY
                           : SPREAD_TO_ERROR * spread.range * m_rates[index];
        double rough =
            2 * std::max(spread.deviation * m_rates[index], job.jitter) / std::sqrt(iterations);
        if (m_iterations >= ITERATIONS_FOR_STATISTICS)
        {
            doubt.noise = CompareParts(index);
            PreferPlainMean(index);
            rough = doubt.noise;
            error = std::min(error, doubt.noise);
        }
        if (length < job.leastTicks || iterations < job.leastIterations ||
            m_iterations < (m_doubts.size() == 1 ? 2 : 3))
        {
            error = INFINITY;
            rough = job.hasRareEvents ? INFINITY : rough;
        }
        doubt.present += error * error;
        doubt.roughNoise += rough * rough;
    }

    /// The error by Welch's method, from windows a quarter as long that overlap by half.
    double CompareParts(size_t index)
    {
        constexpr size_t PARTS = 7;
        // Student's t for 95% and 6 degrees of freedom.
        constexpr double T = 2.45;
        const double step = (m_to - m_from) / (PARTS + 1);
        std::array<double, PARTS> rates{};
        for (size_t part = 0; part < PARTS; ++part)
        {
            const double start = m_from + step * static_cast<double>(part);
            rates[part] =
                m_evidence.jobs[index].track->GetRate(start, std::min(m_to, start + 2 * step)) /
                m_rates[index];
        }
        const double mean = std::accumulate(rates.begin(), rates.end(), 0.0) / PARTS;
        double squares = 0;
        for (const double rate : rates)
        {
            squares += std::pow(rate - mean, 2);
        }

        const double change = std::abs(rates.back() - rates.front());
        if (change > 0 && (std::is_sorted(rates.begin(), rates.end()) ||
                           std::is_sorted(rates.rbegin(), rates.rend())))
        {
            // Nothing says where a trend ends.
            constexpr double TREND_TO_ERROR = 10;
            m_doubts[index].future += std::pow(TREND_TO_ERROR * change, 2);
            // In a short history, one job of many seems to have a trend by chance.
            m_doubts[index].roughNoise +=
                std::pow(TREND_TO_ERROR * change * std::min(1.0, m_iterations / LONG_HISTORY), 2);
            m_horizon = std::min(m_horizon, (m_to - m_from) * 4 * m_tolerance / change);
        }
        return T * std::sqrt(squares / (PARTS - 1) / 4);
    }

    /// The Hann window cancels beats, but against mere noise it wastes a third of the iterations.
    void PreferPlainMean(size_t index)
    {
        if (m_iterations < LONG_HISTORY)
        {
            return;
        }
        // Batches that overlap, each a tenth as long, have about 13 degrees of freedom.
        constexpr double BATCHES = 10;
        constexpr size_t STARTS = 37;
        constexpr double T = 2.16;
        const ProgressTrack& track = *m_evidence.jobs[index].track;
        const auto getMean = [&](double from, double length) {
            return (track.GetCountAt(from + length) - track.GetCountAt(from)) / length;
        };
        const double length = m_to - m_from;
        const double rate = getMean(m_from, length);
        double squares = 0;
        for (size_t start = 0; start < STARTS; ++start)
        {
            const double offset =
                length * (1 - 1 / BATCHES) * static_cast<double>(start) / (STARTS - 1);
            squares += std::pow(getMean(m_from + offset, length / BATCHES) / rate - 1, 2);
        }
        if (const double error = T * std::sqrt(squares / STARTS / (BATCHES - 1));
            error < m_doubts[index].noise && m_doubts[index].noise > m_tolerance)
        {
            m_doubts[index].noise = error;
            m_rates[index] = rate;
        }
    }

    void WeighPhases(Evidence::Contact contact)
    {
        if (m_rates[contact.first] > m_rates[contact.second])
        {
            contact = {contact.second, contact.first, contact.secondBusy, contact.firstBusy};
        }
        const double ratio = m_rates[contact.second] / m_rates[contact.first];
        for (uint32_t slow = 1; slow <= HIGHEST_ORDER; ++slow)
        {
            const auto fast = static_cast<uint64_t>(std::llround(slow * ratio));
            if (std::gcd(slow, fast) == 1)
            {
                WeighPattern(contact, {slow, fast});
            }
        }
    }

    /// @param contact The slower job first.
    void WeighPattern(const Evidence::Contact& contact, Resonance resonance)
    {
        const PhaseDrift drift = MeasureDrift(*m_evidence.jobs[contact.first].track,
                                              *m_evidence.jobs[contact.second].track,
                                              resonance,
                                              m_from,
                                              m_to);
        const Lock lock{contact.first,
                        contact.second,
                        static_cast<double>(resonance.fast) / resonance.slow};
        if (drift.isAimless && drift.range < PHASE_STEP / LEAST_GAIN)
        {
            m_aimless.push_back(lock);
        }
        if (drift.isConfined && drift.net < 1)
        {
            m_locks.push_back(lock);
            return;
        }
        // Jobs that cause marks have met. If they still go nowhere, the control keeps them apart.
        const bool isHeld = drift.isAimless && m_evidence.isCongested;
        const double roughShare = drift.isPulledBack ? 0
                                  : isHeld ? std::min(1.0, ITERATIONS_FOR_STATISTICS / m_iterations)
                                           : 1;
        for (uint32_t multiple = 1; multiple * resonance.slow <= HIGHEST_ORDER; ++multiple)
        {
            // The jobs lose the time in which both want the link. This bounds that Fourier term of
            // it.
            const auto bound = [&](double busy, size_t job, double order) {
                return std::min(busy * m_rates[job], 1 / (M_PI * multiple * order));
            };
            const double amplitude =
                2 * bound(contact.firstBusy, contact.first, static_cast<double>(resonance.fast)) *
                bound(contact.secondBusy, contact.second, resonance.slow);
            const double gain = PHASE_STEP / (multiple * drift.range);
            const bool isSlow = gain >= LEAST_GAIN && amplitude > m_tolerance / 2;
            if (isSlow)
            {
                constexpr double STEADY = 0.7;
                m_horizon = std::min(m_horizon, gain * (m_to - m_from));
                m_wavers = m_wavers || drift.net < STEADY * drift.range;
            }
            for (const size_t job : {contact.first, contact.second})
            {
                const double square = std::pow(amplitude * GetLeak(multiple * drift.net), 2);
                (isSlow ? m_doubts[job].future : m_doubts[job].present) += square;
                m_doubts[job].mostPhase =
                    std::max(m_doubts[job].mostPhase, square * roughShare * roughShare);
            }
        }
    }

    template <typename Weigh>
    std::optional<Forecast> Conclude(const std::vector<double>& rates,
                                     double horizon,
                                     bool isRough,
                                     Weigh weigh) const
    {
        Forecast forecast{{}, {}, horizon, m_locks.empty() && m_horizon == INFINITY};
        forecast.isRough = isRough;
        for (size_t job = 0; job < rates.size(); ++job)
        {
            forecast.periods.push_back(1 / rates[job]);
            const double error = forecast.errors.emplace_back(std::sqrt(weigh(m_doubts[job])));
            if (!(error <= (isRough ? m_evidence.jobs[job].allowedError : m_tolerance)))
            {
                return std::nullopt;
            }
        }
        return rates.empty() ? std::nullopt : std::optional(forecast);
    }

    const Evidence& m_evidence;
    double m_tolerance;
    double m_from = 0;
    double m_to = INFINITY;
    double m_iterations = 0;
    /// Empty if there is too little evidence.
    std::vector<double> m_rates;
    std::vector<Doubt> m_doubts;
    std::vector<Lock> m_locks;
    /// Pairs whose drift is mere noise, which a skip would multiply.
    std::vector<Lock> m_aimless;
    double m_horizon = INFINITY;
    bool m_wavers = false;
};

} // namespace

double
Forecast::GetLongestPeriod() const
{
    return *std::max_element(periods.begin(), periods.end());
}

std::vector<double>
MeasureNoise(const Evidence& evidence)
{
    return Examination({evidence.jobs, {}}, evidence.unbrokenSince, 0).GetNoise();
}

std::optional<Forecast>
MakeForecast(const Evidence& evidence, double tolerance)
{
    const Examination whole(evidence, 0, tolerance);
    std::optional<Forecast> forecast = whole.Settle();
    if (!forecast)
    {
        forecast = evidence.unbrokenSince == 0
                       ? whole.Project()
                       : Examination(evidence, evidence.unbrokenSince, tolerance).Project();
        if (forecast)
        {
            forecast->isFreeOfPhase = false;
            forecast->driftError = tolerance;
        }
    }
    if (!forecast || forecast->horizon < evidence.outlook)
    {
        const std::optional<Forecast> guess = whole.Guess();
        forecast = guess ? guess : forecast;
    }
    if (!forecast)
    {
        return std::nullopt;
    }
    for (const Evidence::Job& job : evidence.jobs)
    {
        const ProgressTrack* previous = job.track;
        for (size_t worker = 0; job.workers != nullptr && worker < job.workers->size(); ++worker)
        {
            const ProgressTrack* track = &(*job.workers)[worker];
            forecast->validity =
                std::min(forecast->validity, FindValidity(*std::exchange(previous, track), *track));
        }
    }
    return forecast;
}

} // namespace ns3::dml::detail
