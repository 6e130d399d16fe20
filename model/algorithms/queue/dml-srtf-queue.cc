// SPDX-License-Identifier: GPL-2.0-only

#include "dml-ranked-queue.h"

#include "ns3/boolean.h"

namespace ns3::dml
{
namespace
{

/// `srtf`: shortest remaining time first. An oracle, since it knows each job's iterations and
/// speed.
class SrtfQueue : public detail::RankedQueue
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid =
            TypeId("ns3::dml::SrtfQueue")
                .SetParent<QueuePolicy>()
                .SetGroupName("Dml")
                .AddConstructor<SrtfQueue>()
                .AddAttribute("Preemptive",
                              "Whether a running job gives way to a shorter one.",
                              BooleanValue(true),
                              MakeBooleanAccessor(&SrtfQueue::m_isPreemptive),
                              MakeBooleanChecker());
        return tid;
    }

  private:
    Scores Rank(const std::vector<JobId>& jobs, const ClusterView& view) override
    {
        Scores scores;
        for (const JobId id : jobs)
        {
            const JobState& job = view.GetJob(id);
            scores[id].offset = GetSecondsLeft(job, view) + GetSwapSeconds(job);
        }
        return scores;
    }

    bool IsPreemptive() const override
    {
        return m_isPreemptive;
    }

    bool m_isPreemptive = true;
};

DML_REGISTER(QueuePolicy, SrtfQueue, "srtf");

} // namespace
} // namespace ns3::dml
