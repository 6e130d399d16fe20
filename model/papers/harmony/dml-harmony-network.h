// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_HARMONY_NETWORK_H
#define DML_HARMONY_NETWORK_H

#include "dml-harmony-layers.h"
#include "dml-harmony-state.h"

namespace ns3::dml::detail
{

/// A trained policy. Its twin is `Actor` in python/ns3dml/learning/harmony/networks.py.
class HarmonyNetwork
{
  public:
    /// The name that stands for the policy that is compiled in.
    static constexpr const char* SHIPPED = "shipped";

    /// Reads a policy file. Throws Error, with its path, if that is none.
    static HarmonyNetwork Load(const std::string& path);

    /// For each host. The highest is the best for the job's next task.
    std::vector<float> Score(const HarmonyState& state) const;

  private:
    HarmonyNetwork(size_t width, size_t heads, WeightSupply& supply);

    static HarmonyNetwork Build(const std::vector<float>& numbers);

    // In the file's order.
    DenseLayer m_job;
    DenseLayer m_host;
    DenseLayer m_asWorker;
    DenseLayer m_asServer;
    AttentionBlock m_jobsReadHosts;
    AttentionBlock m_hostsReadJobs;
    AttentionBlock m_newJobReadsCluster;
    DenseLayer m_candidate;
    DenseLayer m_context;
    DenseLayer m_hidden;
    DenseLayer m_score;
};

} // namespace ns3::dml::detail

#endif // DML_HARMONY_NETWORK_H
