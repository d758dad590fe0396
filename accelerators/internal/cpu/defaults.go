package cpu

// defaults holds the factors of a CPU that has not been calibrated: the geometric
// means of those fitted to xeon-16 and zen3-2. Forks follow the device file alone.
var defaults = map[string]float64{
	"add": 2, "atomic_integer": 0.37, "atomic_moved": 0.15, "atomic_queued": 0.31, "atomic_real": 0.56,
	"awkward_arithmetic": 1.3, "awkward_division": 0.22, "awkward_issue": 0.17, "awkward_library": 1.1, "barrier": 1.1,
	"branch": 0.57, "call": 1.4, "chain_add": 0.88, "chain_integer": 1.6, "chain_memory": 0.58, "chain_slow": 1.4,
	"chase": 0.18, "chunk": 1.8, "chunk_contended": 1.4, "compare": 1.4, "const_divide": 1.2, "crowded_arithmetic": 0.18,
	"crowded_division": 0.16, "crowded_issue": 0.15, "crowded_library": 0.24, "divide_64": 0.92, "dynamic_start": 1.9,
	"erf": 0.83, "erf_64": 1.1, "exchanged": 0.3, "exit_surprise": 0.28, "exp": 1.2, "exp_64": 1.1, "extreme": 1.6,
	"false_sharing": 0.47, "far_translation": 1.2, "hyperbolic": 1.3, "hyperbolic_64": 1.2, "index": 0.65, "int_divide": 1.3,
	"int_divide_64": 0.68, "int_multiply": 0.8, "integer": 0.35, "inverse_trig": 1.5, "iteration": 0.45,
	"learnt_surprise": 7.2, "load_far": 1.5, "load_fixed": 0.87, "load_near": 0.62, "load_random": 1.4, "load_unit": 0.47,
	"log": 1.2, "loop_entry": 1.3, "migrated": 0.11, "multiply": 0.7, "multiply_add": 0.59, "past_l1_jump": 1.1,
	"past_l1_random": 0.42, "past_l1_stream": 1.2, "past_l1_written": 1.3, "past_l2_random": 0.45, "past_l2_stream": 0.77,
	"past_l2_written": 0.84, "past_l3_eighth_jump": 0.63, "past_l3_eighth_random": 0.36, "past_l3_eighth_socket": 1.1,
	"past_l3_eighth_stream": 2.3, "past_l3_eighth_written": 0.73, "past_l3_half_jump": 0.81, "past_l3_half_random": 0.44,
	"past_l3_half_socket": 0.85, "past_l3_half_stream": 0.78, "past_l3_half_written": 0.71, "past_l3_jump": 1.2,
	"past_l3_random": 0.51, "past_l3_socket": 0.84, "past_l3_stream": 0.71, "past_l3_written": 0.71, "path": 0.5, "pow": 0.72,
	"prefetch_sharing": 0.26, "real_issue": 0.67, "reduce": 2.2, "reload": 4.2, "remainder": 1.9, "remainder_64": 0.92,
	"root_64": 0.69, "round": 1.8, "round_call": 1.1, "scatter_shared": 0.22, "select": 1.4, "sqrt": 1.2, "sqrt_64": 1.7,
	"store_far": 2.1, "store_fixed": 0.57, "store_near": 2.1, "store_unit": 0.91, "surprise": 0.45, "trig": 1.1,
	"uncollapse": 2.1, "vector_add": 1.3, "vector_compare": 1.9, "vector_const_divide": 1.1, "vector_convert": 1.2,
	"vector_divide": 1.6, "vector_entry": 0.42, "vector_extreme": 1.5, "vector_index": 2.9, "vector_int_multiply": 0.74,
	"vector_integer": 0.74, "vector_issue": 1.2, "vector_load_fixed": 0.86, "vector_load_near": 0.51, "vector_load_unit": 1.2,
	"vector_multiply": 1.3, "vector_multiply_add": 1.7, "vector_round": 1.4, "vector_select": 5.5, "vector_store_unit": 0.7,
}
