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
  add: 2.62
  atomic_integer: 0.195
  atomic_moved: 0.0927
  atomic_queued: 0.161
  atomic_real: 0.517
  awkward_arithmetic: 1.15
  awkward_division: 0.184
  awkward_issue: 0.124
  awkward_library: 1.16
  barrier: 1.5
  branch: 0.361
  call: 1.82
  chain_add: 0.99
  chain_integer: 1.22
  chain_memory: 0.64
  chain_multiply: 0.92
  chain_slow: 1.06
  chase: 0.0703
  chunk: 2.51
  chunk_contended: 1.63
  compare: 1.11
  const_divide: 1.33
  convert: 0.976
  crowded_arithmetic: 0.161
  crowded_division: 0.145
  crowded_issue: 0.149
  crowded_library: 0.245
  divide: 0.971
  divide_64: 0.871
  dynamic_start: 3.03
  erf: 0.837
  erf_64: 0.979
  exchange: 0.89
  exchanged: 0.206
  exit_surprise: 0.163
  exp: 1.43
  exp_64: 1.36
  extreme: 0.766
  false_sharing: 0.189
  far_translation: 1.15
  fork: 1.88
  fork_each_thread: 1.88
  hyperbolic: 1.08
  hyperbolic_64: 1.03
  index: 0.709
  int_divide: 1.09
  int_divide_64: 0.596
  int_multiply: 0.857
  integer: 0.426
  inverse_trig: 1.49
  inverse_trig_64: 1.05
  iteration: 0.312
  learnt_surprise: 3.37
  load_far: 2.31
  load_fixed: 0.821
  load_near: 0.442
  load_random: 2
  load_unit: 0.505
  log: 1.06
  log_64: 1.09
  loop_entry: 1.52
  migrated: 0.0394
  multiply: 0.496
  multiply_add: 0.363
  near_translation: 0.951
  past_l1_jump: 0.666
  past_l1_random: 0.293
  past_l1_stream: 1.05
  past_l1_written: 0.776
  past_l2_jump: 0.531
  past_l2_random: 0.279
  past_l2_stream: 0.392
  past_l2_written: 0.509
  past_l3_eighth_jump: 0.331
  past_l3_eighth_random: 0.186
  past_l3_eighth_socket: 0.498
  past_l3_eighth_stream: 1.31
  past_l3_eighth_written: 0.485
  past_l3_half_jump: 0.739
  past_l3_half_random: 0.25
  past_l3_half_socket: 0.699
  past_l3_half_stream: 0.708
  past_l3_half_written: 0.516
  past_l3_jump: 2.17
  past_l3_random: 0.283
  past_l3_socket: 1.06
  past_l3_stream: 0.699
  past_l3_written: 0.526
  path: 0.45
  pow: 0.699
  pow_64: 1.01
  prefetch_sharing: 0.118
  real_issue: 0.433
  reduce: 1.93
  reload: 2.82
  remainder: 3.2
  remainder_64: 1.9
  root: 1.06
  root_64: 0.614
  round: 2.21
  round_call: 1.16
  scatter_shared: 0.151
  select: 1.74
  sqrt: 1.28
  sqrt_64: 1.99
  store_far: 2.63
  store_fixed: 0.356
  store_near: 1.82
  store_random: 1.02
  store_unit: 1.52
  surprise: 0.801
  swapping: 0.89
  trig: 1.11
  trig_64: 0.912
  uncollapse: 1.48
  vector_add: 1.16
  vector_compare: 5.93
  vector_const_divide: 1.24
  vector_convert: 0.887
  vector_divide: 0.964
  vector_entry: 0.238
  vector_extreme: 1.29
  vector_index: 3.29
  vector_int_multiply: 0.356
  vector_integer: 0.776
  vector_issue: 1.1
  vector_load_fixed: 0.847
  vector_load_near: 0.233
  vector_load_unit: 0.949
  vector_multiply: 1.01
  vector_multiply_add: 1.66
  vector_round: 1.32
  vector_select: 7.47
  vector_store_fixed: 0.911
  vector_store_near: 0.812
  vector_store_unit: 0.512
