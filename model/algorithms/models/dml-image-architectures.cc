// SPDX-License-Identifier: GPL-2.0-only

#include "dml-architectures.h"

#include "ns3/dml-error.h"

namespace ns3::dml::detail
{
namespace
{

constexpr FeatureMap IMAGENET_CROP{3, 224};

void
AddDenseClassifier(Architecture& net, FeatureMap map)
{
    net.Begin("classifier");
    net.Linear(map.channels * map.side * map.side, 4096);
    net.Linear(4096, 4096);
    net.Linear(4096, 1000);
}

FeatureMap
AddResidualBlock(Architecture& net, FeatureMap in, uint64_t width, uint64_t stride, bool bottleneck)
{
    const Filters strided{width, Kernel::Same(3, stride)};
    const FeatureMap out = bottleneck
                               ? net.NormedConvolutions(in, {{width}, strided, {4 * width}})
                               : net.NormedConvolutions(in, {strided, {width, Kernel::Same(3)}});
    if (out.channels != in.channels)
    {
        net.NormedConvolutions(in, {{out.channels, Kernel::Same(1, stride)}});
    }
    return out;
}

FeatureMap
AddShuffleUnit(Architecture& net, FeatureMap in, uint64_t channels)
{
    const uint64_t half = channels / 2;
    const bool shrinks = in.channels != channels;
    const Kernel kernel = Kernel::Same(3, shrinks ? 2 : 1);
    if (shrinks)
    {
        net.NormedConvolutions(net.Depthwise(in, kernel), {{half}});
    }
    else
    {
        // The other half passes through untouched.
        in.channels = half;
    }
    const FeatureMap mixed = net.Depthwise(net.NormedConvolutions(in, {{half}}), kernel);
    return {channels, net.NormedConvolutions(mixed, {{half}}).side};
}

} // namespace

Architecture
DescribeAlexNet()
{
    const Kernel pool = Kernel::Valid(3, 2);
    Architecture net;
    net.Begin("features");
    FeatureMap map = pool.Slide(net.Convolution(IMAGENET_CROP, {64, {11, 11, 4, 2}}));
    map = pool.Slide(net.Convolution(map, {192, Kernel::Same(5)}));
    for (const uint64_t channels : {384, 256, 256})
    {
        map = net.Convolution(map, {channels, Kernel::Same(3)});
    }
    AddDenseClassifier(net, pool.Slide(map));
    return net;
}

Architecture
DescribeVgg(const std::array<uint32_t, 5>& depths)
{
    constexpr std::array<uint64_t, 5> WIDTHS{64, 128, 256, 512, 512};
    Architecture net;
    FeatureMap map = IMAGENET_CROP;
    for (size_t stage = 0; stage < depths.size(); ++stage)
    {
        net.Begin(Concat("stage", stage + 1));
        for (uint32_t i = 0; i < depths[stage]; ++i)
        {
            map = net.Convolution(map, {WIDTHS[stage], Kernel::Same(3)});
        }
        map = Kernel::Valid(2, 2).Slide(map);
    }
    AddDenseClassifier(net, map);
    return net;
}

Architecture
DescribeResNet(const std::array<uint32_t, 4>& depths, bool hasBottlenecks)
{
    Architecture net;
    net.Begin("stem");
    FeatureMap map = net.NormedConvolutions(IMAGENET_CROP, {{64, Kernel::Same(7, 2)}});
    map = Kernel::Same(3, 2).Slide(map);
    for (size_t stage = 0; stage < depths.size(); ++stage)
    {
        for (uint32_t i = 0; i < depths[stage]; ++i)
        {
            net.Begin(Concat("stage", stage + 1, ".block", i + 1));
            const uint64_t stride = stage > 0 && i == 0 ? 2 : 1;
            map = AddResidualBlock(net, map, uint64_t{64} << stage, stride, hasBottlenecks);
        }
    }
    net.Begin("classifier");
    net.Linear(map.channels, 1000);
    return net;
}

Architecture
DescribeShuffleNetV2()
{
    constexpr std::array<uint32_t, 3> DEPTHS{4, 8, 4};
    Architecture net;
    net.Begin("stem");
    FeatureMap map = net.NormedConvolutions(IMAGENET_CROP, {{24, Kernel::Same(3, 2)}});
    map = Kernel::Same(3, 2).Slide(map);
    for (size_t stage = 0; stage < DEPTHS.size(); ++stage)
    {
        for (uint32_t i = 0; i < DEPTHS[stage]; ++i)
        {
            net.Begin(Concat("stage", stage + 2, ".unit", i + 1));
            map = AddShuffleUnit(net, map, uint64_t{116} << stage);
        }
    }
    net.Begin("classifier");
    net.Linear(net.NormedConvolutions(map, {{1024}}).channels, 1000);
    return net;
}

} // namespace ns3::dml::detail
