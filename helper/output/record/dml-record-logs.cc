// SPDX-License-Identifier: GPL-2.0-only

#include "dml-record-logs.h"

#include "dml-wire-format.h"

#include "ns3/dml-congestion-control.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <utility>

namespace ns3::dml::detail
{

RecordLog::RecordLog(const std::filesystem::path& folder,
                     const std::string& name,
                     const RecordSpec& spec)
    : m_file(std::make_shared<StagedFile>(folder / name)),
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
        m_file->Fail(m_failure);
    }
}

std::shared_ptr<const StagedFile>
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

PcapLog::PcapLog(const std::filesystem::path& folder,
                 const std::string& name,
                 const RecordSpec& spec)
    : RecordLog(folder, name, spec),
      m_kept(spec.snapLength)
{
    constexpr uint32_t ETHERNET_LINK_TYPE = 1;
    m_pcap.Open(GetPath().string(), std::ios::out);
    NoteWrite(!m_pcap.Fail());
    RequireSuccess();
    m_pcap.Init(ETHERNET_LINK_TYPE, spec.snapLength, 0, /*swapMode=*/false, /*nanosecMode=*/true);
}

void
PcapLog::NoteFrame(const LinkSpec& link, const FrameInfo& frame)
{
    constexpr int64_t NANOSECONDS_PER_SECOND = 1'000'000'000;
    if (IsOn())
    {
        const auto [bytes, length] = EncodeFrame(frame, link, m_kept.size());
        bytes.CopyData(m_kept.data(), m_kept.size());
        const int64_t now = Simulator::Now().GetNanoSeconds();
        m_pcap.Write(now / NANOSECONDS_PER_SECOND,
                     now % NANOSECONDS_PER_SECOND,
                     m_kept.data(),
                     length);
        NoteWrite(!m_pcap.Fail());
    }
}

bool
PcapLog::Close()
{
    m_pcap.Close();
    return !m_pcap.Fail();
}

MessageLog::MessageLog(const std::filesystem::path& folder, const RecordSpec& spec)
    : CsvLog(folder,
             FILE_NAME,
             spec,
             "connection,job,iteration,src,dst,priority,bytes,queued_s,delivered_s")
{
}

void
MessageLog::NoteMessage(const MessageRecord& message)
{
    if (IsOn())
    {
        const ConnectionSpec& connection = message.connection;
        WriteRow(connection.id,
                 connection.job,
                 connection.job.empty() ? std::nullopt : std::optional(message.iteration),
                 connection.source,
                 connection.destination,
                 connection.trafficClass,
                 message.bytes,
                 message.queued,
                 message.delivered);
    }
}

SeriesLog::SeriesLog(const std::filesystem::path& folder,
                     const std::string& name,
                     const RecordSpec& spec,
                     const std::string& columns)
    : CsvLog(folder, name, spec, "time_s," + columns),
      m_interval(std::max<Ticks>(1, spec.interval.GetTimeStep()))
{
}

void
SeriesLog::BeginChange()
{
    m_lastChange = Simulator::Now().GetTimeStep();
    if (m_lastChange > m_intervalEnd)
    {
        WriteRows(TimeStep(m_intervalEnd));
        m_intervalEnd = (m_lastChange + m_interval - 1) / m_interval * m_interval;
    }
}

bool
SeriesLog::Close()
{
    // The run may have ended before the interval.
    WriteRows(TimeStep(m_lastChange));
    return CsvLog::Close();
}

QueueLog::QueueLog(const std::filesystem::path& folder, const RecordSpec& spec, Topology topology)
    : SeriesLog(folder, FILE_NAME, spec, "link,from,to,priority,bytes,peak_bytes"),
      m_topology(std::move(topology))
{
}

void
QueueLog::NoteQueue(LinkId link, uint32_t trafficClass, uint64_t bytes)
{
    const Queue queue{link, trafficClass};
    uint64_t& latest = m_bytes[queue];
    if (bytes != latest && IsOn())
    {
        BeginChange();
        Row& row = m_rows[queue];
        row = {bytes, std::max({row.peak, latest, bytes})};
    }
    latest = bytes;
}

void
QueueLog::WriteRows(Time time)
{
    for (const auto& [queue, row] : std::exchange(m_rows, {}))
    {
        const LinkSpec& link = m_topology.GetLinks()[queue.first];
        WriteRow(time,
                 queue.first,
                 m_topology.GetName(link.from),
                 m_topology.GetName(link.to),
                 queue.second,
                 row.bytes,
                 row.peak);
    }
}

ControlLog::ControlLog(const std::filesystem::path& folder,
                       const std::string& name,
                       const RecordSpec& spec,
                       const std::string& column)
    : SeriesLog(folder, name, spec, "connection,stripe,job,src,dst," + column)
{
}

void
ControlLog::NoteRate(const ConnectionSpec& connection, double bitsPerSecond)
{
    Note(connection, static_cast<uint64_t>(std::llround(bitsPerSecond)));
}

void
ControlLog::NoteWindow(const ConnectionSpec& connection, uint64_t bytes)
{
    Note(connection, bytes == CongestionControl::NO_WINDOW ? std::nullopt : std::optional(bytes));
}

void
ControlLog::Note(const ConnectionSpec& connection, std::optional<uint64_t> value)
{
    if (IsOn())
    {
        BeginChange();
        m_changes[{connection.id, connection.stripe}] = {connection, value};
    }
}

void
ControlLog::WriteRows(Time time)
{
    for (const auto& [key, change] : std::exchange(m_changes, {}))
    {
        const ConnectionSpec& connection = change.connection;
        WriteRow(time,
                 connection.id,
                 connection.stripe,
                 connection.job,
                 connection.source,
                 connection.destination,
                 change.value);
    }
}

} // namespace ns3::dml::detail
