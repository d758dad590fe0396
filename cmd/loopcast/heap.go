package main

import (
	"os"
	"runtime/debug"
)

func userTunesHeap() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }

// collectLess trades memory for time, in a command whose heap stays small.
func collectLess() {
	if !userTunesHeap() {
		debug.SetGCPercent(800)
		debug.SetMemoryLimit(300 << 20)
	}
}

// collectMore trades time for memory, in a command whose heap is mostly rows that it must keep.
func collectMore(rows int) {
	if !userTunesHeap() && rows > 200_000 {
		debug.SetGCPercent(10)
	}
}
