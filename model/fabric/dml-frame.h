// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FRAME_H
#define DML_FRAME_H

#include "dml-frame-info.h"

#include "ns3/dml-error.h"
#include "ns3/dml-event-queue.h"
#include "ns3/dml-nic-pairs.h"
#include "ns3/dml-pool.h"
#include "ns3/dml-range-set.h"
#include "ns3/packet.h"

#include <boost/container/static_vector.hpp>
#include <optional>
#include <typeinfo>

namespace ns3::dml::detail
{

class Port;
class FrameOwner;

/// @name A port's queues, in the order of service.
/// @{
constexpr uint8_t PAUSE_QUEUE = 0;
constexpr uint8_t CONTROL_QUEUE = 1;
constexpr uint8_t FIRST_DATA_QUEUE = 2;
/// @}

/// The values that a sender can give Frame::path.
constexpr uint32_t MAX_PATHS = 256;

/// Of a congestion control's field, both in memory and on the wire.
constexpr uint32_t MAX_FIELD_BYTES = 256;

/**
 * A packet in the fabric, and the event of its next arrival. Its handler is the port by which it
 * arrives, or came in. It fills one cache line.
 */
struct alignas(64) Frame : Event
{
    /// The ports by which it has yet to leave, and then a null. Null if each switch is to choose.
    Port* const* route = nullptr;
    FrameOwner* owner = nullptr;
    /// In a pause frame, the set of paused queues.
    uint64_t sequence = 0;
    /// An ACK echoes that of the data.
    Ticks sentAt = 0;
    uint32_t wireBytes = 0;
    /// In an ACK, how much payload came marked since the ACK before.
    uint32_t payloadBytes = 0;
    FrameKind kind = FrameKind::Data;
    uint8_t queue = 0;
    /// While it waits: the queue in which it came, to which PFC charges it.
    uint8_t ingressQueue = 0;
    /// Whether switches call the owner's hook.
    bool hooked : 1;
    bool marked : 1;
    bool requestsAck : 1;
    /// The first in a new class or on a new path, or one that a switch has promoted. It may
    /// overtake those before it.
    bool startsRun : 1;
    bool hasSack : 1;
    /// Of a trimmed packet and its NACK.
    bool wasTrimmedLast : 1;
    /// FramePool's: the number of the frame's extras, which it keeps once it has needed them.
    uint32_t extras : 24;
    /// What switches hash under a PathSelector. An ACK or a NACK echoes it.
    uint32_t path : 8;

    Frame()
        : hooked(false),
          marked(false),
          requestsAck(false),
          startsRun(false),
          hasSack(false),
          wasTrimmedLast(false),
          extras(0),
          path(0)
    {
    }

    /// Whether it travels from the owner's source to its destination.
    bool IsForward() const
    {
        return HasPayload() || kind == FrameKind::Trimmed || kind == FrameKind::Request;
    }

    bool HasPayload() const
    {
        return kind == FrameKind::Data || kind == FrameKind::Packet;
    }
};

static_assert(sizeof(Frame) == 64);

/// What only some frames carry.
struct alignas(64) FrameExtras
{
    std::array<std::byte, MAX_FIELD_BYTES> field;
    /// What has arrived beyond gaps.
    boost::container::static_vector<Range, 8> sack;
    /// Of FrameKind::Packet.
    Ptr<Packet> packet;
    /// See CreditAccount: in data for GetDemand, and in a NACK for NoteNack.
    int64_t demand;
};

class FramePool : public Pool<Frame>
{
  public:
    /// They are as the frame's last user left them.
    FrameExtras& GetExtras(Frame& frame)
    {
        if (frame.extras == 0)
        {
            AddExtras(frame);
        }
        return m_extras[frame.extras / BLOCK_SIZE][frame.extras % BLOCK_SIZE];
    }

    /// Gives @p copy all that @p frame has.
    void Copy(Frame& frame, Frame& copy)
    {
        GetExtras(copy) = GetExtras(frame);
        const uint32_t own = copy.extras;
        copy = frame;
        copy.extras = own;
    }

    /// A field is cold by the time that its frame arrives; this overlaps the misses.
    void PrefetchField(Frame& frame)
    {
        Prefetch(GetExtras(frame).field.data(), MAX_FIELD_BYTES);
    }

    void PrefetchSack(const Frame& frame) const
    {
        if (frame.extras != 0)
        {
            Prefetch(&m_extras[frame.extras / BLOCK_SIZE][frame.extras % BLOCK_SIZE].sack,
                     sizeof(FrameExtras) - MAX_FIELD_BYTES);
        }
    }

  private:
    static constexpr uint32_t BLOCK_SIZE = 256;

    [[gnu::noinline]] void AddExtras(Frame& frame)
    {
        if (++m_extrasMade >> 24 != 0)
        {
            throw Error("more than 16 million packets with fields are under way at once");
        }
        frame.extras = m_extrasMade;
        if (frame.extras / BLOCK_SIZE == m_extras.size())
        {
            m_extras.emplace_back(BLOCK_SIZE);
        }
    }

    std::vector<std::vector<FrameExtras>> m_extras;
    uint32_t m_extrasMade = 0;
};

/// The connection that a frame belongs to. It must outlive its frames.
class FrameOwner
{
  public:
    virtual ~FrameOwner() = default;

    /// @name Both hand the frame over, to be released or sent again.
    /// @{
    virtual void Deliver(Frame* frame, Ticks now) = 0;
    virtual void Discard(Frame* frame, DropReason reason, Ticks now) = 0;

    /// @}

    /// Starts to load what Deliver will read, and changes nothing.
    virtual void PrefetchFor(const Frame& /*frame*/) const
    {
    }

    /// Fills in what the frame alone does not tell.
    virtual void Describe(Frame& frame, FrameInfo& info) const = 0;
    /// A control frame for the sender, with a copy of the field of @p data. Null if there are none.
    virtual Frame* MakeFeedback(Frame& data) = 0;

    /// For a hook. Null if there are none.
    virtual Frame* MakeCopy(Frame& /*data*/)
    {
        return nullptr;
    }

    /// Without one, its frames are never marked.
    std::optional<EcnProfile> ecn;
    NodeId dataSource = 0;
    NodeId dataDestination = 0;
    uint64_t flowHash = 0;
    /// Those of the data. Switches that choose a frame's way send it to the one ahead of it.
    NicPair nics;
    /// Its frames wait in no later queue than this, whichever they were sent in.
    uint8_t latestQueue = UINT8_MAX;
    /// Whether each switch delivers its frames, which have no route, for it to send on.
    bool stopsAtSwitches = false;
    const std::type_info* fieldType = nullptr;
    /// The type of its SwitchHook, if its frames are hooked.
    TypeId switchHook;
};

} // namespace ns3::dml::detail

#endif // DML_FRAME_H
