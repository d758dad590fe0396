version: 1
name: epyc-9654
class: cpu
description: AMD EPYC 9654 (Genoa), one socket
source: >-
  Launch reports by XDA and Geektopia. Peaks and bandwidth are derived from the cores, clock and channels.
cores: 96
threads_per_core: 2
clock: 2.4 GHz
vector: 256 bit
fp64: 3.69 TFLOP/s
fp32: 7.38 TFLOP/s
l1: 32 KiB
l2: 1 MiB
shared_cache: 384 MiB
memory: 768 GiB
bandwidth: 460.8 GB/s
core_bandwidth: 25 GB/s
latency: 120 ns
launch: 8 us
fabric_bandwidth: 128 GB/s
fabric_latency: 1 us
pod: 2
power: 360 W
idle_power: 100 W
unverified: [threads_per_core, clock, vector, fp64, fp32, l1, memory, core_bandwidth, latency, launch, fabric_bandwidth, fabric_latency, pod, idle_power]
