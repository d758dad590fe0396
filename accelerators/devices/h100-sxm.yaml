version: 1
name: h100-sxm
class: gpu
description: NVIDIA H100 80GB SXM, on PCIe 5; measured
host: xeon-16
flags: --offload-arch=sm_90
source: >-
  stas00/ml-engineering (compute/accelerator and network); Glenn Lockwood's notes on the H100; latency from
  RRZE-HPC/gpu-benches (GH200).
cores: 132
threads_per_core: 2048
clock: 1.98 GHz
vector: 1024 bit
fp64: 33.5 TFLOP/s
fp32: 66.9 TFLOP/s
matrix: 989 TFLOP/s
l1: 256 KiB
shared_cache: 50 MiB
shared_cache_bandwidth: 7 TB/s
memory: 80 GB
bandwidth: 3350 GB/s
latency: 348 ns
link: 63 GB/s
link_pageable: 11 GB/s
launch: 12 us
reduction: 100 us
fabric_bandwidth: 450 GB/s
pod: 8
network: 50 GB/s
power: 700 W
idle_power: 70 W
unverified: [threads_per_core, shared_cache_bandwidth, launch, reduction, pod, network, idle_power]
