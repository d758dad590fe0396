version: 1
name: tpu-v6e
class: tpu
description: Google TPU v6e (Trillium)
host: xeon-16
source: >-
  google/ml-workload-debugging-wiki; jax-ml/scaling-book; JAX's tpu_info.py. The vector rate is derived from
  8 x 128 lanes in each core.
cores: 1
clock: 1.75 GHz
vector: 32768 bit
fp32: 7.2 TFLOP/s
matrix: 918 TFLOP/s
matrix_tile: 256
shared_cache: 128 MiB
shared_cache_bandwidth: 21 TB/s
memory: 32 GB
bandwidth: 1638 GB/s
link: 32 GB/s
link_pageable: 11 GB/s
launch: 10 us
compile: 2 s
efficiency: 0.9
fabric_axes: 2
fabric_bandwidth: 90 GB/s
fabric_latency: 1 us
fabric_wrap: 16
pod: 256
network: 12.5 GB/s
power: 350 W
idle_power: 110 W
unverified: [clock, fp32, shared_cache_bandwidth, link_pageable, launch, compile, efficiency, network, power, idle_power]
