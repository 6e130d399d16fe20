# Workers exchange one gradient of 25 MB with a server, through one switch. A link needs 2.04 ms for it.
topology: {kind: star, hosts: 65, rate: 100Gbps}
hosts: {gpus: 1, groups: [{first: 0, last: 0, gpus: 0}]}
jobs:
  - {model: {gradient: 25MB, compute: 0}, workers: 8, sync: in-network, server_hosts: [0], iterations: 1}
