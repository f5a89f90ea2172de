//go:build !linux

package main

// useHugePages does nothing, as only Linux gives huge pages on request.
func useHugePages(int) {}
