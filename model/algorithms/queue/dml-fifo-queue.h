// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FIFO_QUEUE_H
#define DML_FIFO_QUEUE_H

#include "dml-backlog.h"

namespace ns3::dml
{

/// `fifo`: by arrival, then by input order.
class FifoQueue : public QueuePolicy
{
  public:
    static TypeId GetTypeId();

    QueueDecision Admit(const ClusterView& view) override;
    bool KeepsArrivalOrder() const override;

  private:
    bool m_backfill = false;
    detail::Backlog m_backlog;
};

} // namespace ns3::dml

#endif // DML_FIFO_QUEUE_H
