// SPDX-License-Identifier: GPL-2.0-only

#include "dml-adaptive-compressor.h"

namespace ns3::dml
{

TypeId
AdaptiveCompressor::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::AdaptiveCompressor").SetParent<Compressor>().SetGroupName("Dml");
    return tid;
}

bool
detail::IsAdaptive(const std::optional<Compression>& compression)
{
    return compression && Resolve<Compressor>(compression->kind, "compression")
                              .IsChildOf(AdaptiveCompressor::GetTypeId());
}

} // namespace ns3::dml
