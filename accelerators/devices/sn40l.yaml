version: 1
name: sn40l
class: dataflow
description: SambaNova SN40L, with SRAM, then HBM, then DDR
host: xeon-16
source: >-
  SambaNova's Hot Chips 2024 slides, second-hand. Its FP32 rate is not published, and is taken as an eighth
  of the bf16 rate.
cores: 1040
clock: 1.6 GHz
vector: 512 bit
fp32: 80 TFLOP/s
matrix: 638 TFLOP/s
shared_cache: 520 MB
shared_cache_bandwidth: 200 TB/s
memory: 64 GB
bandwidth: 1600 GB/s
latency: 100 ns
spill: 1.5 TB
spill_bandwidth: 100 GB/s
link: 63 GB/s
link_pageable: 11 GB/s
launch: 2 us
compile: 120 s
efficiency: 0.6
fabric_bandwidth: 100 GB/s
pod: 16
network: 25 GB/s
power: 625 W
idle_power: 400 W
unverified: [clock, vector, fp32, shared_cache_bandwidth, latency, link, link_pageable, launch, compile, efficiency, fabric_bandwidth, network, idle_power]
