version: 1
name: box
class: cpu
description: AMD EPYC, 2 CPUs, linux
source: loopcast devices detect, with cc (Debian 12.2.0-14+deb12u1) 12.2.0 -O3 -march=native -fopenmp. Cores, caches
  and memory are as the system reports them; rates and delays are from short timings; power is a guess.
cores: 2
threads_per_core: 1
clock: 2.46 GHz
vector: 256 bit
fp64: 41.8 GFLOP/s
fp32: 83.6 GFLOP/s
l1: 32 KiB
l2: 512 KiB
shared_cache: 8192 KiB
memory: 23.5 GiB
bandwidth: 30.7 GB/s
core_bandwidth: 15.7 GB/s
latency: 131 ns
launch: 0.58 us
power: 10 W
idle_power: 2.5 W
unverified: [power, idle_power]
calibration: loopcast calibrate, on 240 timings of box
tuning:
  add: 0.517
  atomic_integer: 0.379
  atomic_moved: 0.136
  atomic_queued: 0.44
  atomic_real: 1.08
  awkward_arithmetic: 0.41
  awkward_division: 0.196
  awkward_issue: 0.408
  awkward_library: 0.106
  barrier: 1.16
  branch: 0.239
  bulk_call: 2.39
  bulk_move: 0.925
  call: 1.24
  chain_add: 0.938
  chain_integer: 1.13
  chain_memory: 0.47
  chain_multiply: 0.732
  chain_slow: 0.828
  chase: 0.0107
  chunk: 3.12
  chunk_contended: 1.85
  cold_miss: 0.532
  compare: 2.17
  compound_choice: 0.475
  const_divide: 1.64
  convert: 0.741
  critical: 5.38
  crowded_arithmetic: 0.189
  crowded_division: 0.213
  crowded_issue: 0.0961
  crowded_library: 0.141
  declined: 1.4
  divide: 1.37
  divide_64: 1.2
  dynamic_start: 2.32
  erf: 0.497
  erf_64: 0.694
  exchange: 0.999
  exchanged: 0.466
  exit_surprise: 0.0202
  exp: 0.804
  exp_64: 1.12
  extreme: 0.592
  false_sharing: 0.223
  far_translation: 1.46
  fork: 1.82
  fork_each_thread: 1.82
  hyperbolic: 1.09
  hyperbolic_64: 1.03
  in_order_lane: 0.508
  index: 0.556
  int_divide: 2.5
  int_divide_64: 2.53
  int_multiply: 0.574
  integer: 0.338
  integer_choice: 0.208
  inverse_trig: 1.56
  inverse_trig_64: 0.912
  iteration: 0.07
  jam_arithmetic: 0.177
  jam_chain: 0.472
  jam_issue: 1.7
  jam_wait: 0.626
  learnt_surprise: 0.283
  library_lock: 1.09
  library_state: 1.09
  load_far: 1.27
  load_fixed: 0.529
  load_near: 0.303
  load_random: 1.52
  load_unit: 0.476
  log: 0.839
  log_64: 1.04
  loop_entry: 1.32
  migrated: 0.0189
  multiply: 0.203
  multiply_add: 0.325
  near_translation: 0.734
  neighbour_line: 1.09
  ordered: 1.09
  own_atomic: 2.96
  past_l1_jump: 0.899
  past_l1_random: 0.765
  past_l1_stream: 1.09
  past_l1_written: 0.77
  past_l2_jump: 0.456
  past_l2_random: 0.111
  past_l2_stream: 0.39
  past_l2_written: 0.143
  past_l3_eighth_jump: 0.233
  past_l3_eighth_random: 0.0595
  past_l3_eighth_socket: 0.236
  past_l3_eighth_stream: 1.38
  past_l3_eighth_written: 0.183
  past_l3_half_jump: 0.328
  past_l3_half_random: 0.0851
  past_l3_half_socket: 0.486
  past_l3_half_stream: 3.09
  past_l3_half_written: 0.234
  past_l3_jump: 2.27
  past_l3_random: 0.0984
  past_l3_socket: 1.44
  past_l3_stream: 0.231
  past_l3_written: 0.267
  path: 0.467
  pow: 0.566
  pow_64: 1.04
  prefetch_sharing: 0.0826
  real_choice: 0.248
  real_issue: 1.07
  reduce: 0.739
  reload: 2.94
  remainder: 2.14
  remainder_64: 0.623
  root: 0.831
  root_64: 0.671
  round: 1.66
  round_call: 0.839
  scatter_shared: 0.0461
  select: 1.12
  shared_integer: 1.09
  shared_real: 3.1
  small_call: 1.02
  spilled: 0.581
  sqrt: 1.96
  sqrt_64: 2.83
  store_far: 1.67
  store_fixed: 0.092
  store_near: 1.53
  store_random: 0.947
  store_unit: 0.562
  surprise: 1.79
  swapping: 0.949
  trig: 1.08
  trig_64: 0.811
  uncollapse: 1.16
  unoptimised: 0.616
  unrolled_scalar: 0.262
  vector_add: 0.404
  vector_compare: 1.94
  vector_const_divide: 2.43
  vector_convert: 0.325
  vector_divide: 1.76
  vector_entry: 0.194
  vector_erf: 1.11
  vector_exp: 0.91
  vector_extreme: 1.36
  vector_hyperbolic: 0.656
  vector_index: 2.78
  vector_int_multiply: 0.117
  vector_integer: 0.971
  vector_inverse_trig: 1.39
  vector_issue: 1.84
  vector_load_fixed: 0.0953
  vector_load_near: 0.037
  vector_load_unit: 1.29
  vector_log: 0.797
  vector_multiply: 0.337
  vector_multiply_add: 1.25
  vector_pow: 1.69
  vector_root: 0.622
  vector_round: 0.562
  vector_select: 3.02
  vector_sqrt: 1.45
  vector_store_fixed: 0.538
  vector_store_near: 0.156
  vector_store_unit: 0.111
  vector_trig: 0.622
