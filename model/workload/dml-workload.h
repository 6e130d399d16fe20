// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_WORKLOAD_H
#define DML_WORKLOAD_H

#include "ns3/dml-host-spec.h"
#include "ns3/dml-rank-programs.h"

#include <cstdint>
#include <functional>
#include <memory>

namespace ns3::dml
{

/// What each rank does in an iteration, as another simulator's file gives it.
struct Workload
{
    /// How many ranks the file has or suggests. Zero if it does not say.
    uint32_t ranks = 0;
    /// So many consecutive ranks belong on one host.
    uint32_t tensor = 1;
    /// Throws Error if it cannot run on so many workers.
    std::function<std::shared_ptr<const detail::RankPrograms>(uint32_t workers,
                                                              const HostSpec& host)>
        build;
};

} // namespace ns3::dml

#endif // DML_WORKLOAD_H
