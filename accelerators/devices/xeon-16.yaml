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
  add: 2.03
  atomic_integer: 1.46
  atomic_moved: 0.149
  atomic_queued: 0.582
  atomic_real: 1.17
  awkward_arithmetic: 1.77
  awkward_division: 0.22
  awkward_issue: 0.173
  awkward_library: 0.769
  barrier: 1.26
  branch: 0.452
  call: 1.48
  chain_add: 0.788
  chain_integer: 1.97
  chain_memory: 0.255
  chain_multiply: 1.12
  chain_slow: 2.01
  chase: 0.0582
  chunk: 1.38
  chunk_contended: 1.1
  cold_miss: 0.851
  compare: 1.7
  const_divide: 1.24
  convert: 0.988
  critical: 3.01
  crowded_arithmetic: 0.801
  crowded_division: 1.12
  crowded_issue: 0.669
  crowded_library: 0.662
  declined: 0.988
  divide: 0.912
  divide_64: 0.961
  dynamic_start: 1.42
  erf: 0.675
  erf_64: 1.22
  exchange: 1.08
  exchanged: 0.352
  exit_surprise: 0.0701
  exp: 1.01
  exp_64: 0.791
  extreme: 4.25
  false_sharing: 1.29
  far_translation: 1.17
  fork: 1.87
  fork_each_thread: 0.35
  hyperbolic: 1.65
  hyperbolic_64: 1.23
  in_order_lane: 0.918
  index: 0.431
  int_divide: 1.53
  int_divide_64: 0.559
  int_multiply: 0.831
  integer: 0.18
  inverse_trig: 1.58
  inverse_trig_64: 1.01
  iteration: 0.184
  jam_arithmetic: 1.35
  jam_chain: 0.858
  jam_issue: 1.09
  jam_wait: 1.27
  learnt_surprise: 2.42
  library_lock: 1.51
  library_state: 1.51
  load_far: 1.17
  load_fixed: 1.02
  load_near: 0.388
  load_random: 1.73
  load_unit: 0.326
  log: 1.24
  log_64: 0.985
  loop_entry: 1.58
  migrated: 0.0736
  multiply: 0.462
  multiply_add: 0.495
  near_translation: 1.23
  neighbour_line: 1.51
  ordered: 1.51
  own_atomic: 1.64
  past_l1_jump: 2.05
  past_l1_random: 0.247
  past_l1_stream: 1.62
  past_l1_written: 5.41
  past_l2_jump: 2.29
  past_l2_random: 0.285
  past_l2_stream: 1.08
  past_l2_written: 0.864
  past_l3_eighth_jump: 0.636
  past_l3_eighth_random: 0.144
  past_l3_eighth_socket: 2.87
  past_l3_eighth_stream: 6.25
  past_l3_eighth_written: 0.534
  past_l3_half_jump: 0.633
  past_l3_half_random: 0.193
  past_l3_half_socket: 0.784
  past_l3_half_stream: 0.618
  past_l3_half_written: 0.491
  past_l3_jump: 1.22
  past_l3_random: 0.261
  past_l3_socket: 0.612
  past_l3_stream: 0.389
  past_l3_written: 0.495
  path: 0.597
  pow: 0.599
  pow_64: 0.92
  prefetch_sharing: 0.271
  real_issue: 0.967
  reduce: 5.81
  reload: 3.78
  remainder: 1.29
  remainder_64: 0.313
  root: 0.799
  root_64: 0.653
  round: 3.39
  round_call: 1.08
  scatter_shared: 0.134
  select: 1.49
  shared_integer: 1.51
  shared_real: 2.19
  small_call: 1.08
  spilled: 0.888
  sqrt: 1.23
  sqrt_64: 1.37
  store_far: 2.96
  store_fixed: 0.282
  store_near: 3.98
  store_random: 0.882
  store_unit: 0.532
  surprise: 1.49
  swapping: 1.08
  trig: 1.05
  trig_64: 1.12
  uncollapse: 3
  unoptimised: 0.918
  vector_add: 1.47
  vector_compare: 4.73
  vector_const_divide: 1.49
  vector_convert: 1.41
  vector_divide: 2.33
  vector_entry: 0.218
  vector_erf: 0.986
  vector_exp: 0.986
  vector_extreme: 2.9
  vector_hyperbolic: 0.986
  vector_index: 8.12
  vector_int_multiply: 0.438
  vector_integer: 0.594
  vector_inverse_trig: 0.986
  vector_issue: 0.992
  vector_load_fixed: 0.433
  vector_load_near: 0.238
  vector_load_unit: 0.844
  vector_log: 0.897
  vector_multiply: 1.27
  vector_multiply_add: 2.5
  vector_pow: 1.08
  vector_root: 0.986
  vector_round: 1.86
  vector_select: 8.09
  vector_sqrt: 1.17
  vector_store_fixed: 0.918
  vector_store_near: 0.782
  vector_store_unit: 0.322
  vector_trig: 1.08
