version: 1
name: tpu-v5p
class: tpu
description: Google TPU v5p
host: xeon-16
source: >-
  google/ml-workload-debugging-wiki; jax-ml/scaling-book; JAX's tpu_info.py. The vector rate is derived from
  8 x 128 lanes in each core.
cores: 2
clock: 1.75 GHz
vector: 32768 bit
fp32: 14.3 TFLOP/s
matrix: 459 TFLOP/s
matrix_tile: 128
shared_cache: 128 MiB
shared_cache_bandwidth: 42 TB/s
memory: 95 GiB
bandwidth: 2765 GB/s
link: 15 GB/s
link_pageable: 10 GB/s
launch: 10 us
compile: 2 s
efficiency: 0.9
fabric_axes: 3
fabric_bandwidth: 90 GB/s
fabric_latency: 1 us
fabric_wrap: 4
pod: 8960
network: 6 GB/s
power: 450 W
idle_power: 150 W
unverified: [fp32, shared_cache_bandwidth, link_pageable, launch, compile, efficiency, network, power, idle_power]
