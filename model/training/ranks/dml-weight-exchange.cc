// SPDX-License-Identifier: GPL-2.0-only

#include "dml-weight-exchange.h"

#include <utility>

namespace ns3::dml::detail
{

WeightExchange::WeightExchange(ProgramWriter& writer,
                               const TransformerSplit& split,
                               const std::optional<Overlap>& overlap)
    : m_writer(writer),
      m_split(split),
      m_overlap(overlap)
{
}

void
WeightExchange::Start(CollectiveKind kind, const Weights& weights, double bytesEach)
{
    for (const auto& [group, count] : {std::pair(RankGrid::DATA, weights.dense),
                                       std::pair(RankGrid::EXPERT_DATA, weights.expert)})
    {
        m_writer.Start(m_split.grid.Exchange(kind, group, count * bytesEach, TrafficKind::Data),
                       m_queue);
    }
}

ProgramWriter::Queue
WeightExchange::Gather(const Weights& weights)
{
    Start(CollectiveKind::AllGather, weights, 2);
    return m_queue;
}

void
WeightExchange::AddGradients(const Weights& weights)
{
    m_unreduced = {m_unreduced.dense + weights.dense, m_unreduced.expert + weights.expert};
    const double bytes = (m_unreduced.dense + m_unreduced.expert) * m_split.parallel.gradientBytes;
    if (m_overlap ? bytes >= static_cast<double>(m_overlap->bucketBytes)
                  : m_split.parallel.zero == 3)
    {
        Flush();
    }
}

void
WeightExchange::Flush()
{
    Start(m_split.parallel.zero == 0 ? CollectiveKind::AllReduce : CollectiveKind::ReduceScatter,
          std::exchange(m_unreduced, {}),
          m_split.parallel.gradientBytes);
    if (!m_overlap)
    {
        Wait();
    }
}

void
WeightExchange::Wait()
{
    m_writer.Wait(m_queue);
}

} // namespace ns3::dml::detail
