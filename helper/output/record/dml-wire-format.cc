// SPDX-License-Identifier: GPL-2.0-only

#include "dml-wire-format.h"

#include "ns3/dml-internet.h"
#include "ns3/ethernet-header.h"
#include "ns3/ipv4-header.h"
#include "ns3/udp-header.h"

#include <algorithm>
#include <array>

namespace ns3::dml::detail
{
namespace
{

constexpr uint16_t ETHER_TYPE_IPV4 = 0x0800;
constexpr uint16_t ETHER_TYPE_MAC_CONTROL = 0x8808;
constexpr uint8_t IP_PROTOCOL_UDP = 17;
constexpr uint16_t ROCE_PORT = 4791;
constexpr uint32_t INVARIANT_CRC_BYTES = 4;
/// Ethernet, IP, UDP and the base transport header, and the CRC.
constexpr uint32_t DATA_FRAMING_BYTES = 14 + 20 + 8 + 12 + INVARIANT_CRC_BYTES;
constexpr uint32_t MASK_24_BITS = 0xffffff;
/// Decoders take queue pairs 0 and 1 for management traffic.
constexpr uint32_t FIRST_QUEUE_PAIR = 2;

enum class RoceOpcode : uint8_t
{
    SendFirst = 0x00,
    SendMiddle = 0x01,
    SendLast = 0x02,
    SendOnly = 0x04,
    Acknowledge = 0x11,
    CongestionNotification = 0x81,
};

void
Prepend(Buffer& bytes, const Header& header)
{
    bytes.AddAtStart(header.GetSerializedSize());
    header.Serialize(bytes.Begin());
}

Mac48Address
GetCapturedMac(NodeId node)
{
    const std::array<uint8_t, 6> bytes{0x02,
                                       0,
                                       0,
                                       static_cast<uint8_t>(node >> 16),
                                       static_cast<uint8_t>(node >> 8),
                                       static_cast<uint8_t>(node)};
    Mac48Address address;
    address.CopyFrom(bytes.data());
    return address;
}

RoceOpcode
GetOpcode(const FrameInfo& frame)
{
    // RoCE has no credit and no trimming. A header shows as a packet without payload.
    if (frame.kind == FrameKind::Feedback || frame.kind == FrameKind::Request ||
        frame.kind == FrameKind::Credit)
    {
        return RoceOpcode::CongestionNotification;
    }
    if (frame.kind != FrameKind::Data && frame.kind != FrameKind::Trimmed)
    {
        return RoceOpcode::Acknowledge;
    }
    if (frame.startsMessage)
    {
        return frame.endsMessage ? RoceOpcode::SendOnly : RoceOpcode::SendFirst;
    }
    return frame.endsMessage ? RoceOpcode::SendLast : RoceOpcode::SendMiddle;
}

uint32_t
GetPadding(const FrameInfo& frame)
{
    return (4 - frame.payloadBytes % 4) % 4;
}

/// From InfiniBand's base transport header on.
Buffer
EncodeTransport(const FrameInfo& frame, uint32_t queuePair, uint32_t leftOut)
{
    constexpr uint32_t BASE_HEADER_BYTES = 12;
    constexpr uint32_t NOTIFICATION_BYTES = 16;
    constexpr uint32_t ACK_WITHOUT_CREDITS = 0x1f;
    constexpr uint32_t NAK_FOR_SEQUENCE = 0x60;
    constexpr uint32_t BACKWARD_CONGESTION = 1U << 30;
    constexpr uint32_t ACK_REQUEST = 1U << 31;

    const bool isFeedback = GetOpcode(frame) == RoceOpcode::CongestionNotification;
    Buffer bytes(
        (isFeedback ? NOTIFICATION_BYTES : frame.payloadBytes + GetPadding(frame) - leftOut) +
        INVARIANT_CRC_BYTES);
    if (GetOpcode(frame) == RoceOpcode::Acknowledge)
    {
        bytes.AddAtStart(4);
        bytes.Begin().WriteHtonU32(
            (frame.kind == FrameKind::Ack ? ACK_WITHOUT_CREDITS : NAK_FOR_SEQUENCE) << 24);
    }
    // An ACK names the last packet that came in order, and a NAK the first that is missing.
    const uint64_t number =
        isFeedback ? 0 : frame.packetNumber - (frame.kind == FrameKind::Ack ? 1 : 0);
    bytes.AddAtStart(BASE_HEADER_BYTES);
    Buffer::Iterator header = bytes.Begin();
    header.WriteU8(static_cast<uint8_t>(GetOpcode(frame)));
    header.WriteU8(GetPadding(frame) << 4);
    header.WriteHtonU16(0xffff); // The default partition.
    header.WriteHtonU32((isFeedback ? BACKWARD_CONGESTION : 0) | queuePair);
    header.WriteHtonU32((frame.requestsAck ? ACK_REQUEST : 0) | (number & MASK_24_BITS));
    return bytes;
}

Buffer
EncodeRoce(const FrameInfo& frame, uint32_t leftOut)
{
    const auto queuePair = static_cast<uint32_t>(
        FIRST_QUEUE_PAIR + frame.connection % (MASK_24_BITS - FIRST_QUEUE_PAIR));
    Buffer bytes = EncodeTransport(frame, queuePair, leftOut);

    UdpHeader udp;
    udp.SetSourcePort(0xc000 | (queuePair & 0x3fff));
    udp.SetDestinationPort(ROCE_PORT);
    Prepend(bytes, udp);

    Ipv4Header ip;
    ip.SetSource(GetHostAddress(frame.source));
    ip.SetDestination(GetHostAddress(frame.destination));
    ip.SetProtocol(IP_PROTOCOL_UDP);
    ip.SetPayloadSize(bytes.GetSize());
    ip.SetTtl(64);
    ip.SetDontFragment();
    ip.SetTos(frame.kind == FrameKind::Data ? (frame.trafficClass + 1) << 2 : 0);
    if (frame.kind == FrameKind::Data && frame.ecnCapable)
    {
        ip.SetEcn(frame.marked ? Ipv4Header::ECN_CE : Ipv4Header::ECN_ECT0);
    }
    ip.EnableChecksum();
    Prepend(bytes, ip);
    return bytes;
}

Buffer
EncodeIpPacket(const FrameInfo& frame)
{
    const Ptr<Packet> packet = frame.packet->Copy();
    Ipv4Header ip;
    packet->RemoveHeader(ip);
    // The fabric carries a mark beside the packet, until delivery.
    if (frame.marked)
    {
        ip.SetEcn(Ipv4Header::ECN_CE);
    }
    std::vector<uint8_t> payload(packet->GetSize());
    packet->CopyData(payload.data(), payload.size());
    Buffer bytes;
    if (!payload.empty())
    {
        bytes.AddAtStart(payload.size());
        bytes.Begin().Write(payload.data(), payload.size());
    }
    ip.EnableChecksum();
    Prepend(bytes, ip);
    return bytes;
}

/// IEEE 802.1Qbb, which has room for eight classes.
Buffer
EncodePause(const FrameInfo& frame)
{
    constexpr uint32_t FIELD_BYTES = 20;
    constexpr uint32_t LEAST_ETHERNET_PAYLOAD = 46;
    Buffer bytes(LEAST_ETHERNET_PAYLOAD - FIELD_BYTES);
    bytes.AddAtStart(FIELD_BYTES);
    Buffer::Iterator field = bytes.Begin();
    field.WriteHtonU16(0x0101);
    // Each frame tells the state of every class.
    field.WriteHtonU16(0x00ff);
    for (uint32_t trafficClass = 0; trafficClass < 8; ++trafficClass)
    {
        field.WriteHtonU16((frame.pausedClasses >> trafficClass & 1) != 0 ? 0xffff : 0);
    }
    return bytes;
}

} // namespace

EncodedFrame
EncodeFrame(const FrameInfo& frame, const LinkSpec& link, uint32_t snapLength)
{
    const uint32_t dataLength = frame.kind == FrameKind::Data
                                    ? DATA_FRAMING_BYTES + frame.payloadBytes + GetPadding(frame)
                                    : 0;
    const uint32_t leftOut = dataLength - std::min(dataLength, snapLength);
    EthernetHeader ethernet;
    ethernet.SetSource(GetCapturedMac(link.from));
    Buffer bytes;
    if (frame.kind == FrameKind::Pause)
    {
        bytes = EncodePause(frame);
        ethernet.SetDestination(Mac48Address("01:80:c2:00:00:01"));
        ethernet.SetLengthType(ETHER_TYPE_MAC_CONTROL);
    }
    else
    {
        bytes =
            frame.kind == FrameKind::Packet ? EncodeIpPacket(frame) : EncodeRoce(frame, leftOut);
        ethernet.SetDestination(GetCapturedMac(link.to));
        ethernet.SetLengthType(ETHER_TYPE_IPV4);
    }
    Prepend(bytes, ethernet);
    return {bytes, bytes.GetSize() + leftOut};
}

} // namespace ns3::dml::detail
