package git

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// The modes of tree entries that are not plain files.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

type entry struct {
	mode, object string
	path         string // from the top level, with slashes
}

func (r Repo) entries(commit string) ([]entry, error) {
	listing, err := r.output("ls-tree", "-r", "-z", "--full-tree", commit)
	var entries []entry
	for line := range strings.SplitSeq(listing, "\x00") {
		head, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(head); len(fields) == 3 {
			entries = append(entries, entry{mode: fields[0], object: fields[2], path: name})
		}
	}
	return entries, err
}

// Files returns the set of a commit's paths, from the top level and with slashes.
func (r Repo) Files(commit string) (map[string]bool, error) {
	entries, err := r.entries(commit)
	files := make(map[string]bool, len(entries))
	for _, e := range entries {
		files[e.path] = true
	}
	return files, err
}

// Export copies into the empty folder dest the files of a commit whose names
// keep accepts, with its symbolic links and what they lead to. A submodule is
// exported at its recorded commit if that has been fetched, and is absent otherwise.
func (r Repo) Export(commit, dest string, keep func(name string) bool) error {
	entries, err := r.entries(commit)
	if err != nil {
		return err
	}
	// No path in a commit can lead out of a Root.
	root, err := os.OpenRoot(dest)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()

	links, err := r.readLinks(entries)
	if err != nil {
		return err
	}
	linked := map[string]bool{}
	for name, target := range links {
		linked[path.Join(path.Dir(name), target)] = true
	}
	var files []entry
	for _, e := range entries {
		switch {
		case e.mode == submoduleMode:
			err = errors.Join(err, r.exportSubmodule(e, root, keep))
		case e.mode != linkMode && (keep(path.Base(e.path)) || linked[e.path]):
			files = append(files, e)
		}
	}
	err = errors.Join(err, r.readBlobs(files, func(e entry, content io.Reader) error { return writeFile(root, e.path, content) }))

	for name, target := range links {
		if inside := path.Join(path.Dir(name), target); !path.IsAbs(target) && !filepath.IsLocal(inside) {
			target = filepath.Join(r.Top, inside) // what lies outside the repository has no history
		}
		// Where links cannot be made, Git does not check them out either.
		if root.MkdirAll(path.Dir(name), 0o700) == nil {
			_ = root.Symlink(filepath.FromSlash(target), name)
		}
	}
	return err
}

func (r Repo) readLinks(entries []entry) (map[string]string, error) {
	var links []entry
	for _, e := range entries {
		if e.mode == linkMode {
			links = append(links, e)
		}
	}
	targets := map[string]string{}
	return targets, r.readBlobs(links, func(e entry, content io.Reader) error {
		target, err := io.ReadAll(content)
		targets[e.path] = string(target)
		return err
	})
}

func (r Repo) exportSubmodule(e entry, root *os.Root, keep func(string) bool) error {
	sub := Repo{Top: filepath.Join(r.Top, e.path)}
	if !sub.has(e.object) {
		return nil
	}
	if err := root.MkdirAll(e.path, 0o700); err != nil {
		return err
	}
	return sub.Export(e.object, filepath.Join(root.Name(), e.path), keep)
}

func writeFile(root *os.Root, name string, content io.Reader) error {
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := root.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// readBlobs streams the entries' contents through one process. use must read each to its end.
func (r Repo) readBlobs(entries []entry, use func(entry, io.Reader) error) error {
	if len(entries) == 0 {
		return nil
	}
	var objects strings.Builder
	for _, e := range entries {
		objects.WriteString(e.object + "\n")
	}
	cmd := r.command("cat-file", "--batch=%(objectsize)", "--buffer")
	cmd.Stdin = strings.NewReader(objects.String())
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	// Whatever goes wrong in git shows as output that ends early.
	defer func() { _, _ = pipe.Close(), cmd.Wait() }()

	out := bufio.NewReader(pipe)
	for _, e := range entries {
		var size int64
		if _, err := fmt.Fscanln(out, &size); err != nil {
			return fmt.Errorf("this clone lacks the contents of %q", e.path)
		}
		if err := use(e, io.LimitReader(out, size)); err != nil {
			return err
		}
		if _, err := out.Discard(len("\n")); err != nil {
			return fmt.Errorf("git stopped in the middle of %q", e.path)
		}
	}
	return nil
}
