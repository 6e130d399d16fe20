// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_NO_CONGESTION_CONTROL_H
#define DML_NO_CONGESTION_CONTROL_H

#include "ns3/dml-congestion-control.h"

namespace ns3::dml
{

/// `none`: line rate at all times. Only PFC holds the sender back.
class NoCongestionControl : public CongestionControl
{
  public:
    static TypeId GetTypeId();
    std::optional<Time> GetSettlingTime() const override;
    bool IsSteadyAlone() const override;
};

} // namespace ns3::dml

#endif // DML_NO_CONGESTION_CONTROL_H
