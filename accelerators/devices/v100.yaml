version: 1
name: v100
class: gpu
description: NVIDIA V100 SXM2, on NVLink to its host
host: power9
flags: --offload-arch=sm_70
source: >-
  olcf/olcf-user-docs (Summit); latency from RRZE-HPC/gpu-benches; launch and pageable rate from the summary
  of the ParaGraph authors' timings.
cores: 80
threads_per_core: 2048
clock: 1.53 GHz
vector: 1024 bit
fp64: 7.8 TFLOP/s
fp32: 15.7 TFLOP/s
matrix: 125 TFLOP/s
l1: 128 KiB
shared_cache: 6 MiB
shared_cache_bandwidth: 2.5 TB/s
memory: 16 GiB
bandwidth: 900 GB/s
latency: 284 ns
link: 50 GB/s
link_pageable: 11 GB/s
link_latency: 15 us
launch: 27 us
reduction: 60 us
fabric_bandwidth: 50 GB/s
pod: 6
power: 300 W
idle_power: 40 W
unverified: [threads_per_core, clock, matrix, l1, shared_cache_bandwidth, link_latency, reduction, fabric_bandwidth, pod, power, idle_power]
