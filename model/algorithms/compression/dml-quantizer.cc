// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/dml-compressor.h"
#include "ns3/uinteger.h"

namespace ns3::dml
{
namespace
{

/// Sends every value in fewer bits. A sum is quantised again.
class Quantizer : public Compressor
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid =
            TypeId("ns3::dml::Quantizer")
                .SetParent<Compressor>()
                .SetGroupName("Dml")
                .AddConstructor<Quantizer>()
                .AddAttribute("Bits",
                              "For each value.",
                              UintegerValue(8),
                              MakeUintegerAccessor(&Quantizer::m_bits),
                              MakeUintegerChecker<uint32_t>(1, 64))
                .AddAttribute(
                    "Block",
                    "How many values share a scale, which is sent in full. Zero for no scales.",
                    UintegerValue(0),
                    MakeUintegerAccessor(&Quantizer::m_block),
                    MakeUintegerChecker<uint32_t>());
        return tid;
    }

  private:
    uint64_t Compress(const GradientPart& part) const override
    {
        const uint64_t scales = m_block == 0 ? 0 : (part.values + m_block - 1) / m_block;
        return (part.values * m_bits + 7) / 8 + scales * GetValueBytes();
    }

    uint32_t m_bits = 0;
    uint32_t m_block = 0;
};

DML_REGISTER(Compressor, Quantizer, "quantize");

} // namespace
} // namespace ns3::dml
