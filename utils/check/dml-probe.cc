// SPDX-License-Identifier: GPL-2.0-only

#include "dml-probe.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::check
{

Probe::Probe(const std::vector<Ptr<FabricDevice>>& devices, Time resolution)
    : m_resolution(resolution)
{
    for (const Ptr<FabricDevice>& device : devices)
    {
        device->TraceConnectWithoutContext("Tx", MakeCallback(&Probe::NoteFrame, this));
        device->TraceConnect("Queue",
                             std::to_string(device->GetIfIndex()),
                             MakeCallback(&Probe::NoteQueue, this));
    }
}

Probe::Bin&
Probe::GetCurrentBin()
{
    const size_t index = Simulator::Now().GetTimeStep() / m_resolution.GetTimeStep();
    m_bins.resize(index + 1, {{}, m_queueBytes});
    return m_bins.back();
}

void
Probe::NoteFrame(const FrameInfo& frame)
{
    if (frame.payloadBytes > 0)
    {
        GetCurrentBin().bytesBySender[frame.source] += frame.wireBytes;
        const size_t bin = m_bins.size() - 1;
        m_spans.try_emplace(frame.source, Span{bin, bin}).first->second.lastBin = bin;
    }
}

void
Probe::NoteQueue(std::string port, uint32_t trafficClass, uint64_t bytes)
{
    Bin& bin = GetCurrentBin();
    m_queueBytes += bytes - std::exchange(m_queues[{std::move(port), trafficClass}], bytes);
    bin.peakQueueBytes = std::max(bin.peakQueueBytes, m_queueBytes);
}

std::vector<Sample>
Probe::Summarise(size_t mostSamples, bool sendersPause) const
{
    const size_t binsPerSample = m_bins.size() / mostSamples + 1;
    const double seconds = m_resolution.GetSeconds() * static_cast<double>(binsPerSample);
    const size_t senders = m_spans.empty() ? 0 : m_spans.rbegin()->first + 1;
    std::vector<Sample> samples;
    for (size_t first = 0; first < m_bins.size(); first += binsPerSample)
    {
        Sample sample{seconds * static_cast<double>(samples.size() + 1),
                      std::vector<double>(senders),
                      0,
                      {}};
        for (size_t bin = first; bin < std::min(first + binsPerSample, m_bins.size()); ++bin)
        {
            sample.peakQueueBytes = std::max(sample.peakQueueBytes, m_bins[bin].peakQueueBytes);
            for (const auto& [sender, bytes] : m_bins[bin].bytesBySender)
            {
                sample.rates[sender] += 8 * static_cast<double>(bytes) / seconds;
            }
        }
        sample.fairness = RateFairness(sample, {first, first + binsPerSample - 1}, sendersPause);
        samples.push_back(std::move(sample));
    }
    return samples;
}

std::optional<double>
Probe::RateFairness(const Sample& sample, Span bins, bool sendersPause) const
{
    double active = 0;
    double sum = 0;
    double sumOfSquares = 0;
    for (const auto& [sender, span] : m_spans)
    {
        const double rate = sample.rates[sender];
        if (span.firstBin < bins.firstBin && span.lastBin > bins.lastBin &&
            (rate > 0 || !sendersPause))
        {
            ++active;
            sum += rate;
            sumOfSquares += rate * rate;
        }
    }
    return active < 2 || sum == 0 ? std::nullopt
                                  : std::optional<double>(sum * sum / (active * sumOfSquares));
}

} // namespace ns3::dml::check
