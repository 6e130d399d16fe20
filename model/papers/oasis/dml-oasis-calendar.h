// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_OASIS_CALENDAR_H
#define DML_OASIS_CALENDAR_H

#include "ns3/dml-cluster-view.h"

namespace ns3::dml::detail
{

/// What is not booked on each host, slot by slot.
class Calendar
{
  public:
    explicit Calendar(const ClusterView& view);

    /// By NodeId. Switches have nothing.
    const std::vector<Resources>& GetCapacity() const;
    const std::vector<Resources>& GetFree(uint64_t slot) const;

    bool HasRoom(uint64_t slot, const JobSpec& job, const Placement& placement) const;
    /// The tasks must fit.
    void Book(uint64_t slot, const JobSpec& job, const Placement& placement);
    void Cancel(uint64_t slot, const JobSpec& job, const Placement& placement);
    void ForgetBefore(uint64_t slot);

  private:
    std::vector<Resources> m_capacity;
    std::map<uint64_t, std::vector<Resources>> m_free;
};

} // namespace ns3::dml::detail

#endif // DML_OASIS_CALENDAR_H
