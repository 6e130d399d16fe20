// SPDX-License-Identifier: GPL-2.0-only

#include "dml-figure.h"
#include "dml-test-network.h"

#include <fstream>
#include <numeric>

namespace ns3::dml::test
{
namespace
{

constexpr double CLOSED_FORM_TOLERANCE = 0.001;
constexpr double RATE = 100e9;
constexpr double DELAY = 1e-6;
constexpr double PACKET_TIME = 8 * (4096 + 82) / RATE;

/// A lone message's time through a star, if the link also carries the ACKs of @p oppositeBytes.
double
CrossStar(uint64_t bytes,
          uint64_t copies,
          uint64_t oppositeBytes = 0,
          const NetworkConfig& config = {})
{
    const uint64_t acks =
        (oppositeBytes + config.ackEvery * config.payload - 1) / (config.ackEvery * config.payload);
    const double bits = copies * CountWireBits(bytes, config) + 8.0 * acks * (config.overhead + 4);
    return (bits + CountWireBits(config.payload, config)) / RATE + 2 * DELAY;
}

/// Checks `none` against the closed form. DCQCN may take longer by the share @p dcqcnExcess.
void
CompareIteration(const std::string& what,
                 const Job& job,
                 double communication,
                 double dcqcnExcess = CLOSED_FORM_TOLERANCE,
                 NetworkConfig config = {})
{
    for (const char* algorithm : {"none", "dcqcn"})
    {
        config.congestionControl = algorithm;
        const Results results = RunJobs(Star().Hosts(16), config, {Job(job).Iterations(2)});
        const double measured =
            SecondsOf(results.jobs[0].meanIteration) - job.GetSpec().model.compute.GetSeconds();
        ReportFigure(what + ", " + algorithm + ", ms", 1e3 * measured, 1e3 * communication);
        const double excess =
            config.congestionControl == "none" ? CLOSED_FORM_TOLERANCE : dcqcnExcess;
        EXPECT_GT(measured, (1 - CLOSED_FORM_TOLERANCE) * communication);
        EXPECT_LT(measured, (1 + excess) * communication);
    }
}

TEST(Validation, LoneFlowMatchesItsClosedForm)
{
    const double expected = CountWireBits(10'000'000) / RATE + 5 * PACKET_TIME + 6 * DELAY;
    for (const std::string algorithm : {"none", "dcqcn"})
    {
        const Results results =
            RunFlows(FatTree().K(4), Using(algorithm), {{0, 15, 10'000'000, {}, {}}});
        EXPECT_THAT(ReportFigure("lone flow, " + algorithm + ", ms",
                                 1e3 * SecondsOf(results.flows[0].finish),
                                 1e3 * expected),
                    IsWithin(CLOSED_FORM_TOLERANCE, 1e3 * expected));
    }
}

TEST(Validation, RingMatchesItsClosedForm)
{
    CompareIteration("ring of 8",
                     Job("100MB", MilliSeconds(50)).Workers(8),
                     14 * CrossStar(12'500'000, 1, 12'500'000));
    NetworkConfig chatty;
    chatty.payload = 1000;
    chatty.ackEvery = 1;
    CompareIteration("ring of 4, an ACK a packet",
                     Job("10MB", MilliSeconds(50)).Workers(4),
                     6 * CrossStar(2'500'000, 1, 2'500'000, chatty),
                     CLOSED_FORM_TOLERANCE,
                     chatty);
}

TEST(Validation, ParameterServerMatchesItsClosedForm)
{
    for (const auto& [workers, servers] : {std::pair(4U, 1U), {8U, 2U}, {2U, 4U}})
    {
        std::vector<NodeId> serverHosts(servers);
        std::iota(serverHosts.begin(), serverHosts.end(), workers);
        // The busier side's link carries a shard for each task of the other side, there and back.
        CompareIteration(detail::Concat(workers, " workers, ", servers, " servers"),
                         Job("100MB", MilliSeconds(50)).Workers(workers).ServerHosts(serverHosts),
                         2 * CrossStar(100'000'000 / servers, std::max(workers, servers)),
                         0.05);
    }
}

TEST(Validation, RingMatchesNcclOnTenGigabitEthernet)
{
    DML_REQUIRE_DATA(path, "measured/nccl-ring-8hosts-4gpus-10gbe.csv");
    // Every size takes minutes, so by default this takes the smallest, the largest and the slowest.
    const bool everySize = std::getenv("DML_LONG") != nullptr;
    NetworkConfig config;
    config.payload = 1448;
    config.overhead = 90;
    std::ifstream file(path);
    file.ignore(1000, '\n');
    int compared = 0;
    char comma = 0;
    double microseconds = 0;
    for (uint64_t bytes = 0; file >> bytes >> comma >> microseconds;)
    {
        const uint64_t mebibytes = bytes >> 20;
        if (bytes >= 64'000'000 &&
            (everySize || mebibytes == 62 || mebibytes == 65 || mebibytes == 512))
        {
            const Results results = RunJobs(Star().Hosts(8).Gpus(4).Rate("10Gbps"),
                                            config,
                                            {Job(bytes, Time(0)).Workers(32).Iterations(1)});
            EXPECT_THAT(ReportFigure(detail::Concat("NCCL ring, ", mebibytes, " MiB, us"),
                                     1e6 * SecondsOf(results.jobs[0].finish),
                                     microseconds),
                        IsWithin(0.008, microseconds));
            ++compared;
        }
    }
    EXPECT_GE(compared, 3);
}

} // namespace
} // namespace ns3::dml::test
