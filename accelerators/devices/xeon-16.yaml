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
  add: 1.95
  atomic_integer: 1.67
  atomic_moved: 0.138
  atomic_queued: 0.581
  atomic_real: 1.28
  awkward_arithmetic: 1.72
  awkward_division: 0.202
  awkward_issue: 0.181
  awkward_library: 0.53
  barrier: 1.55
  branch: 0.381
  call: 1.5
  chain_add: 0.791
  chain_integer: 1.97
  chain_memory: 0.229
  chain_multiply: 1.12
  chain_slow: 2.02
  chase: 0.0374
  chunk: 1.41
  chunk_contended: 1.05
  cold_miss: 0.784
  compare: 1.91
  const_divide: 1.33
  convert: 0.999
  critical: 4.94
  crowded_arithmetic: 0.868
  crowded_division: 1.12
  crowded_issue: 0.669
  crowded_library: 0.661
  declined: 1.1
  divide: 0.915
  divide_64: 0.967
  dynamic_start: 1.44
  erf: 0.669
  erf_64: 1.22
  exchange: 1.11
  exchanged: 0.348
  exit_surprise: 0.049
  exp: 1.01
  exp_64: 0.792
  extreme: 4.33
  false_sharing: 1.29
  far_translation: 1.17
  fork: 1.87
  fork_each_thread: 0.352
  hyperbolic: 1.65
  hyperbolic_64: 1.23
  in_order_lane: 0.87
  index: 0.413
  int_divide: 1.52
  int_divide_64: 0.551
  int_multiply: 0.838
  integer: 0.185
  inverse_trig: 1.58
  inverse_trig_64: 1.02
  iteration: 0.135
  jam_arithmetic: 1.27
  jam_chain: 0.768
  jam_issue: 1.21
  jam_wait: 1.3
  learnt_surprise: 1.38
  library_lock: 1.55
  library_state: 1.55
  load_far: 1.16
  load_fixed: 1
  load_near: 0.35
  load_random: 1.73
  load_unit: 0.346
  log: 1.24
  log_64: 0.987
  loop_entry: 1.62
  migrated: 0.0596
  multiply: 0.435
  multiply_add: 0.477
  near_translation: 1.2
  neighbour_line: 1.55
  ordered: 1.55
  own_atomic: 2.26
  past_l1_jump: 2.07
  past_l1_random: 0.269
  past_l1_stream: 1.63
  past_l1_written: 5.75
  past_l2_jump: 2.35
  past_l2_random: 0.235
  past_l2_stream: 1.09
  past_l2_written: 0.643
  past_l3_eighth_jump: 0.585
  past_l3_eighth_random: 0.107
  past_l3_eighth_socket: 2.89
  past_l3_eighth_stream: 6.21
  past_l3_eighth_written: 0.429
  past_l3_half_jump: 0.578
  past_l3_half_random: 0.15
  past_l3_half_socket: 0.739
  past_l3_half_stream: 0.738
  past_l3_half_written: 0.419
  past_l3_jump: 1.46
  past_l3_random: 0.199
  past_l3_socket: 0.601
  past_l3_stream: 0.324
  past_l3_written: 0.434
  path: 0.6
  pow: 0.596
  pow_64: 0.919
  prefetch_sharing: 0.235
  real_issue: 1
  reduce: 5.8
  reload: 3.74
  remainder: 1.28
  remainder_64: 0.298
  root: 0.745
  root_64: 0.653
  round: 3.98
  round_call: 1.1
  scatter_shared: 0.102
  select: 1.51
  shared_integer: 1.55
  shared_real: 3.1
  small_call: 1.2
  spilled: 0.83
  sqrt: 1.22
  sqrt_64: 1.34
  store_far: 3
  store_fixed: 0.21
  store_near: 4.01
  store_random: 0.844
  store_unit: 0.532
  surprise: 1.64
  swapping: 1.11
  trig: 1.05
  trig_64: 1.12
  uncollapse: 3
  unoptimised: 0.87
  vector_add: 1.38
  vector_compare: 9.83
  vector_const_divide: 1.84
  vector_convert: 1.29
  vector_divide: 2.26
  vector_entry: 0.198
  vector_erf: 1
  vector_exp: 1
  vector_extreme: 4.11
  vector_hyperbolic: 1
  vector_index: 8.54
  vector_int_multiply: 0.323
  vector_integer: 0.606
  vector_inverse_trig: 1
  vector_issue: 0.977
  vector_load_fixed: 0.297
  vector_load_near: 0.177
  vector_load_unit: 0.778
  vector_log: 0.88
  vector_multiply: 1.15
  vector_multiply_add: 2.89
  vector_pow: 1.4
  vector_root: 1
  vector_round: 1.89
  vector_select: 7.78
  vector_sqrt: 1.18
  vector_store_fixed: 0.87
  vector_store_near: 0.571
  vector_store_unit: 0.236
  vector_trig: 1
