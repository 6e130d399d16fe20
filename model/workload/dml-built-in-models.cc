// SPDX-License-Identifier: GPL-2.0-only

#include "dml-built-in-models.h"

#include "dml-architectures.h"
#include "dml-model-profile.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"

#include <algorithm>
#include <map>

namespace ns3::dml
{
namespace
{

constexpr uint64_t BYTES_PER_PARAMETER = 4;

std::string
SimplifyModelName(const std::string& name)
{
    std::string simple = detail::ToLower(name);
    const auto isSeparator = [](char c) { return c == '-' || c == '_' || c == ' '; };
    simple.erase(std::remove_if(simple.begin(), simple.end(), isSeparator), simple.end());
    return simple;
}

/// A backward pass multiplies twice: for the gradient of the inputs and for that of the weights.
ModelProfile
SpreadComputeOverLayers(const detail::BuiltInModel& model)
{
    std::vector<Layer> weights;
    for (const detail::Architecture::Part& part : model.architecture.GetParts())
    {
        weights.push_back({part.name,
                           part.parameters * BYTES_PER_PARAMETER,
                           TimeStep(part.multiplyAdds),
                           TimeStep(2 * part.multiplyAdds)});
    }
    ModelProfile profile = ModelProfile::FromLayers(model.name, std::move(weights));
    profile.compute = MilliSeconds(model.computeMilliseconds);
    return ModelProfile::FromLayers(model.name, profile.GetLayers());
}

struct PreparedModel
{
    ModelProfile profile;
    /// A Time that is kept would not follow a later change of ns-3's resolution.
    uint32_t computeMilliseconds;
};

std::map<std::string, PreparedModel>
PrepareModels()
{
    std::map<std::string, PreparedModel> models;
    for (const detail::BuiltInModel& model : detail::GetBuiltInModels())
    {
        const PreparedModel prepared{SpreadComputeOverLayers(model), model.computeMilliseconds};
        models.emplace(SimplifyModelName(model.name), prepared);
        if (!model.otherName.empty())
        {
            models.emplace(SimplifyModelName(model.otherName), prepared);
        }
    }
    return models;
}

} // namespace

const std::vector<detail::BuiltInModel>&
detail::GetBuiltInModels()
{
    // README.md says how each time was taken from its source.
    constexpr const char* TIRESIAS = "Tiresias trace";
    static const std::vector<BuiltInModel> models{
        {"alexnet", "", DescribeAlexNet(), 54, TIRESIAS},
        {"bert_base", "bert", DescribeBert(12, 768), 160, "Muri trace: V100, batch 4"},
        {"bert_large", "", DescribeBert(24, 1024), 486, "estimate from bert_base"},
        {"gnmt", "", DescribeGnmt(), 89, "PipeDream profile: batch 32"},
        {"googlenet", "", DescribeGoogLeNet(), 140, TIRESIAS},
        {"gpt2", "", DescribeGpt2(), 410, "Muri trace: V100, batch 4"},
        {"inception_v3", "inception3", DescribeInceptionV3(), 232, TIRESIAS},
        {"inception_v4", "inception4", DescribeInceptionV4(), 478, TIRESIAS},
        {"resnet18", "", DescribeResNet({2, 2, 2, 2}, false), 68, "estimate from resnet50"},
        {"resnet50", "", DescribeResNet({3, 4, 6, 3}, true), 153, TIRESIAS},
        {"resnet101", "", DescribeResNet({3, 4, 23, 3}, true), 260, TIRESIAS},
        {"resnet152", "", DescribeResNet({3, 8, 36, 3}, true), 371, TIRESIAS},
        {"shufflenet_v2",
         "shufflenet_v2_x1_0",
         DescribeShuffleNetV2(),
         59,
         "Muri trace: V100, batch 128"},
        {"vgg11", "", DescribeVgg({1, 1, 2, 2, 2}), 156, TIRESIAS},
        {"vgg16", "", DescribeVgg({2, 2, 3, 3, 3}), 236, TIRESIAS},
        {"vgg19", "", DescribeVgg({2, 2, 4, 4, 4}), 271, TIRESIAS},
    };
    return models;
}

std::optional<ModelProfile>
FindModel(const std::string& name)
{
    static const std::map<std::string, PreparedModel> models = PrepareModels();
    const auto found = models.find(SimplifyModelName(name));
    if (found == models.end())
    {
        return std::nullopt;
    }
    ModelProfile profile = found->second.profile;
    profile.compute = MilliSeconds(found->second.computeMilliseconds);
    return profile;
}

ModelProfile
GetModel(const std::string& name)
{
    if (const std::optional<ModelProfile> model = FindModel(name))
    {
        return *model;
    }
    throw Error(detail::DescribeUnknown("model", name, GetModelNames()));
}

std::vector<std::string>
GetModelNames()
{
    std::vector<std::string> names;
    for (const detail::BuiltInModel& model : detail::GetBuiltInModels())
    {
        names.push_back(model.name);
    }
    return names;
}

} // namespace ns3::dml
