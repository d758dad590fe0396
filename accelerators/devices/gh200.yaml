version: 1
name: gh200
extends: h100-sxm
description: NVIDIA GH200's GPU, with 96 GB, sharing memory with Grace
host: grace
source: >-
  As the H100, whose calibration it inherits, with the memory, link and power that stas00/ml-engineering
  (compute/accelerator and network) gives.
memory: 96 GiB
bandwidth: 4000 GB/s
link: 450 GB/s
link_pageable: 300 GB/s
link_latency: 3 us
pod: 4
power: 650 W
unified: true
launch: 15 us
unverified: [launch, link_pageable, link_latency, pod, power]
