// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TELEMETRY_H
#define DML_TELEMETRY_H

#include "ns3/dml-switch-hook.h"

#include <array>

namespace ns3::dml
{

/// An egress port at the moment when a packet left it, without the classes that the packet
/// outranks.
struct HopRecord
{
    /// As from Time::GetTimeStep, since a field cannot hold a Time.
    int64_t timeStep;
    /// On the wire since the start, before this packet.
    uint64_t sentBytes;
    /// Bits a second.
    double rate;
    /// Left behind, up to 4 GiB.
    uint32_t queueBytes;
    LinkId link;
};

/**
 * A field with a record from each switch on the packet's path. In OnStart, call
 * `UseField<Telemetry>(Telemetry::GetWireBytes(GetPath().switches))` and
 * `UseSwitchHook<TelemetryHook>()`; in OnAck, loop over `ack.GetField<Telemetry>()`.
 */
struct Telemetry
{
    static constexpr uint32_t MAX_HOPS = 7;

    /// In the format of HPCC's paper: 2 B, and 8 B a hop.
    static uint32_t GetWireBytes(uint32_t switches);

    /// Appends the port's record. Beyond MAX_HOPS, those with the longest waits are kept.
    void Add(const PortView& port, uint32_t packetClass);

    const HopRecord* begin() const
    {
        return hops.data();
    }

    const HopRecord* end() const
    {
        return hops.data() + count;
    }

    uint32_t count;
    /// Records of different classes cannot be compared.
    uint32_t trafficClass;
    std::array<HopRecord, MAX_HOPS> hops;
};

/// Fills in a Telemetry field as the packet leaves each switch.
class TelemetryHook : public SwitchHook
{
  public:
    static TypeId GetTypeId();

    void OnDequeue(DataPacket& packet) override;
};

} // namespace ns3::dml

#endif // DML_TELEMETRY_H
