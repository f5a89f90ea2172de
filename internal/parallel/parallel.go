// Package parallel spreads work over all cores, and keeps its results in order.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns what a function makes of each item.
func Map[In, Out any](items []In, of func(In) Out) []Out {
	results := make([]Out, len(items))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(len(items), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
				results[i] = of(items[i])
			}
		})
	}
	workers.Wait()
	return results
}
