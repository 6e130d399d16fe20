title: Three equal jobs that could take turns
note: This is the case that CASSINI and MLTCP are made for.
scenario: equal.yaml
seeds: 5
vary:
  DCQCN's preset:
    paper: {attributes.ns3::dml::Dcqcn::Preset: paper}
    hpcc: {attributes.ns3::dml::Dcqcn::Preset: hpcc}
metrics: [mean_iteration_s, mean_jct_s]
quick: {skip: true}
