// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TETRIS_QUEUE_H
#define DML_TETRIS_QUEUE_H

#include "dml-ranked-queue.h"

namespace ns3::dml
{

/// `tetris` (Grandl et al., SIGCOMM 2014): jobs that suit the free resources and have little work
/// left start first. An oracle, like `srtf`.
class TetrisQueue : public detail::RankedQueue
{
  public:
    static TypeId GetTypeId();

  private:
    Scores Rank(const std::vector<JobId>& jobs, const ClusterView& view) override;
    detail::Backlog::Weigh MakeWeigh(const detail::Backlog& backlog,
                                     const ClusterView& view) override;
    bool IsPreemptive() const override;

    double m_workWeight = 0;
};

} // namespace ns3::dml

#endif // DML_TETRIS_QUEUE_H
