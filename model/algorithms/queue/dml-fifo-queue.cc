// SPDX-License-Identifier: GPL-2.0-only

#include "dml-fifo-queue.h"

#include "ns3/boolean.h"

namespace ns3::dml
{

DML_REGISTER(QueuePolicy, FifoQueue, "fifo");

TypeId
FifoQueue::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::FifoQueue")
            .SetParent<QueuePolicy>()
            .SetGroupName("Dml")
            .AddConstructor<FifoQueue>()
            .AddAttribute("Backfill",
                          "Whether later jobs may start while an earlier one does not fit.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&FifoQueue::m_backfill),
                          MakeBooleanChecker());
    return tid;
}

QueueDecision
FifoQueue::Admit(const ClusterView& view)
{
    if (m_backfill)
    {
        m_backlog.Follow(view);
        return m_backlog.Backfill(view);
    }
    // Leaving out what cannot fit keeps a long queue cheap.
    QueueDecision decision;
    uint64_t freeGpus = view.GetFreeGpus();
    for (const JobId id : view.GetWaiting())
    {
        const JobSpec& job = view.GetJob(id).spec;
        const uint64_t gpus = uint64_t{job.workers} * job.gpusPerWorker;
        if (gpus > freeGpus)
        {
            break;
        }
        decision.start.push_back(id);
        freeGpus -= gpus;
    }
    return decision;
}

bool
FifoQueue::KeepsArrivalOrder() const
{
    return !m_backfill;
}

} // namespace ns3::dml
