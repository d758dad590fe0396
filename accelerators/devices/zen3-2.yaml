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
calibration: loopcast calibrate, on 16300 timings of zen3-2
tuning:
  add: 2.65
  atomic_integer: 0.173
  atomic_moved: 0.0897
  atomic_queued: 0.152
  atomic_real: 0.526
  awkward_arithmetic: 1.17
  awkward_division: 0.184
  awkward_issue: 0.127
  awkward_library: 1.17
  barrier: 1.48
  branch: 0.363
  call: 1.83
  chain_add: 1
  chain_integer: 1.25
  chain_memory: 0.688
  chain_multiply: 0.922
  chain_slow: 0.993
  chase: 0.0725
  chunk: 2.5
  chunk_contended: 1.62
  compare: 1.07
  const_divide: 1.39
  convert: 0.974
  crowded_arithmetic: 0.161
  crowded_division: 0.141
  crowded_issue: 0.147
  crowded_library: 0.246
  divide: 0.979
  divide_64: 0.867
  dynamic_start: 3.06
  erf: 0.85
  erf_64: 0.99
  exchange: 0.876
  exchanged: 0.197
  exit_surprise: 0.163
  exp: 1.44
  exp_64: 1.38
  extreme: 0.758
  false_sharing: 0.182
  far_translation: 1.15
  fork: 1.87
  fork_each_thread: 1.87
  hyperbolic: 1.09
  hyperbolic_64: 1.07
  index: 0.639
  int_divide: 1.08
  int_divide_64: 0.611
  int_multiply: 0.82
  integer: 0.388
  inverse_trig: 1.51
  inverse_trig_64: 1.08
  iteration: 0.309
  learnt_surprise: 8.32
  load_far: 2.31
  load_fixed: 0.906
  load_near: 0.434
  load_random: 2.06
  load_unit: 0.515
  log: 1.07
  log_64: 1.09
  loop_entry: 1.54
  migrated: 0.039
  multiply: 0.491
  multiply_add: 0.355
  near_translation: 0.952
  past_l1_jump: 0.666
  past_l1_random: 0.292
  past_l1_stream: 1.05
  past_l1_written: 0.772
  past_l2_jump: 0.536
  past_l2_random: 0.277
  past_l2_stream: 0.39
  past_l2_written: 0.508
  past_l3_eighth_jump: 0.329
  past_l3_eighth_random: 0.188
  past_l3_eighth_socket: 0.501
  past_l3_eighth_stream: 1.31
  past_l3_eighth_written: 0.481
  past_l3_half_jump: 0.694
  past_l3_half_random: 0.25
  past_l3_half_socket: 0.69
  past_l3_half_stream: 0.71
  past_l3_half_written: 0.51
  past_l3_jump: 2.17
  past_l3_random: 0.282
  past_l3_socket: 1.06
  past_l3_stream: 0.697
  past_l3_written: 0.523
  path: 0.417
  pow: 0.713
  pow_64: 1.02
  prefetch_sharing: 0.113
  real_issue: 0.426
  reduce: 1.87
  reload: 3.71
  remainder: 3.21
  remainder_64: 1.92
  root: 1.08
  root_64: 0.644
  round: 2.17
  round_call: 1.17
  scatter_shared: 0.141
  select: 1.79
  sqrt: 1.28
  sqrt_64: 2.01
  store_far: 2.59
  store_fixed: 0.362
  store_near: 1.91
  store_random: 1.02
  store_unit: 1.36
  surprise: 0.205
  swapping: 0.876
  trig: 1.12
  trig_64: 0.895
  uncollapse: 1.48
  vector_add: 1.13
  vector_compare: 4.47
  vector_const_divide: 1.16
  vector_convert: 0.867
  vector_divide: 1.02
  vector_entry: 0.242
  vector_extreme: 1.25
  vector_index: 3.51
  vector_int_multiply: 0.387
  vector_integer: 0.754
  vector_issue: 1.05
  vector_load_fixed: 0.92
  vector_load_near: 0.231
  vector_load_unit: 1.01
  vector_multiply: 1
  vector_multiply_add: 1.61
  vector_round: 1.28
  vector_select: 8.74
  vector_store_fixed: 0.924
  vector_store_near: 0.838
  vector_store_unit: 0.536
