// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_NETWORK_CONFIG_H
#define DML_NETWORK_CONFIG_H

#include <cstdint>
#include <optional>
#include <set>
#include <string>

namespace ns3::dml
{

enum class Recovery : uint8_t
{
    /// Go-back-N with PFC and ECMP, and otherwise selective.
    Auto,
    GoBackN,
    Selective,
};

/// The `network` section of a scenario. Finer settings are ns-3 attributes.
struct NetworkConfig
{
    static constexpr uint32_t MAX_CLASSES = 32;

    /// "rdma", "tcp" or "fluid".
    std::string transport = "rdma";
    /// A short name, or the name of a TypeId. Empty for the transport's default.
    std::string congestionControl;
    /// A LoadBalancer's short name, or the name of its TypeId.
    std::string routing = "ecmp";
    /// How `rdma` repairs losses.
    Recovery recovery = Recovery::Auto;
    /// Whether each message is cut over the sender's NICs, or a connection is bound to one.
    bool stripe = true;
    /// The most data in one packet.
    uint32_t payload = 4096;
    /// Further bytes on the wire for each packet: RoCEv2's headers, with preamble and gap.
    uint32_t overhead = 82;
    uint32_t ackEvery = 8;
    /// For data. Class 0 is served first.
    uint32_t classes = 8;
    /// Serve the classes in turn, a packet each, instead of by strict priority.
    bool roundRobin = false;
    bool pfc = true;
    /// Of each switch, headroom included. By default it grows with the switch.
    std::optional<uint64_t> buffer;
    /// Without PFC: whether a full queue cuts a packet down to its header, and does not drop it.
    bool trimming = false;
    /// Without PFC: the most bytes in a class of a port that is as fast as the slowest NIC. Other
    /// ports hold as much as they send in the same time. Zero for no limit but the buffer.
    uint64_t queueLimit = 0;
    /// Of each switch, for in-network aggregation. By default enough for one job at line rate.
    std::optional<uint64_t> aggregatorMemory{};
    /// A congestion control's NetworkNeeds replace defaults, except those of these scenario keys.
    std::set<std::string> kept{};

    /// Throws Error for a value out of range.
    void Check() const;
    bool IsSelective() const;
    bool IsFluid() const;
};

namespace detail
{

/// Throws Error, for the setting @p key, under the fluid transport. @p feature needs the packets.
void RequirePackets(const NetworkConfig& config, const char* key, const char* feature);

} // namespace detail

} // namespace ns3::dml

#endif // DML_NETWORK_CONFIG_H
