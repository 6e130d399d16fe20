// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CONNECTION_H
#define DML_CONNECTION_H

#include "ns3/dml-nic-pairs.h"
#include "ns3/simple-ref-count.h"
#include "ns3/traced-callback.h"

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace ns3::dml
{

/// What a connection is sending for. Applications fill it and congestion controls read it.
struct FlowContext
{
    /// Empty for a plain flow.
    std::string job;
    uint64_t iteration = 0;
    /// Of this iteration on this connection; a plain flow is one iteration. An iteration lasts
    /// until
    /// all its bytes have left and the next one has some queued, so nothing is left during compute.
    uint64_t bytesSent = 0;
    uint64_t bytesLeft = 0;
    /// How eagerly the priority policy wants it to compete, where 1 is as usual.
    double weight = 1;
};

struct ConnectionSpec
{
    NodeId source = 0;
    NodeId destination = 0;
    uint32_t trafficClass = 0;
    /// Stands for the port numbers in the ECMP hash.
    uint64_t label = 0;
    std::string job;
    /// Empty for the transport's default.
    std::string congestionControl;
    /// Transport::Connect numbers the connections from 0, and the queue pairs of a striped one.
    uint64_t id = 0;
    uint32_t stripe = 0;
    /// Whether each iteration of its job waits for all the job's connections.
    bool isInLockstep = false;
    /// Whether its messages come apart in time, so that its rate never settles.
    bool isBursty = false;
    /// One for each stripe. Empty for all that join the two hosts.
    std::vector<detail::NicPair> nics{};
};

struct MessageRecord
{
    /// With the class that it had at delivery.
    const ConnectionSpec& connection;
    uint64_t iteration;
    uint64_t bytes;
    Time queued;
    Time delivered;
};

struct SkipError
{
    /// From the rates at which packets were skipped. It would recur in every iteration.
    Time bias;
    /// From contention, which takes another course after the least change.
    Time noise;

    void RaiseTo(const SkipError& other)
    {
        bias = std::max(bias, other.bias);
        noise = std::max(noise, other.noise);
    }
};

/// An ordered stream of messages from one host to another, or between two tasks on one host.
class Connection : public SimpleRefCount<Connection>
{
  public:
    using Callback = std::function<void()>;

    virtual ~Connection() = default;
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    /**
     * Queues a message of at least one byte. Each callback runs once, in a later event.
     * @param onDelivered When the receiver has the last byte.
     * @param onAcknowledged When the sender knows so.
     */
    void Send(uint64_t bytes, Callback onDelivered, Callback onAcknowledged = nullptr);

    /// Applies from the next packet on, even within a message.
    void SetClass(uint32_t trafficClass);
    /// Caps the rate on the wire, whatever the congestion control allows. Infinity lifts the cap.
    void SetRateLimit(double bitsPerSecond);
    /// For FlowContext::weight.
    void SetWeight(double weight);
    /// Has ECMP hash it anew, as another source port would. Route 0 is the one that it starts on.
    virtual void SetRoute(uint32_t route);
    /// Calls @p onSent once, when GetBytesSent() reaches @p bytes or somewhat before, and forgets
    /// the request before. The call comes from within the transport: only schedule an event in it.
    void WatchSent(uint64_t bytes, Callback onSent);
    /// Says that the next @p bytes to be queued make up this iteration.
    void BeginIteration(uint64_t iteration, uint64_t bytes);
    /// Says that so many of them will not come after all.
    void ShortenIteration(uint64_t bytes);
    /// Abandons what is unsent. No callback runs afterwards.
    void Close();

    const ConnectionSpec& GetSpec() const;
    const FlowContext& GetContext();

    bool IsClosed() const
    {
        return m_closed;
    }

    /// The links that the data crosses now. None within a host.
    virtual LinkShares GetLinks() const = 0;
    /// Those that it would cross after SetRoute.
    virtual LinkShares GetRouteLinks(uint32_t route) const;
    /// The same for its ACKs. By default the data's links, backwards.
    virtual LinkShares GetAckLinks() const;
    /// For fast-forward: stops the congestion control's clock, or lets it run again.
    virtual void HoldControl(bool isHeld);
    /// For fast-forward: see CongestionControl::AllowsReuse.
    virtual bool AllowsReuse() const;
    /// How far skipping its packets may have moved its messages in time, so far.
    virtual SkipError GetSkipError() const;
    /// The payload that has left the host, each byte counted once.
    virtual uint64_t GetBytesSent() const = 0;
    /// How long a message takes to arrive if it is alone in the network and sent at line rate.
    virtual Time GetIdealTime(uint64_t bytes) const = 0;

    /// So far, sent or not.
    uint64_t GetBytesQueued() const
    {
        return m_bytesQueued;
    }

    /// Where, in the stream of bytes, the latest iteration begins and ends. Zeros without any.
    std::pair<uint64_t, uint64_t> GetIterationSpan() const
    {
        return {m_queueing.begin, m_queueing.end};
    }

  protected:
    static constexpr uint64_t UNWATCHED = std::numeric_limits<uint64_t>::max();

    Connection(ConnectionSpec spec, uint32_t classes);

    uint64_t GetWatched() const
    {
        return m_watched;
    }

    /// For WatchSent. @param bytes What GetBytesSent() is now.
    void NoteBytesSent(uint64_t bytes)
    {
        if (bytes >= m_watched)
        {
            EndWatch();
        }
    }

    void EndWatch();

    /// For one that wraps @p inner: its own messages are traced in place of that one's.
    void TakeTraceFrom(Connection& inner)
    {
        m_messageTrace = std::exchange(inner.m_messageTrace, nullptr);
    }

  private:
    friend class Transport;

    struct Iteration
    {
        uint64_t number = 0;
        uint64_t begin = 0;
        uint64_t end = 0;
    };

    virtual void DoSend(uint64_t bytes, Callback onDelivered, Callback onAcknowledged) = 0;
    virtual void DoSetClass(uint32_t trafficClass) = 0;
    virtual void DoSetRateLimit(double bitsPerSecond) = 0;
    virtual void DoBeginIteration(uint64_t iteration, uint64_t bytes);
    virtual void DoSetWeight(double weight);
    /// For one that does not call NoteBytesSent whenever bytes leave.
    virtual void DoWatchSent();
    virtual void DoClose() = 0;

    FlowContext& MakeContext();

    bool m_closed = false;
    uint64_t m_bytesQueued = 0;
    uint64_t m_watched = UNWATCHED;
    Callback m_onSent;
    Iteration m_sending;
    Iteration m_queueing;
    uint32_t m_classes;
    ConnectionSpec m_spec;
    /// Null until it is needed, which for most connections is never.
    std::unique_ptr<FlowContext> m_context;
    /// The transport's, which lives as long as the simulation.
    const TracedCallback<const MessageRecord&>* m_messageTrace = nullptr;
};

namespace detail
{

/// Throws Error unless @p trafficClass is one of @p classes.
void CheckClass(uint32_t trafficClass, uint32_t classes);

/// Of traffic that nobody gave a priority: 3, or the last class if there are fewer.
uint32_t GetDefaultClass(uint32_t classes);

} // namespace detail
} // namespace ns3::dml

#endif // DML_CONNECTION_H
