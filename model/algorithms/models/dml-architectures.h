// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_ARCHITECTURES_H
#define DML_ARCHITECTURES_H

#include "dml-architecture.h"

#include <array>

namespace ns3::dml::detail
{

/// @name For 1,000 ImageNet classes, as torchvision has them; Inception-v4 as timm has it.
/// @{
Architecture DescribeAlexNet();
/// @param depths The convolutions of each stage.
Architecture DescribeVgg(const std::array<uint32_t, 5>& depths);
/// @param depths The blocks of each stage.
Architecture DescribeResNet(const std::array<uint32_t, 4>& depths, bool hasBottlenecks);
/// At width 1.0.
Architecture DescribeShuffleNetV2();
/// Without its auxiliary classifiers.
Architecture DescribeGoogLeNet();
/// With its auxiliary classifier.
Architecture DescribeInceptionV3();
Architecture DescribeInceptionV4();
/// @}

/// Hugging Face's BertForMaskedLM, uncased, on 512 tokens.
Architecture DescribeBert(uint32_t depth, uint64_t width);
/// Hugging Face's GPT2LMHeadModel at the smallest size, on 1,024 tokens.
Architecture DescribeGpt2();
/// With four layers on each side, as PipeDream profiled it, on 48 tokens.
Architecture DescribeGnmt();

} // namespace ns3::dml::detail

#endif // DML_ARCHITECTURES_H
