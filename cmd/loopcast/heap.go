package main

import (
	"os"
	"runtime/debug"
)

func userTunesHeap() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }

// ballast is never touched, so it takes no memory, but the collector waits until as much again has been used.
var ballast []byte

// collectLess trades about 200 MB for time. A limit would have the collector run without pause once a large program passes it.
func collectLess() {
	if !userTunesHeap() && ballast == nil {
		ballast = make([]byte, 200<<20)
	}
}

// collectMore trades time for memory, in a command whose heap is mostly rows that it must keep.
func collectMore(rows int) {
	if !userTunesHeap() && rows > 200_000 {
		debug.SetGCPercent(10)
	}
}
