version: 1
name: epyc-7763
class: cpu
description: AMD EPYC 7763 (Milan), one socket
source: >-
  NERSC's Perlmutter architecture page; launch reviews by Techgage and AnandTech. Peaks are at the base
  clock.
cores: 64
threads_per_core: 2
clock: 2.45 GHz
vector: 256 bit
fp64: 2.51 TFLOP/s
fp32: 5.02 TFLOP/s
l1: 32 KiB
l2: 512 KiB
shared_cache: 256 MiB
memory: 256 GiB
bandwidth: 204.8 GB/s
core_bandwidth: 20 GB/s
latency: 110 ns
launch: 6 us
fabric_bandwidth: 100 GB/s
fabric_latency: 1 us
pod: 2
power: 280 W
idle_power: 65 W
unverified: [threads_per_core, l1, l2, memory, core_bandwidth, latency, launch, fabric_bandwidth, fabric_latency, idle_power]
