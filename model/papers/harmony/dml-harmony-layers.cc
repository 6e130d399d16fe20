// SPDX-License-Identifier: GPL-2.0-only

#include "dml-harmony-layers.h"

#include "ns3/dml-error.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ns3::dml::detail
{

WeightSupply::WeightSupply(const std::vector<float>& numbers, size_t first)
    : m_numbers(numbers),
      m_next(first)
{
}

std::vector<float>
WeightSupply::Take(size_t count)
{
    if (count > m_numbers.size() - m_next)
    {
        throw Error("it ends before its last weight");
    }
    const float* first = m_numbers.data() + m_next;
    m_next += count;
    return {first, first + count};
}

bool
WeightSupply::IsEmpty() const
{
    return m_next == m_numbers.size();
}

DenseLayer::DenseLayer(size_t inputs, size_t outputs, WeightSupply& supply)
{
    const std::vector<float> byOutput = supply.Take(inputs * outputs);
    m_weights.resize(byOutput.size());
    for (size_t index = 0; index < byOutput.size(); ++index)
    {
        m_weights[index % inputs * outputs + index / inputs] = byOutput[index];
    }
    m_bias = supply.Take(outputs);
}

Activations
DenseLayer::operator()(const Activations& input) const
{
    Activations output = m_bias;
    const float* weights = m_weights.data();
    for (const float value : input)
    {
        for (size_t index = 0; index < output.size(); ++index)
        {
            output[index] += value * weights[index];
        }
        weights += output.size();
    }
    return output;
}

Activations
Rectify(Activations values)
{
    for (float& value : values)
    {
        value = std::max(value, 0.0F);
    }
    return values;
}

void
AddScaled(Activations& sum, const Activations& term, float scale)
{
    for (size_t index = 0; index < sum.size(); ++index)
    {
        sum[index] += scale * term[index];
    }
}

AttentionBlock::AttentionBlock(size_t width, size_t heads, WeightSupply& supply)
    : m_heads(heads),
      m_query(width, width, supply),
      m_key(width, width, supply),
      m_value(width, width, supply),
      m_linkBias(2, std::max<size_t>(heads, 1), supply),
      m_hidden(2 * width, width, supply),
      m_output(width, width, supply)
{
}

Activations
AttentionBlock::Attend(const Activations& token,
                       const std::vector<const Link*>& links,
                       const std::vector<Activations>& keys,
                       const std::vector<Activations>& values) const
{
    const Activations query = m_query(token);
    std::vector<Activations> scores;
    scores.reserve(links.size());
    for (const Link* link : links)
    {
        scores.push_back(m_linkBias(link->tasks));
    }
    const size_t size = token.size() / std::max<size_t>(m_heads, 1);
    Activations mix(token.size());
    for (size_t head = 0, first = 0; first < token.size(); ++head, first += size)
    {
        // The softmax has one more entry, of score and value zero, so a token may attend to
        // nothing.
        float highest = 0;
        for (size_t link = 0; link < links.size(); ++link)
        {
            const float* key = &keys[links[link]->other][first];
            const float product = std::inner_product(key, key + size, &query[first], 0.0F);
            float& score = scores[link][head];
            score = m_heads == 0 ? 0 : score + product / std::sqrt(static_cast<float>(size));
            highest = std::max(highest, score);
        }
        float total = std::exp(-highest);
        for (Activations& score : scores)
        {
            total += score[head] = std::exp(score[head] - highest);
        }
        for (size_t link = 0; link < links.size(); ++link)
        {
            for (size_t index = first; index < first + size; ++index)
            {
                mix[index] += scores[link][head] / total * values[links[link]->other][index];
            }
        }
    }
    return mix;
}

std::vector<Activations>
AttentionBlock::operator()(std::vector<Activations> tokens,
                           const std::vector<Activations>& others,
                           const std::vector<Link>& links) const
{
    std::vector<std::vector<const Link*>> linksByToken(tokens.size());
    std::vector<Activations> keys(others.size());
    std::vector<Activations> values(others.size());
    for (const Link& link : links)
    {
        linksByToken[link.token].push_back(&link);
        if (keys[link.other].empty())
        {
            keys[link.other] = m_key(others[link.other]);
            values[link.other] = m_value(others[link.other]);
        }
    }
    for (size_t index = 0; index < tokens.size(); ++index)
    {
        Activations joined = tokens[index];
        const Activations mix = Attend(tokens[index], linksByToken[index], keys, values);
        joined.insert(joined.end(), mix.begin(), mix.end());
        AddScaled(tokens[index], m_output(Rectify(m_hidden(joined))));
    }
    return tokens;
}

} // namespace ns3::dml::detail
