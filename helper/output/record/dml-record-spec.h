// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RECORD_SPEC_H
#define DML_RECORD_SPEC_H

#include "ns3/dml-topology.h"

#include <optional>

namespace ns3::dml
{

/// The `record` section of a scenario. Topology::FindLinks gives a link's id.
struct RecordSpec
{
    /// Each gets a file with the frames of both directions.
    std::vector<LinkId> pcap;
    /// The bytes that are kept of each frame.
    uint32_t snapLength = 128;
    /// Links from switches, whose queues go to queue.csv.
    std::vector<LinkId> queues;
    bool rates = false;
    bool windows = false;
    bool messages = false;
    /// HPCC's fct.txt, of all of a Simulation's flows.
    bool fct = false;
    /// Between two rows of a time series. Zero gives a row for each instant with a change.
    Time interval = MicroSeconds(10);
    Time start;
    std::optional<Time> until;
};

} // namespace ns3::dml

#endif // DML_RECORD_SPEC_H
