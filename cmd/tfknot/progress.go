package main

import (
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/config"
)

// showProgress keeps one line on a terminal's stderr up to date once a check has run for a while.
// Call done before writing anything else.
func showProgress(opts *check.Options) (done func()) {
	const delay, interval = 500 * time.Millisecond, 100 * time.Millisecond
	if !isTerminal(os.Stderr) || os.Getenv("TERM") == "dumb" {
		return func() {}
	}
	if opts.Cache == nil {
		opts.Cache = config.NewCache()
	}
	var stage atomic.Pointer[string]
	stage.Store(new("Starting"))
	opts.Progress = func(text string) { stage.Store(&text) }
	cache, stop, stopped := opts.Cache, make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for wait, erase := delay, ""; ; wait, erase = interval, "\r"+ansi.EraseLineRight {
			select {
			case <-stop:
				fmt.Fprint(os.Stderr, erase)
				return
			case <-time.After(wait):
				fmt.Fprintf(os.Stderr, "%s%s... (%d files read)", erase, *stage.Load(), cache.Parsed())
			}
		}
	}()
	return func() {
		close(stop)
		<-stopped
	}
}
