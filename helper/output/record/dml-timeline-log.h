// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TIMELINE_LOG_H
#define DML_TIMELINE_LOG_H

#include "dml-record-logs.h"

#include "ns3/dml-cluster.h"

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

namespace ns3::dml::detail
{

/// What jobs' tasks do when, in the Chrome trace format. A job is a process, and a task has a
/// thread for its compute and for each kind of its traffic.
class TimelineLog : public RecordLog
{
  public:
    static constexpr const char* FILE_NAME = "timeline.json";
    /// Perfetto opens a file of so many in seconds.
    static constexpr uint64_t MOST_SPANS = 1'000'000;

    TimelineLog(const std::filesystem::path& folder, const RecordSpec& spec);

    void NoteSpan(const JobState& job, const TaskSpan& span);
    void NoteIterations(const JobState& job, const IterationRecord& record);

  private:
    /// Their ids by the ends of their last spans, since a thread's spans must not overlap.
    using Threads = std::multimap<Time, uint64_t>;

    /// @param track The name of its thread.
    void Write(const JobState& job,
               const std::string& track,
               const std::string& name,
               Time start,
               Time duration,
               uint64_t bytes);
    bool Close() override;

    std::ofstream m_stream;
    std::map<JobId, std::map<std::string, Threads>> m_threads;
    uint64_t m_threadCount = 0;
    uint64_t m_spans = 0;
};

} // namespace ns3::dml::detail

#endif // DML_TIMELINE_LOG_H
