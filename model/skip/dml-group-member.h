// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_GROUP_MEMBER_H
#define DML_GROUP_MEMBER_H

#include "dml-progress-track.h"
#include "dml-recent-pace.h"
#include "dml-settling.h"
#include "dml-skipper.h"

#include <memory>
#include <set>

namespace ns3::dml::detail
{

class JobGroup;

/// A link, or a switch's buffer. Switches are numbered after the links.
using SharedResource = uint64_t;

/// A running job, as fast-forward sees it.
struct GroupMember
{
    GroupMember(JobState& state,
                const Ptr<Training>& itsTraining,
                const ErrorBudget& itsBudget,
                SkipLedger& ledger);

    /// Its recent iterations' ticks, or the ideal if it has none.
    double GetPeriod() const
    {
        return std::max(pace.GetPeriod(), job.idealIteration.GetDouble());
    }

    JobState& job;
    Ptr<Training> training;
    /// What it could affect another job through. Empty if it runs within a host.
    std::set<SharedResource> resources;
    /// The pauses and the drops on each of its links, when it began to use them.
    std::map<LinkId, std::pair<uint64_t, uint64_t>> pressureBefore;
    ProgressTrack track;
    RecentPace pace;
    /// Whether its rivals' paces have been told that it has come.
    bool isAnnounced = false;
    /// Whether its skip began before its group's last change.
    bool isFromBefore = false;
    /// Of its first workers since the last break, if they do not wait for each other.
    std::vector<ProgressTrack> workerTracks;
    /// Whether a rival's error has made it chance how those workers lie against each other.
    bool isShaken = false;
    /// What its job has been charged for skipped packets.
    SkipError packetError;
    ErrorBudget budget;
    Skipper skipper;
    /// How long its situations last: a moving mean, over so many of them.
    double meanSituation = 0;
    uint32_t situations = 0;
    std::shared_ptr<JobGroup> group;
};

} // namespace ns3::dml::detail

#endif // DML_GROUP_MEMBER_H
