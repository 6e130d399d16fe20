// SPDX-License-Identifier: GPL-2.0-only

// A mixture of experts and a parameter-server job share four GPU servers.

#include "ns3/dml-simulation.h"

#include <iostream>

using namespace ns3;

int
main()
{
    dml::Simulation sim(
        dml::Rail().Hosts(4).Nics(8).Rate("400Gbps").Equipment(dml::GetHostPreset("dgx-h100")));
    sim.EnableFastForward();

    dml::Parallelism parallel;
    parallel.tensor = 2;
    parallel.expert = 4;
    parallel.pipeline = 3;
    parallel.zero = 1;
    const dml::Batch batch{/*global=*/24, /*micro=*/1, /*tokens=*/2048};
    sim.Submit(dml::Job("mixtral-8x7b")
                   .Name("experts")
                   .Workers(24)
                   .Parallel(parallel)
                   .Batches(batch)
                   .Iterations(100));
    sim.Submit(dml::Job("resnet18").Name("images").Workers(4).ParameterServers(1).Iterations(100),
               Seconds(5));
    std::cout << sim.Run();
}
