version: 1
name: h200
extends: h100-sxm
description: NVIDIA H200 SXM
host: xeon-8480
source: >-
  As the H100, whose calibration it inherits, with the memory that stas00/ml-engineering
  (compute/accelerator and network) gives.
memory: 141 GiB
bandwidth: 4800 GB/s
idle_power: 75 W
launch: 15 us
link_pageable: 11 GB/s
link_latency: 10 us
unverified: [launch, link_latency, idle_power]
