// SPDX-License-Identifier: GPL-2.0-only

// A receiver-driven transport: each NIC grants credit to the sender that has the least left.

#include "ns3/dml-congestion-control.h"

#include <algorithm>

using namespace ns3;

class ShortestFirstNic : public dml::ReceiverHook
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ShortestFirstNic")
                                      .SetParent<dml::ReceiverHook>()
                                      .AddConstructor<ShortestFirstNic>();
        return tid;
    }

    void OnDemand(const Ptr<dml::InboundFlow>& flow) override
    {
        m_flows.push_back(flow);
        if (!IsTimerRunning())
        {
            OnTimer();
        }
    }

    void OnTimer() override
    {
        if (m_flows.empty())
        {
            return;
        }
        const auto next = std::min_element(m_flows.begin(), m_flows.end(), WantsLess);
        const uint64_t bytes = (*next)->Grant((*next)->GetPacketBytes());
        if ((*next)->GetWantedBytes() == 0)
        {
            m_flows.erase(next);
        }
        StartTimer(Seconds(8.0 * static_cast<double>(bytes) / GetRate()));
    }

  private:
    static bool WantsLess(const Ptr<dml::InboundFlow>& a, const Ptr<dml::InboundFlow>& b)
    {
        return a->GetWantedBytes() < b->GetWantedBytes();
    }

    std::vector<Ptr<dml::InboundFlow>> m_flows;
};

class ShortestFirst : public dml::CongestionControl
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ShortestFirst")
                                      .SetParent<dml::CongestionControl>()
                                      .AddConstructor<ShortestFirst>();
        return tid;
    }

    dml::NetworkNeeds GetNetworkNeeds(const dml::NetworkScale& scale) const override
    {
        dml::NetworkNeeds needs;
        needs.pfc = false;
        needs.trimming = true;
        needs.routing = "spray";
        needs.queueBytes = scale.GetBdp();
        return needs;
    }

    void OnStart() override
    {
        // It asks for all that it has to send, so that the receiver knows how much that is.
        UseCredit<ShortestFirstNic>(INFINITY);
        OnResume(Time());
    }

    void OnResume(Time /*idleFor*/) override
    {
        // The first round trip needs no permission.
        SetCredit(GetPath().baseRtt.GetSeconds() * GetPath().lineRate / 8);
    }
};

DML_REGISTER(dml::CongestionControl, ShortestFirst, "shortest-first");
