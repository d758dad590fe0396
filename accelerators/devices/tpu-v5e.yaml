version: 1
name: tpu-v5e
class: tpu
description: Google TPU v5e
host: xeon-16
source: >-
  google/ml-workload-debugging-wiki; jax-ml/scaling-book; JAX's tpu_info.py. The vector rate is derived from
  8 x 128 lanes in each core.
cores: 1
clock: 1.5 GHz
vector: 32768 bit
fp32: 6.1 TFLOP/s
matrix: 197 TFLOP/s
matrix_tile: 128
shared_cache: 128 MiB
shared_cache_bandwidth: 18 TB/s
memory: 16 GB
bandwidth: 820 GB/s
link: 15 GB/s
link_pageable: 10 GB/s
launch: 10 us
compile: 2 s
efficiency: 0.9
fabric_axes: 2
fabric_bandwidth: 45 GB/s
fabric_latency: 1 us
fabric_wrap: 16
pod: 256
network: 3 GB/s
power: 150 W
idle_power: 60 W
unverified: [fp32, link_pageable, launch, compile, efficiency, network, power, idle_power]
