// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SKIPPER_H
#define DML_SKIPPER_H

#include "dml-error-budget.h"
#include "dml-skip-ledger.h"

#include "ns3/event-id.h"

#include <functional>

namespace ns3::dml::detail
{

/// Holds one job still, and credits it with iterations as their times pass.
class Skipper
{
  public:
    /// A skip that lasts equally long for all of a group, so that they keep their phases.
    struct Pause
    {
        /// Each job goes on as long after its own skip began as Plan::end is after this.
        Ticks since;
        /// If it is cut shorter than this, the jobs just end their iterations.
        Ticks leastLength;
        /// It lasts a whole number of these, the slowest job's iterations. A pause begins at an
        /// iteration's end, so one that ended with an arrival would put the newcomer in step.
        double unit;
        /// The rate's relative error, and the ticks of earlier pauses that had that same error.
        double noise;
        double earlierLength;
    };

    struct Plan
    {
        /// The job goes on at this time, with this many iterations done.
        Ticks end;
        uint64_t iterations;
        double period;
        /// Relative.
        double bias;
        /// In ticks, for the iterations next to the skip, whose partners may be missing.
        double edgeError;
        std::optional<Pause> pause{};
    };

    /// @param onResume Called when the job goes on, with the ticks and the iterations skipped.
    Skipper(JobState& job,
            const Ptr<Training>& training,
            ErrorBudget& budget,
            SkipLedger& ledger,
            std::function<void(Ticks, uint64_t)> onResume);
    ~Skipper();
    Skipper(const Skipper&) = delete;
    Skipper& operator=(const Skipper&) = delete;

    /// The skip begins at the job's next iteration end.
    void Arm(const Plan& plan);
    /// Call it at each simulated iteration's end.
    /// @param error What skipping packets may have moved it by.
    void NoteIteration(const IterationRecord& record, Time error);
    /// The compute times so far no longer hold.
    void ForgetCompute();
    /// Whether it has seen an iteration at the speed that its workers have now.
    bool KnowsCompute() const;
    /// Begins an armed skip. Except for a pause, the job must be at an iteration's end.
    void Begin(const Transport& transport);
    /// Whether a skip is armed or under way.
    bool IsBusy() const;
    /// Until the skip that is under way ends. Zero without one.
    Ticks GetTimeLeft() const;

    /// Credits the iterations that have ended by now.
    void CatchUp();
    /// Ends the skip with the iteration that the job is in, or a pause as soon as all can.
    void Interrupt();
    /// Reports what has been credited, for a job or a run that ends in mid-skip.
    void Close();

  private:
    struct Stretch
    {
        Plan plan;
        Ticks start;
        Ticks end;
        /// Where its record begins: before the iteration that it interrupts.
        Time recordedStart;
        uint64_t firstIteration;
        uint64_t count;
        /// Over the whole stretch as planned, of which an interruption may leave less.
        double ticksEach;
        IterationTraffic traffic;
        /// In ticks.
        double computeEach;
        Ticks creditedUntil;
        uint64_t credited = 0;
        bool isInterrupted = false;
    };

    Ticks GetTimeOf(uint64_t iterations) const;
    uint64_t CountEndedBy(Ticks time) const;
    void ScheduleNextStop();
    void Stop();

    JobState& m_job;
    Ptr<Training> m_training;
    ErrorBudget& m_budget;
    SkipLedger& m_ledger;
    std::function<void(Ticks, uint64_t)> m_onResume;
    std::optional<Plan> m_armed;
    std::optional<Stretch> m_stretch;
    EventId m_nextStop;
    /// Each crew's, at the latest interruption.
    std::vector<uint64_t> m_roundsBefore;
    /// Of all simulated iterations, in ticks.
    double m_computeSeen = 0;
    double m_errorSeen = 0;
    double m_iterationsSeen = 0;
    /// How many more iterations each replace those before.
    uint32_t m_iterationsInDoubt = 0;
};

} // namespace ns3::dml::detail

#endif // DML_SKIPPER_H
