// SPDX-License-Identifier: GPL-2.0-only

#include "dml-packet-skipping.h"

#include "ns3/dml-error.h"
#include "ns3/dml-forwarding.h"

namespace ns3::dml::detail
{

std::shared_ptr<PacketSkipping>
PacketSkipping::Install(RdmaTransport& transport, double tolerance)
{
    auto all = std::make_shared<PacketSkipping>(transport.GetCommons(), tolerance);
    transport.GetCommons().makeWatcher = [all](QueuePair& pair) {
        return std::make_unique<SkippedPair>(pair, all);
    };
    return all;
}

PacketSkipping::PacketSkipping(const QueuePairCommons& pairs, double itsTolerance)
    : fabric(pairs.fabric->GetCommons()),
      tolerance(itsTolerance),
      links(pairs.fabric->GetTopology().GetLinks().size()),
      queues(fabric, links),
      m_pairs(pairs)
{
    for (LinkId link = 0; link < links.size(); ++link)
    {
        links[link].port = &fabric.forwarding->GetPort(link);
    }
}

void
PacketSkipping::CatchUp()
{
    for (SkippedPair& pair : carried)
    {
        pair.CatchUp();
    }
}

bool
PacketSkipping::AllowsGroups() const
{
    return m_pairs.rateTrace->IsEmpty() && m_pairs.windowTrace->IsEmpty();
}

void
PacketSkipping::NoteUnskippable(TypeId control)
{
    if (m_unskippable.insert(control).second)
    {
        Warn("fast-forward simulates every packet of " + control.GetName() +
             ", which has not opted in with AllowsReuse and GetSettlingTime");
    }
}

} // namespace ns3::dml::detail
