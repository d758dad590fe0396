version: 1
name: timed-on
class: cpu
description: AMD EPYC, 2 CPUs, linux
source: loopcast devices detect, with cc (Debian 12.2.0-14+deb12u1) 12.2.0 -O3 -march=native -fopenmp. Cores, caches
  and memory are as the system reports them; rates and delays are from short timings; power is a guess.
cores: 2
threads_per_core: 1
clock: 2.96 GHz
vector: 256 bit
fp64: 100.0 GFLOP/s
fp32: 199.9 GFLOP/s
l1: 32 KiB
l2: 512 KiB
shared_cache: 32768 KiB
memory: 23.5 GiB
bandwidth: 44.6 GB/s
core_bandwidth: 22.1 GB/s
latency: 179 ns
launch: 1.62 us
power: 10 W
idle_power: 2.5 W
unverified: [power, idle_power]
