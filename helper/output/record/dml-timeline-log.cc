// SPDX-License-Identifier: GPL-2.0-only

#include "dml-timeline-log.h"

#include "ns3/dml-error.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

namespace ns3::dml::detail
{

TimelineLog::TimelineLog(const std::filesystem::path& folder, const RecordSpec& spec)
    : RecordLog(folder, FILE_NAME, spec),
      m_stream(GetPath(), std::ios::binary)
{
    m_stream << R"({"displayTimeUnit":"ms","traceEvents":[)";
    NoteWrite(m_stream.good());
    RequireSuccess();
}

void
TimelineLog::NoteSpan(const JobState& job, const TaskSpan& span)
{
    const bool isServer = span.task >= job.spec.workers;
    Write(job,
          Concat(isServer ? "server " : "rank ",
                 span.task - (isServer ? job.spec.workers : 0),
                 ' ',
                 span.traffic ? GetTrafficName(*span.traffic) : "compute"),
          span.name,
          Simulator::Now() - span.duration,
          span.duration,
          span.bytes);
}

void
TimelineLog::NoteIterations(const JobState& job, const IterationRecord& record)
{
    Write(job,
          "iterations",
          record.isSkipped ? Concat(record.count, " skipped")
                           : Concat("iteration ", record.iteration),
          record.start,
          record.duration,
          0);
}

void
TimelineLog::Write(const JobState& job,
                   const std::string& track,
                   const std::string& name,
                   Time start,
                   Time duration,
                   uint64_t bytes)
{
    using Json = nlohmann::ordered_json;
    if (!IsOn() || m_spans > MOST_SPANS)
    {
        return;
    }
    if (m_spans++ == MOST_SPANS)
    {
        Warn(Concat(FILE_NAME,
                    " is full at ",
                    FormatSeconds(Simulator::Now()),
                    " s, with ",
                    MOST_SPANS,
                    " spans; choose another part of the run with record.start"));
        return;
    }
    const uint64_t process = job.id + uint64_t{1};
    const auto write = [this](const Json& event) {
        m_stream << (m_threads.empty() ? "\n" : ",\n")
                 << event.dump(-1, ' ', false, Json::error_handler_t::replace);
    };
    if (m_threads.count(job.id) == 0)
    {
        write({{"name", "process_name"},
               {"ph", "M"},
               {"pid", process},
               {"args", {{"name", job.spec.name}}}});
    }
    Threads& threads = m_threads[job.id][track];
    const bool isFree = !threads.empty() && threads.begin()->first <= start;
    const uint64_t thread = isFree ? threads.extract(threads.begin()).mapped() : ++m_threadCount;
    if (!isFree)
    {
        write({{"name", "thread_name"},
               {"ph", "M"},
               {"pid", process},
               {"tid", thread},
               {"args", {{"name", track}}}});
    }
    threads.emplace(start + duration, thread);
    const auto inMicroseconds = [](Time time) {
        return static_cast<double>(time.GetNanoSeconds()) / 1e3;
    };
    Json event{{"name", name},
               {"ph", "X"},
               {"pid", process},
               {"tid", thread},
               {"ts", inMicroseconds(start)},
               {"dur", inMicroseconds(duration)}};
    if (bytes > 0)
    {
        event["args"]["bytes"] = bytes;
    }
    write(event);
    NoteWrite(m_stream.good());
}

bool
TimelineLog::Close()
{
    m_stream << "\n]}\n";
    m_stream.close();
    return m_stream.good();
}

} // namespace ns3::dml::detail
