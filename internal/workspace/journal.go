package workspace

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// A journal holds the changes of a write while that lasts. It lies in a folder of the user's own and not beside
// the files, so that it is never committed, and no repository can bring one along.
type journal struct {
	// file is empty if there was no place for one.
	file    string
	changes Changes
}

// CacheFolder returns tfknot's cache, or the empty string if the user has none. named is TFKNOT_CACHE_DIR.
func CacheFolder(named string) string {
	if named == "" {
		caches, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		named = filepath.Join(caches, "tfknot")
	}
	dir, _ := filepath.Abs(named) // empty without a working folder
	return dir
}

// journalFolders returns where journals may be, the best place first.
func journalFolders() []string {
	spare := filepath.Join(os.TempDir(), fmt.Sprintf("tfknot-writes-%d", os.Geteuid()))
	if cache := CacheFolder(os.Getenv("TFKNOT_CACHE_DIR")); cache != "" {
		return []string{filepath.Join(cache, "writes"), spare}
	}
	return []string{spare}
}

// isOwnFolder rules out a folder that another user has made, or that came with a checkout.
func isOwnFolder(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && isPrivate(info)
}

// record keeps a journal of some changes in the first place that takes it.
func (s Changes) record() journal {
	for _, dir := range journalFolders() {
		if os.MkdirAll(dir, 0o700) != nil || !isOwnFolder(dir) {
			continue
		}
		f, err := os.CreateTemp(dir, "*.json")
		if err != nil {
			continue
		}
		if errors.Join(json.NewEncoder(f).Encode(s), f.Sync(), f.Close()) == nil {
			flush(dir, os.O_RDONLY)
			return journal{f.Name(), s}
		}
		_ = os.Remove(f.Name()) // a journal that is not whole is passed over
	}
	return journal{changes: s}
}

// readJournals returns those of the writes that are going on, and of those that were killed.
func readJournals() (found []journal) {
	for _, dir := range slices.DeleteFunc(journalFolders(), func(dir string) bool { return !isOwnFolder(dir) }) {
		entries, _ := os.ReadDir(dir) // what cannot be read holds none
		for _, entry := range entries {
			j := journal{file: filepath.Join(dir, entry.Name())}
			if text, err := os.ReadFile(j.file); err == nil && json.Unmarshal(text, &j.changes) == nil {
				found = append(found, j)
			}
		}
	}
	return found
}

func (j journal) exists() bool {
	_, err := os.Lstat(j.file)
	return err == nil
}

// discard removes all that a write keeps while it lasts.
func (j journal) discard() {
	j.changes.discardDrafts()
	_ = os.Remove(j.file) // one that stays finds nothing left to do
}

// isHalfDone reports whether a write has begun, and has a file left to write.
func (j journal) isHalfDone() bool {
	isOld := func(c Change) bool { return holds(c.Path, c.Before) }
	isNew := func(c Change) bool { return holds(c.Path, c.After) }
	if !slices.ContainsFunc(j.changes, isOld) {
		return false
	}
	// The first file is written first, and may have been edited since.
	return slices.ContainsFunc(j.changes, isNew) || !isOld(j.changes[0])
}

// clearJournals makes way for s, whose lock is held. A half-done write of one of its files must be settled first,
// as it no longer could be afterwards.
func (s Changes) clearJournals() error {
	for _, j := range readJournals() {
		theirs := j.changes.paths()
		at := slices.IndexFunc(s, func(c Change) bool { return slices.Contains(theirs, c.Path) })
		switch {
		case at < 0:
		case j.isHalfDone():
			return fmt.Errorf("an earlier write of %s was left half done, and needs tfknot fix --finish or --undo",
				s[at].Path)
		default:
			j.discard()
		}
	}
	return nil
}
