// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/boolean.h"
#include "ns3/dml-compressor.h"
#include "ns3/double.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml
{
namespace
{

/// Sends a fixed share of the values, each with its index.
class TopK : public Compressor
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid =
            TypeId("ns3::dml::TopK")
                .SetParent<Compressor>()
                .SetGroupName("Dml")
                .AddConstructor<TopK>()
                .AddAttribute("Density",
                              "The share of the values that is sent.",
                              DoubleValue(0.01),
                              MakeDoubleAccessor(&TopK::m_density),
                              MakeDoubleChecker<double>(1e-9, 1))
                .AddAttribute("IndexBytes",
                              "The size of a value's index.",
                              UintegerValue(4),
                              MakeUintegerAccessor(&TopK::m_indexBytes),
                              MakeUintegerChecker<uint32_t>(0, 16))
                .AddAttribute("FillIn",
                              "Whether a sum keeps every value that any worker chose, at random. "
                              "Otherwise it is cut to Density again.",
                              BooleanValue(false),
                              MakeBooleanAccessor(&TopK::m_fillIn),
                              MakeBooleanChecker());
        return tid;
    }

  private:
    uint64_t Compress(const GradientPart& part) const override
    {
        const double density = m_fillIn ? 1 - std::pow(1 - m_density, part.summed) : m_density;
        const uint64_t kept =
            std::max(1LL, std::llround(density * static_cast<double>(part.values)));
        return kept * (GetValueBytes() + m_indexBytes);
    }

    double m_density = 0;
    uint32_t m_indexBytes = 0;
    bool m_fillIn = false;
};

DML_REGISTER(Compressor, TopK, "topk");

} // namespace
} // namespace ns3::dml
