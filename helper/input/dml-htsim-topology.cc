// SPDX-License-Identifier: GPL-2.0-only

#include "dml-htsim-topology.h"

#include "ns3/dml-text.h"

#include <algorithm>
#include <map>

namespace ns3::dml::detail
{
namespace
{

/// The header's settings or one tier's, by keyword.
class HtsimSettings
{
  public:
    explicit HtsimSettings(const FileLine& place)
        : m_place(place)
    {
    }

    /// Takes the current row, whose keyword must be one of @p keywords in any case.
    void Read(const WordRows& rows, const std::vector<std::string>& keywords)
    {
        const std::string_view word = rows.GetWords()[0];
        const auto keyword =
            std::find_if(keywords.begin(), keywords.end(), [word](const auto& known) {
                return ToLower(known) == ToLower(word);
            });
        if (keyword == keywords.end())
        {
            rows.Fail("", DescribeUnknown("keyword", word, keywords));
        }
        if (rows.GetWords().size() != 2)
        {
            rows.FailToMatch(*keyword + " and a whole number");
        }
        const Setting setting{rows.ReadCount(1, *keyword, UINT32_MAX), rows.GetPlace()};
        if (!m_settings.emplace(*keyword, setting).second)
        {
            rows.Fail(*keyword, "is given twice");
        }
    }

    bool Has(const std::string& keyword) const
    {
        return m_settings.count(keyword) != 0;
    }

    uint64_t Get(const std::string& keyword) const
    {
        if (!Has(keyword))
        {
            Fail(keyword, "a value is required");
        }
        return m_settings.at(keyword).value;
    }

    uint64_t GetAboveZero(const std::string& keyword) const
    {
        if (Get(keyword) == 0)
        {
            Fail(keyword, "must be at least 1");
        }
        return Get(keyword);
    }

    /// How often @p part, which is @p what, goes into the setting.
    uint64_t Divide(const std::string& keyword, uint64_t part, const std::string& what) const
    {
        if (GetAboveZero(keyword) % part != 0)
        {
            Fail(keyword, Concat(Get(keyword), " is no multiple of ", what, ", ", part));
        }
        return Get(keyword) / part;
    }

    [[noreturn]] void Fail(const std::string& keyword, const std::string& cause) const
    {
        (Has(keyword) ? m_settings.at(keyword).place : m_place).Fail(keyword, cause);
    }

  private:
    struct Setting
    {
        uint64_t value;
        FileLine place;
    };

    FileLine m_place;
    std::map<std::string, Setting> m_settings;
};

class HtsimTopologyReader
{
  public:
    explicit HtsimTopologyReader(WordRows& rows)
        : m_path(rows.GetPlace().path),
          m_header(rows.GetPlace())
    {
        ReadSettings(rows);
    }

    TopologyFile Build()
    {
        const uint64_t podSize = m_header.GetAboveZero("Podsize");
        const uint64_t pods = m_header.Divide("Nodes", podSize, "Podsize");
        const uint64_t rackSize = m_tiers[0].GetAboveZero("Radix_Down");
        const uint64_t racks = m_header.Divide("Podsize", rackSize, "tier 0's Radix_Down");
        const bool hasCore = m_tiers.size() == 3;
        if (!hasCore && pods != 1)
        {
            m_header.Fail("Podsize", "must equal Nodes, since two tiers make one pod");
        }
        if (GetBundle(0) != 1)
        {
            m_tiers[0].Fail("Bundle", "must be 1, since htsim's hosts have one link");
        }
        const uint64_t planes = CountUplinkedSwitches(0, racks, "the switches of tier 0 in a pod");
        const uint64_t coresInPlane = hasCore ? CountUplinkedSwitches(1, pods, "the pods") : 0;

        Topology& topology = m_file.topology;
        for (uint64_t host = 0; host < pods * podSize; ++host)
        {
            topology.AddHost();
        }
        const NodeId firstRack = AddSwitches(pods * racks, hasCore ? "edge" : "leaf");
        const NodeId firstMiddle = AddSwitches(pods * planes, hasCore ? "agg" : "spine");
        const NodeId firstCore = AddSwitches(planes * coresInPlane, "core");
        for (NodeId host = 0; host < firstRack; ++host)
        {
            Join(host, firstRack + host / rackSize, 0);
        }
        for (NodeId middle = 0; middle < pods * planes; ++middle)
        {
            for (NodeId rack = 0; rack < racks; ++rack)
            {
                Join(firstRack + middle / planes * racks + rack, firstMiddle + middle, 1);
            }
            for (NodeId core = 0; core < coresInPlane; ++core)
            {
                Join(firstMiddle + middle, firstCore + core * planes + middle % planes, 2);
            }
        }
        m_file.format = "htsim";
        m_file.description = Concat(m_path,
                                    ": topology in the htsim format; tiers: ",
                                    m_tiers.size(),
                                    "; hosts: ",
                                    firstRack,
                                    "; switches: ",
                                    topology.GetNodeCount() - firstRack,
                                    "; links: ",
                                    topology.GetLinks().size() / 2);
        if (std::any_of(m_tiers.begin(), m_tiers.end(), [](const HtsimSettings& tier) {
                return tier.Has("Queue_Up") || tier.Has("Queue_Down");
            }))
        {
            Warn(m_path + ": Queue_Up and Queue_Down are not used; set network.buffer instead");
        }
        return std::move(m_file);
    }

  private:
    void ReadSettings(WordRows& rows)
    {
        static const std::vector<std::string> headerKeywords{"Nodes", "Tiers", "Podsize", "Tier"};
        static const std::vector<std::string> tierKeywords{"Downlink_speed_Gbps",
                                                           "Downlink_Latency_ns",
                                                           "Switch_Latency_ns",
                                                           "Radix_Down",
                                                           "Radix_Up",
                                                           "Bundle",
                                                           "Oversubscribed",
                                                           "Queue_Down",
                                                           "Queue_Up",
                                                           "Tier"};
        std::map<uint64_t, HtsimSettings> tiers;
        HtsimSettings* settings = &m_header;
        while (rows.Next())
        {
            const std::vector<std::string_view>& words = rows.GetWords();
            const std::string first = ToLower(words[0]);
            const auto& keywords = settings == &m_header ? headerKeywords : tierKeywords;
            const auto isFirst = [&first](const auto& keyword) {
                return ToLower(keyword) == first;
            };
            if (first == "tier" && words.size() == 2)
            {
                const uint64_t number = rows.ReadCount(1, "Tier", CountTiers() - 1);
                settings = &tiers.try_emplace(number, rows.GetPlace()).first->second;
            }
            // Any other row is a title or prose. Until Nodes or Tiers, so is a word and a number.
            else if (std::any_of(keywords.begin(), keywords.end(), isFirst) ||
                     (words.size() == 2 && BeginsWithNumber(words[1]) &&
                      (m_header.Has("Nodes") || m_header.Has("Tiers"))))
            {
                settings->Read(rows, keywords);
            }
        }
        for (uint64_t number = 0; number < CountTiers(); ++number)
        {
            if (tiers.count(number) == 0)
            {
                m_header.Fail("Tiers", Concat("the file has no `Tier ", number, '`'));
            }
            m_tiers.push_back(tiers.at(number));
        }
    }

    uint64_t CountTiers() const
    {
        const uint64_t tiers = m_header.Get("Tiers");
        if (tiers != 2 && tiers != 3)
        {
            m_header.Fail("Tiers", "must be 2 or 3");
        }
        return tiers;
    }

    /// The parallel links from a switch of @p tier to each node below it.
    uint64_t GetBundle(size_t tier) const
    {
        return m_tiers[tier].Has("Bundle") ? m_tiers[tier].GetAboveZero("Bundle") : 1;
    }

    /// To how many switches each one of @p tier is linked upwards. Each of those serves @p peers.
    uint64_t CountUplinkedSwitches(size_t tier, uint64_t peers, const std::string& what) const
    {
        const HtsimSettings& lower = m_tiers[tier];
        const HtsimSettings& upper = m_tiers[tier + 1];
        const uint64_t bundle = GetBundle(tier + 1);
        if (upper.Get("Radix_Down") != peers * bundle)
        {
            upper.Fail("Radix_Down", Concat("must be ", peers * bundle, ": Bundle times ", what));
        }
        const auto capacity =
            [](const HtsimSettings& ports, const char* radix, const HtsimSettings& links) {
                return static_cast<double>(ports.GetAboveZero(radix) *
                                           links.GetAboveZero("Downlink_speed_Gbps"));
            };
        const double ratio =
            capacity(lower, "Radix_Down", lower) / capacity(lower, "Radix_Up", upper);
        if (lower.Has("Oversubscribed") &&
            static_cast<double>(lower.Get("Oversubscribed")) != ratio)
        {
            lower.Fail("Oversubscribed", "the radices and speeds give " + FormatExact(ratio));
        }
        return lower.Divide("Radix_Up", bundle, "the next tier's Bundle");
    }

    /// @return The first one's id.
    NodeId AddSwitches(uint64_t count, const std::string& role)
    {
        const NodeId first = m_file.topology.GetNodeCount();
        for (uint64_t i = 0; i < count; ++i)
        {
            m_file.topology.AddSwitch(Concat(role, i));
        }
        return first;
    }

    /// Links a switch of @p tier to a node below it.
    void Join(NodeId lower, NodeId upper, size_t tier)
    {
        const auto getSwitchLatency = [this](size_t number) {
            return m_tiers[number].Has("Switch_Latency_ns")
                       ? m_tiers[number].Get("Switch_Latency_ns")
                       : 0;
        };
        // Our switches take no time. A packet crosses two links of each, so each gets half.
        const uint64_t halves =
            getSwitchLatency(tier) + (tier > 0 ? getSwitchLatency(tier - 1) : 0);
        const Time delay = NanoSeconds(m_tiers[tier].Get("Downlink_Latency_ns") + halves / 2);
        const double rate = 1e9 * static_cast<double>(m_tiers[tier].Get("Downlink_speed_Gbps"));
        for (uint64_t i = 0; i < GetBundle(tier); ++i)
        {
            m_file.topology.AddLink(lower, upper, rate, delay);
        }
    }

    std::string m_path;
    HtsimSettings m_header;
    std::vector<HtsimSettings> m_tiers;
    TopologyFile m_file;
};

} // namespace

bool
IsHtsimTopology(WordRows& rows)
{
    return rows.LookAhead([&rows] {
        while (rows.Next() && !rows.IsData())
        {
            const std::string first = ToLower(rows.GetWords()[0]);
            if (rows.GetWords().size() == 2 && (first == "podsize" || first == "radix_down"))
            {
                return true;
            }
        }
        return false;
    });
}

TopologyFile
ReadHtsimTopology(WordRows& rows)
{
    return Blame(rows.GetPlace(), "", [&rows] { return HtsimTopologyReader(rows).Build(); });
}

} // namespace ns3::dml::detail
