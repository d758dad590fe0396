version: 1
name: cs-3
class: dataflow
description: Cerebras CS-3, one wafer, with SRAM only
host: xeon-16
source: >-
  argonne-lcf/user-guides (AI testbed); second-hand reports of the launch. Efficiency is that of a stencil
  solver on the CS-1 (arXiv 2010.03660).
cores: 900000
clock: 1.0 GHz
vector: 32 bit
fp32: 1.8 PFLOP/s
matrix: 12.5 PFLOP/s
shared_cache: 44 GB
shared_cache_bandwidth: 21 PB/s
latency: 30 ns
link: 150 GB/s
link_pageable: 11 GB/s
link_latency: 50 us
launch: 2 us
compile: 300 s
efficiency: 0.4
fabric_bandwidth: 150 GB/s
fabric_latency: 10 us
pod: 16
network: 150 GB/s
power: 24 kW
idle_power: 19.5 kW
unverified: [clock, vector, fp32, matrix, latency, link, link_pageable, link_latency, launch, compile, efficiency, fabric_bandwidth, fabric_latency, pod, network]
