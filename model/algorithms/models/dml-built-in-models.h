// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_BUILT_IN_MODELS_H
#define DML_BUILT_IN_MODELS_H

#include "dml-architecture.h"

namespace ns3::dml::detail
{

struct BuiltInModel
{
    static constexpr uint64_t BYTES_PER_PARAMETER = 4;

    std::string name;
    /// As job traces spell it, where that differs.
    std::string otherName;
    Architecture (*describe)();
    uint32_t computeMilliseconds;
    /// Of the compute time.
    std::string source;
};

const std::vector<BuiltInModel>& GetBuiltInModels();

} // namespace ns3::dml::detail

#endif // DML_BUILT_IN_MODELS_H
