// SPDX-License-Identifier: GPL-2.0-only

#include "dml-error-budget.h"

#include "ns3/simulator.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml::detail
{

ErrorBudget::ErrorBudget(JobState& job, double tolerance, Ticks stop)
    : m_job(job),
      m_tolerance(tolerance),
      m_stop(stop)
{
}

ErrorBudget::Funds
ErrorBudget::GetFunds(bool countsWait) const
{
    const Time now = Simulator::Now();
    const auto iterations = static_cast<double>(m_job.spec.iterations - m_job.iterationsDone);
    const double left = m_job.spec.options->convergence.IsSet()
                            ? 0
                            : std::min(iterations * m_job.idealIteration.GetDouble(),
                                       static_cast<double>(m_stop - now.GetTimeStep()));
    const double worked = m_job.trainingTime.GetDouble();
    const double past = countsWait ? (now - m_job.arrival).GetDouble() : worked;
    const double income = m_tolerance * m_tolerance * (past + left);
    const double unspent = income * worked - std::pow(m_job.skippingError.GetDouble(), 2);
    // One skip may have half of that.
    return {m_tolerance, income, std::max(0.0, unspent / 2)};
}

double
ErrorBudget::Funds::GetAllowedError(double length) const
{
    // Beyond it, the mean of a rate is no longer near the inverse of the mean period.
    constexpr double MOST_ERROR = 0.5;
    length = std::max(length, 1.0);
    return std::clamp(std::sqrt(income * length + savings) / length, tolerance, MOST_ERROR);
}

double
ErrorBudget::Funds::GetAllowedLength(double error) const
{
    const double square = error * error;
    return error <= tolerance
               ? INFINITY
               : (income + std::sqrt(income * income + 4 * square * savings)) / (2 * square);
}

void
ErrorBudget::ChargeBias(double error)
{
    m_job.skippingError += TimeStep(std::llround(error));
}

void
ErrorBudget::ChargeNoise(double error, double alike)
{
    const double total = m_job.GetTimeError().GetDouble();
    ChargeBias(std::sqrt(total * total + error * (error + 2 * alike)) - total);
}

} // namespace ns3::dml::detail
