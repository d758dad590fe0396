version: 1
name: xeon-16
class: cpu
description: 16 virtual CPUs of a Sapphire Rapids Xeon, running AVX2 code; measured
source: >-
  Cores and caches as the machine reports them. Peaks assume the clock shown; bandwidth and power are a
  guessed share of the socket.
cores: 16
clock: 3.0 GHz
vector: 256 bit
fp64: 768 GFLOP/s
fp32: 1536 GFLOP/s
l1: 48 KiB
l2: 2 MiB
shared_cache: 105 MiB
memory: 128 GiB
bandwidth: 200 GB/s
core_bandwidth: 11 GB/s
latency: 130 ns
launch: 5 us
power: 100 W
idle_power: 29 W
unverified: [clock, fp64, fp32, bandwidth, core_bandwidth, latency, launch, power, idle_power]
