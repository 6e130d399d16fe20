// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_FLUID_NETWORK_H
#define DML_FLUID_NETWORK_H

#include "dml-crowd-solver.h"
#include "dml-deadline-heap.h"

#include "ns3/dml-connection.h"
#include "ns3/dml-event-lane.h"
#include "ns3/dml-fabric.h"
#include "ns3/event-id.h"

#include <deque>
#include <map>

namespace ns3::dml::detail
{

/// Halves go up, even if floating-point noise has put them just below.
inline Ticks
RoundToTicks(double ticks)
{
    return static_cast<Ticks>(ticks + 0.500001);
}

class FluidFlow;

/// Counts the bits that each member of a crowd has sent, so a new rate need not visit the members.
struct CrowdMeter
{
    /// By the reading at which each next needs attention. Only the first has a deadline.
    using Stops = std::multimap<double, FluidFlow*>;

    double Read(Ticks now) const
    {
        return bits + bitsPerTick * static_cast<double>(now - since);
    }

    Stops stops;
    Ticks since = 0;
    double bits = 0;
    double bitsPerTick = 0;
    /// The rate that the members' ACK loads last followed.
    double ackedRate = 0;
};

/// A sender as a FluidNetwork sees it: the bits of one message, which drain at its rate.
class FluidFlow : public CrowdSolver::Flow, public DeadlineHeap::Item
{
  public:
    using Item::Item;
    virtual ~FluidFlow() = default;

  protected:
    double GetBitsLeft(Ticks now) const
    {
        return m_meter != nullptr ? m_lastReading - m_meter->Read(now)
                                  : m_bitsLeft - m_bitsPerTick * static_cast<double>(now - m_since);
    }

    /// Not while it is flowing.
    void Load(double bits)
    {
        m_bitsLeft = bits;
    }

    /// Asks for PassMark once fewer than so many bits of this message are left. Zero does not.
    void Mark(double bitsLeft)
    {
        m_mark = bitsLeft;
    }

  private:
    friend class FluidNetwork;

    /// The bits that are left when it next needs attention. A tick past the mark, for rounding.
    double GetBitsAtNextStop() const
    {
        return std::max(0.0, m_mark - m_bitsPerTick);
    }

    void CopyMeter()
    {
        m_since = m_meter->since;
        m_bitsLeft = std::max(0.0, m_lastReading - m_meter->bits);
        m_bitsPerTick = m_meter->bitsPerTick;
    }

    virtual void PassMark() = 0;

    /**
     * The message's last bit has left. This must run none of the user's code.
     * @param fraction The exact time less @p now, within half a tick.
     * @return The next message's bits, or zero if none waits.
     */
    virtual double FinishMessage(Ticks now, double fraction) = 0;
    virtual const Path& GetReturnPath() const = 0;
    virtual const ConnectionSpec& GetTracedSpec() const = 0;

    /// Times are whole ticks and all else is relative to them, so the hour makes no difference.
    Ticks m_since = 0;
    double m_bitsLeft = 0;
    double m_bitsPerTick = 0;
    double m_mark = 0;
    /// @name In a crowd.
    /// @{
    CrowdMeter* m_meter = nullptr;
    CrowdMeter::Stops::iterator m_stop;
    /// The meter's, when the message ends.
    double m_lastReading = 0;
    /// @}
    /// Bits a second. Whole, so that a link's sum returns to exactly zero.
    int64_t m_ackLoad = 0;
    bool m_isFlowing = false;
};

/// Moves flows through time at their max-min rates. The changes of one instant are solved together.
class FluidNetwork : public SimpleRefCount<FluidNetwork>
{
  public:
    using RateTrace = TracedCallback<const ConnectionSpec&, double>;

    /// @param rateTrace It must last while any flow does.
    FluidNetwork(const Ptr<Fabric>& fabric, const RateTrace& rateTrace);

    Fabric& GetFabric() const
    {
        return *PeekPointer(m_fabric);
    }

    EventLane& GetLane() const
    {
        return m_lane;
    }

    bool DoAcksTakeCapacity() const
    {
        return m_ackShare > 0;
    }

    void Start(FluidFlow& flow);
    /// The flow keeps the bits that it has left. Nothing happens unless it is flowing.
    void Stop(FluidFlow& flow);
    /// Its class or its limit has changed.
    void Reconsider(FluidFlow& flow);
    /// Its mark has moved.
    void FollowMark(FluidFlow& flow);
    /// The fabric has changed this cable.
    void FollowFault(const LinkFault& fault);

  private:
    void UpdateCapacity(LinkId link);
    void RequestAdvance();
    void Advance(Ticks now);
    void FinishMessage(FluidFlow& flow, Ticks now);
    void Withdraw(FluidFlow& flow, Ticks now);
    void Share(Ticks now);
    void SetRate(FluidFlow& flow, double rate, Ticks now);
    void SetCrowdRate(const CrowdSolver::Crowd& crowd, Ticks now, bool areAcksDue);
    void FollowWithAcks(FluidFlow& flow);
    void SetAckLoad(FluidFlow& flow, int64_t load);
    void ForecastFinish(FluidFlow& flow);
    /// Nothing happens if @p meter is null.
    void Attach(FluidFlow& flow, CrowdMeter* meter, Ticks now);
    /// The flow counts its own bits again, and needs a forecast. Returns its meter, if it had one.
    CrowdMeter* Detach(FluidFlow& flow);
    void ForecastFirst(const CrowdMeter& meter);
    void ScheduleAdvance(Ticks now);

    Ptr<Fabric> m_fabric;
    EventLane& m_lane;
    CrowdSolver m_solver;
    /// By the crowds' indices.
    std::deque<CrowdMeter> m_meters;
    DeadlineHeap m_finishes;
    double m_ticksPerSecond;

    /// The bits of ACKs for each bit of data. Zero if they are too few to matter.
    double m_ackShare;
    std::vector<int64_t> m_ackLoads;

    Timer m_changeTimer;
    Timer m_finishTimer;
    /// For a distant finish, since a Timer's event cannot be taken back.
    EventId m_distantFinish;
    Ticks m_distantTime = NEVER;

    const RateTrace& m_rateTrace;
    /// Held back until listeners can do no harm.
    std::vector<std::pair<ConnectionSpec, double>> m_untracedRates;
};

} // namespace ns3::dml::detail

#endif // DML_FLUID_NETWORK_H
