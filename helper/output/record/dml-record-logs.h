// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RECORD_LOGS_H
#define DML_RECORD_LOGS_H

#include "dml-recording.h"

#include "ns3/dml-connection.h"
#include "ns3/dml-csv-writer.h"
#include "ns3/dml-frame-info.h"
#include "ns3/pcap-file.h"
#include "ns3/simple-ref-count.h"

#include <fstream>
#include <map>
#include <memory>

namespace ns3::dml::detail
{

/**
 * One file of a Recording. Logs only listen and schedule no event, so they cannot change a run or
 * keep it alive. The trace sources own them.
 */
class RecordLog : public SimpleRefCount<RecordLog>
{
  public:
    virtual ~RecordLog() = default;
    RecordLog(const RecordLog&) = delete;
    RecordLog& operator=(const RecordLog&) = delete;

    /// Ends the log and hands over its file. Throws Error unless that is whole.
    std::shared_ptr<const StagedFile> Finish();
    /// Ends the log, and removes its file unless that was handed over.
    void Abandon();

  protected:
    RecordLog(const std::filesystem::path& folder, const std::string& name, const RecordSpec& spec);

    const std::filesystem::path& GetPath() const;
    /// Whether what happens now is to be recorded.
    bool IsOn() const;
    /// Stops the simulator after a failed write, rather than let a long run go to waste.
    void NoteWrite(bool succeeded);
    /// Throws Error if a write has failed.
    void RequireSuccess() const;

  private:
    /// @return Whether all was written.
    virtual bool Close() = 0;

    std::shared_ptr<const StagedFile> m_file;
    Time m_start;
    Time m_until;
    bool m_isFinished = false;
    std::string m_failure;
};

class CsvLog : public RecordLog
{
  protected:
    CsvLog(const std::filesystem::path& folder,
           const std::string& name,
           const RecordSpec& spec,
           const std::string& header);

    template <typename... Cells>
    void WriteRow(const Cells&... cells)
    {
        CsvWriter(m_stream).WriteRow(cells...);
        NoteWrite(m_stream.good());
    }

    bool Close() override;

  private:
    std::ofstream m_stream;
};

/// The frames on one cable, each stamped with the time at which it starts to leave.
class PcapLog : public RecordLog
{
  public:
    PcapLog(const std::filesystem::path& folder, const std::string& name, const RecordSpec& spec);

    void NoteFrame(const LinkSpec& link, const FrameInfo& frame);

  private:
    bool Close() override;

    PcapFile m_pcap;
    /// As long as the snap length.
    std::vector<uint8_t> m_kept;
};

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

#endif // DML_RECORD_LOGS_H
