// SPDX-License-Identifier: GPL-2.0-only

#include "dml-progress-track.h"

#include <algorithm>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>
#include <vector>

namespace ns3::dml::detail
{

void
ProgressTrack::Add(const Point& point)
{
    constexpr size_t MOST_POINTS = 1 << 16;
    if (!m_points.empty() && point.time <= m_points.back().time)
    {
        // Updates of an asynchronous job can end several iterations at once.
        m_points.back().count = point.count;
        return;
    }
    m_points.push_back(point);
    if (m_points.size() > MOST_POINTS)
    {
        m_points.pop_front();
    }
}

void
ProgressTrack::Clear()
{
    m_points.clear();
}

void
ProgressTrack::Shift(const Point& by)
{
    for (Point& point : m_points)
    {
        point = {point.time + by.time, point.count + by.count};
    }
}

bool
ProgressTrack::IsEmpty() const
{
    return m_points.empty();
}

const ProgressTrack::Point&
ProgressTrack::GetFirst() const
{
    return m_points.front();
}

const ProgressTrack::Point&
ProgressTrack::GetLast() const
{
    return m_points.back();
}

std::deque<ProgressTrack::Point>::const_iterator
ProgressTrack::FindSegment(double Point::*axis, double value) const
{
    return std::partition_point(m_points.begin() + 1, m_points.end() - 1, [&](const Point& point) {
        return point.*axis <= value;
    });
}

double
ProgressTrack::GetCountAt(double time) const
{
    const auto end = FindSegment(&Point::time, time);
    const Point& start = end[-1];
    return start.count +
           (end->count - start.count) * (time - start.time) / (end->time - start.time);
}

double
ProgressTrack::GetTimeAt(double count) const
{
    const auto end = FindSegment(&Point::count, count);
    const Point& start = end[-1];
    return start.time +
           (end->time - start.time) * (count - start.count) / (end->count - start.count);
}

double
ProgressTrack::FindPointFrom(double time) const
{
    const auto found = std::partition_point(m_points.begin(),
                                            m_points.end(),
                                            [&](const Point& point) { return point.time < time; });
    return found == m_points.end() ? INFINITY : found->time;
}

double
ProgressTrack::GetRate(double from, double to) const
{
    double rate = 0;
    double weightSoFar = 0;
    for (auto end = FindSegment(&Point::time, from); end != m_points.end() && end[-1].time < to;
         ++end)
    {
        const double position = (end->time - from) / (to - from);
        const double weight =
            position >= 1 ? 1 : position - std::sin(2 * M_PI * position) / (2 * M_PI);
        rate += (weight - weightSoFar) * (end->count - end[-1].count) / (end->time - end[-1].time);
        weightSoFar = weight;
    }
    return rate;
}

ProgressTrack::Spread
ProgressTrack::GetSpread(double from, double to) const
{
    std::vector<double> periods;
    for (auto end = FindSegment(&Point::time, from); end != m_points.end() && end[-1].time < to;
         ++end)
    {
        periods.push_back((end->time - end[-1].time) / (end->count - end[-1].count));
    }
    const auto [shortest, longest] = std::minmax_element(periods.begin(), periods.end());
    return {*longest - *shortest, std::sqrt(boost::math::statistics::sample_variance(periods))};
}

} // namespace ns3::dml::detail
