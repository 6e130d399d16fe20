// SPDX-License-Identifier: GPL-2.0-only

#include "dml-architectures.h"

#include "ns3/dml-error.h"

namespace ns3::dml::detail
{
namespace
{

/// A norm goes with the part before it, so it does not matter whether a sublayer begins or ends in
/// one.
void
AddTransformerBlocks(Architecture& net, uint32_t depth, uint64_t width)
{
    net.Norm(width);
    for (uint32_t i = 0; i < depth; ++i)
    {
        net.Begin(Concat("block", i + 1));
        net.SelfAttention(width);
        net.Norm(width);
        net.Linear(width, 4 * width);
        net.Linear(4 * width, width);
        net.Norm(width);
    }
}

} // namespace

Architecture
DescribeBert(uint32_t depth, uint64_t width)
{
    constexpr uint64_t WORDS = 30'522;
    constexpr uint64_t POSITIONS = 512;
    constexpr uint64_t SEGMENTS = 2;
    Architecture net;
    net.SetTokens(POSITIONS);
    net.Begin("input");
    for (const uint64_t entries : {WORDS, POSITIONS, SEGMENTS})
    {
        net.Embedding(entries, width);
    }
    AddTransformerBlocks(net, depth, width);
    net.Begin("head");
    net.Linear(width, width);
    net.Norm(width);
    net.TiedLinear(width, WORDS, true);
    return net;
}

Architecture
DescribeGpt2()
{
    constexpr uint64_t WORDS = 50'257;
    constexpr uint64_t POSITIONS = 1024;
    constexpr uint64_t WIDTH = 768;
    Architecture net;
    net.SetTokens(POSITIONS);
    net.Begin("input");
    net.Embedding(WORDS, WIDTH);
    net.Embedding(POSITIONS, WIDTH);
    AddTransformerBlocks(net, 12, WIDTH);
    net.Begin("head");
    net.TiedLinear(WIDTH, WORDS, false);
    return net;
}

Architecture
DescribeGnmt()
{
    constexpr uint64_t WORDS = 32'320;
    constexpr uint64_t WIDTH = 1024;
    Architecture net;
    net.SetTokens(48);
    net.Begin("encoder");
    net.Embedding(WORDS, WIDTH);
    // The first layer runs both ways, so the second takes twice the width.
    for (const uint64_t inputs : {WIDTH, WIDTH, 2 * WIDTH, WIDTH, WIDTH})
    {
        net.Lstm(inputs, WIDTH);
    }
    net.Begin("decoder");
    net.Embedding(WORDS, WIDTH);
    net.Lstm(WIDTH, WIDTH);
    net.AdditiveAttention(WIDTH);
    for (int i = 0; i < 3; ++i)
    {
        net.Lstm(2 * WIDTH, WIDTH);
    }
    net.Begin("classifier");
    net.Linear(WIDTH, WORDS);
    return net;
}

} // namespace ns3::dml::detail
