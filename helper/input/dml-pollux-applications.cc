// SPDX-License-Identifier: GPL-2.0-only

#include "dml-pollux-applications.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"

#include <map>
#include <vector>

namespace ns3::dml::detail
{

uint64_t
CountPolluxIterations(const std::string& application, uint64_t batchSize)
{
    struct Measured
    {
        uint64_t smallestBatch;
        /// At that batch size, at twice that, and so on.
        std::vector<uint64_t> iterations;
    };

    // Measured by Qiao et al. (OSDI 2021): the last epoch in their artifact's validation tables.
    static const std::map<std::string, Measured> applications{
        {"bert", {12, {14774, 7427, 3732, 1885, 940, 480}}},
        {"cifar10", {128, {39062, 20377, 10615, 5722, 3178, 2011}}},
        {"deepspeech2", {20, {28536, 14711, 7683, 4041, 2264, 1423}}},
        {"imagenet", {200, {576525, 292995, 150231, 78453, 42123, 23972, 14461}}},
        {"ncf", {256, {194174, 97094, 48625, 24308, 12172, 6122, 3069, 1548}}},
        {"yolov3", {8, {103444, 52905, 27430, 14577, 8075, 4809, 3143}}}};
    const std::string remedy = "; give `iterations` for all jobs instead";
    const auto found = applications.find(ToLower(application));
    if (found == applications.end())
    {
        throw Error("application", Quote(application) + " is none of Pollux's six" + remedy);
    }
    const auto& [smallest, iterations] = found->second;
    for (size_t i = 0; i < iterations.size(); ++i)
    {
        if (smallest << i == batchSize)
        {
            return iterations[i];
        }
    }
    throw Error("batch_size",
                Concat("Pollux measured ",
                       found->first,
                       " at ",
                       smallest,
                       " and its doubles up to ",
                       smallest << (iterations.size() - 1),
                       ", not at ",
                       batchSize,
                       remedy));
}

} // namespace ns3::dml::detail
