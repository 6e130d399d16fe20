// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_QUEUE_MODEL_H
#define DML_QUEUE_MODEL_H

#include "dml-link-users.h"

#include "ns3/dml-queue-pair.h"
#include "ns3/dml-switch-port.h"

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace ns3::dml::detail
{

class ModelledFlow;
class ModelledQueue;
class QueueModel;

/// A flow's bytes at one switch port. Rates are in wire bytes a tick.
struct ModelledHop
{
    ModelledFlow* flow;
    ModelledQueue* queue;
    /// Null at the last switch.
    ModelledHop* next = nullptr;
    /// The link by which it comes.
    LinkId ingress = 0;
    /// At which it arrives, and at which the next hop takes it to leave.
    double rate = 0;
    double passedOn = 0;
    double waiting = 0;
    /// In the present step.
    double served = 0;
    /// What has been served of a packet that is not whole yet.
    double partOfPacket = 0;
    bool isListed = false;
};

/// A switch port's first-in, first-out queue of bytes. It is quiet while it marks nothing and about
/// as much leaves as comes. Otherwise the model steps it.
class ModelledQueue
{
  public:
    ModelledQueue(QueueModel& model, const LinkUsers& link);

    /// Sets the rate at which the hop's bytes arrive, here and as far on as queues are quiet.
    static void Feed(ModelledHop* hop, double rate);
    /// Follows a change in what comes, or in what ACKs leave of the link.
    void Review();
    void Remove(ModelledHop& hop);
    /// For a byte that comes now.
    double GetWaitTicks();
    /// @return For how many ticks it could not reach a mark, or nothing if it is quiet now.
    std::optional<double> Step(Ticks now);

  private:
    /// What one hop brought in one step. The first part of a step knows of the others.
    struct Part
    {
        ModelledHop* hop;
        double bytes;
        uint32_t partsInStep;
        double bytesInStep;
    };

    void CatchUp();
    bool IsOverloaded() const;
    /// Puts so many bytes at the back, from the hops in proportion to their rates.
    void Add(double bytes);
    void Serve(double bytes);
    void Mark();
    void PassOn(double ticks);
    /// Whether the switch would pause or drop, which takes packets to tell.
    bool Overflows() const;

    QueueModel& m_model;
    const LinkUsers& m_link;
    SwitchPort& m_port;
    /// Those that bring bytes, or have some here.
    std::vector<ModelledHop*> m_hops;
    std::deque<Part> m_parts;
    double m_capacity = 0;
    double m_inflow = 0;
    double m_backlog = 0;
    /// As of the last time that a queue began to build.
    double m_unmarkedBytes = 0;
    Ticks m_updated = 0;
    bool m_isStepped = false;
    /// For when a quiet queue has crept up to the marking threshold.
    Timer m_timer;
};

/// A queue pair's way through the modelled queues.
class ModelledFlow
{
  public:
    /// @param itsOnOverflow It is to send packets again.
    ModelledFlow(QueueModel& model, QueuePair& itsPair, std::function<void()> itsOnOverflow);
    ~ModelledFlow();
    ModelledFlow(const ModelledFlow&) = delete;
    ModelledFlow& operator=(const ModelledFlow&) = delete;

    /// At which it leaves its NIC.
    void SetRate(double bitsPerSecond);
    /// For each port of its path, what a byte that left now would wait there.
    std::vector<double> ListWaits() const;

    QueuePair& pair;
    const std::function<void()> onOverflow;
    const EcnProfile profile;
    const double packetBytes;
    const Ticks roundTrip;
    /// In which its bytes were in a queue that was stepped.
    double contendedTicks = 0;

  private:
    QueueModel& m_model;
    std::vector<ModelledHop> m_hops;
};

/// Lets carried pairs fill switches' queues with bytes in place of packets, and gives their
/// congestion controls the marks that follow. README.md explains the method.
class QueueModel
{
  public:
    QueueModel(PortCommons& itsFabric, const std::vector<LinkUsers>& links);

    ModelledQueue& GetQueue(LinkId link);
    /// Steps are no longer than this from now on.
    void LimitStep(Ticks step);
    void StartStepping(ModelledQueue& queue);
    /// The flow's congestion control learns of them when the packets' ACKs would come.
    void NoteMarks(const ModelledHop& hop, uint32_t marks);
    void NoteOverflow(const ModelledFlow& flow);
    void ForgetMarks(const ModelledFlow& flow);

    PortCommons& fabric;
    /// Bytes a tick, for each bit a second.
    const double byteRateScale;

  private:
    void Step(Ticks now);

    const std::vector<LinkUsers>& m_links;
    std::vector<std::unique_ptr<ModelledQueue>> m_queues;
    /// Each with the time of its next step.
    std::vector<std::pair<ModelledQueue*, Ticks>> m_stepped;
    /// For each step to come, the flows that learn of a mark in it.
    std::deque<std::vector<const ModelledFlow*>> m_marks;
    std::vector<std::function<void()>> m_overflows;
    Ticks m_step = NEVER;
    Timer m_timer;
};

} // namespace ns3::dml::detail

#endif // DML_QUEUE_MODEL_H
