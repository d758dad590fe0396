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
  add: 0.62
  atomic_integer: 0.233
  atomic_moved: 0.125
  atomic_queued: 0.205
  atomic_real: 0.718
  awkward_arithmetic: 0.516
  awkward_division: 0.128
  awkward_issue: 0.218
  awkward_library: 0.145
  barrier: 2.12
  branch: 0.208
  bulk_call: 2.83
  bulk_move: 0.902
  call: 1.63
  chain_add: 0.91
  chain_integer: 0.982
  chain_memory: 0.492
  chain_multiply: 0.908
  chain_slow: 1.04
  chase: 0.0131
  chunk: 2.64
  chunk_contended: 1.61
  cold_miss: 0.477
  compare: 2.83
  compound_choice: 0.357
  const_divide: 1.7
  convert: 1.02
  critical: 4.26
  crowded_arithmetic: 0.261
  crowded_division: 0.137
  crowded_issue: 0.144
  crowded_library: 0.225
  declined: 1
  divide: 0.892
  divide_64: 0.872
  dynamic_start: 3.53
  erf: 0.701
  erf_64: 1.09
  exchange: 0.935
  exchanged: 0.321
  exit_surprise: 0.0158
  exp: 1.25
  exp_64: 1.3
  extreme: 0.635
  false_sharing: 0.189
  far_translation: 1.18
  fork: 1.98
  fork_each_thread: 1.98
  hyperbolic: 1.07
  hyperbolic_64: 1.01
  in_order_lane: 0.634
  index: 0.647
  int_divide: 1.1
  int_divide_64: 0.733
  int_multiply: 0.694
  integer: 0.52
  integer_choice: 0.198
  inverse_trig: 1.22
  inverse_trig_64: 1.11
  iteration: 0.0754
  jam_arithmetic: 0.505
  jam_chain: 0.516
  jam_issue: 1.33
  jam_wait: 0.705
  learnt_surprise: 0.2
  library_lock: 1
  library_state: 1
  load_far: 1.88
  load_fixed: 0.457
  load_near: 0.347
  load_random: 2.06
  load_unit: 0.744
  log: 1.03
  log_64: 1.15
  loop_entry: 1.68
  migrated: 0.0152
  multiply: 0.258
  multiply_add: 0.31
  near_translation: 0.851
  neighbour_line: 1
  ordered: 1
  own_atomic: 1.99
  past_l1_jump: 1.05
  past_l1_random: 0.938
  past_l1_stream: 1.47
  past_l1_written: 0.796
  past_l2_jump: 0.588
  past_l2_random: 0.119
  past_l2_stream: 0.443
  past_l2_written: 0.162
  past_l3_eighth_jump: 0.268
  past_l3_eighth_random: 0.0534
  past_l3_eighth_socket: 0.246
  past_l3_eighth_stream: 1.14
  past_l3_eighth_written: 0.169
  past_l3_half_jump: 0.354
  past_l3_half_random: 0.078
  past_l3_half_socket: 0.436
  past_l3_half_stream: 2.41
  past_l3_half_written: 0.215
  past_l3_jump: 3.29
  past_l3_random: 0.0899
  past_l3_socket: 0.914
  past_l3_stream: 0.205
  past_l3_written: 0.248
  path: 0.533
  pow: 0.654
  pow_64: 0.993
  prefetch_sharing: 0.0685
  real_choice: 0.205
  real_issue: 1.11
  reduce: 1.61
  reload: 2.57
  remainder: 2.19
  remainder_64: 1.01
  root: 0.858
  root_64: 0.625
  round: 2.32
  round_call: 1.07
  scatter_shared: 0.0335
  select: 1.33
  shared_integer: 1
  shared_real: 2.6
  small_call: 1.43
  spilled: 0.624
  sqrt: 1.26
  sqrt_64: 1.33
  store_far: 2
  store_fixed: 0.102
  store_near: 1.43
  store_random: 0.816
  store_unit: 0.866
  surprise: 1
  swapping: 0.851
  trig: 1.07
  trig_64: 0.921
  uncollapse: 1.37
  unoptimised: 0.675
  unrolled_scalar: 0.224
  vector_add: 0.538
  vector_compare: 2.49
  vector_const_divide: 2.49
  vector_convert: 0.406
  vector_divide: 1.14
  vector_entry: 0.251
  vector_erf: 1.07
  vector_exp: 0.929
  vector_extreme: 1.91
  vector_hyperbolic: 0.874
  vector_index: 3.07
  vector_int_multiply: 0.132
  vector_integer: 0.905
  vector_inverse_trig: 1.17
  vector_issue: 1.15
  vector_load_fixed: 0.105
  vector_load_near: 0.0637
  vector_load_unit: 1.19
  vector_log: 0.854
  vector_multiply: 0.467
  vector_multiply_add: 1.27
  vector_pow: 1.96
  vector_root: 0.874
  vector_round: 0.734
  vector_select: 3.36
  vector_sqrt: 0.882
  vector_store_fixed: 0.584
  vector_store_near: 0.17
  vector_store_unit: 0.119
  vector_trig: 0.662
