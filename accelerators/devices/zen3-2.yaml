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
calibration: loopcast calibrate, on 28484 timings of zen3-2
tuning:
  add: 1.28
  atomic_integer: 0.225
  atomic_moved: 0.118
  atomic_queued: 0.202
  atomic_real: 0.65
  awkward_arithmetic: 0.678
  awkward_division: 0.163
  awkward_issue: 0.199
  awkward_library: 0.558
  barrier: 2.08
  branch: 0.322
  call: 1.64
  chain_add: 0.906
  chain_integer: 1.1
  chain_memory: 0.65
  chain_multiply: 0.91
  chain_slow: 1.03
  chase: 0.0542
  chunk: 2.6
  chunk_contended: 1.69
  cold_miss: 0.729
  compare: 2.2
  const_divide: 1.5
  convert: 1.04
  critical: 3.47
  crowded_arithmetic: 0.203
  crowded_division: 0.135
  crowded_issue: 0.147
  crowded_library: 0.234
  declined: 1.39
  divide: 0.84
  divide_64: 0.851
  dynamic_start: 3.45
  erf: 0.718
  erf_64: 1.02
  exchange: 0.884
  exchanged: 0.313
  exit_surprise: 0.135
  exp: 1.27
  exp_64: 1.29
  extreme: 0.68
  false_sharing: 0.2
  far_translation: 1.19
  fork: 1.98
  fork_each_thread: 1.98
  hyperbolic: 1.07
  hyperbolic_64: 0.975
  in_order_lane: 0.867
  index: 0.688
  int_divide: 1.1
  int_divide_64: 0.695
  int_multiply: 0.69
  integer: 0.459
  inverse_trig: 1.26
  inverse_trig_64: 1.07
  iteration: 0.254
  jam_arithmetic: 0.698
  jam_chain: 0.752
  jam_issue: 1.29
  jam_wait: 0.752
  learnt_surprise: 1.39
  library_lock: 0.846
  library_state: 0.846
  load_far: 1.98
  load_fixed: 0.555
  load_near: 0.454
  load_random: 2.3
  load_unit: 0.657
  log: 0.98
  log_64: 1.13
  loop_entry: 1.52
  migrated: 0.0418
  multiply: 0.469
  multiply_add: 0.467
  near_translation: 0.909
  neighbour_line: 0.846
  ordered: 0.846
  own_atomic: 1.1
  past_l1_jump: 0.928
  past_l1_random: 0.539
  past_l1_stream: 1.41
  past_l1_written: 0.776
  past_l2_jump: 0.555
  past_l2_random: 0.278
  past_l2_stream: 0.407
  past_l2_written: 0.383
  past_l3_eighth_jump: 0.311
  past_l3_eighth_random: 0.178
  past_l3_eighth_socket: 0.403
  past_l3_eighth_stream: 1.09
  past_l3_eighth_written: 0.405
  past_l3_half_jump: 0.545
  past_l3_half_random: 0.238
  past_l3_half_socket: 0.7
  past_l3_half_stream: 1.51
  past_l3_half_written: 0.47
  past_l3_jump: 2.22
  past_l3_random: 0.27
  past_l3_socket: 0.822
  past_l3_stream: 0.538
  past_l3_written: 0.485
  path: 0.552
  pow: 0.62
  pow_64: 0.987
  prefetch_sharing: 0.134
  real_issue: 0.791
  reduce: 2.15
  reload: 2.56
  remainder: 2.38
  remainder_64: 0.982
  root: 0.926
  root_64: 0.611
  round: 1.45
  round_call: 1.06
  scatter_shared: 0.119
  select: 1.57
  shared_integer: 0.846
  shared_real: 1.92
  small_call: 1.34
  spilled: 0.797
  sqrt: 1.34
  sqrt_64: 1.44
  store_far: 2.11
  store_fixed: 0.292
  store_near: 1.61
  store_random: 1.02
  store_unit: 1.02
  surprise: 1.01
  swapping: 0.884
  trig: 1.09
  trig_64: 0.909
  uncollapse: 1.41
  unoptimised: 0.867
  vector_add: 0.95
  vector_compare: 1.59
  vector_const_divide: 1.88
  vector_convert: 0.772
  vector_divide: 1.12
  vector_entry: 0.297
  vector_erf: 0.965
  vector_exp: 1.08
  vector_extreme: 1.51
  vector_hyperbolic: 0.965
  vector_index: 2.7
  vector_int_multiply: 0.354
  vector_integer: 0.838
  vector_inverse_trig: 0.965
  vector_issue: 0.897
  vector_load_fixed: 0.416
  vector_load_near: 0.226
  vector_load_unit: 1.31
  vector_log: 0.849
  vector_multiply: 0.819
  vector_multiply_add: 1.23
  vector_pow: 1.19
  vector_root: 0.965
  vector_round: 1.04
  vector_select: 4.24
  vector_sqrt: 0.875
  vector_store_fixed: 0.867
  vector_store_near: 0.441
  vector_store_unit: 0.372
  vector_trig: 1.2
