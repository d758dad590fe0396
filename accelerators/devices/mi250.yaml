version: 1
name: mi250
class: gpu
description: AMD Instinct MI250, one of its two dies, which is one OpenMP device
host: epyc-7763
flags: --offload-arch=gfx90a
source: >-
  ROCm's GPU architecture tables and MI250 page, halved; stas00/ml-engineering (compute/accelerator and
  network); latency from RRZE-HPC/gpu-benches (MI210).
cores: 104
threads_per_core: 2048
clock: 1.7 GHz
vector: 2048 bit
fp64: 22.6 TFLOP/s
fp32: 22.6 TFLOP/s
matrix: 181 TFLOP/s
l1: 16 KiB
shared_cache: 8 MiB
shared_cache_bandwidth: 3.5 TB/s
memory: 64 GiB
bandwidth: 1640 GB/s
latency: 409 ns
link: 31 GB/s
link_pageable: 10 GB/s
link_latency: 15 us
launch: 25 us
reduction: 100 us
efficiency: 0.8
fabric_bandwidth: 100 GB/s
pod: 8
network: 25 GB/s
power: 280 W
idle_power: 45 W
unverified: [threads_per_core, shared_cache_bandwidth, link_latency, launch, reduction, efficiency, fabric_bandwidth, pod, network, idle_power]
