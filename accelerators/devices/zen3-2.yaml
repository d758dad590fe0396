version: 1
name: zen3-2
class: cpu
description: 2 virtual CPUs of a Zen 3 EPYC; measured
source: Cores and caches as the machine reports them. Peaks assume the clock shown; bandwidth and power are a guessed
  share of the socket.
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
calibration: loopcast calibrate, on 35090 timings of zen3-2
tuning:
  add: 0.846
  atomic_integer: 0.247
  atomic_moved: 0.122
  atomic_queued: 0.206
  atomic_real: 0.721
  awkward_arithmetic: 0.497
  awkward_division: 0.151
  awkward_issue: 0.221
  awkward_library: 0.365
  barrier: 2.17
  branch: 0.246
  call: 1.58
  chain_add: 0.909
  chain_integer: 1
  chain_memory: 0.515
  chain_multiply: 0.907
  chain_slow: 1.05
  chase: 0.0325
  chunk: 2.64
  chunk_contended: 1.58
  cold_miss: 0.634
  compare: 2.58
  const_divide: 1.57
  convert: 1.02
  critical: 4.06
  crowded_arithmetic: 0.228
  crowded_division: 0.166
  crowded_issue: 0.16
  crowded_library: 0.236
  declined: 1.46
  divide: 0.856
  divide_64: 0.854
  dynamic_start: 3.52
  erf: 0.701
  erf_64: 1.08
  exchange: 0.842
  exchanged: 0.289
  exit_surprise: 0.0625
  exp: 1.24
  exp_64: 1.28
  extreme: 0.68
  false_sharing: 0.192
  far_translation: 1.18
  fork: 1.96
  fork_each_thread: 1.96
  hyperbolic: 1.05
  hyperbolic_64: 0.996
  in_order_lane: 0.799
  index: 0.59
  int_divide: 1.09
  int_divide_64: 0.696
  int_multiply: 0.685
  integer: 0.492
  inverse_trig: 1.2
  inverse_trig_64: 1.09
  iteration: 0.163
  jam_arithmetic: 0.549
  jam_chain: 0.644
  jam_issue: 1.28
  jam_wait: 0.727
  learnt_surprise: 0.698
  library_lock: 0.835
  library_state: 0.835
  load_far: 1.89
  load_fixed: 0.473
  load_near: 0.407
  load_random: 2.17
  load_unit: 0.704
  log: 1.01
  log_64: 1.14
  loop_entry: 1.64
  migrated: 0.0283
  multiply: 0.385
  multiply_add: 0.359
  near_translation: 0.889
  neighbour_line: 0.835
  ordered: 0.835
  own_atomic: 1.59
  past_l1_jump: 1.02
  past_l1_random: 0.734
  past_l1_stream: 1.49
  past_l1_written: 0.817
  past_l2_jump: 0.577
  past_l2_random: 0.201
  past_l2_stream: 0.4
  past_l2_written: 0.283
  past_l3_eighth_jump: 0.294
  past_l3_eighth_random: 0.12
  past_l3_eighth_socket: 0.385
  past_l3_eighth_stream: 1.09
  past_l3_eighth_written: 0.305
  past_l3_half_jump: 0.461
  past_l3_half_random: 0.162
  past_l3_half_socket: 0.575
  past_l3_half_stream: 2.02
  past_l3_half_written: 0.36
  past_l3_jump: 2.69
  past_l3_random: 0.191
  past_l3_socket: 0.731
  past_l3_stream: 0.377
  past_l3_written: 0.39
  path: 0.557
  pow: 0.628
  pow_64: 0.98
  prefetch_sharing: 0.111
  real_issue: 0.981
  reduce: 2.54
  reload: 2.46
  remainder: 2.15
  remainder_64: 0.988
  root: 0.842
  root_64: 0.61
  round: 1.79
  round_call: 1.06
  scatter_shared: 0.0741
  select: 1.53
  shared_integer: 0.835
  shared_real: 2.28
  small_call: 1.37
  spilled: 0.718
  sqrt: 1.27
  sqrt_64: 1.31
  store_far: 2
  store_fixed: 0.202
  store_near: 1.45
  store_random: 0.974
  store_unit: 0.949
  surprise: 1.05
  swapping: 0.842
  trig: 1.06
  trig_64: 0.911
  uncollapse: 1.37
  unoptimised: 0.799
  vector_add: 0.75
  vector_compare: 1.68
  vector_const_divide: 2.37
  vector_convert: 0.581
  vector_divide: 1.11
  vector_entry: 0.277
  vector_erf: 0.968
  vector_exp: 0.985
  vector_extreme: 1.58
  vector_hyperbolic: 0.968
  vector_index: 3.04
  vector_int_multiply: 0.26
  vector_integer: 0.903
  vector_inverse_trig: 0.968
  vector_issue: 1.01
  vector_load_fixed: 0.258
  vector_load_near: 0.162
  vector_load_unit: 1.19
  vector_log: 0.867
  vector_multiply: 0.659
  vector_multiply_add: 1.49
  vector_pow: 1.72
  vector_root: 0.968
  vector_round: 0.923
  vector_select: 3.48
  vector_sqrt: 0.921
  vector_store_fixed: 0.799
  vector_store_near: 0.319
  vector_store_unit: 0.238
  vector_trig: 0.882
