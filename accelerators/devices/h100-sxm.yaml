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
memory: 80 GB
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
  access_issue: 4.67
  access_wait: 0.229
  allocated_page: 0.615
  allocation: 0.472
  argument: 1.33
  atomic_queue: 0.159
  atomic_rate: 0.1
  atomic_wait: 0.776
  branch_issue: 1.76
  branch_wait: 16.9
  bytes_from: 0.714
  bytes_to: 1.34
  chain: 0.392
  copy_from: 2.47
  copy_to: 0.314
  core_port: 0.357
  divide_64_issue: 1.78
  divide_64_wait: 4.21
  divide_issue: 1.21
  divide_wait: 4.5
  double_arithmetic: 0.849
  driver_allocation: 0.347
  exchange: 0.866
  exp_log_64_issue: 1.5
  exp_log_64_wait: 7.44
  exp_log_issue: 1.77
  exp_log_wait: 0.696
  hit_wait: 0.157
  index_64_issue: 1.68
  index_64_wait: 0.635
  index_issue: 1.33
  index_wait: 0.385
  indirect_wait: 0.0584
  int_divide_64_issue: 1.51
  int_divide_64_wait: 1.42
  int_divide_issue: 1.33
  int_divide_wait: 2.33
  integer_64_issue: 0.972
  integer_64_wait: 1.03
  integer_issue: 0.715
  integer_wait: 0.969
  iteration_issue: 1.34
  iteration_wait: 1.42
  large_allocation: 0.813
  launch: 1
  library_64_issue: 2.69
  library_64_wait: 1.45
  library_issue: 1.38
  library_wait: 1.62
  local_issue: 2.66
  local_wait: 1.18
  memory_traffic: 1.76
  memory_wait: 3.71
  miss_wait: 1.45
  overlapped_miss_wait: 0.367
  real_64_issue: 2.58
  real_64_wait: 0.61
  real_issue: 1.47
  real_wait: 0.414
  reduced_team: 1.56
  reduced_variable: 2.68
  reduction: 0.346
  replay_wait: 3.11
  requests: 0.464
  sector_loads: 0.161
  sector_stores: 3.9
  shared_iteration_issue: 2.1
  shared_iteration_wait: 0.895
  single_arithmetic: 0.782
  small_bytes_from: 0.895
  small_bytes_to: 1.19
  store_wait: 1.73
  streamed: 0.937
  streaming_traffic: 1.68
  streaming_wait: 1.85
  team_start: 0.159
  thread_start: 0.185
  trig_64_issue: 3.72
  trig_64_wait: 2.38
  trig_issue: 1.34
  trig_wait: 2.4
  uncollapse_issue: 2.92
  uncollapse_wait: 1.01
  whole_sector_stores: 0.672
