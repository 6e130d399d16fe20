// SPDX-License-Identifier: GPL-2.0-only

#include "dml-built-in-models.h"

#include "dml-architectures.h"

#include "ns3/dml-model-profile.h"

namespace ns3::dml
{
namespace
{

/// A backward pass multiplies twice: for the gradient of the inputs and for that of the weights.
ModelProfile
SpreadComputeOverLayers(const detail::BuiltInModel& model)
{
    std::vector<Layer> weights;
    const detail::Architecture architecture = model.describe();
    for (const detail::Architecture::Part& part : architecture.GetParts())
    {
        weights.push_back({part.name,
                           part.parameters * detail::BuiltInModel::BYTES_PER_PARAMETER,
                           TimeStep(part.multiplyAdds),
                           TimeStep(2 * part.multiplyAdds)});
    }
    ModelProfile profile = ModelProfile::FromLayers(model.name, std::move(weights));
    profile.compute = MilliSeconds(model.computeMilliseconds);
    return ModelProfile::FromLayers(model.name, profile.GetLayers());
}

bool
RegisterBuiltInModels()
{
    for (const detail::BuiltInModel& model : detail::GetBuiltInModels())
    {
        // The layers are counted on first use, and then shared by all jobs.
        auto make = [&model, profile = ModelProfile()]() mutable {
            if (!profile.layers)
            {
                profile = SpreadComputeOverLayers(model);
            }
            // A Time that was kept would not follow a change of ns-3's resolution.
            profile.compute = MilliSeconds(model.computeMilliseconds);
            return profile;
        };
        detail::RegisterModel(model.name, model.otherName, make);
    }
    return true;
}

[[maybe_unused]] const bool g_builtInModelsAreRegistered = RegisterBuiltInModels();

} // namespace

const std::vector<detail::BuiltInModel>&
detail::GetBuiltInModels()
{
    // README.md says how each time was taken from its source.
    constexpr const char* TIRESIAS = "Tiresias trace";
    static const std::vector<BuiltInModel> models{
        {"alexnet", "", DescribeAlexNet, 54, TIRESIAS},
        {"bert_base",
         "bert",
         [] { return DescribeBert(12, 768); },
         160,
         "Muri trace: V100, batch 4"},
        {"bert_large", "", [] { return DescribeBert(24, 1024); }, 486, "estimate from bert_base"},
        {"gnmt", "", DescribeGnmt, 89, "PipeDream profile: batch 32"},
        {"googlenet", "", DescribeGoogLeNet, 140, TIRESIAS},
        {"gpt2", "", DescribeGpt2, 410, "Muri trace: V100, batch 4"},
        {"inception_v3", "inception3", DescribeInceptionV3, 232, TIRESIAS},
        {"inception_v4", "inception4", DescribeInceptionV4, 478, TIRESIAS},
        {"resnet18",
         "",
         [] {
             return DescribeResNet({2, 2, 2, 2}, false);
         },
         68,
         "estimate from resnet50"},
        {"resnet50",
         "",
         [] {
             return DescribeResNet({3, 4, 6, 3}, true);
         },
         153,
         TIRESIAS},
        {"resnet101",
         "",
         [] {
             return DescribeResNet({3, 4, 23, 3}, true);
         },
         260,
         TIRESIAS},
        {"resnet152",
         "",
         [] {
             return DescribeResNet({3, 8, 36, 3}, true);
         },
         371,
         TIRESIAS},
        {"shufflenet_v2",
         "shufflenet_v2_x1_0",
         DescribeShuffleNetV2,
         59,
         "Muri trace: V100, batch 128"},
        {"vgg11",
         "",
         [] {
             return DescribeVgg({1, 1, 2, 2, 2});
         },
         156,
         TIRESIAS},
        {"vgg16",
         "",
         [] {
             return DescribeVgg({2, 2, 3, 3, 3});
         },
         236,
         TIRESIAS},
        {"vgg19",
         "",
         [] {
             return DescribeVgg({2, 2, 4, 4, 4});
         },
         271,
         TIRESIAS},
    };
    return models;
}

} // namespace ns3::dml
