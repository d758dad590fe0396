version: 1
name: a100
class: gpu
description: NVIDIA A100 80GB SXM
host: epyc-7763
flags: --offload-arch=sm_80
source: >-
  stas00/ml-engineering (compute/accelerator and network); NERSC's Perlmutter page; latency from
  RRZE-HPC/gpu-benches.
cores: 108
threads_per_core: 2048
clock: 1.41 GHz
vector: 1024 bit
fp64: 9.75 TFLOP/s
fp32: 19.5 TFLOP/s
matrix: 312 TFLOP/s
l1: 192 KiB
shared_cache: 40 MiB
shared_cache_bandwidth: 4.5 TB/s
memory: 80 GiB
bandwidth: 2039 GB/s
latency: 391 ns
link: 31 GB/s
link_pageable: 10 GB/s
launch: 15 us
reduction: 100 us
fabric_bandwidth: 300 GB/s
pod: 8
network: 25 GB/s
power: 400 W
idle_power: 60 W
unverified: [threads_per_core, shared_cache_bandwidth, launch, reduction, pod, network, idle_power]
