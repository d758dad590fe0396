version: 1
name: mi50
class: gpu
description: AMD Instinct MI50
host: epyc-7401
flags: --offload-arch=gfx906
source: >-
  ROCm's GPU architecture tables; launch and pageable rate from the summary of the ParaGraph authors'
  timings; efficiency from BabelStream in UoB-HPC/performance-portability.
cores: 60
threads_per_core: 2560
clock: 1.746 GHz
vector: 2048 bit
fp64: 6.7 TFLOP/s
fp32: 13.4 TFLOP/s
l1: 16 KiB
shared_cache: 4 MiB
shared_cache_bandwidth: 1.8 TB/s
memory: 32 GiB
bandwidth: 1024 GB/s
latency: 400 ns
link: 16 GB/s
link_pageable: 6 GB/s
link_latency: 40 us
launch: 120 us
reduction: 100 us
efficiency: 0.8
fabric_bandwidth: 46 GB/s
pod: 4
power: 300 W
idle_power: 20 W
unverified: [threads_per_core, shared_cache_bandwidth, bandwidth, latency, link, link_latency, reduction, fabric_bandwidth, pod, power, idle_power]
