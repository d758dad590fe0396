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
  add: 1.96
  atomic_integer: 1.82
  atomic_moved: 0.134
  atomic_queued: 0.583
  atomic_real: 1.33
  awkward_arithmetic: 1.72
  awkward_division: 0.193
  awkward_issue: 0.155
  awkward_library: 0.398
  barrier: 1.62
  branch: 0.434
  bulk_call: 2.81
  bulk_move: 0.907
  call: 1.49
  chain_add: 0.79
  chain_integer: 1.86
  chain_memory: 0.213
  chain_multiply: 1.12
  chain_slow: 2
  chase: 0.0265
  chunk: 1.45
  chunk_contended: 0.981
  cold_miss: 0.725
  compare: 1.9
  compound_choice: 2.48
  const_divide: 1.42
  convert: 1.02
  critical: 6.36
  crowded_arithmetic: 0.917
  crowded_division: 1.12
  crowded_issue: 0.636
  crowded_library: 0.661
  declined: 1.17
  divide: 0.905
  divide_64: 0.973
  dynamic_start: 1.44
  erf: 0.66
  erf_64: 1.22
  exchange: 1.08
  exchanged: 0.345
  exit_surprise: 0.0291
  exp: 1.01
  exp_64: 0.793
  extreme: 4.29
  false_sharing: 1.31
  far_translation: 1.16
  fork: 1.86
  fork_each_thread: 0.35
  hyperbolic: 1.67
  hyperbolic_64: 1.22
  in_order_lane: 0.835
  index: 0.419
  int_divide: 1.53
  int_divide_64: 0.584
  int_multiply: 0.85
  integer: 0.182
  integer_choice: 0.246
  inverse_trig: 1.58
  inverse_trig_64: 1.03
  iteration: 0.11
  jam_arithmetic: 1.23
  jam_chain: 0.691
  jam_issue: 1.34
  jam_wait: 1.26
  learnt_surprise: 0.666
  library_lock: 1.55
  library_state: 1.55
  load_far: 1.18
  load_fixed: 0.998
  load_near: 0.333
  load_random: 1.79
  load_unit: 0.392
  log: 1.23
  log_64: 0.992
  loop_entry: 1.69
  migrated: 0.0489
  multiply: 0.414
  multiply_add: 0.461
  near_translation: 1.22
  neighbour_line: 1.55
  ordered: 1.55
  own_atomic: 2.83
  past_l1_jump: 2.1
  past_l1_random: 0.278
  past_l1_stream: 1.61
  past_l1_written: 5.84
  past_l2_jump: 2.42
  past_l2_random: 0.201
  past_l2_stream: 1.08
  past_l2_written: 0.499
  past_l3_eighth_jump: 0.555
  past_l3_eighth_random: 0.084
  past_l3_eighth_socket: 2.93
  past_l3_eighth_stream: 6.13
  past_l3_eighth_written: 0.355
  past_l3_half_jump: 0.53
  past_l3_half_random: 0.122
  past_l3_half_socket: 0.69
  past_l3_half_stream: 0.836
  past_l3_half_written: 0.365
  past_l3_jump: 1.65
  past_l3_random: 0.159
  past_l3_socket: 0.607
  past_l3_stream: 0.276
  past_l3_written: 0.382
  path: 0.601
  pow: 0.608
  pow_64: 0.921
  prefetch_sharing: 0.216
  real_choice: 0.493
  real_issue: 0.952
  reduce: 5.86
  reload: 3.84
  remainder: 1.27
  remainder_64: 0.291
  root: 0.718
  root_64: 0.654
  round: 4.41
  round_call: 1.09
  scatter_shared: 0.0804
  select: 1.03
  shared_integer: 1.55
  shared_real: 3.81
  small_call: 1.29
  spilled: 0.773
  sqrt: 1.25
  sqrt_64: 1.36
  store_far: 2.97
  store_fixed: 0.167
  store_near: 4.13
  store_random: 0.81
  store_unit: 0.615
  surprise: 1.28
  swapping: 1.08
  trig: 1.05
  trig_64: 1.12
  uncollapse: 3.03
  unoptimised: 0.835
  unrolled_scalar: 0.615
  vector_add: 1.3
  vector_compare: 17.5
  vector_const_divide: 2.12
  vector_convert: 1.17
  vector_divide: 2.19
  vector_entry: 0.183
  vector_erf: 0.995
  vector_exp: 0.995
  vector_extreme: 5.64
  vector_hyperbolic: 0.995
  vector_index: 8.68
  vector_int_multiply: 0.256
  vector_integer: 0.635
  vector_inverse_trig: 0.995
  vector_issue: 0.919
  vector_load_fixed: 0.223
  vector_load_near: 0.137
  vector_load_unit: 0.755
  vector_log: 0.866
  vector_multiply: 1.04
  vector_multiply_add: 2.96
  vector_pow: 1.59
  vector_root: 0.995
  vector_round: 1.91
  vector_select: 7.69
  vector_sqrt: 1.18
  vector_store_fixed: 0.835
  vector_store_near: 0.455
  vector_store_unit: 0.189
  vector_trig: 0.906
