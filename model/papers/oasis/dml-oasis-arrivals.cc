// SPDX-License-Identifier: GPL-2.0-only

#include "dml-oasis-arrivals.h"

#include "ns3/dml-error.h"
#include "ns3/dml-poisson-arrivals.h"
#include "ns3/dml-random.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml
{
namespace
{

class OasisJobDrawer
{
  public:
    OasisJobDrawer(const OasisArrivals& settings, uint32_t stream)
        : m_settings(settings),
          m_random(detail::RandomUse::Arrivals, stream)
    {
    }

    Time DrawArrival()
    {
        return m_settings.slot * m_random.Below(m_settings.slots);
    }

    Job DrawJob()
    {
        const uint32_t most = m_settings.mostWorkers;
        const uint32_t chunks = DrawWhole(std::max(most / 20, 1U), most);
        const uint32_t workers = std::min(chunks, DrawWhole(1, std::max(most * 3 / 10, 1U)));
        const uint32_t gpus = DrawWhole(1, 4);
        const Demand worker = DrawDemand(0.1e9, 5e9);
        const Demand server = DrawDemand(5e9, 20e9);
        const uint64_t servers = (workers * worker.bandwidth - 1) / server.bandwidth + 1;

        // In slots, of an hour in the paper. Its compute times are 100 times these.
        const double compute = DrawReal(1e-5, 1e-3);
        const auto rate = static_cast<double>(worker.bandwidth);
        const double exchange = 2 * 8 * DrawReal(30e6, 575e6) / rate / 3600;
        const uint32_t epochs = DrawWhole(50, 200);
        const double miniBatches = static_cast<double>(epochs) * chunks * DrawWhole(10, 100);
        const double batches =
            miniBatches * (compute + exchange) * m_settings.work * m_settings.batchesPerSlot;

        // A slot's last batch is lost if it is late at all, so there is slack for headers and
        // delays. It is less than a batch, which the plan would fill.
        const double perSlot = m_settings.batchesPerSlot;
        const double batchSeconds =
            m_settings.slot.GetSeconds() / (perSlot + std::min(0.03 * perSlot, 0.9));
        const double merged = batchSeconds / (compute + exchange);
        return Job(static_cast<uint64_t>(merged * exchange * rate / 2 / 8),
                   detail::RoundToTime(merged * compute))
            .Workers(workers)
            .MaxWorkers(chunks)
            .GpusPerWorker(gpus)
            .WorkerDemand(worker)
            .AsyncParameterServers(servers)
            .ServerDemand(server)
            .ServersOn(ServerSite::WithoutGpus)
            .Iterations(static_cast<uint64_t>(std::ceil(batches / workers)))
            .Worth(DrawUtility())
            .Costs({Time(0), Time(0), Time(0)});
    }

  private:
    double DrawReal(double low, double high)
    {
        return low + (high - low) * m_random.Uniform();
    }

    uint32_t DrawWhole(uint32_t low, uint32_t high)
    {
        return low + m_random.Below(high - low + 1);
    }

    Demand DrawDemand(double lowRate, double highRate)
    {
        return {DrawWhole(1, 10),
                DrawWhole(2, 32) * uint64_t{1'000'000'000},
                static_cast<uint64_t>(DrawReal(lowRate / 1e6, highRate / 1e6)) * 1'000'000};
    }

    Utility DrawUtility()
    {
        const double value = DrawReal(1, 100);
        const double target = DrawReal(1, 15);
        const double kind = m_random.Uniform();
        const double decay = kind < 0.65 ? DrawReal(0.01, 1) : DrawReal(4, 6);
        if (kind < 0.1)
        {
            // The sigmoid with no decay.
            return {Utility::Shape::Constant, value / 2};
        }
        const double slot = m_settings.slot.GetSeconds();
        return {Utility::Shape::Sigmoid,
                value,
                detail::RoundToTime(target * slot),
                detail::RoundToTime(slot / decay)};
    }

    const OasisArrivals& m_settings;
    detail::RandomStream m_random;
};

} // namespace

void
OasisArrivals::Check() const
{
    const auto requireCount = [](const char* key, uint32_t value, uint32_t most) {
        if (value == 0 || value > most)
        {
            throw Error(key, detail::Concat("must be between 1 and ", most));
        }
    };
    requireCount("count", count, PoissonArrivals::MAX_COUNT);
    requireCount("slots", slots, 10'000);
    requireCount("most_workers", mostWorkers, 10'000);
    requireCount("batches_per_slot", batchesPerSlot, 500);
    if (slot < MilliSeconds(1) || slot > Hours(24))
    {
        throw Error("slot", "must be between 1 ms and 24 h");
    }
    if (!(work > 0 && work <= 1000))
    {
        throw Error("work", "must be above zero, and at most 1000");
    }
}

std::vector<JobArrival>
OasisArrivals::Draw(uint32_t stream) const
{
    Check();
    OasisJobDrawer drawer(*this, stream);
    std::vector<JobArrival> arrivals;
    for (uint32_t i = 0; i < count; ++i)
    {
        const std::string streamTag = stream == 0 ? "" : std::to_string(stream) + "-";
        arrivals.push_back(
            {drawer.DrawJob().Name("job-" + streamTag + std::to_string(i)), drawer.DrawArrival()});
    }
    std::stable_sort(arrivals.begin(), arrivals.end(), [](const auto& a, const auto& b) {
        return a.time < b.time;
    });
    return arrivals;
}

} // namespace ns3::dml
