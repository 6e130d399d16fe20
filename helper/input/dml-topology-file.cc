// SPDX-License-Identifier: GPL-2.0-only

#include "dml-topology-file.h"

#include "dml-gpu-servers.h"
#include "dml-htsim-topology.h"
#include "dml-number-style.h"
#include "dml-word-rows.h"

#include "ns3/dml-router.h"
#include "ns3/dml-text.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace ns3::dml
{
namespace detail
{
namespace
{

class TopologyFileReader
{
  public:
    explicit TopologyFileReader(const std::string& path)
        : m_path(path),
          m_rows(path, TopologyFile::MAX_BYTES)
    {
    }

    TopologyFile Read(const std::string& format, bool joinsServers)
    {
        if (format == "htsim" || (format == "auto" && IsHtsimTopology(m_rows)))
        {
            return ReadHtsimTopology(m_rows);
        }
        ReadHeader(format);
        ReadSwitches();
        ReadCables();
        Build();
        m_gpusPerServer = joinsServers ? m_gpusPerServer : 0;
        if (m_gpusPerServer > 0)
        {
            m_file.topology = Blame(m_header, "", [this] {
                return JoinGpusIntoServers(m_file.topology, m_gpusPerServer, ChooseGpu());
            });
        }
        WarnOfMissingRoutes();
        m_file.description = Describe();
        return std::move(m_file);
    }

  private:
    enum class Role : uint8_t
    {
        Host,
        Switch,
        NvSwitch,
    };

    struct Cable
    {
        LinkSpec link;
        FileLine place;
    };

    std::string DetectFormat() const
    {
        const std::vector<std::string_view>& words = m_rows.GetWords();
        if (words.size() == 6 && !BeginsWithNumber(words[5]))
        {
            return "simai";
        }
        if (words.size() != 3 && words.size() != 4 && words.size() != 6)
        {
            m_rows.FailToMatch("a header of 3, 4 or 6 numbers, or of 5 numbers and a GPU type");
        }
        return words.size() == 3 ? "hpcc" : "ns3-datacenter";
    }

    void ReadHeader(const std::string& format)
    {
        if (!m_rows.NextData())
        {
            m_rows.Fail("", "there is no header with the numbers of nodes, switches and links");
        }
        m_header = m_rows.GetPlace();
        m_file.format = format == "auto" ? DetectFormat() : format;
        static const std::map<std::string, std::pair<std::set<size_t>, const char*>> layouts{
            {"hpcc", {{3}, "nodes switches links"}},
            {"ns3-datacenter",
             {{4, 6}, "nodes switches top-of-rack-switches links [host-rate fabric-rate]"}},
            {"simai", {{5, 6}, "nodes GPUs-a-server NVSwitches switches links GPU-type"}}};
        const size_t width = m_rows.GetWords().size();
        if (const auto& [widths, header] = layouts.at(m_file.format); widths.count(width) == 0)
        {
            m_rows.FailToMatch(Concat("the header `", header, '`'));
        }
        const bool isSimAi = m_file.format == "simai";
        m_roles.resize(m_rows.ReadCount(0, "nodes", Topology::MAX_NODES), Role::Host);
        m_gpusPerServer = isSimAi ? m_rows.ReadCount(1, "GPUs a server", Topology::MAX_NODES) : 0;
        m_gpuType = isSimAi && width == 6 ? ToLower(m_rows.GetWords().back()) : "a100";
        m_nvSwitches = isSimAi ? m_rows.ReadCount(2, "NVSwitches", Topology::MAX_NODES) : 0;
        m_switches =
            m_nvSwitches + m_rows.ReadCount(isSimAi ? 3 : 1, "switches", Topology::MAX_NODES);
        m_declaredCables = m_rows.ReadCount(isSimAi ? 4 : std::min<size_t>(width - 1, 3),
                                            "links",
                                            Topology::MAX_CABLES);
        if (m_switches >= m_roles.size())
        {
            m_rows.Fail("",
                        Concat(m_roles.size(),
                               " nodes with ",
                               m_switches,
                               " switches among them leave no host"));
        }
    }

    GpuSpec ChooseGpu() const
    {
        // The A800 and the H800 have the cores of the A100 and the H100.
        const bool isH100 = m_gpuType == "h100" || m_gpuType == "h800";
        if (!isH100 && m_gpuType != "a100" && m_gpuType != "a800")
        {
            m_header.Warn(
                "the GPU type " + Quote(m_gpuType) +
                " is not known, so transformers compute as on an A100 unless hosts.gpu is given");
        }
        return GetGpu(isH100 ? "h100" : "a100");
    }

    NodeId ReadNode(size_t index, const char* field) const
    {
        const uint64_t node = m_rows.ReadCount(index, field);
        if (node >= m_roles.size())
        {
            m_rows.Fail(field,
                        Concat("there is no node ",
                               node,
                               "; the header declares ",
                               m_roles.size(),
                               ", numbered from 0"));
        }
        return node;
    }

    /// The ids may run over several rows. SimAI lists its NVSwitches first.
    void ReadSwitches()
    {
        const auto isId = [](std::string_view word) {
            return word.find_first_not_of("0123456789") == std::string_view::npos;
        };
        for (size_t listed = 0; listed < m_switches;)
        {
            const std::vector<std::string_view>& words = m_rows.GetWords();
            if (!m_rows.NextData() ||
                (listed + words.size() != m_switches && words.size() >= 5 && !isId(words[3])))
            {
                m_rows.Fail("",
                            Concat("the header declares ",
                                   m_switches,
                                   " switches, but only ",
                                   listed,
                                   " ids come before this"));
            }
            if (listed + words.size() > m_switches)
            {
                m_rows.Fail("",
                            Concat("the header declares ",
                                   m_switches,
                                   " switches, but this row brings the ids to ",
                                   listed + words.size()));
            }
            for (size_t i = 0; i < words.size(); ++i, ++listed)
            {
                const NodeId node = ReadNode(i, "switch id");
                if (m_roles[node] != Role::Host)
                {
                    m_rows.Fail("switch id", Concat(node, " is listed twice"));
                }
                m_roles[node] = listed < m_nvSwitches ? Role::NvSwitch : Role::Switch;
            }
        }
    }

    /// The quantity at @p index, which moves past it and past a unit that stands apart.
    template <typename Parse>
    auto ReadQuantity(size_t& index, const char* field, Parse parse, bool& sawBareNumber) const
    {
        const std::vector<std::string_view>& words = m_rows.GetWords();
        const size_t first = index++;
        const std::string unit(index + 1 < words.size() && !BeginsWithNumber(words[index]) &&
                                       words.size() > 5
                                   ? words[index++]
                                   : "");
        if (index >= words.size())
        {
            m_rows.FailToMatch(LINK_LAYOUT);
        }
        auto value = m_rows.Read(first, field, [&](std::string_view word) {
            return parse(NumberStyle().Respell(word) + unit);
        });
        const bool isBare = unit.empty() && words[first].find_first_not_of("0123456789.,eE+-") ==
                                                std::string_view::npos;
        sawBareNumber = sawBareNumber || (isBare && value != decltype(value)());
        return value;
    }

    Cable ReadCable()
    {
        if (m_rows.GetWords().size() < 5)
        {
            m_rows.FailToMatch(LINK_LAYOUT);
        }
        const NodeId a = ReadNode(0, "link");
        const NodeId b = ReadNode(1, "link");
        size_t index = 2;
        const double rate = ReadQuantity(index, "rate", ParseRate, m_hasBareRates);
        const Time delay = ReadQuantity(index, "delay", ParseTime, m_hasBareDelays);
        if (index + 1 != m_rows.GetWords().size())
        {
            m_rows.FailToMatch(LINK_LAYOUT);
        }
        const double loss = m_rows.ReadReal(index, "error rate");
        return {{std::min(a, b), std::max(a, b), rate, delay, loss}, m_rows.GetPlace()};
    }

    void ReadCables()
    {
        const uint64_t listed =
            m_rows.ReadData(m_declaredCables, 5, [this] { m_cables.push_back(ReadCable()); });
        CompareCounts(m_header, m_declaredCables, listed, "link");
        // ECMP hashes the links' ids, which therefore must not follow the order of the rows.
        std::stable_sort(m_cables.begin(), m_cables.end(), [](const Cable& a, const Cable& b) {
            const auto key = [](const LinkSpec& link) {
                return std::tie(link.from, link.to, link.rate, link.delay, link.loss);
            };
            return key(a.link) < key(b.link);
        });
    }

    void AddNodes()
    {
        std::vector<bool> isLinked(m_roles.size());
        for (const Cable& cable : m_cables)
        {
            isLinked[cable.link.from] = isLinked[cable.link.to] = true;
        }
        Topology& topology = m_file.topology;
        std::vector<NodeId> unlinked;
        for (NodeId node = 0; node < m_roles.size(); ++node)
        {
            if (m_roles[node] == Role::NvSwitch)
            {
                topology.AddNvSwitch();
            }
            else if (m_roles[node] == Role::Switch)
            {
                topology.AddSwitch();
            }
            else if (isLinked[node])
            {
                topology.AddHost();
            }
            else
            {
                // It keeps its id, but as a host it would be given work that it cannot do.
                unlinked.push_back(topology.AddSwitch(Concat("unlinked", node)));
            }
        }
        if (topology.GetHosts().empty())
        {
            m_header.Fail("", "no link reaches a host");
        }
        if (!unlinked.empty())
        {
            Warn(Concat(m_path,
                        ": host ",
                        unlinked.front(),
                        unlinked.size() > 1
                            ? Concat(" and ", unlinked.size() - 1, " more have no link and are")
                            : " has no link and is",
                        " left out"));
        }
    }

    void Build()
    {
        AddNodes();
        for (const auto& [link, place] : m_cables)
        {
            try
            {
                m_file.topology.AddLink(link.from, link.to, link.rate, link.delay, link.loss);
            }
            catch (const Error& error)
            {
                place.Fail(error.GetKey() == "loss" ? "error rate" : error.GetKey(),
                           error.GetCause());
            }
        }
    }

    void WarnOfMissingRoutes() const
    {
        const std::vector<NodeId>& hosts = m_file.topology.GetHosts();
        Router router(m_file.topology);
        const auto apart = std::find_if(hosts.begin() + 1, hosts.end(), [&](NodeId host) {
            return router.GetNextLinks(host, hosts.front()).empty();
        });
        if (apart != hosts.end())
        {
            Warn(Concat(m_path,
                        ": not all hosts can reach each other: no route through switches joins ",
                        hosts.front(),
                        " and ",
                        *apart));
        }
    }

    bool HasSeveralUplinks(NodeId host) const
    {
        const Topology& topology = m_file.topology;
        const std::vector<LinkId>& links = topology.GetLinksFrom(host);
        return std::count_if(links.begin(), links.end(), [&](LinkId link) {
                   return !topology.IsNvSwitch(topology.GetLinks()[link].to);
               }) > 1;
    }

    std::string Describe() const
    {
        const std::vector<NodeId>& hosts = m_file.topology.GetHosts();
        const auto lossy = std::count_if(m_cables.begin(), m_cables.end(), [](const Cable& cable) {
            return cable.link.loss > 0;
        });
        const bool hasSeveralUplinks = std::any_of(hosts.begin(), hosts.end(), [this](NodeId host) {
            return HasSeveralUplinks(host);
        });
        return Concat(m_path,
                      ": topology in the ",
                      m_file.format,
                      " format; hosts: ",
                      hosts.size(),
                      m_gpusPerServer > 0 ? Concat(" (servers of ", m_gpusPerServer, " GPUs)")
                                          : (m_file.format == "simai" ? " (one for each GPU)" : ""),
                      ", with ids from ",
                      hosts.front(),
                      " to ",
                      hosts.back(),
                      "; switches: ",
                      m_switches,
                      "; links: ",
                      m_cables.size(),
                      lossy > 0 ? Concat(", of which ", lossy, " lose packets") : "",
                      m_hasBareRates ? "; bare rates are bit/s" : "",
                      m_hasBareDelays ? "; bare delays are seconds" : "",
                      m_hasBareRates || m_hasBareDelays ? "" : "; units as written",
                      hasSeveralUplinks
                          ? "; a flow uses all uplinks of its host unless network.stripe is false"
                          : "");
    }

    static constexpr const char* LINK_LAYOUT = "a link, `a b rate delay error_rate`";

    std::string m_path;
    WordRows m_rows;
    FileLine m_header{};
    /// By node.
    std::vector<Role> m_roles;
    /// NVSwitches included.
    size_t m_switches = 0;
    size_t m_nvSwitches = 0;
    /// Zero if each GPU is a host.
    uint32_t m_gpusPerServer = 0;
    std::string m_gpuType;
    size_t m_declaredCables = 0;
    std::vector<Cable> m_cables;
    bool m_hasBareRates = false;
    bool m_hasBareDelays = false;
    TopologyFile m_file;
};

} // namespace
} // namespace detail

TopologyFile
ReadTopologyFile(const std::string& path, const std::string& format, bool joinsServers)
{
    detail::RequireKnown("format",
                         "format",
                         format,
                         {"auto", "htsim", "hpcc", "ns3-datacenter", "simai"});
    return detail::TopologyFileReader(path).Read(format, joinsServers);
}

} // namespace ns3::dml
