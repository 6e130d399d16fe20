// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PROGRESS_TRACK_H
#define DML_PROGRESS_TRACK_H

#include "ns3/dml-units.h"

#include <deque>

namespace ns3::dml::detail
{

/// A job's iterations done against time, linear between the points. Times are ticks from an origin.
class ProgressTrack
{
  public:
    struct Point
    {
        double time;
        double count;
    };

    /// The oldest points are dropped in the end, so that memory stays bounded.
    void Add(const Point& point);
    void Clear();
    /// Moves all points, so that the next one follows them as if there had been no pause.
    void Shift(const Point& by);
    bool IsEmpty() const;
    const Point& GetFirst() const;
    const Point& GetLast() const;

    /// @name For times and counts between the first point and the last.
    /// @{
    double GetCountAt(double time) const;
    double GetTimeAt(double count) const;
    /// The time of the first point at or after @p time, or infinity.
    double FindPointFrom(double time) const;
    /// Iterations a tick, under a Hann window. That all but cancels a beat after two cycles, where
    /// a plain mean would need dozens.
    double GetRate(double from, double to) const;

    /// Of the iterations' lengths.
    struct Spread
    {
        /// The longest less the shortest.
        double range;
        double deviation;
    };

    Spread GetSpread(double from, double to) const;
    /// @}

  private:
    /// The end of the segment that holds @p value.
    std::deque<Point>::const_iterator FindSegment(double Point::*axis, double value) const;

    std::deque<Point> m_points;
};

} // namespace ns3::dml::detail

#endif // DML_PROGRESS_TRACK_H
