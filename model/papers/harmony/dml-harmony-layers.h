// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_HARMONY_LAYERS_H
#define DML_HARMONY_LAYERS_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ns3::dml::detail
{

using Activations = std::vector<float>;

/// Hands out a policy file's weights in their order. Throws Error when they run out.
class WeightSupply
{
  public:
    WeightSupply(const std::vector<float>& numbers, size_t first);

    std::vector<float> Take(size_t count);
    bool IsEmpty() const;

  private:
    const std::vector<float>& m_numbers;
    size_t m_next;
};

/// As PyTorch's Linear.
class DenseLayer
{
  public:
    DenseLayer(size_t inputs, size_t outputs, WeightSupply& supply);

    Activations operator()(const Activations& input) const;

  private:
    /// Input by input, so that the inner loop vectorises.
    std::vector<float> m_weights;
    std::vector<float> m_bias;
};

Activations Rectify(Activations values);
void AddScaled(Activations& sum, const Activations& term, float scale = 1);

/// Updates each token from the tokens that it is linked to, by multi-head attention and then a
/// hidden layer. Its twin is `Block` in python/ns3dml/learning/harmony/networks.py.
class AttentionBlock
{
  public:
    struct Link
    {
        size_t token = 0;
        size_t other = 0;
        /// The workers and the servers that the job has on the host.
        Activations tasks;
    };

    /// @param heads Zero takes the mean of the linked tokens instead.
    AttentionBlock(size_t width, size_t heads, WeightSupply& supply);

    std::vector<Activations> operator()(std::vector<Activations> tokens,
                                        const std::vector<Activations>& others,
                                        const std::vector<Link>& links) const;

  private:
    Activations Attend(const Activations& token,
                       const std::vector<const Link*>& links,
                       const std::vector<Activations>& keys,
                       const std::vector<Activations>& values) const;

    size_t m_heads;
    DenseLayer m_query;
    DenseLayer m_key;
    DenseLayer m_value;
    DenseLayer m_linkBias;
    DenseLayer m_hidden;
    DenseLayer m_output;
};

} // namespace ns3::dml::detail

#endif // DML_HARMONY_LAYERS_H
