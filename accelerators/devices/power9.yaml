version: 1
name: power9
class: cpu
description: IBM POWER9, two sockets with SMT4, as in a Summit node
source: >-
  olcf/olcf-user-docs (Summit). Two of the node's 44 cores are kept for the system. Two cores share each L2
  and L3 slice.
cores: 42
threads_per_core: 4
clock: 3.07 GHz
vector: 128 bit
fp64: 1.03 TFLOP/s
fp32: 2.06 TFLOP/s
l1: 32 KiB
l2: 256 KiB
shared_cache: 220 MiB
memory: 512 GB
bandwidth: 340 GB/s
core_bandwidth: 18 GB/s
latency: 120 ns
launch: 12 us
power: 380 W
idle_power: 120 W
unverified: [threads_per_core, clock, vector, fp64, fp32, bandwidth, core_bandwidth, latency, launch, power, idle_power]
