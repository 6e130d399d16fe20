// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CREDIT_REQUESTER_H
#define DML_CREDIT_REQUESTER_H

#include "dml-credit-account.h"

#include "ns3/dml-event-lane.h"

#include <cstdint>
#include <functional>

namespace ns3::dml::detail
{

class QueuePair;

/// Asks for credit where no data packet can: when a sender has none, or its demand may be lost.
class CreditRequester : public CreditAccount
{
  public:
    /// @param onTimeout It is to call Await again if it still waits.
    CreditRequester(QueuePair& pair,
                    EventLane& lane,
                    uint32_t context,
                    std::function<void(Ticks)> onTimeout);

    /// The sender has so many bytes to send, and no credit.
    /// @param mayHaveLost Whether demands and grants can get lost.
    void Await(int64_t backlog, bool mayHaveLost, Ticks now);
    /// It has got credit, or needs none any more.
    void StopWaiting();

    /// In a row.
    uint32_t CountTimeouts() const
    {
        return m_timeouts;
    }

  private:
    QueuePair& m_pair;
    Timer m_timer;
    uint32_t m_timeouts = 0;
    bool m_isOverdue = false;
};

} // namespace ns3::dml::detail

#endif // DML_CREDIT_REQUESTER_H
