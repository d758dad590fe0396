version: 1
name: box
class: cpu
description: A made-up CPU, for tests
source: Round numbers.
cores: 2
clock: 3 GHz
vector: 256 bit
fp64: 96 GFLOP/s
fp32: 192 GFLOP/s
l1: 32 KiB
l2: 512 KiB
shared_cache: 32 MiB
memory: 16 GiB
bandwidth: 40 GB/s
core_bandwidth: 20 GB/s
latency: 100 ns
launch: 2 us
power: 10 W
idle_power: 2 W
unverified: [power, idle_power]
tuning:
  add: 1.5
  barrier: 0.8
