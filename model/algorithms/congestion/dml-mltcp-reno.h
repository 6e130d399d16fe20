// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_MLTCP_RENO_H
#define DML_MLTCP_RENO_H

#include "ns3/dml-flow-context-reader.h"
#include "ns3/tcp-linux-reno.h"

namespace ns3::dml
{

/**
 * MLTCP over Reno. The additive increase grows with the share of the iteration's bytes that has
 * been sent, so the job that is ahead pulls further ahead until the jobs take turns on the link.
 */
class MltcpReno : public TcpLinuxReno, public FlowContextReader
{
  public:
    static TypeId GetTypeId();

    std::string GetName() const override;
    Ptr<TcpCongestionOps> Fork() override;

  protected:
    void CongestionAvoidance(Ptr<TcpSocketState> state, uint32_t segmentsAcked) override;

  private:
    double GetAggressiveness() const;

    double m_slope = 0;
    double m_intercept = 0;
    /// The fraction of a segment that Reno has not been told of.
    double m_credit = 0;
};

} // namespace ns3::dml

#endif // DML_MLTCP_RENO_H
