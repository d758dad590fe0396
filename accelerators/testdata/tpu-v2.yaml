version: 1
name: tpu-v2
class: tpu
description: One core of a Google TPU v2
host: xeon-16
source: jax-ml/scaling-book (profiling.md), which gives 23 TFLOP/s and a two-way link rate of 120 GB/s for each core.
cores: 1
clock: 0.7 GHz
vector: 32768 bit
fp32: 1.4 TFLOP/s
matrix: 23 TFLOP/s
matrix_tile: 128
shared_cache: 16 MiB
shared_cache_bandwidth: 4 TB/s
memory: 8 GiB
bandwidth: 350 GB/s
link: 8 GB/s
link_pageable: 8 GB/s
launch: 10 us
compile: 2 s
efficiency: 0.9
fabric_axes: 2
fabric_bandwidth: 60 GB/s
fabric_latency: 1 us
fabric_wrap: 16
pod: 512
power: 140 W
idle_power: 26 W
unverified: [clock, fp32, shared_cache, shared_cache_bandwidth, memory, bandwidth, link, link_pageable, launch, compile, power, idle_power]
