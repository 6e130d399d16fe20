// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PAIR_WATCHER_H
#define DML_PAIR_WATCHER_H

#include "ns3/dml-connection.h"

namespace ns3::dml::detail
{

/// Follows a queue pair closely enough to carry its bytes in place of packets.
class PairWatcher
{
  public:
    virtual ~PairWatcher() = default;

    /// A message has been queued, and nothing of it sent.
    virtual void OnPost() = 0;
    virtual void OnAck(Ticks now, Ticks rtt) = 0;
    /// The congestion control has set a rate.
    virtual void OnRate() = 0;
    /// Its class, rate limit or weight has changed.
    virtual void OnSteer() = 0;
    /// Its route, or anything about the network, is about to change or has changed.
    virtual void OnNetworkChange() = 0;
    /// Connection::WatchSent has been called.
    virtual void OnWatch() = 0;
    virtual void OnClose() = 0;

    /// With what it carries. Zero if it carries nothing.
    virtual uint64_t GetBytesSent() const = 0;
    virtual SkipError GetError() const = 0;
};

} // namespace ns3::dml::detail

#endif // DML_PAIR_WATCHER_H
