package main

import (
	"math"
	"runtime"
	"runtime/debug"
)

// Most of what a run allocates is syntax trees that it keeps, so collecting early gains little and costs a fifth of
// the time. The first collection is put off, which spares an ordinary configuration any, and later ones are rarer.
func init() {
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(256 << 20)
	runtime.AddCleanup(new(*int), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, 150)
}
