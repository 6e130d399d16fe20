// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_DATE_READER_H
#define DML_DATE_READER_H

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ns3::dml::detail
{

/**
 * Reads the dates of one file, which must agree on the order of day and month and on whether they
 * have zones. Every method throws Error for bad input.
 */
class DateReader
{
  public:
    /**
     * @param order "dmy", "mdy", "ymd", or empty to learn it from the dates.
     * @param zone Such as "+08:00", for dates that have none. If empty, all or none must have one.
     */
    explicit DateReader(const std::string& order = "", const std::string& zone = "");

    /// Tells a date from a number, with or without a unit.
    static bool LooksLikeDate(std::string_view text);

    /// Seconds since 1970 in UTC. Empty if the dates so far leave its order open.
    std::optional<long double> TryRead(std::string_view text);
    /// The same, but an open order is an error.
    long double Read(std::string_view text);
    bool IsOrderKnown() const;

    /// What was taken, such as "dates, day first, without zones".
    std::string Describe() const;
    /// As "2017-09-04 10:30:41", with " UTC" if the dates have zones.
    std::string Format(long double seconds) const;

  private:
    [[noreturn]] void RefuseDay(std::string_view text) const;

    /// Those that are still possible.
    std::vector<std::string> m_orders{"dmy", "mdy", "ymd"};
    bool m_isOrderGiven;
    bool m_hasUsedOrder = false;
    /// Ahead of UTC.
    std::optional<std::chrono::minutes> m_defaultZone;
    std::optional<bool> m_hasZones;
};

} // namespace ns3::dml::detail

#endif // DML_DATE_READER_H
