// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_HOST_SPEC_H
#define DML_HOST_SPEC_H

#include <cstdint>
#include <optional>
#include <string>

namespace ns3::dml
{

struct Resources
{
    uint32_t gpus = 0;
    uint32_t cpus = 0;
    uint64_t memory = 0;
    /// Bits a second. A host has what its links add up to, whatever its HostSpec says.
    uint64_t bandwidth = 0;
};

/// What a transformer's compute time follows from. The defaults are an A100's.
struct GpuSpec
{
    /// Dense 16-bit operations a second.
    double flops = 312e12;
    uint64_t memory = uint64_t{80} << 30;
    /// Bits a second.
    double memoryRate = 8 * 2039e9;
    /// The shares of those two rates that kernels reach.
    double efficiency = 0.79;
    double memoryEfficiency = 0.85;
};

/// What NCCL adds to a collective, beyond the latencies of its protocols.
struct NcclSpec
{
    enum class Protocol : uint8_t
    {
        /// Whichever is fastest for each collective.
        Auto,
        Ll,
        Ll128,
        Simple,
    };

    struct Costs
    {
        /// The shares of the host's internal rate and of a NIC's payload rate that it reaches.
        double internalEfficiency = 1;
        double networkEfficiency = 1;
        /// Seconds before it begins, within one host and across several.
        double internalLaunch = 0;
        double networkLaunch = 0;
    };

    Protocol protocol = Protocol::Auto;
    /// Whether a send leaves by the NIC on the receiver's rail.
    bool pxn = true;
    Costs allReduce{};
    /// Also of a broadcast.
    Costs allGather{};
    Costs reduceScatter{};
    /// Also of a send.
    Costs allToAll{};
};

struct HostSpec
{
    Resources capacity{1, 64, uint64_t{256} << 30};
    /// Bits a second at which a task sends to the host's other tasks, and receives from them. See
    /// Topology::GetInternalRate for the default.
    std::optional<double> internalRate{};
    GpuSpec gpu{};
    /// Seconds that the hosts' software adds to each of a job's messages between them.
    double latency = 0;
    /// If it is set, jobs use only their own GPUs' NICs, and collectives run as NCCL's do.
    std::optional<NcclSpec> nccl{};
};

/// "a100" or "h100", in any letter case. Throws Error for another name.
GpuSpec GetGpu(const std::string& name);
/// "dgx-a100" or "dgx-h100". Throws Error for another name.
HostSpec GetHostPreset(const std::string& name);

namespace detail
{

void CheckHostSpec(const HostSpec& spec);

} // namespace detail

} // namespace ns3::dml

#endif // DML_HOST_SPEC_H
