// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_LONG_EVENT_H
#define DML_LONG_EVENT_H

#include <cstddef>
#include <functional>

namespace ns3::dml::detail
{

/// While it lives, an event that takes seconds, such as a large job's start, calls @p check now and
/// then. That may end the run by throwing.
class LongEventCheck
{
  public:
    explicit LongEventCheck(std::function<void()> check);
    ~LongEventCheck();
    LongEventCheck(const LongEventCheck&) = delete;
    LongEventCheck& operator=(const LongEventCheck&) = delete;

    /// For a loop that has made @p done things, of which @p period take about a tenth of a second.
    static void Poll(size_t done, size_t period);
};

} // namespace ns3::dml::detail

#endif // DML_LONG_EVENT_H
