version: 1
name: tpu-v7
class: tpu
description: Google TPU v7 (Ironwood)
host: xeon-16
source: >-
  google/ml-workload-debugging-wiki; jax-ml/scaling-book; JAX's tpu_info.py. The vector rate is derived from
  8 x 128 lanes in each core.
cores: 2
clock: 2.2 GHz
vector: 32768 bit
fp32: 18 TFLOP/s
matrix: 2307 TFLOP/s
matrix_tile: 256
shared_cache: 128 MiB
shared_cache_bandwidth: 54 TB/s
memory: 192 GiB
bandwidth: 7380 GB/s
link: 63 GB/s
link_pageable: 11 GB/s
launch: 10 us
compile: 2 s
efficiency: 0.9
fabric_axes: 3
fabric_bandwidth: 100 GB/s
fabric_latency: 1 us
fabric_wrap: 4
pod: 9216
network: 12.5 GB/s
power: 1000 W
idle_power: 300 W
unverified: [clock, fp32, shared_cache, shared_cache_bandwidth, link, link_pageable, launch, compile, efficiency, fabric_latency, fabric_wrap, network, power, idle_power]
