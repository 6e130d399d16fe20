// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/data-rate.h"
#include "ns3/dml-error.h"
#include "ns3/dml-interference.h"
#include "ns3/double.h"

#include <algorithm>

namespace ns3::dml
{
namespace
{

/// A task is slowed in proportion to what the others use of the host's cores and of its PCIe bus.
/// model/algorithms/README.md says where the defaults come from.
class CpuPcieInterference : public InterferenceModel
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid =
            TypeId("ns3::dml::CpuPcieInterference")
                .SetParent<InterferenceModel>()
                .SetGroupName("Dml")
                .AddConstructor<CpuPcieInterference>()
                .AddAttribute("Cpu",
                              "What compute gains in length if other tasks hold all the cores.",
                              DoubleValue(0.39),
                              MakeDoubleAccessor(&CpuPcieInterference::m_cpu),
                              MakeDoubleChecker<double>(0, 1000))
                .AddAttribute("Pcie",
                              "The same if their gradients fill the bus.",
                              DoubleValue(3.06),
                              MakeDoubleAccessor(&CpuPcieInterference::m_pcie),
                              MakeDoubleChecker<double>(0, 1000))
                .AddAttribute("PcieRate",
                              "What fills the bus, in both directions together.",
                              DataRateValue(DataRate(126'000'000'000)),
                              MakeDataRateAccessor(&CpuPcieInterference::m_pcieRate),
                              MakeDataRateChecker());
        return tid;
    }

    void CheckJob(const JobSpec& job) override
    {
        if (job.HasRanks())
        {
            throw Error("model",
                        "cpu-pcie interference models gradients on a shared bus, and cannot tell "
                        "what a transformer or a workload file sends there");
        }
    }

    std::vector<double> GetSlowdowns(const Resources& host,
                                     const std::vector<HostedTask>& tasks) override
    {
        double cpus = 0;
        double traffic = 0;
        for (const HostedTask& task : tasks)
        {
            cpus += task.CountCpus();
            traffic += task.GetTraffic();
        }
        const auto getShare = [](double use, uint64_t capacity) {
            return std::clamp(use / static_cast<double>(std::max<uint64_t>(capacity, 1)), 0.0, 1.0);
        };
        std::vector<double> slowdowns;
        slowdowns.reserve(tasks.size());
        for (const HostedTask& task : tasks)
        {
            slowdowns.push_back(
                1 + m_cpu * getShare(cpus - task.CountCpus(), host.cpus) +
                m_pcie * getShare(2 * (traffic - task.GetTraffic()), m_pcieRate.GetBitRate()));
        }
        return slowdowns;
    }

  private:
    double m_cpu = 0;
    double m_pcie = 0;
    DataRate m_pcieRate;
};

DML_REGISTER(InterferenceModel, CpuPcieInterference, "cpu-pcie");

} // namespace
} // namespace ns3::dml
