package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Much of what a run allocates is syntax trees that it keeps, so frequent collections cost a third of the time and gain little.
const (
	// leastRoom is how much the heap may grow before the first collection, and between those of a small run.
	leastRoom = 190 << 20
	// budget is what the heap stays within, for as long as that leaves room to work.
	budget = 515 << 20
)

// prepareHeap makes the runtime collect when the heap reaches a size, and no longer whenever it has doubled.
// It leaves the runtime alone if GOGC or GOMEMLIMIT is set.
func prepareHeap() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	paceCollections()
}

// paceCollections sets the size for the next collection. It runs again after each.
func paceCollections() {
	kept := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(kept)
	debug.SetMemoryLimit(heapLimit(int64(kept[0].Value.Uint64()))) //nolint:gosec // no heap has 2^63 bytes
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollections() }, struct{}{})
}

// heapLimit returns the size at which to collect next, given how much the last collection kept.
func heapLimit(kept int64) int64 {
	if kept > budget*3/4 {
		return kept * 9 / 4 // within the budget, it would do little but collect
	}
	return min(max(kept+leastRoom, 5*kept), budget)
}
