version: 1
name: mi300x
class: gpu
description: AMD Instinct MI300X
host: epyc-9654
flags: --offload-arch=gfx942
source: >-
  ROCm's GPU architecture tables and MI300 page; stas00/ml-engineering (compute/accelerator and network);
  latency from RRZE-HPC/gpu-benches.
cores: 304
threads_per_core: 2048
clock: 2.1 GHz
vector: 2048 bit
fp64: 81.7 TFLOP/s
fp32: 163.4 TFLOP/s
matrix: 1307 TFLOP/s
l1: 32 KiB
shared_cache: 256 MiB
shared_cache_bandwidth: 17 TB/s
memory: 192 GiB
bandwidth: 5300 GB/s
latency: 432 ns
link: 63 GB/s
link_pageable: 11 GB/s
link_latency: 15 us
launch: 25 us
reduction: 100 us
efficiency: 0.8
fabric_bandwidth: 448 GB/s
pod: 8
network: 50 GB/s
power: 750 W
idle_power: 140 W
unverified: [threads_per_core, shared_cache_bandwidth, link_latency, launch, reduction, efficiency, network, idle_power]
