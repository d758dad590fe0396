version: 1
name: h100-sxm
class: gpu
description: NVIDIA H100 80GB SXM, on PCIe 5; measured
host: xeon-16
flags: --offload-arch=sm_90
source: stas00/ml-engineering (compute/accelerator and network); Glenn Lockwood's notes on the H100; latency from
  RRZE-HPC/gpu-benches (GH200). Launch, reduction and transfer figures are those of the measured machine, a virtual
  one, and are slow for an H100.
cores: 132
threads_per_core: 2048
clock: 1.98 GHz
vector: 1024 bit
fp64: 33.5 TFLOP/s
fp32: 66.9 TFLOP/s
matrix: 989 TFLOP/s
l1: 256 KiB
shared_cache: 50 MiB
shared_cache_bandwidth: 7 TB/s
memory: 80 GiB
bandwidth: 3350 GB/s
latency: 348 ns
link: 63 GB/s
link_pageable: 5.5 GB/s
link_latency: 20 us
launch: 60 us
reduction: 60 us
fabric_bandwidth: 450 GB/s
pod: 8
network: 50 GB/s
power: 700 W
idle_power: 70 W
unverified: [threads_per_core, shared_cache_bandwidth, pod, network, idle_power]
calibration: loopcast calibrate, on 13318 timings of h100-sxm
tuning:
  access_issue: 4.64
  access_wait: 0.229
  allocated_page: 0.617
  allocation: 0.471
  argument: 1.31
  atomic_queue: 0.159
  atomic_rate: 0.0996
  atomic_wait: 0.764
  branch_issue: 1.77
  branch_wait: 15.9
  bytes_from: 0.714
  bytes_to: 1.34
  chain: 0.393
  copy_from: 2.47
  copy_to: 0.314
  core_port: 0.356
  divide_64_issue: 1.82
  divide_64_wait: 4.39
  divide_issue: 1.21
  divide_wait: 4.54
  double_arithmetic: 0.869
  driver_allocation: 0.346
  exchange: 0.868
  exp_log_64_issue: 1.5
  exp_log_64_wait: 7.39
  exp_log_issue: 1.77
  exp_log_wait: 0.694
  hit_wait: 0.157
  index_64_issue: 1.69
  index_64_wait: 0.636
  index_issue: 1.34
  index_wait: 0.39
  indirect_wait: 0.0588
  int_divide_64_issue: 1.51
  int_divide_64_wait: 1.43
  int_divide_issue: 1.36
  int_divide_wait: 2.69
  integer_64_issue: 0.973
  integer_64_wait: 1.04
  integer_issue: 0.725
  integer_wait: 0.922
  iteration_issue: 1.35
  iteration_wait: 1.44
  large_allocation: 0.814
  launch: 1
  library_64_issue: 2.67
  library_64_wait: 1.43
  library_issue: 1.39
  library_wait: 1.62
  local_issue: 2.68
  local_wait: 1.21
  memory_traffic: 1.76
  memory_wait: 3.71
  miss_wait: 1.44
  overlapped_miss_wait: 0.365
  real_64_issue: 2.68
  real_64_wait: 0.618
  real_issue: 1.48
  real_wait: 0.415
  reduced_team: 1.56
  reduced_variable: 2.68
  reduction: 0.347
  replay_wait: 3.13
  requests: 0.464
  sector_loads: 0.16
  sector_stores: 3.91
  shared_iteration_issue: 2.09
  shared_iteration_wait: 0.901
  single_arithmetic: 0.789
  small_bytes_from: 0.895
  small_bytes_to: 1.19
  store_wait: 1.73
  streamed: 0.937
  streaming_traffic: 1.73
  streaming_wait: 1.84
  team_start: 0.159
  thread_start: 0.185
  trig_64_issue: 3.53
  trig_64_wait: 2.37
  trig_issue: 1.35
  trig_wait: 2.38
  uncollapse_issue: 2.91
  uncollapse_wait: 1.02
  whole_sector_stores: 0.671
