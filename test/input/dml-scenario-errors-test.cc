// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/dml-scenario.h"

namespace ns3::dml::test
{
namespace
{

/// Text for a scenario, and part of the message that it must get.
using ScenarioFaults = std::vector<std::pair<std::string, std::string>>;

void
ExpectScenarioFaults(const std::string& before,
                     const ScenarioFaults& faults,
                     const std::string& after = "\n")
{
    const TemporaryFolder folder;
    for (const auto& [text, message] : faults)
    {
        const std::string path = folder.Write("s.yaml", detail::Concat(before, text, after));
        EXPECT_THAT([&] { LoadScenario(path); }, FailsWith(message)) << text;
    }
}

constexpr const char* STAR_LINE = "topology: {kind: star, hosts: 4}\n";

} // namespace

TEST(ScenarioErrors, InTheYaml)
{
    ExpectScenarioFaults(
        STAR_LINE,
        {{"seed: 1\nseed: 2", "s.yaml:3: the key 'seed' is given twice"},
         {"---\nseed: 1", "s.yaml:3: a second YAML document"},
         {"hosts:\n\tgpus: 1", "line 3 is indented with a tab"},
         {"hosts: {gpus:4}", "s.yaml:2: hosts: 'gpus:4' needs a space after the colon"},
         {"jobs:\n  - name: \"a\n  - name: b", "s.yaml:4: a quotation mark"},
         {"jobs: &a [*a]", "an alias may not stand within"},
         {"jobs: " + std::string(40, '[') + std::string(40, ']'), "32 levels"}});
    ExpectScenarioFaults("",
                         {{"", "s.yaml:1: topology: a value is required"},
                          {",", "s.yaml:1: not valid YAML: 'stray comma'"},
                          {"{seed: 1},", "s.yaml:1: not valid YAML: 'stray comma'"},
                          {"- 1", "s.yaml:1: expected keys with values"}});
}

TEST(ScenarioErrors, InTheTopology)
{
    ExpectScenarioFaults(
        "topology:\n  ",
        {{"kind: stra", "s.yaml:2: topology.kind: unknown kind 'stra'; did you mean 'star'?"},
         {"kind: star", "s.yaml:1: topology.hosts: a value is required"},
         {"kind: fat-tree\n  k: 3", "s.yaml:3: topology.k: must be even"},
         {"kind: star\n  hosts: 2\n  rate: 100", "s.yaml:4: topology.rate: 100bps is not between"},
         {"kind: star\n  hosts: 2\n  loss: 2", "s.yaml:4: topology.loss:"},
         {"kind: star\n  hosts: 4294967298", "s.yaml:3: topology.hosts: '4294967298' is too"}});
}

TEST(ScenarioErrors, InTheSettings)
{
    ExpectScenarioFaults(
        STAR_LINE,
        {{"sede: 1", "s.yaml:2: unknown key 'sede'; did you mean 'seed'?"},
         {"stop: 0", "s.yaml:2: stop: must be above zero"},
         {"network: {cc: dcqnc}", "did you mean 'dcqcn'?"},
         {"network: {buffer: 1KB}", "s.yaml:2: network.buffer: 1KB is less than"},
         {"network: {pfc: maybe}", "s.yaml:2: network.pfc: 'maybe' is neither"},
         {"scheduler: {placement: pak}", "s.yaml:2: scheduler.placement: unknown"},
         {"scheduler: {backfill: true}\nattributes: {'ns3::dml::FifoQueue::Backfill': false}",
          "s.yaml:2: scheduler.backfill: contradicts"},
         {"attributes:\n  ns3::dml::Dcqcn::Gian: 1", "did you mean 'ns3::dml::Dcqcn::Gain'?"},
         {"attributes:\n  ns3::dml::Dcqcn::Gain: 2",
          "s.yaml:3: attributes.ns3::dml::Dcqcn::Gain: '2' is not allowed"},
         {"trace: {file: absent.csv}", "s.yaml:2: trace.file: cannot read"}},
        "\nflows: [{src: 0, dst: 1, size: 1}]\n");
}

TEST(ScenarioErrors, InAJob)
{
    ExpectScenarioFaults(
        std::string(STAR_LINE) +
            "jobs:\n  - {name: a, model: vgg16, workers: 2, iterations: 1}\n  - {model: vgg16, ",
        {{"name: a, workers: 2, iterations: 1", "s.yaml:4: jobs[1].name: another job is named"},
         {"name: null, workers: 2, iterations: 1", "s.yaml:4: jobs[1].name: is empty"},
         {"iterations: 1", "s.yaml:4: jobs[1].workers:"},
         {"workers: 2, iterations: 0", "s.yaml:4: jobs[1].iterations:"},
         {"wrokers: 2", "s.yaml:4: jobs[1]: unknown key 'wrokers'; did you mean 'workers'?"},
         {"hosts: [0, 4], iterations: 1", "s.yaml:4: jobs[1].hosts: there is no host 4"},
         {"hosts: [0, 0], iterations: 1", "s.yaml:4: jobs[1].hosts: the job needs 2 GPUs"},
         {"hosts: [0], workers: 2, iterations: 1", "s.yaml:4: jobs[1].hosts: lists 1"},
         {"workers: 2, iterations: 1, priority: 8", "s.yaml:4: jobs[1].priority: 8 is beyond"},
         {"workers: 2, iterations: 1, servers: 2",
          "s.yaml:4: jobs[1].sync: `servers` is for servers"}},
        "}\n");
}

TEST(ScenarioErrors, InOtherWork)
{
    ExpectScenarioFaults(
        STAR_LINE,
        {{"", "s.yaml:1: there is no work"},
         {"jobs: {name: a}", "s.yaml:2: jobs: expected a list"},
         {"flows: [{src: 0, dst: 1, size: 0}]", "s.yaml:2: flows[0].size:"},
         {"flows: [{src: 1, dst: 1, size: 1}]", "s.yaml:2: flows[0].dst:"},
         {"flows: [{src: 4, dst: 1, size: 1}]", "s.yaml:2: flows[0].src: there is no host 4"},
         {"flows: [{src: 0, dst: 1, size: 1, priority: 8}]", "s.yaml:2: flows[0].priority:"},
         {"arrivals: {count: 0, mean_gap: 1s}", "s.yaml:2: arrivals.count:"},
         {"arrivals: {count: 1, mean_gap: 1s}", "s.yaml:2: arrivals.mix:"}});
}

TEST(ScenarioErrors, InRailsAndNics)
{
    ExpectScenarioFaults(
        "topology: ",
        {{"{kind: rail, hosts: 4}", "s.yaml:1: topology.nics: a value is required"},
         {"{kind: rail, hosts: 4, nics: 2, hosts_per_leaf: 3}",
          "topology.hosts_per_leaf: must divide"},
         {"{kind: rail, hosts: 4, nics: 2, hosts_per_leaf: 2}", "topology.spines: must be between"},
         {"{kind: star, hosts: 4, nics: 0}", "topology.nics: must be between"}});
}

TEST(ScenarioErrors, InAlgorithmsAndPlugins)
{
    ExpectScenarioFaults(
        STAR_LINE,
        {{"network: {routing: spary}", "did you mean 'spray'?"},
         {"network: {recovery: selectiv}", "network.recovery: unknown recovery 'selectiv'"},
         {"network: {stripe: 2}", "network.stripe: '2' is neither"},
         {"network: {transport: tpc}", "network.transport: unknown transport 'tpc'"},
         {"jobs: [{model: vgg16, workers: 2, iterations: 1, cc: dcqnc}]", "jobs[0].cc: unknown"},
         {"flows: [{src: 0, dst: 1, size: 1, cc: dcqnc}]", "flows[0].cc: unknown"},
         {"arrivals: {count: 1, mean_gap: 1s, mix: [{model: vgg16, workers: 2, iterations: 1, cc: "
          "x}]}",
          "arrivals.mix[0].cc: unknown"},
         {"plugins: [absent.so]", "s.yaml:2: plugins: cannot read"},
         {"plugins: [s.yaml]", "s.yaml:2: plugins: cannot load"},
         {"plugins: mine.so", "s.yaml:2: plugins: expected a list"}});
}

TEST(ScenarioErrors, InAFault)
{
    ExpectScenarioFaults(
        std::string(STAR_LINE) + "faults:\n  - {",
        {{"at: 1s, state: down", "s.yaml:3: faults[0].link: a value is required"},
         {"link: [host0], at: 1s, state: down", "faults[0].link: expected the two ends"},
         {"link: [host0, host1], at: 1s, state: down", "no link joins host0 and host1"},
         {"link: [host0, switch0], state: down", "faults[0].at: a value is required"},
         {"link: [host0, switch0], at: 1s", "faults[0].state: a value is required"},
         {"link: [host0, switch0], at: 1s, state: dwon", "did you mean 'down'?"},
         {"link: [host0, switch0], at: 1s, state: up, cable: 1", "faults[0].cable: the cables"},
         {"link: [host0, switch0], at: 1s, rate: 1Tbps",
          "faults[0].rate: a link cannot be faster"}},
        "}\n");
}

TEST(ScenarioErrors, InWhatIsRecorded)
{
    ExpectScenarioFaults(
        STAR_LINE,
        {{"record: {pacp: []}", "s.yaml:2: record: unknown key 'pacp'; did you mean 'pcap'?"},
         {"record: {pcap: true}", "record.pcap: expected links"},
         {"record: {pcap: [host0]}", "record.pcap: expected the two ends"},
         {"record: {pcap: [[host0, swich0]]}", "did you mean 'switch0'?"},
         {"record: {pcap: [host0, switch0]}\nnetwork: {payload: 64KiB}",
          "record.pcap: needs a network.payload"},
         {"record: {queue: [host0, switch0]}", "record.queue: 'host0' is a host"},
         {"record: {snap_length: 10}", "record.snap_length: must be between"},
         {"record: {start: 1s, until: 1s}", "record.until: must be after start"}},
        "\nflows: [{src: 0, dst: 1, size: 1}]\n");
}

TEST(ScenarioErrors, AnUnknownSchedulerGetsASuggestion)
{
    ExpectScenarioFaults(STAR_LINE,
                         {{"scheduler: fif", "s.yaml:2: scheduler.base: unknown scheduler 'fif'"},
                          {"scheduler: {base: spraed}", "'spread'"}});
}

} // namespace ns3::dml::test
