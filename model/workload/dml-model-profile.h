// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_MODEL_PROFILE_H
#define DML_MODEL_PROFILE_H

#include "dml-transformer.h"
#include "dml-workload.h"

#include "ns3/nstime.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ns3::dml
{

struct Layer
{
    std::string name;
    uint64_t gradientBytes = 0;
    Time forward;
    Time backward;
};

/// What one worker does in one iteration.
struct ModelProfile
{
    static constexpr uint32_t MAX_LAYERS = 100'000;
    static constexpr uint32_t EQUAL_LAYERS = 16;

    std::string name = "custom";
    uint64_t gradientBytes = 0;
    /// Forward and backward pass.
    Time compute;
    /// In the order of the forward pass. They give proportions only, so the totals above may be
    /// changed freely. Null for a model that is known by its totals alone.
    std::shared_ptr<const std::vector<Layer>> layers{};
    /// With either of these, the totals above follow from the job and are set when it is submitted.
    /// For a transformer, a `compute` that is given is the busiest GPU's.
    std::shared_ptr<const Transformer> transformer{};
    std::shared_ptr<const Workload> workload{};
    /// Whether `compute` was set so, and is not the user's.
    bool isComputeDerived = false;

    /// Throws Error for a shape that makes no sense.
    static ModelProfile FromShape(const Transformer& shape);

    /// Takes its totals from the layers. Throws Error for none, too many or a negative time.
    static ModelProfile FromLayers(std::string name, std::vector<Layer> layers);

    /// The layers, scaled so that they add up to the totals exactly. A model without layers counts
    /// as 16 equal ones, whose backward pass takes twice as long as their forward pass.
    std::vector<Layer> GetLayers() const;
};

/// The registered model of this name, in any letter case and with or without `-` and `_`.
std::optional<ModelProfile> FindModel(const std::string& name);
/// As FindModel, but throws Error with a suggestion.
ModelProfile GetModel(const std::string& name);
std::vector<std::string> GetModelNames();

namespace detail
{

/// The same for all spellings of a name that FindModel takes as one.
std::string SimplifyModelName(const std::string& name);

/// Has FindModel call @p make for @p name, and for @p otherName, which may be empty.
void RegisterModel(const std::string& name,
                   const std::string& otherName,
                   std::function<ModelProfile()> make);

} // namespace detail

} // namespace ns3::dml

#endif // DML_MODEL_PROFILE_H
