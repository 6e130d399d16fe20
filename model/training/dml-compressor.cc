// SPDX-License-Identifier: GPL-2.0-only

#include "dml-compressor.h"

#include "ns3/boolean.h"
#include "ns3/dml-attribute-text.h"
#include "ns3/dml-error.h"
#include "ns3/dml-text.h"
#include "ns3/uinteger.h"

#include <algorithm>

namespace ns3::dml
{
namespace
{

/// "IndexBytes" gives "index_bytes".
std::string
SpellAsKey(const std::string& attribute)
{
    std::string key;
    for (const char letter : attribute)
    {
        key += !key.empty() && letter >= 'A' && letter <= 'Z' ? "_" : "";
        key += letter;
    }
    return detail::ToLower(key);
}

void
ApplySetting(Compressor& compressor, const std::string& key, const std::string& text)
{
    std::vector<std::string> known;
    for (TypeId type = compressor.GetInstanceTypeId(); type.HasParent(); type = type.GetParent())
    {
        for (size_t index = 0; index < type.GetAttributeN(); ++index)
        {
            const TypeId::AttributeInformation attribute = type.GetAttribute(index);
            if (known.emplace_back(SpellAsKey(attribute.name)) == key)
            {
                compressor.SetAttribute(attribute.name,
                                        *detail::ParseAttribute(*attribute.checker, text));
                return;
            }
        }
    }
    throw Error(detail::DescribeUnknown("key", key, known));
}

} // namespace

TypeId
Compressor::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::Compressor")
            .SetParent<Object>()
            .SetGroupName("Dml")
            .AddAttribute("ValueBytes",
                          "The size of a number in the uncompressed gradient.",
                          UintegerValue(4),
                          MakeUintegerAccessor(&Compressor::m_valueBytes),
                          MakeUintegerChecker<uint32_t>(1, 16))
            .AddAttribute("DensePull",
                          "Whether servers answer without compression.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&Compressor::m_densePull),
                          MakeBooleanChecker())
            .AddAttribute("Speed",
                          "How fast a worker gets through its gradient. Zero for no time at all.",
                          DataRateValue(DataRate(0)),
                          MakeDataRateAccessor(&Compressor::m_speed),
                          MakeDataRateChecker());
    return tid;
}

uint64_t
Compressor::GetWireBytes(uint64_t bytes, uint32_t summed) const
{
    return bytes == 0 ? 0
                      : std::min(bytes, Compress({bytes, (bytes - 1) / m_valueBytes + 1, summed}));
}

uint64_t
Compressor::GetPullBytes(uint64_t bytes, uint32_t summed) const
{
    return m_densePull ? bytes : GetWireBytes(bytes, summed);
}

Time
Compressor::GetTime(uint64_t bytes) const
{
    return m_speed.GetBitRate() == 0 ? Time(0)
                                     : detail::RoundToTime(8.0L * bytes / m_speed.GetBitRate());
}

bool
Compressor::HasDensePull() const
{
    return m_densePull;
}

uint32_t
Compressor::GetValueBytes() const
{
    return m_valueBytes;
}

Ptr<Compressor>
detail::CreateCompressor(const Compression& compression)
{
    const auto compressor =
        Instantiate<Compressor>(Resolve<Compressor>(compression.kind, "compression"));
    for (const auto& [key, text] : compression.settings)
    {
        try
        {
            ApplySetting(*compressor, key, text);
        }
        catch (const Error& error)
        {
            throw Error("compression", Quote(key) + ": " + error.GetCause());
        }
    }
    return compressor;
}

} // namespace ns3::dml
