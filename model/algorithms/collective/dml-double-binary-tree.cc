// SPDX-License-Identifier: GPL-2.0-only

#include "dml-pipelined-collective.h"

#include "ns3/uinteger.h"

#include <algorithm>

namespace ns3::dml
{
namespace
{

/**
 * Two trees over the hosts, in which one's leaves are the other's inner nodes (Sanders, Speck and
 * Träff, 2009). Each sums half of the buffer upwards and sends it down again. As in NCCL, a host's
 * ranks form a chain below its first.
 */
class DoubleBinaryTree : public detail::PipelinedCollective
{
  public:
    static TypeId GetTypeId()
    {
        static const TypeId tid =
            TypeId("ns3::dml::DoubleBinaryTree")
                .SetParent<PipelinedCollective>()
                .SetGroupName("Dml")
                .AddConstructor<DoubleBinaryTree>()
                .AddAttribute("WindowBytes",
                              "How far a rank may send ahead of what its parent has passed on. It "
                              "is at least two chunks. 0 for no limit.",
                              UintegerValue(512 << 10),
                              MakeUintegerAccessor(&DoubleBinaryTree::m_windowBytes),
                              MakeUintegerChecker<uint64_t>());
        return tid;
    }

    void Build(CollectivePlan& plan) const override
    {
        const std::vector<std::vector<uint32_t>> hosts = plan.GetRanksByHost();
        for (const size_t half : {0, 1})
        {
            const std::vector<Branch> tree = GrowTree(hosts, half == 1);
            const std::vector<uint64_t> chunks =
                Cut(detail::GetEvenShare(plan.GetBytes(), 2, half));
            const uint64_t window =
                m_windowBytes == 0 ? chunks.size()
                                   : std::max<uint64_t>(2, m_windowBytes / (chunks.front() + 1));
            // Leaves would otherwise send all at once, and the pauses would hold up other chunks.
            std::vector<Sends> passedOn(std::min<uint64_t>(window, chunks.size()));
            for (size_t chunk = 0; chunk < chunks.size(); ++chunk)
            {
                Sends& slot = passedOn[chunk % passedOn.size()];
                slot = AddChunk(plan, tree, chunks[chunk], slot);
            }
        }
    }

    double CountMessages(uint32_t ranks) const override
    {
        return 4.0 * ranks * GetMostChunks();
    }

  private:
    /// For each rank, the messages in which it passes on its sum of one chunk.
    using Sends = std::vector<CollectivePlan::Messages>;

    struct Branch
    {
        uint32_t child;
        uint32_t parent;
    };

    /// Children come before their parents.
    static std::vector<Branch> GrowTree(const std::vector<std::vector<uint32_t>>& hosts,
                                        bool isSecond)
    {
        std::vector<Branch> tree;
        for (const std::vector<uint32_t>& ranks : hosts)
        {
            for (size_t i = ranks.size() - 1; i > 0; --i)
            {
                tree.push_back({ranks[i], ranks[i - 1]});
            }
        }

        // Nodes are numbered in order, so odd ones are leaves. A mirror or a shift swaps them.
        const size_t count = hosts.size();
        const auto rankAt = [&](size_t node) {
            const size_t moved = count % 2 == 0 ? count - 1 - node : (node + 1) % count;
            return hosts[isSecond ? moved : node].front();
        };
        for (size_t span = 1; span < count; span *= 2)
        {
            for (size_t node = span; node < count; node += 2 * span)
            {
                const bool isLeftChild = (node / span) % 4 == 1 && node + span < count;
                tree.push_back({rankAt(node), rankAt(isLeftChild ? node + span : node - span)});
            }
        }
        return tree;
    }

    /// @param earlier Of the chunk whose place in the window this one takes, if there is one.
    static Sends AddChunk(CollectivePlan& plan,
                          const std::vector<Branch>& tree,
                          uint64_t bytes,
                          const Sends& earlier)
    {
        Sends sends(plan.GetRankCount());
        std::vector<CollectivePlan::Messages> received(plan.GetRankCount());
        std::vector<uint32_t> summed(plan.GetRankCount(), 1);
        for (const auto& [child, parent] : tree)
        {
            CollectivePlan::Messages after = received[child];
            if (!earlier.empty())
            {
                after.insert(after.end(), earlier[parent].begin(), earlier[parent].end());
            }
            sends[child] = {plan.Send(child, parent, bytes, after, summed[child])};
            received[parent].push_back(sends[child].front());
            summed[parent] += summed[child];
        }
        for (auto branch = tree.rbegin(); branch != tree.rend(); ++branch)
        {
            received[branch->child].assign(1,
                                           plan.Send(branch->parent,
                                                     branch->child,
                                                     bytes,
                                                     received[branch->parent],
                                                     plan.GetRankCount()));
            if (branch->parent == tree.back().parent)
            {
                sends[branch->parent].push_back(received[branch->child].front());
            }
        }
        return sends;
    }

    uint64_t m_windowBytes = 0;
};

DML_REGISTER(Collective, DoubleBinaryTree, "double-binary-tree");

} // namespace
} // namespace ns3::dml
