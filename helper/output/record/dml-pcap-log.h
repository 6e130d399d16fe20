// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PCAP_LOG_H
#define DML_PCAP_LOG_H

#include "dml-record-log.h"

#include "ns3/dml-frame-info.h"
#include "ns3/pcap-file.h"

namespace ns3::dml::detail
{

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

} // namespace ns3::dml::detail

#endif // DML_PCAP_LOG_H
