// SPDX-License-Identifier: GPL-2.0-only

#include "dml-pcap-log.h"

#include "dml-wire-format.h"

#include "ns3/simulator.h"

namespace ns3::dml::detail
{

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

} // namespace ns3::dml::detail
