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
  access_issue: 4.66
  access_wait: 0.231
  allocated_page: 0.617
  allocation: 0.47
  argument: 1.26
  atomic_queue: 0.159
  atomic_rate: 0.0994
  atomic_wait: 0.764
  branch_issue: 1.79
  branch_wait: 15.8
  bytes_from: 0.714
  bytes_to: 1.34
  chain: 0.398
  copy_from: 2.47
  copy_to: 0.312
  core_port: 0.358
  divide_64_issue: 1.85
  divide_64_wait: 4.43
  divide_issue: 1.22
  divide_wait: 4.53
  double_arithmetic: 0.866
  driver_allocation: 0.346
  exchange: 0.868
  exp_log_64_issue: 1.52
  exp_log_64_wait: 7.38
  exp_log_issue: 1.79
  exp_log_wait: 0.695
  hit_wait: 0.157
  index_64_issue: 1.71
  index_64_wait: 0.641
  index_issue: 1.35
  index_wait: 0.389
  indirect_wait: 0.0628
  int_divide_64_issue: 1.53
  int_divide_64_wait: 1.42
  int_divide_issue: 1.37
  int_divide_wait: 2.68
  integer_64_issue: 0.982
  integer_64_wait: 1.07
  integer_issue: 0.731
  integer_wait: 0.932
  iteration_issue: 1.36
  iteration_wait: 1.43
  large_allocation: 0.817
  launch: 1.01
  library_64_issue: 2.7
  library_64_wait: 1.42
  library_issue: 1.4
  library_wait: 1.62
  local_issue: 2.79
  local_wait: 1.25
  memory_traffic: 1.76
  memory_wait: 3.69
  miss_wait: 1.43
  overlapped_miss_wait: 0.365
  real_64_issue: 2.69
  real_64_wait: 0.61
  real_issue: 1.49
  real_wait: 0.413
  reduced_team: 1.56
  reduced_variable: 2.68
  reduction: 0.347
  replay_wait: 3.16
  requests: 0.469
  sector_loads: 0.16
  sector_stores: 3.9
  shared_iteration_issue: 2.11
  shared_iteration_wait: 0.904
  single_arithmetic: 0.788
  small_bytes_from: 0.895
  small_bytes_to: 1.18
  store_wait: 1.7
  streamed: 0.937
  streaming_traffic: 1.73
  streaming_wait: 1.85
  team_start: 0.159
  thread_start: 0.183
  trig_64_issue: 3.82
  trig_64_wait: 2.41
  trig_issue: 1.36
  trig_wait: 2.38
  uncollapse_issue: 2.91
  uncollapse_wait: 1.03
  whole_sector_stores: 0.672
