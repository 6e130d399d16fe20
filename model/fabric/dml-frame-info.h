// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FRAME_INFO_H
#define DML_FRAME_INFO_H

#include "ns3/dml-topology.h"
#include "ns3/packet.h"

#include <cstdint>

namespace ns3::dml
{

enum class FrameKind : uint8_t
{
    Data,
    Ack,
    /// An ACK that also reports a gap.
    Nak,
    /// From a congestion control's hook to its sender.
    Feedback,
    /// An ordinary ns3::Packet.
    Packet,
    /// PFC, between neighbours.
    Pause,
    /// The header of a data packet whose payload a switch has cut off.
    Trimmed,
    /// Asks for one packet again.
    Nack,
    /// From a sender that needs credit, and from the receiver that grants it.
    Request,
    Credit,
};

enum class DropReason : uint8_t
{
    BufferFull,
    LinkLoss,
    /// On a link that has failed, or for want of a route.
    LinkDown,
};

/// What trace sources tell of a frame.
struct FrameInfo
{
    FrameKind kind;
    NodeId source;
    NodeId destination;
    /// Of data; control frames have none.
    uint32_t trafficClass;
    /// The offset in the connection of the first byte, or in an ACK of the next byte expected.
    uint64_t sequence;
    uint32_t payloadBytes;
    uint32_t wireBytes;
    bool marked;
    /// Whether switches may mark it.
    bool ecnCapable;
    bool requestsAck;
    /// Numbers the queue pairs from 0.
    uint64_t connection;
    /// As `sequence`, but counted in packets. These three are unset in a stale copy of acknowledged
    /// data.
    uint64_t packetNumber;
    bool startsMessage;
    bool endsMessage;
    /// In a pause frame, a bit for each class that is to stop.
    uint32_t pausedClasses;
    /// Of FrameKind::Packet, from its IP header on.
    Ptr<const Packet> packet;
};

/// How switches mark a congestion control's packets, by the bytes that wait in their class.
struct EcnProfile
{
    /// Nothing is marked up to here.
    double minBytes = 0;
    /// Everything is marked beyond here.
    double maxBytes = 0;
    /// The chance of a mark rises linearly to this, between the two.
    double maxProbability = 1;
    /// If set, both thresholds are for a port of this rate and scale with the port's, down to 10
    /// Gb/s.
    double referenceRate = 0;
    /// Whether ports that lead to a host mark too.
    bool marksLastHop = true;
};

/// Counters of one direction of a link.
struct LinkStats
{
    /// On the wire, control frames included.
    uint64_t bytes = 0;
    /// Of data in all classes at the sending port.
    uint64_t peakQueueBytes = 0;
    uint64_t marks = 0;
    /// How often a class of this direction was paused.
    uint64_t pauses = 0;
    /// For want of buffer at the sending port, or on the wire.
    uint64_t drops = 0;
    uint64_t trims = 0;
};

} // namespace ns3::dml

#endif // DML_FRAME_INFO_H
