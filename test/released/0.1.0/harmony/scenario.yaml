topology: {kind: star, hosts: 6}
hosts: {gpus: 2}
network: {transport: fluid}
scheduler: {placement: harmony}
attributes: {ns3::dml::HarmonyPlacement::Policy: policy.txt}
jobs:
  - {model: resnet50, workers: 3, iterations: 1}
  - {model: vgg16, workers: 2, iterations: 1}
  - {model: resnet50, workers: 4, iterations: 1}
