// SPDX-License-Identifier: GPL-2.0-only

#include "dml-harmony-network.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"
#include "ns3/dml-units.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <utility>

namespace ns3::dml::detail
{
namespace
{

constexpr float HARMONY_FORMAT_VERSION = 1;

// The file is numbers and commas only, and so is also an initialiser.
// NOLINTNEXTLINE(modernize-avoid-c-arrays)
constexpr double SHIPPED_HARMONY_POLICY[] = {
#include "dml-harmony-policy.txt"
};

/// Each number ends with a comma, so that a file that was cut short is told from a whole one.
std::vector<float>
ReadPolicyNumbers(std::istream& file)
{
    constexpr size_t LONGEST_NUMBER = 40;
    std::vector<float> numbers;
    std::string word;
    uint64_t line = 1;
    for (char letter = 0; file.get(letter);)
    {
        line += letter == '\n' ? 1 : 0;
        if (letter == ',' || word.size() > LONGEST_NUMBER)
        {
            const std::string_view mark = "\xEF\xBB\xBF";
            word.erase(0, numbers.empty() && word.rfind(mark, 0) == 0 ? mark.size() : 0);
            try
            {
                numbers.push_back(static_cast<float>(ParseReal(std::exchange(word, ""))));
            }
            catch (const Error&)
            {
                throw Error(Concat("line ", line, " is not numbers that each end with a comma"));
            }
        }
        else if (letter != '\n' && letter != '\r' && !(word.empty() && letter == ' '))
        {
            word += letter;
        }
    }
    if (!word.empty())
    {
        throw Error("its last number does not end with a comma");
    }
    return numbers;
}

} // namespace

HarmonyNetwork::HarmonyNetwork(size_t width, size_t heads, WeightSupply& supply)
    : m_job(HarmonyState::JOB_FEATURES, width, supply),
      m_host(HarmonyState::HOST_FEATURES, width, supply),
      m_asWorker(width, width, supply),
      m_asServer(width, width, supply),
      m_jobsReadHosts(width, heads, supply),
      m_hostsReadJobs(width, heads, supply),
      m_newJobReadsCluster(width, heads, supply),
      m_candidate(width + 2, width, supply),
      m_context(width, width, supply),
      m_hidden(width, width, supply),
      m_score(width, 1, supply)
{
}

HarmonyNetwork
HarmonyNetwork::Build(const std::vector<float>& numbers)
{
    if (numbers.size() < 3)
    {
        throw Error("it must begin with its version, width and number of heads");
    }
    if (numbers[0] != HARMONY_FORMAT_VERSION)
    {
        throw Error(Concat("its version is ", numbers[0], ", and this release reads version 1"));
    }
    const auto isCount = [](float number) {
        return number >= 0 && number <= 1024 && number == std::floor(number);
    };
    const float width = numbers[1];
    const float heads = numbers[2];
    if (!isCount(width) || !isCount(heads) || width == 0 ||
        std::fmod(width, std::max(heads, 1.0F)) != 0)
    {
        throw Error("its width must be 1 to 1024, and a multiple of its number of heads");
    }
    if (!std::all_of(numbers.begin(), numbers.end(), [](float x) { return std::abs(x) <= 1e4; }))
    {
        throw Error("a weight is beyond 10,000");
    }
    WeightSupply supply(numbers, 3);
    HarmonyNetwork network(static_cast<size_t>(width), static_cast<size_t>(heads), supply);
    if (!supply.IsEmpty())
    {
        throw Error("it goes on after its last weight");
    }
    return network;
}

HarmonyNetwork
HarmonyNetwork::Load(const std::string& path)
{
    if (path == SHIPPED)
    {
        return Build({std::begin(SHIPPED_HARMONY_POLICY), std::end(SHIPPED_HARMONY_POLICY)});
    }
    std::ifstream file(path, std::ios::binary);
    if (!file)
    {
        throw Error("cannot read " + Quote(path));
    }
    try
    {
        return Build(ReadPolicyNumbers(file));
    }
    catch (const Error& error)
    {
        throw Error(Quote(path) + " is not a policy from 'dml train harmony': " + error.GetCause());
    }
}

std::vector<float>
HarmonyNetwork::Score(const HarmonyState& state) const
{
    std::vector<Activations> jobs;
    jobs.reserve(state.jobs.size());
    for (const Activations& features : state.jobs)
    {
        jobs.push_back(Rectify(m_job(features)));
    }
    std::vector<Activations> hosts;
    std::vector<AttentionBlock::Link> toAllHosts;
    for (const Activations& features : state.hosts)
    {
        toAllHosts.push_back({0, hosts.size(), {0, 0}});
        hosts.push_back(m_host(features));
    }
    std::vector<AttentionBlock::Link> toHosts;
    std::vector<AttentionBlock::Link> toJobs;
    for (const auto& [job, host, workers, servers] : state.shares)
    {
        AddScaled(hosts[host], m_asWorker(jobs[job]), workers);
        AddScaled(hosts[host], m_asServer(jobs[job]), servers);
        toHosts.push_back({job, host, {workers, servers}});
        toJobs.push_back({host, job, {workers, servers}});
        if (job == 0)
        {
            toAllHosts[host].tasks = {workers, servers};
        }
    }
    std::transform(hosts.begin(), hosts.end(), hosts.begin(), Rectify);

    jobs = m_jobsReadHosts(std::move(jobs), hosts, toHosts);
    hosts = m_hostsReadJobs(std::move(hosts), jobs, toJobs);
    const Activations context = m_context(m_newJobReadsCluster({jobs[0]}, hosts, toAllHosts)[0]);

    std::vector<float> scores;
    scores.reserve(hosts.size());
    for (const AttentionBlock::Link& link : toAllHosts)
    {
        Activations& host = hosts[link.other];
        host.insert(host.end(), link.tasks.begin(), link.tasks.end());
        Activations candidate = m_candidate(host);
        AddScaled(candidate, context);
        scores.push_back(m_score(Rectify(m_hidden(Rectify(std::move(candidate)))))[0]);
    }
    return scores;
}

} // namespace ns3::dml::detail
