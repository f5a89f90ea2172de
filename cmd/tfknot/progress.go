package main

import (
	"cmp"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/modules"
	"github.com/tfknot/tfknot/internal/result"
)

// showProgress keeps one line on a terminal's stderr up to date once a check has run for a while.
// Call done before writing anything else.
func showProgress(opts *check.Options) (done func()) {
	const delay, interval = 500 * time.Millisecond, 100 * time.Millisecond
	if !isTerminal(os.Stderr) || os.Getenv("TERM") == "dumb" {
		return func() {}
	}
	if opts.Cache == nil {
		opts.Cache = config.NewCache(opts.Machine)
	}
	var stage atomic.Pointer[string]
	stage.Store(new("Starting"))
	opts.Progress = func(text string) { stage.Store(&text) }
	cache, store, stop, stopped := opts.Cache, opts.Modules, make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for wait, erase := delay, ""; ; wait, erase = interval, "\r"+ansi.EraseLineRight {
			select {
			case <-stop:
				fmt.Fprint(os.Stderr, erase)
				return
			case <-time.After(wait):
				line := fmt.Sprintf("%s... (%d files read)", cmp.Or(fetching(store), *stage.Load()), cache.Parsed())
				if width, _, _ := term.GetSize(int(os.Stderr.Fd())); width > 0 { // a line that wraps cannot be erased
					line = ansi.Truncate(line, width-1, "")
				}
				fmt.Fprint(os.Stderr, erase, line)
			}
		}
	}()
	return func() {
		close(stop)
		<-stopped
	}
}

// fetching says what a store is waiting for, if anything.
func fetching(store *modules.Store) string {
	if busy := store.Busy(); len(busy) > 0 {
		return result.Say("Fetching %s", result.Names(busy, 1)).Plain()
	}
	return ""
}
