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
  atomic_queued: 0.58
  atomic_real: 0.992
  awkward_arithmetic: 1.78
  awkward_division: 0.256
  awkward_issue: 0.164
  awkward_library: 1.08
  barrier: 1.01
  branch: 0.556
  call: 1.38
  chain_add: 0.781
  chain_integer: 2
  chain_memory: 0.295
  chain_multiply: 1.12
  chain_slow: 2.01
  chase: 0.106
  chunk: 1.36
  chunk_contended: 1.14
  compare: 1.46
  const_divide: 1.18
  convert: 1.01
  crowded_arithmetic: 0.616
  crowded_division: 1.08
  crowded_issue: 0.655
  crowded_library: 0.647
  divide: 0.952
  divide_64: 0.964
  dynamic_start: 1.39
  erf: 0.719
  erf_64: 1.23
  exchange: 1.1
  exchanged: 0.355
  exit_surprise: 0.116
  exp: 1.04
  exp_64: 0.804
  extreme: 4.17
  false_sharing: 1.28
  far_translation: 1.2
  fork: 1.87
  fork_each_thread: 0.356
  hyperbolic: 1.69
  hyperbolic_64: 1.26
  index: 0.466
  int_divide: 1.55
  int_divide_64: 0.597
  int_multiply: 0.832
  integer: 0.188
  inverse_trig: 1.61
  inverse_trig_64: 1.03
  iteration: 0.268
  learnt_surprise: 5.45
  load_far: 1.17
  load_fixed: 1.04
  load_near: 0.481
  load_random: 1.58
  load_unit: 0.322
  log: 1.27
  log_64: 0.988
  loop_entry: 1.49
  migrated: 0.0997
  multiply: 0.548
  multiply_add: 0.533
  near_translation: 1.24
  past_l1_jump: 1.98
  past_l1_random: 0.26
  past_l1_stream: 1.57
  past_l1_written: 4.45
  past_l2_jump: 2.12
  past_l2_random: 0.366
  past_l2_stream: 1.12
  past_l2_written: 1.14
  past_l3_eighth_jump: 0.778
  past_l3_eighth_random: 0.215
  past_l3_eighth_socket: 2.81
  past_l3_eighth_stream: 6.21
  past_l3_eighth_written: 0.693
  past_l3_half_jump: 0.735
  past_l3_half_random: 0.277
  past_l3_half_socket: 0.825
  past_l3_half_stream: 0.535
  past_l3_half_written: 0.606
  past_l3_jump: 0.953
  past_l3_random: 0.369
  past_l3_socket: 0.65
  past_l3_stream: 0.476
  past_l3_written: 0.6
  path: 0.556
  pow: 0.646
  pow_64: 0.925
  prefetch_sharing: 0.33
  real_issue: 0.934
  reduce: 5.69
  reload: 3.9
  remainder: 1.31
  remainder_64: 0.394
  root: 0.874
  root_64: 0.655
  round: 3.03
  round_call: 1.08
  scatter_shared: 0.177
  select: 1.42
  sqrt: 1.21
  sqrt_64: 1.45
  store_far: 2.84
  store_fixed: 0.414
  store_near: 3.83
  store_random: 0.907
  store_unit: 0.562
  surprise: 1.06
  swapping: 1.1
  trig: 1.06
  trig_64: 1.12
  uncollapse: 3.02
  vector_add: 1.45
  vector_compare: 3.23
  vector_const_divide: 1.13
  vector_convert: 1.5
  vector_divide: 2.37
  vector_entry: 0.284
  vector_extreme: 2.23
  vector_index: 7.08
  vector_int_multiply: 0.659
  vector_integer: 0.601
  vector_issue: 1.24
  vector_load_fixed: 0.654
  vector_load_near: 0.383
  vector_load_unit: 0.961
  vector_multiply: 1.43
  vector_multiply_add: 2.4
  vector_round: 1.82
  vector_select: 8.08
  vector_store_fixed: 0.997
  vector_store_near: 1.1
  vector_store_unit: 0.487
