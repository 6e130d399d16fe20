// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/dml-path-selector.h"
#include "ns3/nstime.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <boost/circular_buffer.hpp>

namespace ns3::dml
{

namespace
{

/// `reps` (Bonato et al., arXiv 2407.21625): sends on the paths whose ACKs came back unmarked, and
/// tries one at random when it has none left.
class Reps : public PathSelector
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid =
            TypeId("ns3::dml::Reps")
                .SetParent<PathSelector>()
                .SetGroupName("Dml")
                .AddConstructor<Reps>()
                .AddAttribute("Paths",
                              "The numbers that it draws from.",
                              UintegerValue(64),
                              MakeUintegerAccessor(&Reps::m_paths),
                              MakeUintegerChecker<uint32_t>(1, 256))
                .AddAttribute(
                    "Memory",
                    "The good paths that it remembers. With 0 it sprays over its numbers.",
                    UintegerValue(8),
                    MakeUintegerAccessor(&Reps::m_memory),
                    MakeUintegerChecker<uint32_t>(0, 1024))
                .AddAttribute("FreezeTime",
                              "After a timeout under trimming, for how long "
                              "it keeps to the paths that it knows.",
                              TimeValue(MilliSeconds(1)),
                              MakeTimeAccessor(&Reps::m_freezeTime),
                              MakeTimeChecker(Time(0), Seconds(1000)));
        return tid;
    }

    uint32_t ChoosePath() override
    {
        if (m_unused > 0)
        {
            return m_good[m_good.size() - m_unused--];
        }
        const bool isFrozen = !m_frozenUntil.IsZero() && Simulator::Now() < m_frozenUntil;
        return isFrozen && !m_good.empty() ? m_good[m_turn++ % m_good.size()] : DrawPath(m_paths);
    }

    void OnSignal(uint32_t path, PathSignal signal) override
    {
        if (signal == PathSignal::Clear)
        {
            m_good.set_capacity(m_memory);
            m_good.push_back(path);
            m_unused = std::min(m_unused + 1, m_memory);
        }
        else if (signal == PathSignal::Timeout && GetNetwork().trimming)
        {
            // Congestion would have trimmed, so a link has failed. A second timeout blames the
            // known paths.
            m_frozenUntil =
                Simulator::Now() < m_frozenUntil ? Time() : Simulator::Now() + m_freezeTime;
        }
    }

    std::optional<FluidRouting> GetFluidRouting() const override
    {
        // A path is reused as often as it delivers.
        return FluidRouting{FluidRouting::Split::ByRate};
    }

  private:
    /// The latest last. So many at its end have not been used again.
    boost::circular_buffer<uint8_t> m_good;
    uint32_t m_unused = 0;
    uint32_t m_turn = 0;
    Time m_frozenUntil;

    uint32_t m_paths = 0;
    uint32_t m_memory = 0;
    Time m_freezeTime;
};

DML_REGISTER(LoadBalancer, Reps, "reps");

} // namespace

} // namespace ns3::dml
