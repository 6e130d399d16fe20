// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PACKET_SKIPPING_H
#define DML_PACKET_SKIPPING_H

#include "dml-critical-pairs.h"
#include "dml-skipped-pair.h"

#include "ns3/dml-rdma-transport.h"

#include <set>

namespace ns3::dml::detail
{

/// What the skipping of packets keeps for a whole network. README.md explains the method.
class PacketSkipping
{
  public:
    /// Watches the transport's later connections.
    static std::shared_ptr<PacketSkipping> Install(RdmaTransport& transport, double tolerance);

    PacketSkipping(const QueuePairCommons& pairs, double itsTolerance);

    /// Brings the counts of bytes and packets up to now.
    void CatchUp();
    /// Not while somebody records the rates and windows that a group would hold still.
    bool AllowsGroups() const;
    /// Warns once for each.
    void NoteUnskippable(TypeId control);

    PortCommons& fabric;
    const double tolerance;
    /// By LinkId.
    std::vector<LinkUsers> links;
    QueueModel queues;
    CriticalPairs criticalPairs;
    UseList<SkippedPair, &SkippedPair::asCarried> carried;

  private:
    const QueuePairCommons& m_pairs;
    std::set<TypeId> m_unskippable;
};

} // namespace ns3::dml::detail

#endif // DML_PACKET_SKIPPING_H
