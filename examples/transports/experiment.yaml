title: Transports
note: >-
  Our own experiments, with every packet simulated. Ultra Ethernet is our reconstruction of NSCC and REPS, with
  trimming and without PFC. Both kinds of RoCE have DCQCN and PFC.

schedulers:
  RoCE with ECMP: {network.cc: dcqcn}
  RoCE with adaptive routing: {network.cc: dcqcn, network.routing: adaptive}
  Ultra Ethernet: {network.cc: nscc}
  Ultra Ethernet with an ACK for each packet: {network.cc: nscc, network.ack_every: 1}

sweeps: [fabrics.yaml, aggregation.yaml]
