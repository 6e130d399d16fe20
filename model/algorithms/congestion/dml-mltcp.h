// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_MLTCP_H
#define DML_MLTCP_H

#include "dml-dcqcn.h"

namespace ns3::dml
{

/**
 * `mltcp` (Rajasekaran et al., 2024) over DCQCN. The flow that is further through its iteration
 * rises faster, which pushes periodic jobs apart until they take turns.
 */
class Mltcp : public Dcqcn
{
  public:
    static TypeId GetTypeId();

    std::optional<Time> GetSettlingTime() const override;

  protected:
    double GetIncreaseFactor() const override;

  private:
    double m_slope = 0;
    double m_intercept = 0;
};

} // namespace ns3::dml

#endif // DML_MLTCP_H
