// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PIPELINED_COLLECTIVE_H
#define DML_PIPELINED_COLLECTIVE_H

#include "ns3/dml-collective.h"

namespace ns3::dml::detail
{

/// A collective whose ranks pass on each chunk as soon as they have it.
class PipelinedCollective : public Collective
{
  public:
    static TypeId GetTypeId();

  protected:
    /// The sizes of the chunks.
    std::vector<uint64_t> Cut(uint64_t bytes) const;
    uint32_t GetMostChunks() const;

  private:
    uint32_t m_mostChunks = 0;
    uint64_t m_leastChunkBytes = 0;
};

} // namespace ns3::dml::detail

#endif // DML_PIPELINED_COLLECTIVE_H
