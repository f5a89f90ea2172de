package main

import "runtime/debug"

// Nearly all that a run allocates is syntax trees that it keeps, so collecting often gains little and costs a fifth
// of the time. The limit makes the collector work harder again before a very large configuration takes a gigabyte.
func init() {
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(800 << 20)
}
