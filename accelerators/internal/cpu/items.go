package cpu

import (
	"github.com/loopcast/loopcast/internal/estimate/cost"
)

// item declares a tunable cost. Its factor is the default one, or else 1.
func item(name string, term cost.Term) cost.Item {
	factor, listed := factors["default"][name]
	if !listed {
		factor = 1
	}
	return cost.NewItem(cost.CPU, name, term, factor)
}

var (
	call           = item("call", cost.Overhead)
	fork           = item("fork", cost.Overhead)
	forkEach       = item("fork_each_thread", cost.Overhead)
	declined       = item("declined", cost.Overhead)
	barrier        = item("barrier", cost.Overhead)
	reduce         = item("reduce", cost.ReductionTerm)
	dynamicStart   = item("dynamic_start", cost.Scheduling)
	chunk          = item("chunk", cost.Scheduling)
	chunkContended = item("chunk_contended", cost.Scheduling)
	swapping       = item("swapping", cost.Copying)

	// unoptimised is for each node of the syntax tree, which at -O0 is about an instruction.
	unoptimised = item("unoptimised", cost.Issue)
	// spilled is the wait for a variable that each iteration stores and the next loads.
	spilled = item("spilled", cost.ChainTerm)
	// smallCall is that of a function which could have been an instruction.
	smallCall      = item("small_call", cost.Library)
	inOrderLane    = item("in_order_lane", cost.Issue)
	iteration      = item("iteration", cost.Issue)
	entry          = item("loop_entry", cost.Issue)
	vectorEntry    = item("vector_entry", cost.Issue)
	uncollapse     = item("uncollapse", cost.Issue)
	reload         = item("reload", cost.Issue)
	realIssue      = item("real_issue", cost.Issue)
	vectorIssue    = item("vector_issue", cost.Issue)
	branch         = item("branch", cost.Issue)
	surprise       = item("surprise", cost.Branching)
	learntSurprise = item("learnt_surprise", cost.Branching)
	exitSurprise   = item("exit_surprise", cost.Branching)

	choiceItems = [cost.ChoiceKinds]cost.Item{item("integer_choice", cost.Branching), item("real_choice", cost.Branching), item("compound_choice", cost.Branching)}
	// unrolledScalar is part of the scalar cost of a loop that can run on vectors only once those in it are unrolled.
	unrolledScalar = item("unrolled_scalar", cost.Issue)
	// bulkMove and bulkCall are for a loop that has become a call of memset or memcpy.
	bulkMove, bulkCall = item("bulk_move", cost.Issue), item("bulk_call", cost.Issue)

	path       = item("path", cost.ChainTerm)
	chase      = item("chase", cost.ChainTerm)
	chainItems = [...]cost.Item{item("chain_add", cost.ChainTerm), item("chain_multiply", cost.ChainTerm), item("chain_slow", cost.ChainTerm),
		item("chain_integer", cost.ChainTerm), item("chain_memory", cost.ChainTerm)}

	jamArithmetic   = item("jam_arithmetic", cost.Arithmetic)
	jamIssue        = item("jam_issue", cost.Issue)
	jamChain        = item("jam_chain", cost.ChainTerm)
	jamWait         = item("jam_wait", cost.Cache)
	coldMiss        = item("cold_miss", cost.MemoryTerm)
	nearTranslation = item("near_translation", cost.Cache)
	farTranslation  = item("far_translation", cost.MemoryTerm)
	exchanged       = item("exchanged", cost.Contention)
	migrated        = item("migrated", cost.Contention)
	atomicInteger   = item("atomic_integer", cost.Contention)
	atomicReal      = item("atomic_real", cost.Contention)
	atomicMoved     = item("atomic_moved", cost.Contention)
	atomicQueued    = item("atomic_queued", cost.Contention)
	scatterShared   = item("scatter_shared", cost.Contention)
	falseSharing    = item("false_sharing", cost.Contention)
	prefetchSharing = item("prefetch_sharing", cost.Contention)

	scalarItems, vectorItems                                 = operationItems()
	loadItems, storeItems, vectorLoadItems, vectorStoreItems = accessItems()
	trafficItems, writebackItems, socketItems                = levelItems()
	// awkwardItems add a part of the scalar cost to loops that may not really be vectorised.
	awkwardItems = termItems("awkward_")
	// crowdedItems add what busy neighbours cost: shared cores, and a lower clock.
	crowdedItems = termItems("crowded_")
)

func termOf(op cost.Op) cost.Term {
	switch {
	case op >= cost.Exp:
		return cost.Library
	case op >= cost.Divide:
		return cost.Division
	case op <= cost.Convert:
		return cost.Arithmetic
	}
	return cost.Issue
}

func operationItems() (scalar [cost.Ops][2]cost.Item, vector [cost.Ops]cost.Item) {
	for op := range cost.Ops {
		name := cost.OpNames[op]
		scalar[op][0] = item(name, termOf(op))
		scalar[op][1], vector[op] = scalar[op][0], scalar[op][0]
		if op >= cost.Divide && op < cost.RoundCall {
			scalar[op][1] = item(name+"_64", termOf(op))
		}
		if op <= cost.Erf && op != cost.IntDivide {
			vector[op] = item("vector_"+name, termOf(op))
		}
	}
	return scalar, vector
}

func accessItems() (load, store, vectorLoad, vectorStore [cost.Patterns]cost.Item) {
	for p, name := range cost.PatternNames {
		load[p], store[p] = item("load_"+name, cost.Issue), item("store_"+name, cost.Issue)
		if vectorLoad[p], vectorStore[p] = load[p], store[p]; cost.Pattern(p) <= cost.Near {
			vectorLoad[p], vectorStore[p] = item("vector_load_"+name, cost.Issue), item("vector_store_"+name, cost.Issue)
		}
	}
	return load, store, vectorLoad, vectorStore
}

func levelItems() (traffic [levels][3]cost.Item, writeback [levels]cost.Item, socket [levels - 2]cost.Item) {
	for level, name := range [levels]string{"l1", "l2", "l3_eighth", "l3_half", "l3"} {
		term := cost.Cache
		if level >= 2 {
			term = cost.MemoryTerm
			socket[level-2] = item("past_"+name+"_socket", term)
		}
		for i, pattern := range [...]string{"stream", "jump", "random"} {
			traffic[level][i] = item("past_"+name+"_"+pattern, term)
		}
		writeback[level] = item("past_"+name+"_written", term)
	}
	return traffic, writeback, socket
}

func termItems(prefix string) (items [cost.Terms]cost.Item) {
	for _, term := range [...]cost.Term{cost.Arithmetic, cost.Issue, cost.Division, cost.Library} {
		items[term] = item(prefix+cost.TermNames[term], term)
	}
	return items
}
