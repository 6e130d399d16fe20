// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_HTSIM_TRIGGERS_H
#define DML_HTSIM_TRIGGERS_H

#include "dml-word-rows.h"

#include "ns3/dml-job.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace ns3::dml::detail
{

/// The triggers of an htsim connection matrix, which start flows when others have ended.
class HtsimTriggers
{
  public:
    /// The current row is `trigger id K TYPE`, with `count N` after a barrier.
    void ReadDefinition(const WordRows& rows);
    /// Gives each flow that waits for a trigger the firing that starts it. Fails for a trigger that
    /// is not defined, and for a flow that could never start.
    /// @param lines Each flow's, in the file @p path.
    void Resolve(std::vector<FlowSpec>& flows,
                 const std::vector<uint32_t>& lines,
                 const std::string& path);

    size_t Count() const
    {
        return m_triggers.size();
    }

  private:
    struct Trigger
    {
        /// The firing that starts all its flows. Zero if each firing starts the next.
        uint32_t count;
        std::multimap<uint32_t, size_t> flowsByFiring{};
        uint32_t firings = 0;
    };

    std::map<uint32_t, Trigger> m_triggers;
};

} // namespace ns3::dml::detail

#endif // DML_HTSIM_TRIGGERS_H
