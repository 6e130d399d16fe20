// SPDX-License-Identifier: GPL-2.0-only

#include "dml-record-log.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"
#include "ns3/simulator.h"

#include <cerrno>
#include <cstring>
#include <utility>

namespace ns3::dml::detail
{

RecordLog::RecordLog(const std::filesystem::path& folder,
                     const std::string& name,
                     const RecordSpec& spec)
    : m_file(std::make_shared<SpoolFile>(folder, name)),
      m_start(spec.start),
      m_until(spec.until.value_or(Time::Max()))
{
}

const std::filesystem::path&
RecordLog::GetPath() const
{
    return m_file->GetPath();
}

bool
RecordLog::IsOn() const
{
    const Time now = Simulator::Now();
    return !m_isFinished && m_failure.empty() && now >= m_start && now <= m_until;
}

void
RecordLog::NoteWrite(bool succeeded)
{
    if (!succeeded && m_failure.empty())
    {
        m_failure = std::strerror(errno);
        if (!m_isFinished)
        {
            Simulator::Stop();
        }
    }
}

void
RecordLog::RequireSuccess() const
{
    if (!m_failure.empty())
    {
        throw Error("cannot write " +
                    Quote((GetPath().parent_path() / m_file->GetName()).string()) + ": " +
                    m_failure);
    }
}

std::shared_ptr<const SpoolFile>
RecordLog::Finish()
{
    m_isFinished = true;
    NoteWrite(Close());
    RequireSuccess();
    return std::move(m_file);
}

void
RecordLog::Abandon()
{
    m_isFinished = true;
    m_file.reset();
}

CsvLog::CsvLog(const std::filesystem::path& folder,
               const std::string& name,
               const RecordSpec& spec,
               const std::string& header)
    : RecordLog(folder, name, spec),
      m_stream(GetPath(), std::ios::binary)
{
    m_stream << header << '\n';
    NoteWrite(m_stream.good());
    RequireSuccess();
}

bool
CsvLog::Close()
{
    m_stream.close();
    return m_stream.good();
}

} // namespace ns3::dml::detail
