// SPDX-License-Identifier: GPL-2.0-only

#include "dml-saved-attributes.h"

namespace ns3::dml::detail
{

std::map<std::string, std::string>
ListImpliedAttributes(const Section& attributes)
{
    // Nobody sets these three by hand in one scenario, and a comment would not survive an editor.
    if (!attributes.Has("ns3::dml::Switch::ResumeOffset") ||
        !attributes.Has("ns3::dml::Swift::ResetAfter") ||
        !attributes.Has("ns3::dml::Timely::HyperFactor"))
    {
        return {};
    }
    std::map<std::string, std::string> implied;
    // As version 0.1.0 behaved.
    for (const auto& [name, text] : {std::pair("ns3::dml::Hpcc::Preset", "fork"),
                                     {"ns3::dml::Swift::FitBuffer", "false"},
                                     {"ns3::dml::Switch::DropCandidates", "0"},
                                     {"ns3::dml::Switch::EcnCeiling", "0"},
                                     {"ns3::dml::Switch::ScaleWithRate", "false"},
                                     {"ns3::dml::DoubleBinaryTree::WindowBytes", "0"},
                                     {"ns3::dml::TcpTransport::SlowStartAfterIdle", "false"},
                                     {"ns3::dml::TcpTransport::SmallQueue", "0"},
                                     {"ns3::dml::Timely::Preset", "fork"}})
    {
        if (!attributes.Has(name))
        {
            implied.emplace(name, text);
        }
    }
    return implied;
}

} // namespace ns3::dml::detail
