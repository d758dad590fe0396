version: 1
name: grace
class: cpu
description: NVIDIA Grace, one chip with 120 GB
source: >-
  NVIDIA/grace-cpu-benchmarking-guide; stas00/ml-engineering (compute/accelerator and network).
cores: 72
clock: 3.3 GHz
vector: 128 bit
fp64: 3.8 TFLOP/s
fp32: 7.6 TFLOP/s
l1: 64 KiB
l2: 1 MiB
shared_cache: 114 MiB
memory: 120 GB
bandwidth: 512 GB/s
core_bandwidth: 27 GB/s
latency: 140 ns
launch: 5 us
fabric_bandwidth: 450 GB/s
fabric_latency: 1 us
pod: 2
power: 250 W
idle_power: 60 W
unverified: [vector, l1, bandwidth, core_bandwidth, latency, launch, fabric_latency, power, idle_power]
