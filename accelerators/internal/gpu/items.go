package gpu

import "github.com/loopcast/loopcast/internal/estimate/cost"

// item declares a tunable cost. Its factor is from defaults, or else 1.
func item(name string, term cost.Term) cost.Item {
	factor, listed := defaults[name]
	if !listed {
		factor = 1
	}
	return cost.NewItem(cost.GPU, name, term, factor)
}

var (
	launch          = item("launch", cost.Overhead)
	argument        = item("argument", cost.Overhead)
	teamStart       = item("team_start", cost.Scheduling)
	threadStart     = item("thread_start", cost.Scheduling)
	reduction       = item("reduction", cost.ReductionTerm)
	reducedVariable = item("reduced_variable", cost.ReductionTerm)
	reducedTeam     = item("reduced_team", cost.ReductionTerm)

	allocation       = item("allocation", cost.Allocation)
	driverAllocation = item("driver_allocation", cost.Allocation)
	largeAllocation  = item("large_allocation", cost.Allocation)
	allocatedPage    = item("allocated_page", cost.Allocation)
	copyTo           = item("copy_to", cost.Copying)
	copyFrom         = item("copy_from", cost.Copying)
	smallBytesTo     = item("small_bytes_to", cost.Copying)
	smallBytesFrom   = item("small_bytes_from", cost.Copying)
	bytesTo          = item("bytes_to", cost.Copying)
	bytesFrom        = item("bytes_from", cost.Copying)
	streamed         = item("streamed", cost.Copying)

	singleArithmetic = item("single_arithmetic", cost.Arithmetic)
	doubleArithmetic = item("double_arithmetic", cost.Arithmetic)

	// Each kind of instruction takes an issue slot, and makes its own thread wait.
	issueItems, waitItems           = operationItems()
	accessIssue, accessWait         = pair("access")
	localIssue, localWait           = pair("local")
	branchIssue, branchWait         = pair("branch")
	sharedIssue, sharedWait         = pair("shared_iteration")
	uncollapseIssue, uncollapseWait = pair("uncollapse")
	iterationIssue, iterationWait   = pair("iteration")

	chain              = item("chain", cost.ChainTerm)
	hitWait            = item("hit_wait", cost.ChainTerm)
	replayWait         = item("replay_wait", cost.ChainTerm)
	storeWait          = item("store_wait", cost.ChainTerm)
	indirectWait       = item("indirect_wait", cost.ChainTerm)
	missWait           = item("miss_wait", cost.ChainTerm)
	overlappedMissWait = item("overlapped_miss_wait", cost.ChainTerm)
	memoryWait         = item("memory_wait", cost.ChainTerm)
	streamingWait      = item("streaming_wait", cost.ChainTerm)
	atomicWait         = item("atomic_wait", cost.ChainTerm)

	requests          = item("requests", cost.Cache)
	corePort          = item("core_port", cost.Cache)
	sectorLoads       = item("sector_loads", cost.Cache)
	sectorStores      = item("sector_stores", cost.Cache)
	memoryTraffic     = item("memory_traffic", cost.MemoryTerm)
	wholeSectorStores = item("whole_sector_stores", cost.Cache)
	streamingTraffic  = item("streaming_traffic", cost.MemoryTerm)
	atomicRate        = item("atomic_rate", cost.Contention)
	atomicQueue       = item("atomic_queue", cost.Contention)
)

func pair(name string) (issue, wait cost.Item) {
	return item(name+"_issue", cost.Issue), item(name+"_wait", cost.ChainTerm)
}

// operationItems groups the operations, since a GPU's timings tell few of them apart.
func operationItems() (issue, wait [cost.Ops][2]cost.Item) {
	for _, group := range []struct {
		name        string
		first, last cost.Op
	}{
		{"real", cost.Add, cost.Convert}, {"integer", cost.Select, cost.ConstDivide}, {"index", cost.Index, cost.Index},
		{"divide", cost.Divide, cost.Sqrt}, {"int_divide", cost.IntDivide, cost.IntDivide}, {"exp_log", cost.Exp, cost.Log},
		{"trig", cost.Trig, cost.Trig}, {"library", cost.Pow, cost.Call},
	} {
		for width, suffix := range [...]string{"", "_64"} {
			issued, waited := pair(group.name + suffix)
			for op := group.first; op <= group.last; op++ {
				issue[op][width], wait[op][width] = issued, waited
			}
		}
	}
	return issue, wait
}
