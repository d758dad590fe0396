package gpu

// defaults holds the factors of a GPU that has not been calibrated: those fitted to
// h100-sxm, but for streaming_traffic, which is from a published triad on a V100.
// Launches, reductions and copies follow the device file alone.
var defaults = map[string]float64{
	"access_issue": 3.3, "access_wait": 0.4, "atomic_queue": 0.29, "atomic_rate": 0.21, "branch_issue": 1.7, "branch_wait": 13,
	"chain": 0.6, "core_port": 0.52, "divide_64_issue": 1.8, "divide_64_wait": 3.9, "divide_issue": 1.4, "divide_wait": 3.8,
	"exchange": 0.88, "exp_log_64_issue": 1.6, "exp_log_64_wait": 6.3, "exp_log_issue": 1.7, "exp_log_wait": 0.92,
	"hit_wait": 0.3, "index_64_issue": 1.7, "index_64_wait": 0.9, "index_issue": 1.5, "index_wait": 0.62,
	"indirect_wait": 0.14, "int_divide_64_issue": 1.6, "int_divide_64_wait": 1.4, "int_divide_issue": 1.5,
	"int_divide_wait": 2.1, "integer_64_issue": 1.2, "integer_64_wait": 1.1, "iteration_issue": 1.5, "iteration_wait": 1.1,
	"library_64_issue": 2.2, "library_64_wait": 1.5, "library_issue": 1.5, "library_wait": 1.6, "local_issue": 2.1,
	"local_wait": 1.4, "memory_traffic": 1.6, "memory_wait": 3.5, "miss_wait": 1.5, "overlapped_miss_wait": 0.4,
	"real_64_issue": 2.1, "real_64_wait": 0.85, "real_issue": 1.6, "real_wait": 0.64, "replay_wait": 2.9, "requests": 0.46,
	"sector_loads": 0.29, "sector_stores": 3.4, "shared_iteration_issue": 2, "shared_iteration_wait": 1.1,
	"single_arithmetic": 0.91, "store_wait": 1.6, "streaming_traffic": 1.1, "streaming_wait": 1.7, "team_start": 0.27,
	"thread_start": 0.27, "trig_64_issue": 2.4, "trig_64_wait": 2.3, "trig_issue": 1.5, "trig_wait": 2.2,
	"uncollapse_issue": 2.9, "uncollapse_wait": 1.1, "whole_sector_stores": 0.77,
}
