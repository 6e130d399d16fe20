// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_INTERNAL_PORT_H
#define DML_INTERNAL_PORT_H

#include "ns3/dml-busy-until.h"
#include "ns3/simple-ref-count.h"

namespace ns3::dml::detail
{

/// A task's link to the others on its host, which all its transfers share in turn.
struct InternalPort : SimpleRefCount<InternalPort>
{
    BusyUntil sending;
    BusyUntil receiving;
};

} // namespace ns3::dml::detail

#endif // DML_INTERNAL_PORT_H
