// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/dml-built-in-models.h"
#include "ns3/dml-model-file.h"

#include <set>

namespace ns3::dml::test
{
namespace
{

double
CountMultiplyAdds(const std::string& name)
{
    double total = 0;
    for (const detail::BuiltInModel& model : detail::GetBuiltInModels())
    {
        const detail::Architecture architecture = model.describe();
        for (const detail::Architecture::Part& part : architecture.GetParts())
        {
            total += model.name == name ? static_cast<double>(part.multiplyAdds) : 0;
        }
    }
    return total;
}

/// The gradient bytes up to and including each layer.
std::set<uint64_t>
GetLayerBoundaries(const ModelProfile& model)
{
    std::set<uint64_t> boundaries;
    uint64_t bytes = 0;
    for (const Layer& layer : model.GetLayers())
    {
        boundaries.insert(bytes += layer.gradientBytes);
    }
    return boundaries;
}

TEST(BuiltInModels, HaveThePublishedNumbersOfParameters)
{
    // From torchvision, timm and Hugging Face; GNMT from the bytes of PipeDream's profile.
    const std::map<std::string, uint64_t> published{{"alexnet", 61'100'840},
                                                    {"bert_base", 109'514'298},
                                                    {"bert_large", 335'174'458},
                                                    {"gnmt", 775'063'808 / 4},
                                                    {"googlenet", 6'624'904},
                                                    {"gpt2", 124'439'808},
                                                    {"inception_v3", 27'161'264},
                                                    {"inception_v4", 42'679'816},
                                                    {"resnet18", 11'689'512},
                                                    {"resnet50", 25'557'032},
                                                    {"resnet101", 44'549'160},
                                                    {"resnet152", 60'192'808},
                                                    {"shufflenet_v2", 2'278'604},
                                                    {"vgg11", 132'863'336},
                                                    {"vgg16", 138'357'544},
                                                    {"vgg19", 143'667'240}};
    const std::vector<std::string> names = GetModelNames();
    ASSERT_EQ(std::count_if(names.begin(),
                            names.end(),
                            [](const std::string& name) { return !GetModel(name).transformer; }),
              static_cast<ptrdiff_t>(published.size()));
    for (const auto& [name, parameters] : published)
    {
        EXPECT_EQ(GetModel(name).gradientBytes, 4 * parameters) << name;
    }
}

TEST(BuiltInModels, HaveThePublishedNumbersOfMultiplyAdds)
{
    // torchvision's, in billions to three decimals.
    for (const auto& [name, billions] : std::map<std::string, double>{{"alexnet", 0.714},
                                                                      {"googlenet", 1.498},
                                                                      {"resnet18", 1.814},
                                                                      {"resnet50", 4.089},
                                                                      {"resnet101", 7.801},
                                                                      {"resnet152", 11.514},
                                                                      {"shufflenet_v2", 0.145},
                                                                      {"vgg11", 7.609},
                                                                      {"vgg16", 15.470},
                                                                      {"vgg19", 19.632}})
    {
        EXPECT_NEAR(CountMultiplyAdds(name) / 1e9, billions, 0.0005) << name;
    }
    // torchvision counts inference, which skips the auxiliary classifier.
    constexpr double AUXILIARY = 768 * 128 * 25 + 128 * 768 * 25 + 768 * 1000;
    EXPECT_NEAR((CountMultiplyAdds("inception_v3") - AUXILIARY) / 1e9, 5.713, 0.0005);
    // Xilinx's model zoo gives 24.55 billion operations, two for each multiply-add.
    EXPECT_THAT(2 * CountMultiplyAdds("inception_v4"), IsWithin(0.002, 24.55e9));
    // For each token: 12 d^2 + 2 n d a block, and d for each word of the vocabulary.
    EXPECT_EQ(CountMultiplyAdds("gpt2"),
              1024.0 * (12 * (12 * 768 * 768 + 2 * 1024 * 768) + 768 * 50'257));
}

TEST(BuiltInModels, EstimatedTimesAreScaledByMultiplyAdds)
{
    for (const auto& [estimated, measured] :
         {std::pair{"resnet18", "resnet50"}, {"bert_large", "bert_base"}})
    {
        EXPECT_NEAR(GetModel(estimated).compute.GetSeconds(),
                    GetModel(measured).compute.GetSeconds() * CountMultiplyAdds(estimated) /
                        CountMultiplyAdds(measured),
                    0.0005);
    }
}

TEST(BuiltInModels, SplitTheirTimeByMultiplyAdds)
{
    const Layer dense = GetModel("vgg16").GetLayers().at(13);
    EXPECT_EQ(dense.gradientBytes, 4U * (512 * 7 * 7 + 1) * 4096);
    const double share = 512 * 7 * 7 * 4096 / 15.470e9;
    EXPECT_THAT(dense.forward.GetSeconds(), IsWithin(1e-4, 0.236 * share / 3));
    EXPECT_THAT(dense.backward.GetSeconds(), IsWithin(1e-4, 0.236 * share * 2 / 3));
}

TEST(BuiltInModels, AnswerToTheNamesInTraces)
{
    EXPECT_EQ(GetModel("bert").name, "bert_base");
    EXPECT_EQ(GetModel("BERT-Large").name, "bert_large");
    EXPECT_EQ(GetModel("GPT-2").name, "gpt2");
    EXPECT_EQ(GetModel("shufflenet_v2_x1_0").name, "shufflenet_v2");
    EXPECT_FALSE(FindModel(""));
}

TEST(BuiltInModels, HaveTheLayersOfPipeDreamsProfiles)
{
    DML_REQUIRE_DATA(folder, "profiles/pipedream");
    for (const std::string name :
         {"alexnet", "vgg16", "resnet18", "resnet50", "resnet101", "inception_v3"})
    {
        const ModelFile file = ReadModelFile(std::filesystem::path(folder) / (name + ".graph.txt"));
        EXPECT_THAT(GetLayerBoundaries(GetModel(name)),
                    testing::IsSubsetOf(GetLayerBoundaries(file.profile)))
            << name;
    }
}

} // namespace
} // namespace ns3::dml::test
