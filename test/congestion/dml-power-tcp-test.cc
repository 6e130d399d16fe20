// SPDX-License-Identifier: GPL-2.0-only

#include "dml-figure.h"
#include "dml-test-network.h"

#include <utility>

namespace ns3::dml::test
{

namespace
{

struct IncastCourse
{
    double meanQueueBytes = 0;
    /// From the incast's end, until the long flow has 90% of the link again.
    double regainSeconds = 0;
};

/// The paper's figure 4: some senders join a long flow, here with 1 MB each.
IncastCourse
FollowIncast(const std::string& control, uint32_t senders)
{
    constexpr double START = 1e-3;
    constexpr size_t PACKETS = 16;
    const Testbed bed(LeafSpine().Leaves(8).Spines(8).HostsPerLeaf(8), Using(control));
    bed.Connect(8, 0)->Send(1'000'000'000, nullptr);
    IncastCourse course;
    uint32_t open = senders;
    double end = 0;
    for (uint32_t sender = 0; sender < senders; ++sender)
    {
        Simulator::Schedule(
            Seconds(START),
            &Connection::Send,
            bed.Connect(9 + sender, 0),
            1'000'000,
            [&] {
                --open;
                NoteTime(end)();
            },
            nullptr);
    }
    std::pair<double, uint64_t> last;
    bed.Listen<uint32_t, uint64_t>(bed.GetDownlink(0), "Queue", [&](uint32_t, uint64_t bytes) {
        const double now = Simulator::Now().GetSeconds();
        course.meanQueueBytes +=
            now > START && open > 0 ? (now - last.first) * static_cast<double>(last.second) : 0;
        last = {now, bytes};
    });
    std::vector<double> times;
    bed.Listen<const FrameInfo&>(bed.GetDownlink(0), "Tx", [&](const FrameInfo& frame) {
        if (open == 0)
        {
            times.push_back(Simulator::Now().GetSeconds());
        }
        if (times.size() > PACKETS && 0.9 * (times.back() - times[times.size() - 1 - PACKETS]) <
                                          8.0 * PACKETS * frame.wireBytes / 100e9)
        {
            course.regainSeconds = times.back() - end;
            Simulator::Stop();
        }
    });
    Simulator::Run();
    course.meanQueueBytes /= end - START;
    return course;
}

TEST(PowerTcp, KeepsAnIncastsQueueNearHpccsAndRegainsTheLinkSooner)
{
    for (const uint32_t senders : {10, 50})
    {
        const IncastCourse power = FollowIncast("powertcp", senders);
        const IncastCourse hpcc = FollowIncast("hpcc", senders);
        EXPECT_LT(ReportFigure("mean queue", power.meanQueueBytes, hpcc.meanQueueBytes),
                  2 * hpcc.meanQueueBytes);
        EXPECT_LT(ReportFigure("time to regain", power.regainSeconds, hpcc.regainSeconds),
                  hpcc.regainSeconds);
    }
}

TEST(PowerTcp, FlowsThatStartApartGetEqualShares)
{
    const Results results =
        RunFlows(Star().Hosts(3),
                 Using("powertcp"),
                 {{1, 0, 125'000'000, {}, {}}, {2, 0, 50'000'000, MilliSeconds(1), {}}});
    EXPECT_THAT(SecondsOf(results.flows[1].finish) - 1e-3,
                IsWithin(0.06, 2 * CountWireBits(50'000'000) / 100e9));
}

} // namespace

} // namespace ns3::dml::test
