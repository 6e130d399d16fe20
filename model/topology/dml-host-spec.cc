// SPDX-License-Identifier: GPL-2.0-only

#include "dml-host-spec.h"

#include "dml-topology.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"

#include <algorithm>

namespace ns3::dml
{

GpuSpec
GetGpu(const std::string& name)
{
    const std::string lower = detail::ToLower(name);
    detail::RequireKnown("gpu", "GPU", lower, {"a100", "h100"});
    GpuSpec gpu;
    if (lower == "h100")
    {
        gpu.flops = 989.5e12;
        gpu.memoryRate = 8 * 3350e9;
        gpu.efficiency = 0.61;
    }
    return gpu;
}

HostSpec
GetHostPreset(const std::string& name)
{
    detail::RequireKnown("preset", "preset", name, {"dgx-a100", "dgx-h100"});
    // Fitted to nccl-tests, as doc/evidence/large-models.md describes.
    NcclSpec nccl;
    nccl.allReduce = {0.777, 0.95, 2e-6, 2e-6};
    nccl.allGather = {0.853, 0.93, 2e-6, 14e-6};
    nccl.reduceScatter = {0.777, 0.93, 2e-6, 14e-6};
    nccl.allToAll = {0.852, 0.825, 2e-6, 40e-6};
    constexpr double LATENCY = 0.7e-6;
    constexpr uint64_t MEMORY = uint64_t{2} << 40;
    if (name == "dgx-a100")
    {
        return {{8, 128, MEMORY}, 2400e9, GetGpu("a100"), LATENCY, nccl};
    }
    for (NcclSpec::Costs* costs :
         {&nccl.allReduce, &nccl.allGather, &nccl.reduceScatter, &nccl.allToAll})
    {
        costs->internalEfficiency = 0.785;
    }
    return {{8, 112, MEMORY}, 3600e9, GetGpu("h100"), LATENCY, nccl};
}

void
detail::CheckHostSpec(const HostSpec& spec)
{
    if (spec.internalRate)
    {
        CheckRate(*spec.internalRate, "internal_rate");
    }
    if (!(spec.latency >= 0 && spec.latency <= 10))
    {
        throw Error("latency", "must be between 0 and 10s; a bare number is seconds");
    }
    const GpuSpec& gpu = spec.gpu;
    if (!(gpu.flops >= 1e9 && gpu.memoryRate >= 1e9))
    {
        throw Error("gpu", "needs at least 1e9 flops and a memory_rate of 1Gbps");
    }
    const NcclSpec nccl = spec.nccl.value_or(NcclSpec());
    std::vector<double> shares{gpu.efficiency, gpu.memoryEfficiency};
    for (const NcclSpec::Costs& costs :
         {nccl.allReduce, nccl.allGather, nccl.reduceScatter, nccl.allToAll})
    {
        shares.insert(shares.end(), {costs.internalEfficiency, costs.networkEfficiency});
    }
    if (!std::all_of(shares.begin(), shares.end(), [](double share) {
            return share >= 0.01 && share <= 1;
        }))
    {
        throw Error("gpu", "an efficiency is a share, between 0.01 and 1");
    }
}

} // namespace ns3::dml
