package config

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"
	"golang.org/x/sync/semaphore"
)

// Cache reads each folder and parses each file once, however many calls and roots use it.
// It is a snapshot: to see later changes on disk, use a new one. It is safe for concurrent use.
type Cache struct {
	listings once[string, listing]
	files    once[entry, *File]
	modules  once[moduleKey, *Module]
	resolved once[string, resolution]

	// parsing bounds the bytes being parsed at once, since hcl needs about ninety times as much memory.
	parsing *semaphore.Weighted
	parsed  atomic.Int64
}

type moduleKey struct {
	dir    string
	engine Engine
}

type listing struct {
	entries []entry
	// broken holds the links that lead nowhere, and err why the folder could not be listed.
	broken hcl.Diagnostics
	err    error
}

type resolution struct {
	path string
	err  error
}

// NewCache returns an empty cache.
func NewCache() *Cache { return &Cache{parsing: semaphore.NewWeighted(maxFileSize)} }

// Parsed returns how many files have been parsed so far, for a display of progress.
func (c *Cache) Parsed() int { return int(c.parsed.Load()) }

// once computes a value for each key a single time. Other callers wait for it.
type once[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]func() V
}

// start returns the function that gives the key's value, and whether this call is the first to ask.
func (o *once[K, V]) start(key K, compute func() V) (value func() V, first bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if value = o.values[key]; value != nil {
		return value, false
	}
	if o.values == nil {
		o.values = map[K]func() V{}
	}
	o.values[key] = sync.OnceValue(compute)
	return o.values[key], true
}

func (o *once[K, V]) get(key K, compute func() V) V {
	value, _ := o.start(key, compute)
	return value()
}

// resolve follows the symbolic links in a path.
func (c *Cache) resolve(path string) (string, error) {
	r := c.resolved.get(path, func() resolution {
		resolved, err := filepath.EvalSymlinks(path)
		return resolution{resolved, err}
	})
	return r.path, r.err
}

func (c *Cache) list(dir string) listing {
	return c.listings.get(dir, func() (l listing) {
		var found []os.DirEntry
		found, l.err = os.ReadDir(dir)
		for _, item := range found {
			if item.IsDir() || !IsConfigFile(item.Name()) {
				continue
			}
			e := entry{item.Name(), filepath.Join(dir, item.Name())}
			if item.Type()&os.ModeSymlink != 0 {
				target, err := c.resolve(e.path)
				if err != nil {
					l.broken = append(l.broken, problem(hcl.Range{Filename: e.path}, "Cannot follow this symbolic link: "+cause(err), ""))
					continue
				}
				e.path = target
			}
			l.entries = append(l.entries, e)
		}
		return l
	})
}

// module starts loading a folder, and returns a function that waits for it.
func (c *Cache) module(dir string, engine Engine) func() *Module {
	wait, first := c.modules.start(moduleKey{dir, engine}, func() *Module {
		l := c.list(dir)
		return l.annotate(newModule(dir, engine, l.entries, c.readAll))
	})
	if first {
		go wait()
	}
	return wait
}

// annotate adds to a module what went wrong in listing its folder.
func (l listing) annotate(m *Module) *Module {
	m.diagnostics = append(m.diagnostics, l.broken...)
	if l.err != nil {
		m.diagnostics = append(m.diagnostics, problem(hcl.Range{Filename: m.Dir}, "Cannot read this folder: "+cause(l.err), ""))
	}
	return m
}

// readAll parses files on all cores.
func (c *Cache) readAll(entries []entry) []*File {
	files := make([]*File, len(entries))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(len(entries), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(entries); i = int(next.Add(1)) - 1 {
				files[i] = c.file(entries[i])
			}
		})
	}
	workers.Wait()
	return files
}

func (c *Cache) file(e entry) *File {
	return c.files.get(e, func() *File {
		text, err := readFile(e.path, maxFileSize)
		if err != nil {
			return unreadable(e.path, err)
		}
		// Small files weigh enough that no more of them are parsed at once than there are cores.
		weight := min(max(int64(len(text)), maxFileSize/int64(runtime.GOMAXPROCS(0))), maxFileSize)
		_ = c.parsing.Acquire(context.Background(), weight) // fails only when its context ends
		defer c.parsing.Release(weight)
		defer c.parsed.Add(1)
		return e.parse(text, nil)
	})
}

func (e entry) parse(text []byte, earlier *File) *File {
	return parseFile(e.path, text, strings.HasSuffix(e.name, ".json"), earlier)
}
