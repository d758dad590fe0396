version: 1
name: max-1550
class: gpu
description: Intel Data Center GPU Max 1550, both stacks
host: xeon-8480
flags: -fopenmp-targets=spir64
source: >-
  Glenn Lockwood's notes on Ponte Vecchio; a report of Intel's launch; argonne-lcf/user-guides (Aurora).
cores: 128
threads_per_core: 2048
clock: 1.6 GHz
vector: 1024 bit
fp64: 52 TFLOP/s
fp32: 52 TFLOP/s
matrix: 832 TFLOP/s
l1: 512 KiB
shared_cache: 408 MiB
shared_cache_bandwidth: 6 TB/s
memory: 128 GiB
bandwidth: 3277 GB/s
latency: 500 ns
link: 63 GB/s
link_pageable: 11 GB/s
link_latency: 15 us
launch: 25 us
reduction: 100 us
efficiency: 0.7
fabric_bandwidth: 75 GB/s
pod: 6
network: 25 GB/s
power: 600 W
idle_power: 100 W
unverified: [threads_per_core, vector, fp32, matrix, shared_cache_bandwidth, latency, link_latency, launch, reduction, efficiency, fabric_bandwidth, pod, network, idle_power]
