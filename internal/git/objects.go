package git

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The modes of tree entries that are not plain files.
const (
	folderMode    = "040000"
	linkMode      = "120000"
	submoduleMode = "160000"
)

type entry struct {
	mode, object string
	path         string // from the top level, with slashes
}

// entries lists a commit, each folder before what it holds.
func (r Repo) entries(commit string) ([]entry, error) {
	listing, err := r.output("ls-tree", "-r", "-t", "-z", "--full-tree", commit)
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

// promised returns the objects of a commit that a partial clone has yet to fetch, and the remote that has them.
func (r Repo) promised(commit string) (objects map[string]bool, remote string) {
	settings, _ := r.output("config", "--type=bool", "--get-regexp", `^remote\..*\.promisor$`) // fails if there is none
	for line := range strings.Lines(settings) {
		if key, on := strings.CutSuffix(strings.TrimSpace(line), ".promisor true"); on && remote == "" {
			remote = strings.TrimPrefix(key, "remote.")
		}
	}
	if remote == "" || os.Getenv("GIT_NO_LAZY_FETCH") == "1" {
		return nil, ""
	}
	listing, _ := r.output("rev-list", "--objects", "--no-object-names", "--no-walk", "--missing=print", commit)
	objects = map[string]bool{}
	for line := range strings.FieldsSeq(listing) {
		if object, missing := strings.CutPrefix(line, "?"); missing {
			objects[object] = true
		}
	}
	return objects, remote
}

// fetch gets promised objects in one request, where Git by itself would make one for each.
func (r Repo) fetch(remote string, objects []string) error {
	cmd := r.command("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags", "--no-write-fetch-head",
		"--no-auto-gc", "--recurse-submodules=no", "--filter=blob:none", "--stdin", "--", remote)
	cmd.Stdin = strings.NewReader(strings.Join(objects, "\n") + "\n")
	_, err := run(cmd)
	return err
}

// blobs reads files' contents through one process.
type blobs struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func (r Repo) blobs() (*blobs, error) {
	b := &blobs{cmd: r.command("cat-file", "--batch=%(objectsize)")}
	out, err := b.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if b.in, err = b.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	b.out = bufio.NewReader(out)
	return b, b.cmd.Start()
}

// read returns the first most bytes of a file. Whatever goes wrong in git shows as output that ends early.
func (b *blobs) read(e entry, most int) ([]byte, error) {
	_, _ = fmt.Fprintln(b.in, e.object)
	header, _ := b.out.ReadString('\n')
	var size int
	if _, err := fmt.Sscanf(header, "%d\n", &size); err != nil {
		return nil, fmt.Errorf("this clone lacks the contents of %q", e.path)
	}
	text := make([]byte, min(size, most))
	_, err := io.ReadFull(b.out, text)
	if err == nil {
		_, err = b.out.Discard(size - len(text) + len("\n"))
	}
	if err != nil {
		return nil, fmt.Errorf("git stopped in the middle of %q", e.path)
	}
	return text, nil
}

func (b *blobs) close() { _, _ = b.in.Close(), b.cmd.Wait() }

// Holds reports whether a commit has a text in the file at an absolute path, whatever the line ends.
func (r Repo) Holds(commit, path string, text []byte) bool {
	name, _ := filepath.Rel(r.Top, path) // no commit has a file without one
	stored, err := r.command("cat-file", "blob", commit+":"+filepath.ToSlash(name)).Output()
	return err == nil && bytes.Equal(withLF(stored), withLF(text))
}
