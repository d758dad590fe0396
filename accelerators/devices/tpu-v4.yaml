version: 1
name: tpu-v4
class: tpu
description: Google TPU v4
host: xeon-16
source: >-
  google/ml-workload-debugging-wiki; jax-ml/scaling-book; JAX's tpu_info.py. The vector rate is derived from
  8 x 128 lanes in each core. Power is from Google's TPU v4 page. The on-chip memory is VMEM and CMEM
  together.
cores: 2
clock: 1.05 GHz
vector: 32768 bit
fp32: 4.3 TFLOP/s
matrix: 275 TFLOP/s
matrix_tile: 128
shared_cache: 160 MiB
shared_cache_bandwidth: 8 TB/s
memory: 32 GiB
bandwidth: 1200 GB/s
link: 16 GB/s
link_pageable: 10 GB/s
launch: 10 us
compile: 2 s
efficiency: 0.9
fabric_axes: 3
fabric_bandwidth: 45 GB/s
fabric_latency: 1 us
fabric_wrap: 4
pod: 4096
network: 6 GB/s
power: 192 W
idle_power: 90 W
unverified: [clock, fp32, shared_cache_bandwidth, link_pageable, launch, compile, efficiency, network]
