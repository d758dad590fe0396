version: 1
name: xeon-16
class: cpu
description: 16 virtual CPUs of a Sapphire Rapids Xeon, running AVX2 code; measured
source: Cores and caches as the machine reports them. Peaks assume the clock shown; bandwidth and power are a guessed
  share of the socket.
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
calibration: loopcast calibrate, on 14535 timings of xeon-16
tuning:
  add: 2.11
  atomic_integer: 0.965
  atomic_moved: 0.174
  atomic_queued: 0.577
  atomic_real: 0.968
  awkward_arithmetic: 1.78
  awkward_division: 0.253
  awkward_issue: 0.167
  awkward_library: 1.09
  barrier: 1
  branch: 0.546
  call: 1.38
  chain_add: 0.789
  chain_integer: 2.02
  chain_memory: 0.297
  chain_multiply: 1.13
  chain_slow: 1.95
  chase: 0.106
  chunk: 1.36
  chunk_contended: 1.14
  compare: 1.5
  const_divide: 1.21
  convert: 1
  crowded_arithmetic: 0.633
  crowded_division: 1.07
  crowded_issue: 0.652
  crowded_library: 0.639
  divide: 0.95
  divide_64: 0.968
  dynamic_start: 1.37
  erf: 0.728
  erf_64: 1.24
  exchange: 1.08
  exchanged: 0.356
  exit_surprise: 0.109
  exp: 1.07
  exp_64: 0.829
  extreme: 4.02
  false_sharing: 1.26
  far_translation: 1.21
  fork: 1.85
  fork_each_thread: 0.358
  hyperbolic: 1.7
  hyperbolic_64: 1.27
  index: 0.457
  int_divide: 1.5
  int_divide_64: 0.59
  int_multiply: 0.765
  integer: 0.177
  inverse_trig: 1.63
  inverse_trig_64: 1.04
  iteration: 0.278
  learnt_surprise: 11.9
  load_far: 1.16
  load_fixed: 1.06
  load_near: 0.48
  load_random: 1.57
  load_unit: 0.328
  log: 1.29
  log_64: 0.987
  loop_entry: 1.5
  migrated: 0.0986
  multiply: 0.548
  multiply_add: 0.536
  near_translation: 1.24
  past_l1_jump: 1.94
  past_l1_random: 0.26
  past_l1_stream: 1.59
  past_l1_written: 4.31
  past_l2_jump: 2.25
  past_l2_random: 0.368
  past_l2_stream: 1.1
  past_l2_written: 1.16
  past_l3_eighth_jump: 0.722
  past_l3_eighth_random: 0.215
  past_l3_eighth_socket: 2.85
  past_l3_eighth_stream: 6.18
  past_l3_eighth_written: 0.683
  past_l3_half_jump: 0.738
  past_l3_half_random: 0.278
  past_l3_half_socket: 0.829
  past_l3_half_stream: 0.532
  past_l3_half_written: 0.602
  past_l3_jump: 0.957
  past_l3_random: 0.368
  past_l3_socket: 0.649
  past_l3_stream: 0.474
  past_l3_written: 0.597
  path: 0.526
  pow: 0.665
  pow_64: 0.93
  prefetch_sharing: 0.332
  real_issue: 0.911
  reduce: 5.61
  reload: 5.3
  remainder: 1.31
  remainder_64: 0.395
  root: 0.879
  root_64: 0.667
  round: 3.08
  round_call: 1.09
  scatter_shared: 0.164
  select: 1.3
  sqrt: 1.22
  sqrt_64: 1.43
  store_far: 2.64
  store_fixed: 0.419
  store_near: 4
  store_random: 0.929
  store_unit: 0.662
  surprise: 0.238
  swapping: 1.08
  trig: 1.06
  trig_64: 1.09
  uncollapse: 3
  vector_add: 1.46
  vector_compare: 3.24
  vector_const_divide: 1.13
  vector_convert: 1.5
  vector_divide: 2.37
  vector_entry: 0.281
  vector_extreme: 2.22
  vector_index: 7.01
  vector_int_multiply: 0.737
  vector_integer: 0.589
  vector_issue: 1.22
  vector_load_fixed: 0.679
  vector_load_near: 0.383
  vector_load_unit: 0.972
  vector_multiply: 1.43
  vector_multiply_add: 2.45
  vector_round: 1.82
  vector_select: 8.88
  vector_store_fixed: 1.01
  vector_store_near: 1.15
  vector_store_unit: 0.485
