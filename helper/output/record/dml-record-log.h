// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RECORD_LOG_H
#define DML_RECORD_LOG_H

#include "dml-record-spec.h"

#include "ns3/dml-csv-writer.h"
#include "ns3/dml-spool-file.h"
#include "ns3/simple-ref-count.h"

#include <fstream>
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
    std::shared_ptr<const SpoolFile> Finish();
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

    std::shared_ptr<const SpoolFile> m_file;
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

} // namespace ns3::dml::detail

#endif // DML_RECORD_LOG_H
