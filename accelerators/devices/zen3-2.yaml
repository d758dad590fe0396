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
  add: 0.662
  atomic_integer: 0.272
  atomic_moved: 0.119
  atomic_queued: 0.202
  atomic_real: 0.741
  awkward_arithmetic: 0.509
  awkward_division: 0.136
  awkward_issue: 0.2
  awkward_library: 0.223
  barrier: 2.21
  branch: 0.226
  bulk_call: 2.71
  bulk_move: 0.926
  call: 1.62
  chain_add: 0.909
  chain_integer: 0.976
  chain_memory: 0.396
  chain_multiply: 0.911
  chain_slow: 1.04
  chase: 0.0182
  chunk: 2.65
  chunk_contended: 1.33
  cold_miss: 0.523
  compare: 2.75
  compound_choice: 0.409
  const_divide: 1.67
  convert: 0.999
  critical: 4.2
  crowded_arithmetic: 0.265
  crowded_division: 0.173
  crowded_issue: 0.153
  crowded_library: 0.237
  declined: 1.63
  divide: 0.864
  divide_64: 0.853
  dynamic_start: 3.58
  erf: 0.706
  erf_64: 1.09
  exchange: 0.815
  exchanged: 0.258
  exit_surprise: 0.021
  exp: 1.24
  exp_64: 1.3
  extreme: 0.676
  false_sharing: 0.197
  far_translation: 1.17
  fork: 1.96
  fork_each_thread: 1.96
  hyperbolic: 1.06
  hyperbolic_64: 1
  in_order_lane: 0.722
  index: 0.572
  int_divide: 1.08
  int_divide_64: 0.698
  int_multiply: 0.701
  integer: 0.491
  integer_choice: 0.341
  inverse_trig: 1.21
  inverse_trig_64: 1.1
  iteration: 0.0968
  jam_arithmetic: 0.518
  jam_chain: 0.54
  jam_issue: 1.31
  jam_wait: 0.728
  learnt_surprise: 0.294
  library_lock: 0.745
  library_state: 0.745
  load_far: 1.88
  load_fixed: 0.464
  load_near: 0.348
  load_random: 2.16
  load_unit: 0.74
  log: 1.02
  log_64: 1.15
  loop_entry: 1.69
  migrated: 0.0191
  multiply: 0.259
  multiply_add: 0.276
  near_translation: 0.877
  neighbour_line: 0.745
  ordered: 0.745
  own_atomic: 1.82
  past_l1_jump: 1.01
  past_l1_random: 0.839
  past_l1_stream: 1.5
  past_l1_written: 0.937
  past_l2_jump: 0.596
  past_l2_random: 0.137
  past_l2_stream: 0.402
  past_l2_written: 0.201
  past_l3_eighth_jump: 0.282
  past_l3_eighth_random: 0.0662
  past_l3_eighth_socket: 0.388
  past_l3_eighth_stream: 1.05
  past_l3_eighth_written: 0.214
  past_l3_half_jump: 0.383
  past_l3_half_random: 0.0973
  past_l3_half_socket: 0.479
  past_l3_half_stream: 2.32
  past_l3_half_written: 0.26
  past_l3_jump: 3.13
  past_l3_random: 0.115
  past_l3_socket: 0.763
  past_l3_stream: 0.242
  past_l3_written: 0.289
  path: 0.526
  pow: 0.65
  pow_64: 0.987
  prefetch_sharing: 0.0826
  real_choice: 0.339
  real_issue: 1.1
  reduce: 2.61
  reload: 2.54
  remainder: 2.14
  remainder_64: 0.977
  root: 0.844
  root_64: 0.617
  round: 2.18
  round_call: 1.07
  scatter_shared: 0.0405
  select: 1.31
  shared_integer: 0.745
  shared_real: 2.48
  small_call: 1.42
  spilled: 0.629
  sqrt: 1.26
  sqrt_64: 1.31
  store_far: 2.02
  store_fixed: 0.129
  store_near: 1.47
  store_random: 0.787
  store_unit: 0.879
  surprise: 0.98
  swapping: 0.815
  trig: 1.07
  trig_64: 0.916
  uncollapse: 1.37
  unoptimised: 0.722
  unrolled_scalar: 0.363
  vector_add: 0.566
  vector_compare: 2.5
  vector_const_divide: 2.44
  vector_convert: 0.454
  vector_divide: 1.12
  vector_entry: 0.239
  vector_erf: 0.976
  vector_exp: 0.935
  vector_extreme: 1.85
  vector_hyperbolic: 0.976
  vector_index: 3.38
  vector_int_multiply: 0.174
  vector_integer: 0.881
  vector_inverse_trig: 0.976
  vector_issue: 1.16
  vector_load_fixed: 0.145
  vector_load_near: 0.103
  vector_load_unit: 1.07
  vector_log: 0.851
  vector_multiply: 0.503
  vector_multiply_add: 1.36
  vector_pow: 1.86
  vector_root: 0.976
  vector_round: 0.823
  vector_select: 3.39
  vector_sqrt: 0.906
  vector_store_fixed: 0.669
  vector_store_near: 0.226
  vector_store_unit: 0.154
  vector_trig: 0.759
