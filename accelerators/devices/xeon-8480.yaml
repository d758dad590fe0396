version: 1
name: xeon-8480
class: cpu
description: Intel Xeon Platinum 8480+ (Sapphire Rapids), one socket
source: >-
  ServeTheHome's review; a user's report from Leonardo. Compilers use 256-bit vectors by default; the peaks
  are for 512.
cores: 56
threads_per_core: 2
clock: 2.0 GHz
vector: 256 bit
fp64: 3.58 TFLOP/s
fp32: 7.17 TFLOP/s
matrix: 115 TFLOP/s
l1: 48 KiB
l2: 2 MiB
shared_cache: 105 MiB
memory: 512 GiB
bandwidth: 307.2 GB/s
core_bandwidth: 11 GB/s
latency: 130 ns
launch: 7 us
fabric_bandwidth: 100 GB/s
fabric_latency: 1 us
pod: 2
power: 350 W
idle_power: 100 W
unverified: [threads_per_core, vector, matrix, l1, l2, shared_cache, memory, bandwidth, core_bandwidth, latency, launch, fabric_bandwidth, fabric_latency, pod, power, idle_power]
