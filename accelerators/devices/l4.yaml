version: 1
name: l4
class: gpu
description: NVIDIA L4
host: xeon-16
flags: --offload-arch=sm_89
source: >-
  Comparison pages at fpsbench.com and hmc-tech.com.
cores: 58
threads_per_core: 1536
clock: 2.04 GHz
vector: 1024 bit
fp64: 0.47 TFLOP/s
fp32: 30.3 TFLOP/s
matrix: 121 TFLOP/s
l1: 128 KiB
shared_cache: 48 MiB
shared_cache_bandwidth: 1.8 TB/s
memory: 24 GiB
bandwidth: 300 GB/s
latency: 330 ns
link: 31 GB/s
link_pageable: 10 GB/s
launch: 12 us
reduction: 100 us
power: 72 W
idle_power: 16 W
unverified: [threads_per_core, matrix, shared_cache_bandwidth, latency, launch, reduction, idle_power]
