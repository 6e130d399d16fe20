// SPDX-License-Identifier: GPL-2.0-only

#include "dml-architecture.h"

#include <algorithm>

namespace ns3::dml::detail
{

Kernel
Kernel::Same(uint64_t size, uint64_t stride)
{
    return {size, size, stride, size / 2};
}

Kernel
Kernel::Valid(uint64_t size, uint64_t stride)
{
    return {size, size, stride, 0};
}

Kernel
Kernel::Strip(uint64_t length)
{
    return {1, length, 1, length / 2};
}

FeatureMap
Kernel::Slide(FeatureMap input) const
{
    return {input.channels, (input.side + 2 * padding - std::max(rows, columns)) / stride + 1};
}

void
Architecture::Begin(std::string block)
{
    m_block = std::move(block);
    m_blockStart = m_parts.size();
}

void
Architecture::Add(const char* kind, uint64_t parameters, uint64_t multiplyAdds)
{
    const std::string number = std::to_string(m_parts.size() - m_blockStart + 1);
    m_parts.push_back({m_block + '.' + kind + number, parameters, multiplyAdds});
}

FeatureMap
Architecture::Convolution(FeatureMap input, Filters filters)
{
    const uint64_t side = filters.kernel.Slide(input).side;
    const uint64_t weights =
        input.channels * filters.kernel.rows * filters.kernel.columns * filters.count;
    Add("conv", weights + filters.count, weights * side * side);
    return {filters.count, side};
}

FeatureMap
Architecture::NormedConvolutions(FeatureMap input, std::initializer_list<Filters> chain)
{
    for (const Filters& filters : chain)
    {
        input = Convolution(input, filters);
        // The bias serves as the norm's shift, which leaves its scale.
        m_parts.back().parameters += filters.count;
    }
    return input;
}

FeatureMap
Architecture::Depthwise(FeatureMap input, Kernel kernel)
{
    return NormedConvolutions({1, input.side}, {{input.channels, kernel}});
}

void
Architecture::SetTokens(uint64_t tokens)
{
    m_tokens = tokens;
}

void
Architecture::Linear(uint64_t inputs, uint64_t outputs)
{
    Add("linear", (inputs + 1) * outputs, m_tokens * inputs * outputs);
}

void
Architecture::TiedLinear(uint64_t inputs, uint64_t outputs, bool hasBias)
{
    Add("linear", hasBias ? outputs : 0, m_tokens * inputs * outputs);
}

void
Architecture::Embedding(uint64_t entries, uint64_t width)
{
    Add("embedding", entries * width, 0);
}

void
Architecture::Norm(uint64_t width)
{
    m_parts.back().parameters += 2 * width;
}

void
Architecture::Lstm(uint64_t inputs, uint64_t width)
{
    constexpr uint64_t GATES = 4;
    const uint64_t weights = GATES * width * (inputs + width);
    Add("lstm", weights + 2 * GATES * width, m_tokens * weights);
}

void
Architecture::SelfAttention(uint64_t width)
{
    Linear(width, 3 * width);
    // Queries by keys, then scores by values.
    m_parts.back().multiplyAdds += 2 * m_tokens * m_tokens * width;
    Linear(width, width);
}

void
Architecture::AdditiveAttention(uint64_t width)
{
    const uint64_t projections = 2 * width * width;
    Add("attention", projections + width, m_tokens * (projections + 2 * m_tokens * width));
}

const std::vector<Architecture::Part>&
Architecture::GetParts() const
{
    return m_parts;
}

} // namespace ns3::dml::detail
