// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SRTF_QUEUE_H
#define DML_SRTF_QUEUE_H

#include "dml-ranked-queue.h"

namespace ns3::dml
{

/// `srtf`: shortest remaining time first. An oracle, since it knows each job's iterations and
/// speed.
class SrtfQueue : public detail::RankedQueue
{
  public:
    static TypeId GetTypeId();

  private:
    Scores Rank(const std::vector<JobId>& jobs, const ClusterView& view) override;
    bool IsPreemptive() const override;

    bool m_isPreemptive = true;
};

} // namespace ns3::dml

#endif // DML_SRTF_QUEUE_H
