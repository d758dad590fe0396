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
  add: 1.84
  atomic_integer: 1.57
  atomic_moved: 0.152
  atomic_queued: 0.583
  atomic_real: 1.26
  awkward_arithmetic: 1.7
  awkward_division: 0.184
  awkward_issue: 0.168
  awkward_library: 0.209
  barrier: 0.987
  branch: 0.401
  bulk_call: 2.96
  bulk_move: 0.903
  call: 1.54
  chain_add: 0.79
  chain_integer: 1.85
  chain_memory: 0.244
  chain_multiply: 1.12
  chain_slow: 2
  chase: 0.0178
  chunk: 1.45
  chunk_contended: 1
  cold_miss: 0.728
  compare: 2.24
  compound_choice: 2.42
  const_divide: 1.62
  convert: 1.05
  critical: 9.01
  crowded_arithmetic: 0.914
  crowded_division: 1.05
  crowded_issue: 0.616
  crowded_library: 0.638
  declined: 1
  divide: 0.926
  divide_64: 0.995
  dynamic_start: 1.42
  erf: 0.647
  erf_64: 1.21
  exchange: 1.28
  exchanged: 0.377
  exit_surprise: 0.0236
  exp: 1.02
  exp_64: 0.802
  extreme: 4.15
  false_sharing: 1.32
  far_translation: 1.2
  fork: 1.86
  fork_each_thread: 0.366
  hyperbolic: 1.69
  hyperbolic_64: 1.24
  in_order_lane: 0.743
  index: 0.468
  int_divide: 1.59
  int_divide_64: 0.771
  int_multiply: 0.824
  integer: 0.218
  integer_choice: 0.161
  inverse_trig: 1.59
  inverse_trig_64: 1.04
  iteration: 0.087
  jam_arithmetic: 1.1
  jam_chain: 0.648
  jam_issue: 1.53
  jam_wait: 1.26
  learnt_surprise: 0.425
  library_lock: 1
  library_state: 1
  load_far: 1.2
  load_fixed: 0.944
  load_near: 0.327
  load_random: 1.71
  load_unit: 0.433
  log: 1.23
  log_64: 1.01
  loop_entry: 1.66
  migrated: 0.0399
  multiply: 0.411
  multiply_add: 0.522
  near_translation: 1.2
  neighbour_line: 1
  ordered: 1
  own_atomic: 4.34
  past_l1_jump: 2.23
  past_l1_random: 0.369
  past_l1_stream: 1.63
  past_l1_written: 4.94
  past_l2_jump: 2.32
  past_l2_random: 0.186
  past_l2_stream: 1.23
  past_l2_written: 0.369
  past_l3_eighth_jump: 0.462
  past_l3_eighth_random: 0.0744
  past_l3_eighth_socket: 2.31
  past_l3_eighth_stream: 6.14
  past_l3_eighth_written: 0.296
  past_l3_half_jump: 0.51
  past_l3_half_random: 0.108
  past_l3_half_socket: 0.796
  past_l3_half_stream: 1.1
  past_l3_half_written: 0.331
  past_l3_jump: 2.02
  past_l3_random: 0.137
  past_l3_socket: 0.978
  past_l3_stream: 0.27
  past_l3_written: 0.364
  path: 0.603
  pow: 0.627
  pow_64: 0.929
  prefetch_sharing: 0.182
  real_choice: 0.316
  real_issue: 0.962
  reduce: 5.59
  reload: 3.88
  remainder: 1.31
  remainder_64: 0.33
  root: 0.811
  root_64: 0.677
  round: 4.7
  round_call: 1.1
  scatter_shared: 0.0715
  select: 0.968
  shared_integer: 1
  shared_real: 5.17
  small_call: 1.32
  spilled: 0.758
  sqrt: 1.26
  sqrt_64: 1.4
  store_far: 2.86
  store_fixed: 0.131
  store_near: 3.96
  store_random: 0.856
  store_unit: 0.674
  surprise: 1.34
  swapping: 1.17
  trig: 1.06
  trig_64: 1.13
  uncollapse: 3.03
  unoptimised: 0.79
  unrolled_scalar: 0.339
  vector_add: 1.1
  vector_compare: 14.5
  vector_const_divide: 2.38
  vector_convert: 0.987
  vector_divide: 2.26
  vector_entry: 0.194
  vector_erf: 1.1
  vector_exp: 1.02
  vector_extreme: 5.91
  vector_hyperbolic: 0.902
  vector_index: 8.25
  vector_int_multiply: 0.184
  vector_integer: 0.686
  vector_inverse_trig: 1.21
  vector_issue: 1.24
  vector_load_fixed: 0.144
  vector_load_near: 0.0804
  vector_load_unit: 0.897
  vector_log: 0.902
  vector_multiply: 0.934
  vector_multiply_add: 3.21
  vector_pow: 1.87
  vector_root: 0.902
  vector_round: 1.68
  vector_select: 7.7
  vector_sqrt: 1.28
  vector_store_fixed: 0.731
  vector_store_near: 0.269
  vector_store_unit: 0.148
  vector_trig: 0.77
