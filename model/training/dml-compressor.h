// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_COMPRESSOR_H
#define DML_COMPRESSOR_H

#include "ns3/data-rate.h"
#include "ns3/dml-job-options.h"
#include "ns3/dml-registry.h"

namespace ns3::dml
{

/// What a message would carry if it were not compressed.
struct GradientPart
{
    uint64_t bytes = 0;
    /// How many numbers that is.
    uint64_t values = 0;
    /// Of how many workers' gradients it is the sum.
    uint32_t summed = 1;
};

/// Shrinks a job's messages. DML_REGISTER it, and name it as the `kind` of `compression`.
class Compressor : public Object
{
  public:
    static constexpr const char* KIND = "compression";
    static TypeId GetTypeId();

    /// The bytes to send. A part goes as it is if that is less.
    uint64_t GetWireBytes(uint64_t bytes, uint32_t summed) const;
    /// As GetWireBytes, for a server's answer.
    uint64_t GetPullBytes(uint64_t bytes, uint32_t summed) const;
    /// What compressing this much adds to a worker's compute.
    Time GetTime(uint64_t bytes) const;
    bool HasDensePull() const;

  protected:
    uint32_t GetValueBytes() const;

  private:
    virtual uint64_t Compress(const GradientPart& part) const = 0;

    uint32_t m_valueBytes = 0;
    bool m_densePull = false;
    DataRate m_speed;
};

namespace detail
{

/// Throws Error, for the setting `compression`, for an unknown name or a bad value.
Ptr<Compressor> CreateCompressor(const Compression& compression);

} // namespace detail
} // namespace ns3::dml

#endif // DML_COMPRESSOR_H
