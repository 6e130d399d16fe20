// SPDX-License-Identifier: GPL-2.0-only

#include "ns3/dml-collective.h"

#include <cmath>

namespace ns3::dml
{
namespace
{

/**
 * Rabenseifner's all-reduce (Thakur, Rabenseifner and Gropp, 2005). Ranks beyond a power of two
 * hand their whole buffer to a neighbour first, and get the result from it last.
 */
class HalvingDoubling : public Collective
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid = TypeId("ns3::dml::HalvingDoubling")
                                      .SetParent<Collective>()
                                      .SetGroupName("Dml")
                                      .AddConstructor<HalvingDoubling>();
        return tid;
    }

    void Build(CollectivePlan& plan) const override
    {
        const uint32_t ranks = plan.GetRankCount();
        uint32_t size = 1;
        while (size <= ranks / 2)
        {
            size *= 2;
        }
        const uint32_t extra = ranks - size;

        std::vector<Member> members(size);
        for (uint32_t i = 0; i < size; ++i)
        {
            members[i] = {i < extra ? 2 * i : i + extra, plan.GetBytes(), i < extra ? 2U : 1U, {}};
            if (i < extra)
            {
                members[i].received.push_back(plan.Send(2 * i + 1, 2 * i, plan.GetBytes()));
            }
        }
        // Neighbours swap the largest halves, since they are the likeliest to share a host.
        for (uint32_t distance = 1; distance < size; distance *= 2)
        {
            Swap(plan, members, distance, true);
        }
        for (uint32_t distance = size / 2; distance > 0; distance /= 2)
        {
            Swap(plan, members, distance, false);
        }
        for (uint32_t i = 0; i < extra; ++i)
        {
            plan.Send(2 * i, 2 * i + 1, plan.GetBytes(), members[i].received, ranks);
        }
    }

    double CountMessages(uint32_t ranks) const override
    {
        return 2 * ranks * (std::log2(ranks) + 1);
    }

  private:
    struct Member
    {
        uint32_t rank = 0;
        /// Of the part of the buffer that it answers for now.
        uint64_t bytes = 0;
        uint32_t summed = 0;
        CollectivePlan::Messages received;
    };

    static void Swap(CollectivePlan& plan,
                     std::vector<Member>& members,
                     uint32_t distance,
                     bool isHalving)
    {
        const std::vector<Member> before = members;
        for (uint32_t i = 0; i < members.size(); ++i)
        {
            const Member& sender = before[i];
            Member& receiver = members[i ^ distance];
            const uint64_t bytes =
                isHalving ? detail::GetEvenShare(sender.bytes, 2, (i & distance) == 0 ? 1 : 0)
                          : sender.bytes;
            // Both must have reached this round, or early messages would slow those that are due.
            CollectivePlan::Messages after = sender.received;
            if (!receiver.received.empty())
            {
                after.push_back(receiver.received.back());
            }
            receiver.received.push_back(
                plan.Send(sender.rank, receiver.rank, bytes, after, sender.summed));
            receiver.bytes = isHalving ? bytes : receiver.bytes + bytes;
            receiver.summed += isHalving ? sender.summed : 0;
        }
    }
};

DML_REGISTER(Collective, HalvingDoubling, "halving-doubling");

} // namespace
} // namespace ns3::dml
