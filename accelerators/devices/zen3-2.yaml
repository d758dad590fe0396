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
  add: 0.734
  atomic_integer: 0.263
  atomic_moved: 0.118
  atomic_queued: 0.205
  atomic_real: 0.737
  awkward_arithmetic: 0.487
  awkward_division: 0.143
  awkward_issue: 0.228
  awkward_library: 0.296
  barrier: 2.2
  branch: 0.216
  call: 1.58
  chain_add: 0.911
  chain_integer: 1
  chain_memory: 0.442
  chain_multiply: 0.907
  chain_slow: 1.05
  chase: 0.0238
  chunk: 2.64
  chunk_contended: 1.48
  cold_miss: 0.574
  compare: 2.67
  const_divide: 1.6
  convert: 1.01
  critical: 4.15
  crowded_arithmetic: 0.25
  crowded_division: 0.172
  crowded_issue: 0.16
  crowded_library: 0.237
  declined: 1.54
  divide: 0.854
  divide_64: 0.854
  dynamic_start: 3.55
  erf: 0.698
  erf_64: 1.08
  exchange: 0.852
  exchanged: 0.271
  exit_surprise: 0.0405
  exp: 1.24
  exp_64: 1.28
  extreme: 0.689
  false_sharing: 0.195
  far_translation: 1.18
  fork: 1.96
  fork_each_thread: 1.96
  hyperbolic: 1.05
  hyperbolic_64: 0.995
  in_order_lane: 0.761
  index: 0.567
  int_divide: 1.09
  int_divide_64: 0.693
  int_multiply: 0.693
  integer: 0.508
  inverse_trig: 1.2
  inverse_trig_64: 1.09
  iteration: 0.12
  jam_arithmetic: 0.531
  jam_chain: 0.592
  jam_issue: 1.3
  jam_wait: 0.743
  learnt_surprise: 0.485
  library_lock: 0.785
  library_state: 0.785
  load_far: 1.86
  load_fixed: 0.458
  load_near: 0.376
  load_random: 2.12
  load_unit: 0.704
  log: 1.01
  log_64: 1.14
  loop_entry: 1.68
  migrated: 0.0226
  multiply: 0.313
  multiply_add: 0.311
  near_translation: 0.876
  neighbour_line: 0.785
  ordered: 0.785
  own_atomic: 1.73
  past_l1_jump: 1.02
  past_l1_random: 0.801
  past_l1_stream: 1.5
  past_l1_written: 0.892
  past_l2_jump: 0.585
  past_l2_random: 0.163
  past_l2_stream: 0.399
  past_l2_written: 0.238
  past_l3_eighth_jump: 0.287
  past_l3_eighth_random: 0.0867
  past_l3_eighth_socket: 0.382
  past_l3_eighth_stream: 1.07
  past_l3_eighth_written: 0.253
  past_l3_half_jump: 0.419
  past_l3_half_random: 0.122
  past_l3_half_socket: 0.524
  past_l3_half_stream: 2.2
  past_l3_half_written: 0.303
  past_l3_jump: 2.95
  past_l3_random: 0.144
  past_l3_socket: 0.741
  past_l3_stream: 0.297
  past_l3_written: 0.335
  path: 0.557
  pow: 0.627
  pow_64: 0.979
  prefetch_sharing: 0.0931
  real_issue: 1.05
  reduce: 2.61
  reload: 2.46
  remainder: 2.14
  remainder_64: 0.976
  root: 0.838
  root_64: 0.61
  round: 2.04
  round_call: 1.08
  scatter_shared: 0.0532
  select: 1.53
  shared_integer: 0.785
  shared_real: 2.4
  small_call: 1.4
  spilled: 0.675
  sqrt: 1.26
  sqrt_64: 1.3
  store_far: 2.02
  store_fixed: 0.157
  store_near: 1.45
  store_random: 0.905
  store_unit: 0.954
  surprise: 1.09
  swapping: 0.852
  trig: 1.06
  trig_64: 0.911
  uncollapse: 1.37
  unoptimised: 0.761
  vector_add: 0.627
  vector_compare: 2.01
  vector_const_divide: 2.43
  vector_convert: 0.513
  vector_divide: 1.11
  vector_entry: 0.252
  vector_erf: 0.98
  vector_exp: 0.974
  vector_extreme: 1.72
  vector_hyperbolic: 0.98
  vector_index: 3.17
  vector_int_multiply: 0.21
  vector_integer: 0.904
  vector_inverse_trig: 0.98
  vector_issue: 1.06
  vector_load_fixed: 0.196
  vector_load_near: 0.128
  vector_load_unit: 1.17
  vector_log: 0.854
  vector_multiply: 0.577
  vector_multiply_add: 1.56
  vector_pow: 1.86
  vector_root: 0.98
  vector_round: 0.867
  vector_select: 3.45
  vector_sqrt: 0.914
  vector_store_fixed: 0.761
  vector_store_near: 0.274
  vector_store_unit: 0.184
  vector_trig: 0.822
