package tui

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/fsnotify/fsnotify"
)

// One save is often several writes and a rename, so a reload waits for more changes. It waits for quiet, or for patient
// while a file looks as it does in the middle of a save. A change that comes later makes that load stale.
const (
	quiet   = 2 * time.Millisecond
	patient = 60 * time.Millisecond
)

// A watcher notices saved files. It watches folders, because many editors save by replacing the file.
// A nil watcher notices nothing.
type watcher struct {
	events *fsnotify.Watcher
	inputs sync.Map // of base names
	// broken is why there are no events, until that has been said once.
	broken error
}

func newWatcher(ctx context.Context, dir string, inputs []string) *watcher {
	events, err := fsnotify.NewWatcher()
	w := &watcher{events: events, broken: err}
	if err != nil {
		return w
	}
	context.AfterFunc(ctx, func() { _ = events.Close() })
	w.broken = w.watch([]string{dir}, inputs)
	return w
}

// watch adds the configuration files in some folders, and some files of any name.
func (w *watcher) watch(folders, files []string) error {
	if w == nil {
		return nil
	}
	failure := w.broken
	if w.broken = nil; w.events == nil {
		return failure
	}
	folders = slices.Clone(folders)
	for _, file := range files {
		w.inputs.Store(filepath.Base(file), true)
		folders = append(folders, filepath.Dir(file))
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		if err := w.events.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
			failure = err
		}
	}
	return failure
}

func (w *watcher) matters(change fsnotify.Event) bool {
	name := filepath.Base(change.Name)
	kind := filepath.Ext(strings.TrimSuffix(name, ".json"))
	read := !strings.HasPrefix(name, ".") && slices.Contains([]string{".tf", ".tofu", ".tfvars", ".tfstate", ".hcl"}, kind)
	_, given := w.inputs.Load(name)
	return change.Op != fsnotify.Chmod && (read || given)
}

// looksSaved is false for a file that is gone, empty, or as long as a number of an editor's buffers.
func looksSaved(file string) bool {
	const leastBuffer = 4096
	info, err := os.Stat(file)
	return err == nil && info.Size()%leastBuffer != 0
}

// next waits for a save, and then reloads and waits again.
func (w *watcher) next() tea.Cmd {
	if w == nil || w.events == nil {
		return nil
	}
	return func() tea.Msg {
		var settled <-chan time.Time
		midway := map[string]bool{}
		for {
			select {
			case change, open := <-w.events.Events:
				if !open {
					return nil
				}
				if !w.matters(change) {
					continue
				}
				if midway[change.Name] = true; looksSaved(change.Name) {
					delete(midway, change.Name)
				}
				if settled = time.After(quiet); len(midway) > 0 {
					settled = time.After(patient)
				}
			case _, open := <-w.events.Errors:
				if !open {
					return nil
				}
				settled = time.After(patient) // changes may have been lost
			case <-settled:
				return event(func(m *model) tea.Cmd { return tea.Batch(m.loader.load(), w.next()) })
			}
		}
	}
}
