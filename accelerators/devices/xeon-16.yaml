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
  atomic_integer: 1.15
  atomic_moved: 0.17
  atomic_queued: 0.582
  atomic_real: 0.991
  awkward_arithmetic: 1.78
  awkward_division: 0.256
  awkward_issue: 0.164
  awkward_library: 1.08
  barrier: 1
  branch: 0.553
  call: 1.37
  chain_add: 0.781
  chain_integer: 1.98
  chain_memory: 0.295
  chain_multiply: 1.12
  chain_slow: 2.01
  chase: 0.106
  chunk: 1.36
  chunk_contended: 1.14
  cold_miss: 0.959
  compare: 1.45
  const_divide: 1.18
  convert: 1.01
  critical: 1.41
  crowded_arithmetic: 0.609
  crowded_division: 1.08
  crowded_issue: 0.661
  crowded_library: 0.648
  declined: 0.913
  divide: 0.953
  divide_64: 0.965
  dynamic_start: 1.38
  erf: 0.716
  erf_64: 1.23
  exchange: 1.1
  exchanged: 0.354
  exit_surprise: 0.115
  exp: 1.04
  exp_64: 0.802
  extreme: 4.16
  false_sharing: 1.28
  far_translation: 1.2
  fork: 1.86
  fork_each_thread: 0.357
  hyperbolic: 1.68
  hyperbolic_64: 1.25
  in_order_lane: 0.995
  index: 0.461
  int_divide: 1.55
  int_divide_64: 0.601
  int_multiply: 0.83
  integer: 0.19
  inverse_trig: 1.61
  inverse_trig_64: 1.02
  iteration: 0.267
  jam_arithmetic: 1.31
  jam_chain: 0.964
  jam_issue: 0.995
  jam_wait: 1.36
  learnt_surprise: 5.08
  library_lock: 1.41
  library_state: 1.41
  load_far: 1.17
  load_fixed: 1.04
  load_near: 0.478
  load_random: 1.57
  load_unit: 0.318
  log: 1.27
  log_64: 0.987
  loop_entry: 1.49
  migrated: 0.1
  multiply: 0.549
  multiply_add: 0.531
  near_translation: 1.24
  neighbour_line: 1.41
  ordered: 1.41
  own_atomic: 1.41
  past_l1_jump: 1.98
  past_l1_random: 0.269
  past_l1_stream: 1.57
  past_l1_written: 4.49
  past_l2_jump: 2.24
  past_l2_random: 0.368
  past_l2_stream: 1.15
  past_l2_written: 1.16
  past_l3_eighth_jump: 0.767
  past_l3_eighth_random: 0.215
  past_l3_eighth_socket: 2.79
  past_l3_eighth_stream: 6.21
  past_l3_eighth_written: 0.693
  past_l3_half_jump: 0.734
  past_l3_half_random: 0.277
  past_l3_half_socket: 0.829
  past_l3_half_stream: 0.537
  past_l3_half_written: 0.606
  past_l3_jump: 0.954
  past_l3_random: 0.369
  past_l3_socket: 0.651
  past_l3_stream: 0.477
  past_l3_written: 0.601
  path: 0.562
  pow: 0.64
  pow_64: 0.925
  prefetch_sharing: 0.33
  real_issue: 0.935
  reduce: 5.73
  reload: 3.88
  remainder: 1.3
  remainder_64: 0.394
  root: 0.873
  root_64: 0.661
  round: 3.02
  round_call: 1.08
  scatter_shared: 0.177
  select: 1.43
  shared_integer: 1.41
  shared_real: 1.41
  small_call: 0.981
  spilled: 0.964
  sqrt: 1.21
  sqrt_64: 1.45
  store_far: 2.83
  store_fixed: 0.413
  store_near: 3.8
  store_random: 0.9
  store_unit: 0.56
  surprise: 1.1
  swapping: 1.1
  trig: 1.06
  trig_64: 1.13
  uncollapse: 3.02
  unoptimised: 0.995
  vector_add: 1.46
  vector_compare: 3.22
  vector_const_divide: 1.12
  vector_convert: 1.5
  vector_divide: 2.37
  vector_entry: 0.284
  vector_erf: 0.981
  vector_exp: 0.981
  vector_extreme: 2.23
  vector_hyperbolic: 0.981
  vector_index: 7.06
  vector_int_multiply: 0.663
  vector_integer: 0.595
  vector_inverse_trig: 0.981
  vector_issue: 1.22
  vector_load_fixed: 0.652
  vector_load_near: 0.382
  vector_load_unit: 0.96
  vector_log: 0.981
  vector_multiply: 1.43
  vector_multiply_add: 2.4
  vector_pow: 0.981
  vector_root: 0.981
  vector_round: 1.82
  vector_select: 8.03
  vector_sqrt: 1.26
  vector_store_fixed: 0.995
  vector_store_near: 1.1
  vector_store_unit: 0.476
  vector_trig: 0.981
