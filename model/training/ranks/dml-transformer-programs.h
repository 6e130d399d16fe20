// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TRANSFORMER_PROGRAMS_H
#define DML_TRANSFORMER_PROGRAMS_H

#include "ns3/dml-transformer-costs.h"

#include <optional>

namespace ns3::dml::detail
{

/// A program for each pipeline stage, with the collectives that Megatron-LM and FSDP issue.
RankPrograms BuildTransformerPrograms(const TransformerCosts& costs,
                                      const std::optional<Overlap>& overlap);

} // namespace ns3::dml::detail

#endif // DML_TRANSFORMER_PROGRAMS_H
