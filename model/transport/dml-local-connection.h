// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_LOCAL_CONNECTION_H
#define DML_LOCAL_CONNECTION_H

#include "dml-connection.h"

#include "ns3/dml-internal-port.h"

namespace ns3::dml::detail
{

/// Between two tasks on one host, with no packets or classes. A message has arrived once both ports
/// have had the time for it.
class LocalConnection : public Connection
{
  public:
    LocalConnection(ConnectionSpec spec,
                    uint32_t classes,
                    double rate,
                    Ptr<InternalPort> sender,
                    Ptr<InternalPort> receiver);

    LinkShares GetLinks() const override;
    uint64_t GetBytesSent() const override;
    Time GetIdealTime(uint64_t bytes) const override;

  private:
    void DoSend(uint64_t bytes, Callback onDelivered, Callback onAcknowledged) override;
    void DoSetClass(uint32_t trafficClass) override;
    void DoSetRateLimit(double bitsPerSecond) override;
    void DoClose() override;

    double m_rate;
    Ptr<InternalPort> m_sender;
    Ptr<InternalPort> m_receiver;
};

} // namespace ns3::dml::detail

#endif // DML_LOCAL_CONNECTION_H
