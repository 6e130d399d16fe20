// SPDX-License-Identifier: GPL-2.0-only

#include "dml-layer-table.h"

#include "ns3/dml-model-profile.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>

namespace ns3::dml::detail
{

namespace
{

/// @param first The index of its first field.
LayerTable::Pass
ParseLayerPass(const WordRows& rows,
               size_t first,
               const std::string& pass,
               long double secondsPerUnit)
{
    static const std::map<std::string, CollectiveKind> kinds{
        {"allreduce", CollectiveKind::AllReduce},
        {"alltoall", CollectiveKind::AllToAll},
        {"allgather", CollectiveKind::AllGather},
        {"reducescatter", CollectiveKind::ReduceScatter},
        {"broadcast", CollectiveKind::Broadcast}};
    const Time compute = RoundToTime(rows.ReadCount(first, pass + " compute") * secondsPerUnit);
    const std::string name = ToLower(rows.GetWords()[first + 1]);
    const std::string stem = name.substr(0, name.find('_'));
    const std::string group = name.substr(stem.size());
    if ((stem != "none" && kinds.count(stem) == 0) ||
        !(group.empty() || group == "_ep" || group == "_dp_ep"))
    {
        throw Error(pass + " collective",
                    Quote(rows.GetWords()[first + 1]) +
                        " is not supported (supported: NONE, ALLREDUCE, ALLTOALL, ALLGATHER, "
                        "REDUCESCATTER, BROADCAST)");
    }
    const uint64_t bytes = rows.ReadCount(first + 2, pass + " bytes");
    return stem == "none" || bytes == 0 ? LayerTable::Pass{compute}
                                        : LayerTable::Pass{compute, kinds.at(stem), bytes, group};
}

std::string
RequireLayerScheme(std::string_view word, const std::vector<std::string>& known)
{
    std::string scheme = ToLower(word);
    if (std::count(known.begin(), known.end(), scheme) == 0)
    {
        throw Error("the parallelism " + Quote(word) +
                    " is not supported (supported: " + Join(known, ", ") + ")");
    }
    return scheme;
}

LayerTable::Row
ParseLayerRow(const WordRows& rows, const std::string& scheme, long double secondsPerUnit)
{
    constexpr size_t FIELDS = 12;
    const bool hasScheme = scheme == "hybrid_customized";
    const std::vector<std::string_view>& words = rows.GetWords();
    if (const size_t fields = FIELDS + (hasScheme ? 1 : 0); words.size() != fields)
    {
        throw Error(Concat("a layer has ", fields, " fields, but this has ", words.size()));
    }
    rows.ReadCount(FIELDS - 1, "update delay");
    return {std::string(words[0]),
            ParseLayerPass(rows, 2, "forward", secondsPerUnit),
            ParseLayerPass(rows, 5, "input gradient", secondsPerUnit),
            ParseLayerPass(rows, 8, "weight gradient", secondsPerUnit),
            hasScheme
                ? RequireLayerScheme(words.back(),
                                     {"data", "model", "hybrid_data_model", "hybrid_model_data"})
                : scheme,
            rows.GetPlace().line};
}

} // namespace

LayerTable::LayerTable(WordRows& lines, long double secondsPerUnit)
    : scheme(RequireLayerScheme(lines.GetWords().front(),
                                {"data",
                                 "micro",
                                 "model",
                                 "hybrid_data_model",
                                 "hybrid_model_data",
                                 "hybrid_transformer",
                                 "hybrid_transformer_fwd_in_bckwd",
                                 "hybrid_dlrm",
                                 "hybrid_customized"}))
{
    std::string key;
    for (const std::string& word :
         SplitWords(Join({lines.GetWords().begin() + 1, lines.GetWords().end()}, " "), " :"))
    {
        if (!BeginsWithNumber(word))
        {
            key = ToLower(word);
        }
        else if (const double number = ParseReal(word); number >= 0 && number < 1e18)
        {
            header[key].push_back(std::llround(number));
        }
        else
        {
            throw Error(key, Quote(word) + " is out of range");
        }
    }

    if (!lines.Next() || lines.GetWords().size() != 1)
    {
        throw Error("expected the number of layers on the line after the parallelism");
    }
    const uint64_t count = lines.ReadCount(0, "layers");
    if (count == 0 || count > ModelProfile::MAX_LAYERS)
    {
        throw Error("layers", Concat("must be between 1 and ", ModelProfile::MAX_LAYERS));
    }
    const FileLine declared = lines.GetPlace();
    while (rows.size() < count)
    {
        if (!lines.Next())
        {
            declared.Fail("", Concat("declares ", count, " layers, but lists ", rows.size()));
        }
        rows.push_back(ParseLayerRow(lines, scheme, secondsPerUnit));
    }
    if (lines.Next())
    {
        lines.GetPlace().Warn(Concat("the rest is ignored: line ",
                                     declared.line,
                                     " declares the number of layers as ",
                                     count));
    }
}

uint64_t
LayerTable::Get(const std::string& key, uint64_t fallback) const
{
    const auto found = header.find(key);
    return found == header.end() ? fallback : found->second.front();
}

bool
LayerTable::IsOfSimAi() const
{
    // ASTRA-sim's users choose this scheme only for its checkpoints.
    return header.count("all_gpus") + header.count("ep") + header.count("pp") > 0 ||
           rows.front().name == "micro_test" ||
           (scheme == "hybrid_transformer_fwd_in_bckwd" && Get("checkpoints", 0) == 0);
}

} // namespace ns3::dml::detail
