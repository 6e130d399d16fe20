// SPDX-License-Identifier: GPL-2.0-only

#include "dml-skipper.h"

#include "ns3/dml-training-engine.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ns3::dml::detail
{

Skipper::Skipper(JobState& job,
                 const Ptr<Training>& training,
                 ErrorBudget& budget,
                 SkipLedger& ledger,
                 std::function<void(Ticks, uint64_t)> onResume)
    : m_job(job),
      m_training(training),
      m_budget(budget),
      m_ledger(ledger),
      m_onResume(std::move(onResume))
{
}

Skipper::~Skipper()
{
    if (m_stretch)
    {
        Simulator::Remove(m_nextStop);
    }
}

void
Skipper::Arm(const Plan& plan)
{
    m_armed = plan;
}

void
Skipper::NoteIteration(const IterationRecord& record, Time error)
{
    if (m_iterationsInDoubt > 0)
    {
        --m_iterationsInDoubt;
        m_computeSeen = m_errorSeen = m_iterationsSeen = 0;
    }
    m_computeSeen += record.compute.GetDouble();
    m_errorSeen += error.GetDouble();
    ++m_iterationsSeen;
}

void
Skipper::ForgetCompute()
{
    // The iteration that is under way began at the old speed.
    m_iterationsInDoubt = 2;
}

bool
Skipper::KnowsCompute() const
{
    return m_iterationsInDoubt == 0;
}

void
Skipper::Begin(const Transport& transport)
{
    std::optional<Plan> plan = std::exchange(m_armed, std::nullopt);
    const Ticks now = Simulator::Now().GetTimeStep();
    if (plan && plan->pause)
    {
        plan->end += now - plan->pause->since;
        plan->iterations = m_job.iterationsDone +
                           std::llround(static_cast<double>(plan->end - now) / plan->period);
    }
    if (!plan || plan->iterations <= m_job.iterationsDone)
    {
        return;
    }
    const uint64_t wanted = plan->iterations - m_job.iterationsDone;
    const uint64_t count = std::min(wanted, m_training->GetEngine().CountSkippable());
    const double length =
        static_cast<double>(plan->end - now) - static_cast<double>(wanted - count) * plan->period;
    if (count > 0 && length >= 1)
    {
        m_stretch = {*plan,
                     now,
                     now + std::llround(length),
                     m_job.lastIterationEnd,
                     m_job.iterationsDone,
                     count,
                     length / static_cast<double>(count),
                     MeasureTraffic(m_training->GetEngine(), m_roundsBefore, transport),
                     m_computeSeen / m_iterationsSeen,
                     now};
        m_stretch->plan.bias += m_errorSeen / m_iterationsSeen / plan->period;
        m_training->GetEngine().Freeze(count);
        ScheduleNextStop();
    }
}

bool
Skipper::IsBusy() const
{
    return m_armed || m_stretch;
}

Ticks
Skipper::GetTimeLeft() const
{
    return m_stretch ? m_stretch->end - Simulator::Now().GetTimeStep() : 0;
}

Ticks
Skipper::GetTimeOf(uint64_t iterations) const
{
    return iterations == m_stretch->count
               ? m_stretch->end
               : m_stretch->start +
                     std::llround(static_cast<double>(iterations) * m_stretch->ticksEach);
}

uint64_t
Skipper::CountEndedBy(Ticks time) const
{
    // Beyond 2^53 iterations the estimate below can fall short.
    if (time >= m_stretch->end)
    {
        return m_stretch->count;
    }
    const double estimate = static_cast<double>(time - m_stretch->start) / m_stretch->ticksEach;
    auto count =
        static_cast<uint64_t>(std::min(estimate + 1, static_cast<double>(m_stretch->count)));
    while (GetTimeOf(count) > time)
    {
        --count;
    }
    return count;
}

void
Skipper::CatchUp()
{
    if (!m_stretch)
    {
        return;
    }
    const Ticks now = Simulator::Now().GetTimeStep();
    const uint64_t count = CountEndedBy(now);
    // The last iteration of a pause that was cut short may have been credited before its new end.
    if (count < m_stretch->credited)
    {
        return;
    }
    if (const Ticks until = GetTimeOf(count);
        count > m_stretch->credited || until > m_stretch->creditedUntil)
    {
        m_ledger.Credit(m_job.id,
                        count - std::exchange(m_stretch->credited, count),
                        TimeStep(until - std::exchange(m_stretch->creditedUntil, until)),
                        m_stretch->traffic);
    }
}

void
Skipper::Interrupt()
{
    m_armed.reset();
    m_roundsBefore = m_training->GetEngine().CountRounds();
    if (!m_stretch || std::exchange(m_stretch->isInterrupted, true))
    {
        return;
    }
    Stretch& stretch = *m_stretch;
    const Ticks now = Simulator::Now().GetTimeStep();
    if (const std::optional<Pause>& pause = stretch.plan.pause;
        pause && now - pause->since >= pause->leastLength)
    {
        const double units = std::ceil(static_cast<double>(now - pause->since) / pause->unit);
        stretch.end =
            std::min<Ticks>(stretch.end, stretch.start + std::llround(units * pause->unit));
        const double count = static_cast<double>(stretch.end - stretch.start) / stretch.ticksEach;
        stretch.count = std::clamp<uint64_t>(std::llround(count), stretch.credited, stretch.count);
    }
    else
    {
        const uint64_t ended = CountEndedBy(now);
        const uint64_t count = GetTimeOf(ended) == now ? ended : ended + 1;
        stretch.end = GetTimeOf(count);
        stretch.count = count;
    }
    Simulator::Remove(m_nextStop);
    ScheduleNextStop();
}

void
Skipper::ScheduleNextStop()
{
    uint64_t count = m_stretch->count;
    if (m_job.batchesPerEpoch > 0)
    {
        const uint64_t epochEnd = (m_job.epochsDone + 1) * m_job.batchesPerEpoch;
        const uint64_t batches = epochEnd - std::min(epochEnd, m_job.batchesDone);
        count =
            std::min(count,
                     m_stretch->credited + (batches + m_job.spec.workers - 1) / m_job.spec.workers);
    }
    const Ticks now = Simulator::Now().GetTimeStep();
    m_nextStop =
        Simulator::Schedule(TimeStep(std::max(GetTimeOf(count), now) - now), &Skipper::Stop, this);
}

void
Skipper::Stop()
{
    CatchUp();
    if (m_stretch->creditedUntil == m_stretch->end && m_stretch->credited == m_stretch->count)
    {
        const Ticks length = m_stretch->end - m_stretch->start;
        const uint64_t count = m_stretch->count;
        m_training->GetEngine().Thaw(count);
        Close();
        m_onResume(length, count);
    }
    else if (m_job.batchesDone / m_job.batchesPerEpoch > m_job.epochsDone)
    {
        // Once more in this instant, when the epoch has been counted, unless the job ends with it.
        m_nextStop = Simulator::ScheduleNow(&Skipper::Stop, this);
    }
    else
    {
        ScheduleNextStop();
    }
    // Last, since it may end the job and this object with it.
    m_ledger.cluster.EndEpochs(m_job.id);
}

void
Skipper::Close()
{
    if (!m_stretch)
    {
        return;
    }
    CatchUp();
    Simulator::Remove(m_nextStop);
    const Ticks length = m_stretch->creditedUntil - m_stretch->start;
    const Stretch stretch = *std::exchange(m_stretch, std::nullopt);
    if (stretch.credited > 0)
    {
        const Ticks compute =
            std::llround(static_cast<double>(stretch.credited) * stretch.computeEach);
        m_budget.ChargeBias(static_cast<double>(length) * stretch.plan.bias +
                            stretch.plan.edgeError);
        if (const std::optional<Pause>& pause = stretch.plan.pause)
        {
            // The count was rounded.
            m_budget.ChargeNoise(static_cast<double>(length) * pause->noise + stretch.ticksEach / 2,
                                 pause->earlierLength * pause->noise);
        }
        m_ledger.cluster.ReportIterations(m_job.id,
                                          {stretch.firstIteration,
                                           stretch.recordedStart,
                                           TimeStep(length),
                                           TimeStep(std::min(compute, length)),
                                           stretch.credited,
                                           true});
    }
}

} // namespace ns3::dml::detail
