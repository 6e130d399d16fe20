// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_CSV_LOGS_H
#define DML_CSV_LOGS_H

#include "dml-record-log.h"

#include "ns3/dml-connection.h"

#include <map>

namespace ns3::dml::detail
{

class MessageLog : public CsvLog
{
  public:
    static constexpr const char* FILE_NAME = "messages.csv";

    MessageLog(const std::filesystem::path& folder, const RecordSpec& spec);

    void NoteMessage(const MessageRecord& message);
};

/// Gathers the changes within an interval, and writes their rows when a later change comes.
class SeriesLog : public CsvLog
{
  protected:
    SeriesLog(const std::filesystem::path& folder,
              const std::string& name,
              const RecordSpec& spec,
              const std::string& columns);

    /// Call it before each change is gathered.
    void BeginChange();

  private:
    /// Writes and forgets what was gathered.
    virtual void WriteRows(Time time) = 0;
    bool Close() override;

    Ticks m_interval;
    Ticks m_intervalEnd = 0;
    Ticks m_lastChange = 0;
};

class QueueLog : public SeriesLog
{
  public:
    static constexpr const char* FILE_NAME = "queue.csv";

    QueueLog(const std::filesystem::path& folder, const RecordSpec& spec, Topology topology);

    void NoteQueue(LinkId link, uint32_t trafficClass, uint64_t bytes);

  private:
    using Queue = std::pair<LinkId, uint32_t>;

    struct Row
    {
        uint64_t bytes = 0;
        uint64_t peak = 0;
    };

    void WriteRows(Time time) override;

    Topology m_topology;
    std::map<Queue, uint64_t> m_bytes;
    /// Of the queues that changed in this interval.
    std::map<Queue, Row> m_rows;
};

/// What congestion controls set: either rates or windows.
class ControlLog : public SeriesLog
{
  public:
    static constexpr const char* RATE_FILE_NAME = "rate.csv";
    static constexpr const char* WINDOW_FILE_NAME = "window.csv";

    ControlLog(const std::filesystem::path& folder,
               const std::string& name,
               const RecordSpec& spec,
               const std::string& column);

    void NoteRate(const ConnectionSpec& connection, double bitsPerSecond);
    void NoteWindow(const ConnectionSpec& connection, uint64_t bytes);

  private:
    struct Change
    {
        ConnectionSpec connection;
        std::optional<uint64_t> value;
    };

    void Note(const ConnectionSpec& connection, std::optional<uint64_t> value);
    void WriteRows(Time time) override;

    /// By connection and stripe.
    std::map<std::pair<uint64_t, uint32_t>, Change> m_changes;
};

} // namespace ns3::dml::detail

#endif // DML_CSV_LOGS_H
