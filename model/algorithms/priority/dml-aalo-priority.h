// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_AALO_PRIORITY_H
#define DML_AALO_PRIORITY_H

#include "dml-threshold-policy.h"

namespace ns3::dml
{

/**
 * `aalo` (Chowdhury and Stoica, SIGCOMM 2015): a coflow drops a queue whenever all its flows
 * together have sent past a threshold. Within a queue the earliest goes first.
 */
class AaloPriority : public detail::ThresholdPolicy
{
  public:
    static TypeId GetTypeId();

    std::vector<CoflowDecision> Steer(const std::vector<const Coflow*>& coflows,
                                      const ClusterView& view) override;

  private:
    uint32_t m_queues = 0;
};

} // namespace ns3::dml

#endif // DML_AALO_PRIORITY_H
