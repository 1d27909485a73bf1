self-hosted-runner:
  labels: [weighbridge-reference]
