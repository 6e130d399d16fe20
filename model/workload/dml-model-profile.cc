// SPDX-License-Identifier: GPL-2.0-only

#include "dml-model-profile.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"
#include "ns3/dml-units.h"

#include <algorithm>
#include <map>

namespace ns3::dml
{
namespace
{

struct ModelRegistry
{
    std::vector<std::string> names;
    /// By simplified name.
    std::map<std::string, std::function<ModelProfile()>> makers;
};

ModelRegistry&
GetModelRegistry()
{
    static ModelRegistry registry;
    return registry;
}

} // namespace

std::string
detail::SimplifyModelName(const std::string& name)
{
    return Join(SplitWords(ToLower(name), "-_ "), "");
}

ModelProfile
ModelProfile::FromShape(const Transformer& shape)
{
    ModelProfile model;
    model.name = "transformer";
    model.transformer = std::make_shared<const Transformer>(shape.Complete());
    return model;
}

ModelProfile
ModelProfile::FromLayers(std::string name, std::vector<Layer> layers)
{
    if (layers.empty() || layers.size() > MAX_LAYERS)
    {
        throw Error(detail::Concat("a model needs between 1 and ", MAX_LAYERS, " layers"));
    }
    ModelProfile model;
    for (const Layer& layer : layers)
    {
        if (layer.forward.IsStrictlyNegative() || layer.backward.IsStrictlyNegative())
        {
            throw Error("a layer's compute time is negative");
        }
        if (layer.gradientBytes > UINT64_MAX - model.gradientBytes ||
            model.compute.GetDouble() + layer.forward.GetDouble() + layer.backward.GetDouble() >
                static_cast<double>(detail::LONGEST_TIME))
        {
            throw Error("the layers add up to more bytes or time than can be counted");
        }
        model.gradientBytes += layer.gradientBytes;
        model.compute += layer.forward + layer.backward;
    }
    model.name = std::move(name);
    model.layers = std::make_shared<const std::vector<Layer>>(std::move(layers));
    return model;
}

std::vector<Layer>
ModelProfile::GetLayers() const
{
    std::vector<Layer> scaled = layers ? *layers : std::vector<Layer>(EQUAL_LAYERS);
    std::vector<double> sizes;
    std::vector<double> times;
    const bool hasTimes = std::any_of(scaled.begin(), scaled.end(), [](const Layer& layer) {
        return (layer.forward + layer.backward).IsStrictlyPositive();
    });
    for (const Layer& layer : scaled)
    {
        sizes.push_back(static_cast<double>(layer.gradientBytes));
        times.push_back(hasTimes ? layer.forward.GetDouble() : 1);
        times.push_back(hasTimes ? layer.backward.GetDouble() : 2);
    }
    const std::vector<uint64_t> bytes = detail::Apportion(gradientBytes, sizes);
    const std::vector<uint64_t> ticks = detail::Apportion(compute.GetTimeStep(), times);
    for (size_t i = 0; i < scaled.size(); ++i)
    {
        scaled[i].gradientBytes = bytes[i];
        scaled[i].forward = TimeStep(ticks[2 * i]);
        scaled[i].backward = TimeStep(ticks[2 * i + 1]);
    }
    return scaled;
}

void
detail::RegisterModel(const std::string& name,
                      const std::string& otherName,
                      std::function<ModelProfile()> make)
{
    ModelRegistry& registry = GetModelRegistry();
    registry.names.push_back(name);
    if (!otherName.empty())
    {
        registry.makers[SimplifyModelName(otherName)] = make;
    }
    registry.makers[SimplifyModelName(name)] = std::move(make);
}

std::optional<ModelProfile>
FindModel(const std::string& name)
{
    const auto& makers = GetModelRegistry().makers;
    const auto found = makers.find(detail::SimplifyModelName(name));
    return found == makers.end() ? std::nullopt : std::optional(found->second());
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
    return GetModelRegistry().names;
}

} // namespace ns3::dml
