// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_VARYS_PRIORITY_H
#define DML_VARYS_PRIORITY_H

#include "dml-coflow-pacer.h"

namespace ns3::dml
{

/// `varys` (Chowdhury et al., SIGCOMM 2014): the coflow with the shortest bottleneck is paced
/// first.
class VarysPriority : public FlowPolicy
{
  public:
    static TypeId GetTypeId();

    std::vector<CoflowDecision> Steer(const std::vector<const Coflow*>& coflows,
                                      const ClusterView& view) override;

  private:
    detail::CoflowPacer m_pacer;
};

} // namespace ns3::dml

#endif // DML_VARYS_PRIORITY_H
