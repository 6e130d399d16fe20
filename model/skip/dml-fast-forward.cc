// SPDX-License-Identifier: GPL-2.0-only

#include "dml-fast-forward.h"

#include "dml-iteration-skipping.h"

#include "ns3/dml-error.h"

namespace ns3::dml
{

void
FastForwardConfig::Check() const
{
    if (!(tolerance > 0 && tolerance <= 0.5))
    {
        throw Error("tolerance", "is a share, above 0 and at most 0.5");
    }
}

void
EnableFastForward(const Ptr<Cluster>& cluster,
                  const FastForwardConfig& config,
                  std::optional<Time> stop)
{
    config.Check();
    if (dynamic_cast<detail::IterationSkipping*>(&cluster->GetWatcher()) != nullptr ||
        !cluster->GetRunning().empty())
    {
        throw Error("fast-forward is enabled once, before any job starts");
    }
    cluster->SetWatcher(std::make_unique<detail::IterationSkipping>(*cluster,
                                                                    config,
                                                                    stop ? stop->GetTimeStep()
                                                                         : detail::LONGEST_TIME));
}

} // namespace ns3::dml
