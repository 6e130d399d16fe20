// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PROGRAM_CHECK_H
#define DML_PROGRAM_CHECK_H

#include "dml-rank-programs.h"

namespace ns3::dml::detail
{

/// Throws Error, which names the rank and the operation, unless the programs can run to their ends.
/// Each rank has a program of its own.
void CheckPrograms(const RankPrograms& programs);

} // namespace ns3::dml::detail

#endif // DML_PROGRAM_CHECK_H
