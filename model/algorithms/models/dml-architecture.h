// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_ARCHITECTURE_H
#define DML_ARCHITECTURE_H

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

namespace ns3::dml::detail
{

/// A square feature map.
struct FeatureMap
{
    uint64_t channels;
    uint64_t side;
};

/// The window of a convolution or a pool.
struct Kernel
{
    uint64_t rows;
    uint64_t columns;
    uint64_t stride;
    uint64_t padding;

    /// Padded, so that only the stride shrinks the map.
    static Kernel Same(uint64_t size, uint64_t stride = 1);
    /// Not padded.
    static Kernel Valid(uint64_t size, uint64_t stride = 1);
    /// 1 x @p length or the reverse, which count the same. Padded.
    static Kernel Strip(uint64_t length);

    FeatureMap Slide(FeatureMap input) const;
};

struct Filters
{
    uint64_t count;
    Kernel kernel = Kernel::Same(1);
};

/// Counts a network's parameters and multiply-adds, layer by layer, as it is described.
class Architecture
{
  public:
    struct Part
    {
        std::string name;
        uint64_t parameters;
        /// Of the forward pass, for one sample.
        uint64_t multiplyAdds;
    };

    /// The parts that follow are named after this block.
    void Begin(std::string block);

    /// With a bias.
    FeatureMap Convolution(FeatureMap input, Filters filters);
    /// One after the other, each with a batch norm in place of a bias.
    FeatureMap NormedConvolutions(FeatureMap input, std::initializer_list<Filters> chain);
    /// One filter for each channel, and a batch norm.
    FeatureMap Depthwise(FeatureMap input, Kernel kernel);

    /// How many tokens each of the parts that follow works on.
    void SetTokens(uint64_t tokens);
    void Linear(uint64_t inputs, uint64_t outputs);
    /// A linear layer whose weights are an embedding's, and are counted there.
    void TiedLinear(uint64_t inputs, uint64_t outputs, bool hasBias);
    void Embedding(uint64_t entries, uint64_t width);
    /// Adds a scale and a shift to the part before.
    void Norm(uint64_t width);
    /// One direction, with the two bias vectors of PyTorch.
    void Lstm(uint64_t inputs, uint64_t width);
    /// The projections, and the products of every token with every other.
    void SelfAttention(uint64_t width);
    /// Bahdanau's, over as many source tokens as there are target tokens.
    void AdditiveAttention(uint64_t width);

    const std::vector<Part>& GetParts() const;

  private:
    void Add(const char* kind, uint64_t parameters, uint64_t multiplyAdds);

    std::vector<Part> m_parts;
    std::string m_block;
    size_t m_blockStart = 0;
    uint64_t m_tokens = 1;
};

} // namespace ns3::dml::detail

#endif // DML_ARCHITECTURE_H
