// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_LEAST_REMAINING_PRIORITY_H
#define DML_LEAST_REMAINING_PRIORITY_H

#include "ns3/dml-policies.h"

namespace ns3::dml
{

/**
 * `least-remaining`: the job with the least time left goes first. It is an oracle in that it knows
 * how many iterations each job will run.
 *
 * Classes are few, so a job is put behind only those shorter jobs that it shares a link with.
 */
class LeastRemainingPriority : public PriorityPolicy
{
  public:
    static TypeId GetTypeId();

    std::vector<PriorityDecision> Prioritize(const ClusterView& view) override;
};

} // namespace ns3::dml

#endif // DML_LEAST_REMAINING_PRIORITY_H
