version: 1
name: zen3-2
class: cpu
description: 2 virtual CPUs of a Zen 3 EPYC; measured
source: >-
  Cores and caches as the machine reports them. Peaks assume the clock shown; bandwidth and power are a
  guessed share of the socket.
cores: 2
clock: 3.2 GHz
vector: 256 bit
fp64: 102.4 GFLOP/s
fp32: 204.8 GFLOP/s
l1: 32 KiB
l2: 512 KiB
shared_cache: 32 MiB
memory: 24 GiB
bandwidth: 50 GB/s
core_bandwidth: 20 GB/s
latency: 110 ns
launch: 1.2 us
power: 9 W
idle_power: 2 W
unverified: [clock, fp64, fp32, bandwidth, core_bandwidth, latency, launch, power, idle_power]
