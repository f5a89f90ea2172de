// Package check is the one pipeline. Analyze decides what a folder is, reads it, and finds its cycles and findings.
// The Analysis that it returns never changes, and works out fixes on demand.
package check

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/modules"
	"github.com/tfknot/tfknot/internal/units"
)

// Request says what to analyze.
type Request struct {
	Selection
	Options
	Want Want
}

// Want is what a command needs. All but EachRoot are about one folder.
type Want int

const (
	// EachRoot is every selected root, and the graph between them.
	EachRoot Want = iota
	// OneGraph is the folder's root, or the graph between the roots of a folder that only holds roots.
	OneGraph
	// Whole is OneGraph, with each of those roots analyzed too.
	Whole
	// Overview is Whole, but a unit that is in a cycle with others gives that graph too.
	Overview
	// AsEstate is the Overview of the graph between roots, whatever the folder holds.
	AsEstate
	// AsRoot is the folder's own root.
	AsRoot
	// AsMember is AsRoot for a folder that was found in a graph between roots.
	AsMember
)

// Options says how to read.
type Options struct {
	config.Options
	Stateful
	// FirstApply asks whether a root can be planned from an empty state.
	FirstApply bool
	// Mended has the IDs of the findings that were edited after the engine gave its error.
	Mended []string
	// Progress, if set, is told what is being done. It may be called from several goroutines.
	Progress func(stage string)

	units *units.Reader
	// surveyed is true for a root that a search has found.
	surveyed bool
	// spare has the absolute paths of the roots that are code for a unit, which none uses.
	spare []string
	// beside are all the roots that the run checks.
	beside []units.Member
}

func (o Options) progress(stage string) {
	if o.Progress != nil {
		o.Progress(stage)
	}
}

// reader returns the reader of the units that o.Cache sees.
func (o Options) reader() *units.Reader { return o.units.For(o.Options) }

// Analyze reads what a request names. Trouble in a root is in its result. An error means that nothing was analyzed.
// The caller closes the analysis.
func Analyze(ctx context.Context, q Request) (*Analysis, error) {
	if q.Cache == nil {
		q.Cache = config.NewCache(q.Machine)
	}
	q.units = q.reader()
	a := &Analysis{request: q}
	if q.Base != nil {
		var err error
		if a.base, err = q.Base.open(q.Options); err != nil {
			return nil, err
		}
	}
	if err := a.fill(ctx); err != nil {
		_ = a.Close() // the first error says more
		return nil, err
	}
	return a, nil
}

// fill decides what the request is about, and analyzes that.
func (a *Analysis) fill(ctx context.Context) (err error) {
	q := a.request
	if q.Want == EachRoot && !blamesUnits(q.Log) {
		return a.fillEach(ctx)
	}
	if q.wantsEstate(ctx) {
		if a.estate, err = estateAround(ctx, q, a.base); a.estate != nil || err != nil {
			return err
		}
	}
	if q.Want == AsMember {
		q.surveyed, q.VarsShared, q.Stateful = true, true, Stateful{}
	}
	a.roots = []*root{analyzeRoot(ctx, q.Dirs[0], q.Options, a.base)}
	return context.Cause(ctx)
}

// wantsEstate reports whether a request about one folder is about the graph between roots.
func (q Request) wantsEstate(ctx context.Context) bool {
	dir := q.units.Locate(q.Dirs[0])
	// A state or plan belongs to one root, even if all of its resources have been taken out.
	isTop := func() bool { return q.Stateful == Stateful{} && q.units.IsTop(dir) }
	switch q.Want {
	case AsRoot, AsMember:
		return false
	case OneGraph, Whole:
		return q.Recursive || isTop()
	case Overview:
		if q.Recursive || q.Log != nil {
			return q.Recursive || blamesUnits(q.Log)
		}
		return isTop() || (q.units.Unit(dir) != nil && q.inCycleWithOthers(ctx))
	}
	return true
}

func (q Request) inCycleWithOthers(ctx context.Context) bool {
	q.Want = OneGraph
	e, _ := estateAround(ctx, q, nil) // an ended context is seen again by the caller
	return e != nil && len(e.result.Cycles) > 0
}

// fillEach analyzes the selected roots, parsing what they share a single time, and then the graph between them.
func (a *Analysis) fillEach(ctx context.Context) error {
	opts := a.request.Options
	found, err := a.request.find(opts)
	if err != nil {
		return err
	}
	if len(found.dirs) > 1 && opts.Stateful != (Stateful{}) {
		return fmt.Errorf("a state or a plan belongs to one root, and %d were selected", len(found.dirs))
	}
	opts.VarsShared = found.Recursive || len(found.dirs) > 1
	if a.roots, err = found.analyze(ctx, opts, a.base); err != nil {
		return err
	}
	a.stacks = found.stacks
	if found.related && opts.Log == nil {
		a.estate = found.estate(opts, a.roots, selectedCycles)
		if a.base != nil {
			a.base.reviewEstate(a.estate)
		}
	}
	share(a.roots)
	return nil
}

// analyze checks each root, and compares it with the base commit unless that is nil.
func (found *selected) analyze(ctx context.Context, opts Options, base *snapshot) ([]*root, error) {
	several, each := len(found.dirs) > 1, opts
	each.surveyed, each.spare, each.beside = found.Recursive, found.spare, found.members
	if several {
		each.Progress = nil // the stages of many at once would tell nothing
	}
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	if opts.Modules.Fetches() { // a root that waits for a server needs no core
		workers.SetLimit(runtime.GOMAXPROCS(0) + modules.Parallel)
	}
	var begun atomic.Int64
	roots := make([]*root, len(found.dirs))
	for i, dir := range found.dirs {
		workers.Go(func() error {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if several {
				opts.progress(fmt.Sprintf("Checking root %d of %d", begun.Add(1), len(found.dirs)))
			}
			if roots[i] = analyzeRoot(ctx, dir, each, base); several {
				roots[i] = roots[i].slimmed()
			}
			return context.Cause(ctx)
		})
	}
	return roots, workers.Wait()
}
