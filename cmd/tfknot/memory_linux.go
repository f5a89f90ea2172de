package main

import (
	"runtime"
	"syscall"
)

// useHugePages asks for huge pages under the next bytes that the heap takes. Where Linux gives them only on request,
// page faults are otherwise a third of a run. The block is never touched, and the collection frees it for the heap to use.
func useHugePages(size int) {
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // a kernel that refuses is only slower
	runtime.GC()
}
