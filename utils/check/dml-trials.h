// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TRIALS_H
#define DML_TRIALS_H

#include "dml-probe.h"

namespace ns3::dml::check
{

struct TrialSettings
{
    NetworkConfig network;
    double rate = 100e9;
    std::vector<std::pair<std::string, std::string>> attributes;
};

struct Trial
{
    std::string name;
    Results results;
    /// Of the links that all senders share.
    std::vector<Sample> samples;
};

/// Runs a lone flow, an incast, staggered flows and two periodic jobs across a dumbbell. Then it
/// runs four flows over four spines, with and without a slow link.
std::vector<Trial> RunTrials(const TrialSettings& settings);

} // namespace ns3::dml::check

#endif // DML_TRIALS_H
