// SPDX-License-Identifier: GPL-2.0-only

#include "dml-record-test-support.h"

#include "ns3/dml-record-logs.h"
#include "ns3/ipv4-header.h"
#include "ns3/tcp-header.h"

#include <set>

namespace ns3::dml::test
{

class Pcap : public RecordedRun
{
  protected:
    using Lines = std::vector<std::string>;

    void SetUp() override
    {
        // NOLINTNEXTLINE(cert-env33-c)
        if (std::system("command -v tshark >/dev/null") != 0)
        {
            GTEST_SKIP() << "tshark is not installed";
        }
    }

    /// For each frame that passes @p filter, its @p fields with spaces between.
    Lines Decode(const std::string& file, const std::string& filter, const Lines& fields) const
    {
        std::string command =
            "tshark -n -o ip.check_checksum:TRUE -T fields -E separator=/s -E occurrence=f -r '" +
            m_folder.Path(file) + "' -Y '" + filter + "'";
        for (const std::string& field : fields)
        {
            command += " -e " + field;
        }
        command += " >'" + m_folder.Path("decoded") + "' 2>'" + m_folder.Path("errors") + "'";
        // NOLINTNEXTLINE(cert-env33-c)
        EXPECT_EQ(std::system(command.c_str()), 0) << m_folder.Read("errors");
        std::istringstream text(m_folder.Read("decoded"));
        Lines lines;
        for (std::string line; std::getline(text, line);)
        {
            lines.emplace_back(line.substr(0, line.find_last_not_of(' ') + 1));
        }
        return lines;
    }

    void ExpectWellFormed(const std::string& file) const
    {
        EXPECT_EQ(Decode(file,
                         "_ws.malformed || _ws.expert.severity >= warning || (ip && "
                         "ip.checksum.status != 1) || frame.time_delta < 0",
                         {"frame.number", "_ws.expert.message"}),
                  Lines());
        // Some complaints reach only the summary line.
        EXPECT_THAT(Decode(file, "frame", {"_ws.col.Info"}),
                    testing::Each(testing::Not(testing::HasSubstr("Malformed"))));
    }
};

TEST_F(Pcap, AFlowIsRoceWithItsOpcodesNumbersAndTimes)
{
    const std::string yaml = R"(topology: {kind: star, hosts: 3, rate: 8Gbps}
network: {payload: 1000}
flows:
  - {src: 1, dst: 2, size: 2501, start: 1s, priority: 5}
  - {src: 1, dst: 0, size: 16, start: 2s, cc: none}
record: {pcap: [host1, switch0]}
)";
    Run(yaml);
    const std::string file = "out/host1-switch0.pcap";
    // A byte takes 1 ns. A captured frame lacks 24 of the 82 bytes of overhead, and is padded to 4.
    EXPECT_EQ(Decode(file,
                     "ip.src == 11.0.1.1",
                     {"frame.time_epoch",
                      "frame.len",
                      "frame.cap_len",
                      "ip.dst",
                      "ip.dsfield.dscp",
                      "ip.dsfield.ecn",
                      "udp.dstport",
                      "infiniband.bth.opcode",
                      "infiniband.bth.destqp",
                      "infiniband.bth.psn",
                      "infiniband.bth.a",
                      "infiniband.bth.padcnt"}),
              (Lines{"1.000000000 1058 128 11.0.2.1 6 2 4791 0 0x000002 0 0 0",
                     "1.000001082 1058 128 11.0.2.1 6 2 4791 1 0x000002 1 0 0",
                     "1.000002164 562 128 11.0.2.1 6 2 4791 2 0x000002 2 1 3",
                     "2.000000000 74 74 11.0.0.1 4 0 4791 4 0x000003 0 1 0"}));
    EXPECT_EQ(
        Decode(file,
               "ip.src == 11.0.2.1",
               {"infiniband.bth.opcode", "infiniband.bth.psn", "infiniband.aeth.syndrome.opcode"}),
        Lines{"17 2 0"});
    ExpectWellFormed(file);

    Run(yaml, {"record.snap_length=2KB", "record.start=1.000001s", "record.until=1.000002s"});
    EXPECT_EQ(Decode(file, "frame", {"frame.cap_len", "infiniband.bth.psn"}), Lines{"1058 1"});
    ExpectWellFormed(file);
}

TEST_F(Pcap, MarksAndPausesAgreeWithTheLinksCounters)
{
    const Results results = Run(R"(topology: {kind: star, hosts: 9}
network: {buffer: 3MB, classes: 4}
background: [{kind: incast, senders: 8, size: 2MB, every: 1s, until: 1s, dst: 0, priority: 2}]
record: {pcap: [[switch0, host0], [host1, switch0]]}
)");
    const auto isFromHost1 = [](const LinkResult& link) { return link.from == "host1"; };
    const uint64_t pauses =
        std::find_if(results.links.begin(), results.links.end(), isFromHost1)->pauses;
    const uint64_t marks = results.GetLinkTotals().marks;
    ASSERT_TRUE(pauses > 0 && marks > 0);
    EXPECT_EQ(Decode("out/switch0-host0.pcap", "ip.dsfield.ecn == 3", {"frame.number"}).size(),
              marks);
    const Lines frames = Decode("out/host1-switch0.pcap",
                                "macc.opcode == 0x0101",
                                {"macc.cbfc.pause_time.c2", "macc.cbfc.pause_time.c3"});
    ASSERT_EQ(frames.size(), 2 * pauses);
    for (size_t i = 0; i < frames.size(); ++i)
    {
        EXPECT_EQ(frames[i], i % 2 == 0 ? "65535 0" : "0 0");
    }
    ExpectWellFormed("out/host1-switch0.pcap");
}

TEST_F(Pcap, ANakNamesThePacketThatIsSentAgain)
{
    Run(R"(topology: {kind: star, hosts: 2, loss: 0.01}
flows: [{src: 0, dst: 1, size: 1MB}]
record: {pcap: [host0, switch0]}
)");
    const std::string file = "out/host0-switch0.pcap";
    const Lines naks = Decode(file, "infiniband.aeth.syndrome.opcode == 3", {"infiniband.bth.psn"});
    const Lines data = Decode(file, "infiniband.bth.opcode < 5", {"infiniband.bth.psn"});
    ASSERT_FALSE(naks.empty());
    for (const std::string& number : naks)
    {
        EXPECT_GE(std::count(data.begin(), data.end(), number), 2) << number;
    }
    EXPECT_EQ(std::set(data.begin(), data.end()).size(), (1'000'000U + 4095) / 4096);
}

TEST_F(Pcap, FeedbackIsACnpAndAnIpPacketKeepsItsHeaders)
{
    const auto log = Create<detail::PcapLog>(m_folder.Path(), "a.pcap", RecordSpec());
    const LinkSpec link{1, 258, 1e9, Time(0), 0};
    FrameInfo frame{};
    frame.kind = FrameKind::Feedback;
    frame.connection = 7;
    log->NoteFrame(link, frame);

    const Ptr<Packet> packet = Create<Packet>(500);
    TcpHeader tcp;
    tcp.SetDestinationPort(5001);
    packet->AddHeader(tcp);
    Ipv4Header ip;
    ip.SetProtocol(6);
    ip.SetPayloadSize(packet->GetSize());
    ip.SetEcn(Ipv4Header::ECN_ECT0);
    packet->AddHeader(ip);
    frame.kind = FrameKind::Packet;
    frame.packet = packet;
    frame.marked = true;
    log->NoteFrame(link, frame);
    const auto spool = log->Finish();
    Simulator::Destroy();

    const std::string file = spool->GetPath().filename();
    EXPECT_EQ(Decode(file,
                     "udp",
                     {"frame.len", "eth.dst", "infiniband.bth.opcode", "infiniband.bth.destqp"}),
              Lines{"74 02:00:00:00:01:02 129 0x000009"});
    EXPECT_EQ(
        Decode(file, "tcp", {"tcp.dstport", "tcp.len", "ip.dsfield.ecn", "ip.checksum.status"}),
        Lines{"5001 500 3 1"});
}

} // namespace ns3::dml::test
