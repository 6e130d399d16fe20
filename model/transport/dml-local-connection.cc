// SPDX-License-Identifier: GPL-2.0-only

#include "dml-local-connection.h"

#include "ns3/dml-compat.h"
#include "ns3/simulator.h"

#include <algorithm>

namespace ns3::dml::detail
{

LocalConnection::LocalConnection(ConnectionSpec spec,
                                 uint32_t classes,
                                 double rate,
                                 Ptr<InternalPort> sender,
                                 Ptr<InternalPort> receiver)
    : Connection(std::move(spec), classes),
      m_rate(rate),
      m_sender(sender),
      m_receiver(receiver)
{
}

void
LocalConnection::DoSend(uint64_t bytes, Callback onDelivered, Callback onAcknowledged)
{
    const Ticks now = Simulator::Now().GetTimeStep();
    GetIdealTime(bytes); // Throws if the transfer would outlast the clock.
    const double ticks = static_cast<double>(bytes) * 8 * TicksPerSecond() / m_rate;
    m_sender->sending.Extend(now, ticks);
    m_receiver->receiving.Extend(now, ticks);
    ScheduleAction(TimeStep(std::max(m_sender->sending.Get(), m_receiver->receiving.Get()) - now),
                   [self = Ptr<Connection>(this),
                    delivered = std::move(onDelivered),
                    acknowledged = std::move(onAcknowledged)] {
                       for (const Callback* callback : {&delivered, &acknowledged})
                       {
                           if (*callback && !self->IsClosed())
                           {
                               (*callback)();
                           }
                       }
                   });
}

LinkShares
LocalConnection::GetLinks() const
{
    return {};
}

uint64_t
LocalConnection::GetBytesSent() const
{
    return 0;
}

Time
LocalConnection::GetIdealTime(uint64_t bytes) const
{
    return RoundToTime(static_cast<double>(bytes) * 8 / m_rate);
}

void
LocalConnection::DoSetClass(uint32_t /*trafficClass*/)
{
}

void
LocalConnection::DoSetRateLimit(double /*bitsPerSecond*/)
{
}

void
LocalConnection::DoClose()
{
}

} // namespace ns3::dml::detail
