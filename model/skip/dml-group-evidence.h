// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_GROUP_EVIDENCE_H
#define DML_GROUP_EVIDENCE_H

#include "dml-group-member.h"
#include "dml-settling.h"

namespace ns3::dml::detail
{

/// What must be seen of these jobs, and where they meet. It points to their tracks.
Evidence PrepareEvidence(const std::vector<GroupMember*>& members,
                         const Transport& transport,
                         double tolerance);

} // namespace ns3::dml::detail

#endif // DML_GROUP_EVIDENCE_H
