// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_WIRE_FORMAT_H
#define DML_WIRE_FORMAT_H

#include "ns3/buffer.h"
#include "ns3/dml-frame-info.h"

namespace ns3::dml::detail
{

/// With the headers it must fit in an IP packet.
constexpr uint32_t MOST_CAPTURED_PAYLOAD = 65'000;

struct EncodedFrame
{
    Buffer bytes;
    /// Of the whole frame, which may be longer than its bytes here.
    uint32_t length;
};

/// The Ethernet frame that @p frame stands for on @p link, less its checksum. Payloads are zeros.
/// A RoCE packet that is longer than @p snapLength is rebuilt to fit, since Wireshark calls one
/// that is merely cut off malformed.
EncodedFrame EncodeFrame(const FrameInfo& frame, const LinkSpec& link, uint32_t snapLength);

} // namespace ns3::dml::detail

#endif // DML_WIRE_FORMAT_H
