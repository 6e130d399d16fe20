// SPDX-License-Identifier: GPL-2.0-only

#include "dml-architectures.h"

#include "ns3/dml-error.h"

namespace ns3::dml::detail
{
namespace
{

/// Builds blocks of parallel branches. A pool that keeps the size counts nothing and is left out.
class InceptionBuilder
{
  public:
    using Branch = std::initializer_list<Filters>;

    explicit InceptionBuilder(uint64_t side)
        : m_map{3, side}
    {
        m_net.Begin("stem");
    }

    void Chain(Branch branch)
    {
        m_map = m_net.NormedConvolutions(m_map, branch);
    }

    void Pool(Kernel kernel)
    {
        m_map = kernel.Slide(m_map);
    }

    void Mix(std::initializer_list<Branch> branches)
    {
        m_net.Begin(Concat("mixed", ++m_blocks));
        m_input = m_map;
        m_map.channels = 0;
        for (const Branch& branch : branches)
        {
            AddBranch(branch);
        }
    }

    /// To the last block.
    void AddBranch(Branch branch)
    {
        const FeatureMap output = m_net.NormedConvolutions(m_input, branch);
        m_map = {m_map.channels + output.channels, output.side};
    }

    /// Halves the map. One more branch only pools.
    void Reduce(std::initializer_list<Branch> branches)
    {
        Mix(branches);
        m_map.channels += m_input.channels;
    }

    /// Adds to the last block a branch that ends in a 1 x 3 and a 3 x 1 convolution side by side.
    void Fork(Branch trunk, uint64_t channels)
    {
        const FeatureMap shared = m_net.NormedConvolutions(m_input, trunk);
        for (int prong = 0; prong < 2; ++prong)
        {
            m_map.channels +=
                m_net.NormedConvolutions(shared, {{channels, Kernel::Strip(3)}}).channels;
        }
    }

    void AddAuxiliaryClassifier()
    {
        m_net.Begin("auxiliary");
        const FeatureMap pooled = Kernel::Valid(5, 3).Slide(m_map);
        m_net.Linear(m_net.NormedConvolutions(pooled, {{128}, {768, Kernel::Valid(5)}}).channels,
                     1000);
    }

    Architecture Classify()
    {
        m_net.Begin("classifier");
        m_net.Linear(m_map.channels, 1000);
        return m_net;
    }

  private:
    Architecture m_net;
    FeatureMap m_map;
    /// Of the last block.
    FeatureMap m_input{};
    uint32_t m_blocks = 0;
};

} // namespace

Architecture
DescribeGoogLeNet()
{
    const Kernel square = Kernel::Same(3);
    const Kernel pool = Kernel::Same(3, 2);
    InceptionBuilder net(224);
    // torchvision has 3 x 3 where the paper has 5 x 5.
    const auto mix = [&](const std::array<uint64_t, 6>& n) {
        net.Mix({{{n[0]}}, {{n[1]}, {n[2], square}}, {{n[3]}, {n[4], square}}, {{n[5]}}});
    };
    net.Chain({{64, Kernel::Same(7, 2)}});
    net.Pool(pool);
    net.Chain({{64}, {192, square}});
    net.Pool(pool);
    mix({64, 96, 128, 16, 32, 32});
    mix({128, 128, 192, 32, 96, 64});
    net.Pool(pool);
    mix({192, 96, 208, 16, 48, 64});
    mix({160, 112, 224, 24, 64, 64});
    mix({128, 128, 256, 24, 64, 64});
    mix({112, 144, 288, 32, 64, 64});
    mix({256, 160, 320, 32, 128, 128});
    net.Pool(pool);
    mix({256, 160, 320, 32, 128, 128});
    mix({384, 192, 384, 48, 128, 128});
    return net.Classify();
}

Architecture
DescribeInceptionV3()
{
    const Kernel square = Kernel::Same(3);
    const Kernel strip = Kernel::Strip(7);
    const Kernel halve = Kernel::Valid(3, 2);
    InceptionBuilder net(299);
    net.Chain({{32, halve}, {32, Kernel::Valid(3)}, {64, square}});
    net.Pool(halve);
    net.Chain({{80}, {192, Kernel::Valid(3)}});
    net.Pool(halve);
    for (const uint64_t pooled : {32, 64, 64})
    {
        net.Mix({{{64}},
                 {{48}, {64, Kernel::Same(5)}},
                 {{64}, {96, square}, {96, square}},
                 {{pooled}}});
    }
    net.Reduce({{{384, halve}}, {{64}, {96, square}, {96, halve}}});
    for (const uint64_t n : {128, 160, 160, 192})
    {
        net.Mix({{{192}},
                 {{n}, {n, strip}, {192, strip}},
                 {{n}, {n, strip}, {n, strip}, {n, strip}, {192, strip}},
                 {{192}}});
    }
    net.AddAuxiliaryClassifier();
    net.Reduce({{{192}, {320, halve}}, {{192}, {192, strip}, {192, strip}, {192, halve}}});
    for (int i = 0; i < 2; ++i)
    {
        net.Mix({{{320}}});
        net.Fork({{384}}, 384);
        net.Fork({{448}, {384, square}}, 384);
        net.AddBranch({{192}});
    }
    return net.Classify();
}

Architecture
DescribeInceptionV4()
{
    const Kernel square = Kernel::Same(3);
    const Kernel trim = Kernel::Valid(3);
    const Kernel strip = Kernel::Strip(7);
    const Kernel halve = Kernel::Valid(3, 2);
    InceptionBuilder net(299);
    net.Chain({{32, halve}, {32, trim}, {64, square}});
    net.Reduce({{{96, halve}}});
    net.Mix({{{64}, {96, trim}}, {{64}, {64, strip}, {64, strip}, {96, trim}}});
    net.Reduce({{{192, halve}}});
    for (int i = 0; i < 4; ++i)
    {
        net.Mix({{{96}}, {{64}, {96, square}}, {{64}, {96, square}, {96, square}}, {{96}}});
    }
    net.Reduce({{{384, halve}}, {{192}, {224, square}, {256, halve}}});
    for (int i = 0; i < 7; ++i)
    {
        net.Mix({{{384}},
                 {{192}, {224, strip}, {256, strip}},
                 {{192}, {192, strip}, {224, strip}, {224, strip}, {256, strip}},
                 {{128}}});
    }
    net.Reduce({{{192}, {192, halve}}, {{256}, {256, strip}, {320, strip}, {320, halve}}});
    for (int i = 0; i < 3; ++i)
    {
        net.Mix({{{256}}});
        net.Fork({{384}}, 256);
        net.Fork({{384}, {448, Kernel::Strip(3)}, {512, Kernel::Strip(3)}}, 256);
        net.AddBranch({{256}});
    }
    return net.Classify();
}

} // namespace ns3::dml::detail
