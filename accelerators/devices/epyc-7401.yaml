version: 1
name: epyc-7401
class: cpu
description: AMD EPYC 7401 (Naples), two sockets, as in a Corona node
source: >-
  No source was opened: every figure is from memory. The vector units are 128 bits wide. Each socket has
  eight channels of DDR4-2666.
cores: 48
threads_per_core: 2
clock: 2.0 GHz
vector: 128 bit
fp64: 0.77 TFLOP/s
fp32: 1.54 TFLOP/s
l1: 32 KiB
l2: 512 KiB
shared_cache: 128 MiB
memory: 256 GiB
bandwidth: 341 GB/s
core_bandwidth: 12 GB/s
latency: 140 ns
launch: 15 us
power: 340 W
idle_power: 110 W
unverified: [cores, threads_per_core, clock, vector, fp64, fp32, l1, l2, shared_cache, memory, bandwidth, core_bandwidth, latency, launch, power, idle_power]
