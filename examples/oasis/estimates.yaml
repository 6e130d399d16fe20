title: Wrong estimates of U / L
note: >-
  With 200 jobs. "L as printed" takes each job's utility after the last slot, as the paper's formula
  does, down to 1e-250 of its value.
scenario: cluster.yaml
schedulers:
  OASiS:
  U / 100: {scheduler: oasis, attributes.ns3::dml::Oasis::HighFactor: 0.01}
  U x 100: {scheduler: oasis, attributes.ns3::dml::Oasis::HighFactor: 100}
  L / 4: {scheduler: oasis, attributes.ns3::dml::Oasis::DemandShare: 0.015625}
  L x 4: {scheduler: oasis, attributes.ns3::dml::Oasis::DemandShare: 0.25}
  L as printed:
    scheduler: oasis
    attributes.ns3::dml::Oasis::LowestPrice: bound
    attributes.ns3::dml::Oasis::Floor: 1e-250
metrics: [total_utility]
quick: {skip: true}
full:
  set:
    arrivals.slot: 25ms
    stop: 7500ms
    network.overhead: 82
    attributes.ns3::dml::Oasis::Slot: 25ms
    attributes.ns3::dml::Oasis::End: 7500ms
