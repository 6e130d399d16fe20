// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/dml-bottleneck-placement.h"

#include <numeric>
#include <random>

namespace ns3::dml::test
{
namespace
{

/// A leaf-spine with some running jobs, and a new job whose servers are to be placed.
class PlacementCase
{
  public:
    explicit PlacementCase(uint32_t seed)
        : m_random(seed),
          m_leaves(Draw(2, 3)),
          m_spines(Draw(1, 2)),
          m_perLeaf(Draw(2, 3)),
          m_simulation(BuildTopology())
    {
        NetworkConfig network;
        network.transport = "fluid";
        m_simulation.SetNetwork(network);
        for (uint32_t rivals = Draw(0, 3); rivals > 0; --rivals)
        {
            m_simulation.Submit(Job(uint64_t{10'000'000} * Draw(1, 10), MilliSeconds(10))
                                    .Hosts(DrawHosts(Draw(1, 3)))
                                    .ServerHosts(DrawHosts(1))
                                    .Iterations(100));
        }
        m_simulation.Submit(Job(0, Seconds(1)).Workers(1).Iterations(1));
        m_simulation.RunUntil(Time(0));
        m_workers = DrawHosts(Draw(2, 8));
        m_job.id = 99;
        m_job.spec =
            Job(1, Time(0)).Workers(m_workers.size()).ParameterServers(Draw(1, 3)).GetSpec();
        const std::set<NodeId> used(m_workers.begin(), m_workers.end());
        if (used.size() < CountHosts() && Draw(0, 2) == 0)
        {
            m_job.spec.options.Edit().serverSite = ServerSite::Apart;
        }
    }

    double MeasurePolicy()
    {
        const auto policy = CreateObject<BottleneckPlacement>();
        const ClusterView& view = *m_simulation.GetCluster();
        const std::vector<NodeId> servers = policy->PlaceServers(m_job, m_workers, view);
        const std::vector<double> shares =
            policy->ShareParameters(m_job, {m_workers, servers}, view);
        EXPECT_NEAR(std::accumulate(shares.begin(), shares.end(), 0.0), 1, 1e-9);
        std::vector<double> sums(CountRows());
        for (size_t server = 0; server < servers.size(); ++server)
        {
            Add(sums, ListTimes(servers[server], server), shares[server]);
        }
        return *std::max_element(sums.begin(), sums.end());
    }

    /// Every choice of hosts, with every split into twenty-fourths.
    double SearchAll()
    {
        m_best = std::numeric_limits<double>::infinity();
        m_times.assign(m_job.spec.servers, {});
        for (const auto& [host, room] :
             m_simulation.GetCluster()->GetServerRoom(m_job.spec, m_workers))
        {
            for (size_t server = 0; server < m_times.size(); ++server)
            {
                m_times[server].push_back(ListTimes(host, server));
            }
        }
        Search(0, 0, PARTS, std::vector<double>(CountRows()));
        return m_best;
    }

  private:
    static constexpr uint32_t PARTS = 24;

    uint32_t Draw(uint32_t least, uint32_t most)
    {
        return least + m_random() % (most - least + 1);
    }

    uint32_t CountHosts() const
    {
        return m_leaves * m_perLeaf;
    }

    size_t CountRows() const
    {
        return m_simulation.GetTopology().GetLinks().size() + m_job.spec.servers;
    }

    std::vector<NodeId> DrawHosts(uint32_t count)
    {
        std::vector<NodeId> hosts(count);
        std::generate(hosts.begin(), hosts.end(), [this] { return Draw(0, CountHosts() - 1); });
        return hosts;
    }

    Topology BuildTopology()
    {
        LeafSpine shape = LeafSpine().Leaves(m_leaves).Spines(m_spines).HostsPerLeaf(m_perLeaf);
        Topology topology = shape.Rate(100e9).FabricRate(25e9 * Draw(1, 8)).Build();
        topology.SetHosts({{32, 64, 1}});
        return topology;
    }

    static void Add(std::vector<double>& sums, const std::vector<double>& times, double share)
    {
        const double* time = times.data();
        for (double* sum = sums.data(); sum != sums.data() + sums.size(); ++sum)
        {
            *sum += share * *time++;
        }
    }

    /// For each link, if a server on @p host held a gradient of one bit.
    std::vector<double> ListTimes(NodeId host, size_t server)
    {
        const Topology& topology = m_simulation.GetTopology();
        const ClusterView& view = *m_simulation.GetCluster();
        std::vector<double> times(CountRows());
        const auto cross = [&](const std::string& from, const std::string& to, double bits) {
            const LinkId link = topology.FindLinks(from, to).front();
            double rivalRate = 0;
            for (const JobId id : view.GetRunning())
            {
                for (const auto& [used, bytes] : view.GetJob(id).linkBytes)
                {
                    const bool isSameCable = used == link || used == Topology::Reverse(link);
                    rivalRate +=
                        isSameCable ? 4.0 * bytes / view.GetJob(id).idealIteration.GetSeconds() : 0;
                }
            }
            const double rate = topology.GetLinks()[link].rate;
            times[link] += bits * (1 + rivalRate / rate) / rate;
        };
        const auto leafOf = [this](NodeId of) { return "leaf" + std::to_string(of / m_perLeaf); };
        for (const NodeId worker : m_workers)
        {
            if (worker == host)
            {
                times[topology.GetLinks().size() + server] += 1 / 600e9;
                continue;
            }
            cross(topology.GetName(worker), leafOf(worker), 1);
            cross(leafOf(host), topology.GetName(host), 1);
            for (uint32_t spine = 0; leafOf(worker) != leafOf(host) && spine < m_spines; ++spine)
            {
                cross(leafOf(worker), "spine" + std::to_string(spine), 1.0 / m_spines);
                cross("spine" + std::to_string(spine), leafOf(host), 1.0 / m_spines);
            }
        }
        return times;
    }

    void Search(size_t server, size_t firstHost, uint32_t parts, const std::vector<double>& sums)
    {
        const double peak = *std::max_element(sums.begin(), sums.end());
        if (peak >= m_best || server == m_times.size())
        {
            m_best = std::min(m_best, peak);
            return;
        }
        for (size_t host = firstHost; host < m_times[server].size(); ++host)
        {
            for (uint32_t own = server + 1 == m_times.size() ? parts : 0; own <= parts; ++own)
            {
                std::vector<double> next = sums;
                Add(next, m_times[server][host], static_cast<double>(own) / PARTS);
                Search(server + 1, host, parts - own, next);
            }
        }
    }

    std::mt19937 m_random;
    uint32_t m_leaves;
    uint32_t m_spines;
    uint32_t m_perLeaf;
    Simulation m_simulation;
    JobState m_job;
    std::vector<NodeId> m_workers;
    /// By server and host.
    std::vector<std::vector<std::vector<double>>> m_times;
    double m_best = 0;
};

TEST(JointPsPlacement, IsAsGoodAsBruteForce)
{
    const char* const wanted = std::getenv("DML_CASES");
    const uint32_t cases = wanted != nullptr ? std::stoul(wanted) : 40;
    double worst = 0;
    for (uint32_t seed = 1; seed <= cases; ++seed)
    {
        PlacementCase small(seed);
        const double ratio = small.MeasurePolicy() / small.SearchAll();
        EXPECT_LE(ratio, 1 + 1e-6) << "seed " << seed;
        worst = std::max(worst, ratio);
    }
    std::cout << "figure: worst of " << cases << " cases over brute force: " << worst << '\n';
}

Simulation
PrepareJointPs(const Topology& topology)
{
    Simulation simulation(topology);
    NetworkConfig network;
    network.transport = "fluid";
    network.overhead = 0;
    simulation.SetNetwork(network);
    simulation.SetScheduler("jointps");
    return simulation;
}

TEST(JointPsPlacement, GivesTheFullerHostTheLargerShare)
{
    // With a share x on the host of three workers, 3 (1 - x) gradients leave it and x arrive. So
    // x = 3/4, and each way takes 3/4 of a gradient's time. Equal shares take 3/2.
    Topology topology = Star().Hosts(3).Rate("8Gbps");
    topology.SetHosts({{4, 64, 1}, 1e15});
    for (const auto& [chooses, milliseconds] : {std::pair("true", 15.0), {"false", 30.0}})
    {
        Simulation simulation = PrepareJointPs(topology);
        simulation.SetAttribute("ns3::dml::BottleneckPlacement::ChooseShares", chooses);
        simulation.Submit(
            Job(10'000'000, Time(0)).Hosts({0, 0, 0, 1}).ServerHosts({0, 1}).Iterations(1));
        EXPECT_THAT(1e3 * SecondsOf(simulation.Run().jobs[0].finish), IsWithin(0.01, milliseconds));
    }
}

TEST(JointPsPlacement, KeepsServersOffALinkThatAnotherJobLoads)
{
    Simulation simulation = PrepareJointPs(Star().Hosts(4));
    simulation.Submit(Job(10'000'000, Time(0)).Hosts({0}).ServerHosts({2}).Iterations(5));
    simulation.Submit(Job(10'000'000, Time(0))
                          .Hosts({1})
                          .ParameterServers(1)
                          .ServersOn(ServerSite::Apart)
                          .Iterations(1),
                      MicroSeconds(1));
    for (const DecisionResult& decision : simulation.Run().decisions)
    {
        if (decision.job == 1 && decision.kind == DecisionKind::Place)
        {
            EXPECT_THAT(decision.placement.servers, testing::ElementsAre(3));
            return;
        }
    }
    FAIL() << "the job was not placed";
}

/// It keeps host 2's link busy, and stops at a loss of 0.1.
Job
Learner(NodeId host, const LossCurve& loss, uint64_t epochs)
{
    return Job(1'000'000, Time(0))
        .Hosts({host})
        .ServerHosts({2})
        .Overlapping({Overlap::Order::ByLayer})
        .Epochs(epochs, 2)
        .Loss(loss)
        .Converge({0.1});
}

TEST(JointPsOrder, FollowsTheFittedLossAndNotTheLimit)
{
    // 1 / (k / 2) reaches 0.1 at epoch 20 of 1,000, and 1 / (0.11 k) at epoch 91 of 100.
    for (const auto& [predicts, first] : {std::pair("true", 0U), {"false", 1U}})
    {
        Simulation simulation = PrepareJointPs(Star().Hosts(3).Rate("8Gbps"));
        simulation.SetAttribute("ns3::dml::MrtfPolicy::Predict", predicts);
        simulation.Submit(Learner(0, LossCurve::Inverse(0.5, 0, 0), 1000));
        simulation.Submit(Learner(1, LossCurve::Inverse(0.11, 0, 0), 100));
        const Ptr<Cluster> cluster = simulation.GetCluster();
        while (std::max(cluster->GetJob(0).epochsDone, cluster->GetJob(1).epochsDone) < 15)
        {
            simulation.RunUntil(Simulator::Now() + MilliSeconds(1));
        }
        EXPECT_EQ(cluster->GetJob(first).trafficClass, 0U);
        EXPECT_EQ(cluster->GetJob(1 - first).trafficClass, 1U);
    }
}

TEST(JointPsOrder, AJobWhoseLossCannotBeFittedIsNotStarved)
{
    // Its limit would put it behind the rival for good. It counts as having as many epochs left as
    // it has done, so it leads until that is the rival's 50.
    Simulation simulation = PrepareJointPs(Star().Hosts(3).Rate("8Gbps"));
    simulation.Submit(Learner(0, LossCurve::Exponential(0, 0, 1), 1'000'000));
    simulation.Submit(Job(Learner(1, LossCurve::Exponential(0, 0, 1), 50)).Converge({}));
    const Ptr<Cluster> cluster = simulation.GetCluster();
    while (!cluster->GetJob(1).finish)
    {
        simulation.RunUntil(Simulator::Now() + MilliSeconds(1));
    }
    EXPECT_GE(cluster->GetJob(0).epochsDone, 25U);
}

TEST(JointPsOrder, StartsTheShortestWaitingJobFirst)
{
    Simulation simulation = PrepareJointPs(Star().Hosts(2));
    for (const uint64_t iterations : {3, 1, 2})
    {
        simulation.Submit(Job(0, Seconds(1)).Workers(2).Iterations(iterations));
    }
    const Results results = simulation.Run();
    EXPECT_EQ(results.jobs[0].start, Seconds(3));
    EXPECT_EQ(results.jobs[1].start, Seconds(0));
    EXPECT_EQ(results.jobs[2].start, Seconds(1));
}

TEST(JointPsOrder, PreemptsOnlyWhereThatRepaysTheRestart)
{
    // At 1 s, the first job has 9 s left, and a restart costs it 2 s.
    for (const auto& [iterations, firstEnd] : {std::pair(6, 18), {8, 10}})
    {
        Simulation simulation = PrepareJointPs(Star().Hosts(1));
        const Job job = Job(0, Seconds(1)).Workers(1).Costs({Seconds(2), Seconds(2), Seconds(2)});
        simulation.Submit(Job(job).Iterations(10));
        simulation.Submit(Job(job).Iterations(iterations), Seconds(1));
        EXPECT_EQ(simulation.Run().jobs[0].finish, Seconds(firstEnd));
    }
}

TEST(JointPsOrder, NeverSlowsAJobThatIsAlone)
{
    const auto run = [](const Job& job, const char* transport, const char* priority) {
        Simulation simulation(Star().Hosts(6).Rate("25Gbps"));
        NetworkConfig network;
        network.transport = transport;
        simulation.SetNetwork(network);
        simulation.SetScheduler({"fifo", "pack", priority});
        simulation.Submit(Job(job).Hosts({0, 1, 2, 3}).Jitter(0.05).Iterations(30));
        return SecondsOf(simulation.Run().jobs[0].finish);
    };
    const Job ring(2'000'000, MilliSeconds(1));
    for (const Job& job : {ring,
                           Job(ring).ServerHosts({4, 5}),
                           Job(ring).ServerHosts({0, 1}),
                           Job(ring).ServerHosts({4, 5}).Staleness(2),
                           Job(ring).AsyncParameterServers(2).ServerHosts({4, 5})})
    {
        for (const char* transport : {"fluid", "rdma"})
        {
            EXPECT_LE(run(job, transport, "mrtf"), 1.001 * run(job, transport, "none"))
                << job.GetSpec().sync << ' ' << transport;
        }
    }
}

} // namespace
} // namespace ns3::dml::test
