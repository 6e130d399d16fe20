// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_COMMUNICATION_H
#define DML_COMMUNICATION_H

#include "ns3/dml-rank-programs.h"
#include "ns3/dml-units.h"

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ns3::dml
{

/// What one kind of parallelism costs a job. Times are in seconds, and are means over its workers.
struct Communication
{
    TrafficKind kind = TrafficKind::Data;
    /// That all the workers send, also within hosts.
    double bytes = 0;
    /// In which a transfer of this kind was under way.
    double time = 0;
    /// The part of that in which the worker did not compute.
    double exposed = 0;
};

/// Something that a task did, for a timeline.
struct TaskSpan
{
    uint32_t task = 0;
    /// Empty for compute.
    std::optional<TrafficKind> traffic;
    std::string name;
    /// It ends now.
    Time duration;
    uint64_t bytes = 0;
};

/// A stretch of a job's iteration in which it sends, if it meets nobody. Times are in seconds.
struct TrafficPhase
{
    double start = 0;
    double length = 0;
    /// The payload on each link, by its id.
    std::map<uint32_t, double> linkBytes{};
};

namespace detail
{

/// Adds @p part, so many times, to the entries of @p sum that have the same kinds.
void AddCommunication(std::vector<Communication>& sum,
                      const std::vector<Communication>& part,
                      double times = 1);

/// Adds up for how long ranks compute and communicate.
class CommunicationMeter
{
  public:
    explicit CommunicationMeter(uint32_t ranks);

    /// @param change 1 when it begins, and -1 when it ends.
    void NoteCompute(uint32_t rank, int change, Ticks now);
    void NoteTransfer(uint32_t rank, TrafficKind kind, int change, Ticks now);
    void AddBytes(TrafficKind kind, double bytes);

    /// @name Since the last call.
    /// @{
    std::vector<Communication> Take(Ticks now);
    /// Of the rank that has computed longest.
    Ticks TakeMostCompute();
    /// @}

  private:
    struct Rank
    {
        Ticks since = 0;
        Ticks computed = 0;
        int32_t computing = 0;
        std::array<int32_t, TRAFFIC_KINDS> transfers{};
    };

    Rank& CatchUp(uint32_t rank, Ticks now);

    std::vector<Rank> m_ranks;
    /// By kind. Times are ticks of all the ranks together.
    std::array<Communication, TRAFFIC_KINDS> m_sums{};
};

} // namespace detail

} // namespace ns3::dml

#endif // DML_COMMUNICATION_H
