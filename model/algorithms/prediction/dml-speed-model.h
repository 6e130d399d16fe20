// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SPEED_MODEL_H
#define DML_SPEED_MODEL_H

#include <array>
#include <cstdint>
#include <map>
#include <optional>

namespace ns3::dml::detail
{

/**
 * An iteration's time with w workers and p servers, as in Optimus: t0 + t1 w / p + t2 w + t3 p.
 * Without servers, (w - 1) / w stands for w / p. It is fitted to samples by least squares of the
 * relative error, with no coefficient negative.
 */
class SpeedModel
{
  public:
    /// Replaces an earlier sample of that size.
    void SetSample(uint32_t workers, uint32_t servers, double seconds);
    /// Zero without a sample that took time.
    double GetIterationSeconds(uint32_t workers, uint32_t servers);

  private:
    std::map<std::pair<uint32_t, uint32_t>, double> m_samples;
    std::optional<std::array<double, 4>> m_coefficients;
};

} // namespace ns3::dml::detail

#endif // DML_SPEED_MODEL_H
