package modules

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/tfknot/tfknot/internal/lazy"
)

var (
	commitName = lazy.Regexp(`^[0-9a-f]{4,64}$`)
	// badRef is what would make a ref an option, a pattern or a place to write to.
	badRef = lazy.Regexp(`^[-+^]|[\s:*]`)
	// remoteBranch is how a clone names a branch of its origin.
	remoteBranch = lazy.Regexp(`^(?:(?:refs/)?remotes/)?origin/(.+)`)
)

// repository is a scratch clone. It has no work tree, so no hook, filter or link of the package's takes effect.
type repository struct {
	*network
	src     source
	dir     string
	environ []string
	// remote is where the source is asked for, after any redirect. pin is a setting that goes with it, or empty.
	remote *url.URL
	pin    string
	// strict keeps Git from trying other folders near a local remote.
	strict bool
}

// clone puts the configuration files of one commit in the cache.
func (s *Store) clone(src source, earlier entry) (e entry, err error) {
	if badRef().MatchString(src.ref) {
		return e, fmt.Errorf("%q is not the name of a tag, branch or commit", src.ref)
	}
	err = s.cache.work(func(scratch string) error {
		r, err := s.newRepository(src, scratch)
		if err != nil {
			return err
		}
		if e = earlier; earlier.Package != "" && r.stillAt(earlier.Package) {
			return nil
		}
		if e, err = r.fetch(); err != nil {
			return err
		}
		return s.cache.add(e, scratch, func(put func(string, io.Reader) error) error { return r.export(e.Package, put) })
	})
	return e, err
}

func (s *Store) newRepository(src source, scratch string) (*repository, error) {
	r := &repository{network: s.network, src: src, dir: filepath.Join(scratch, "git")}
	// Git sets these for a hook, where they stand for the user's own repository.
	own := []string{"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH"}
	r.environ = slices.DeleteFunc(slices.Clone(s.opts.Environ), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(own, name)
	})
	r.environ = append(r.environ, "GIT_DIR="+byWayOf(src.from, r.dir), "LC_ALL=C", "GIT_NO_LAZY_FETCH=1",
		"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never")
	if src.sshKey != "" {
		key, err := base64.StdEncoding.DecodeString(strings.ReplaceAll(src.sshKey, " ", "+"))
		if err != nil {
			return nil, errors.New("its sshkey is not base64")
		}
		file := filepath.Join(scratch, "key")
		if err := os.WriteFile(file, key, 0o600); err != nil {
			return nil, unwritable(err)
		}
		r.environ = append(r.environ, "GIT_SSH_COMMAND="+cmp.Or(getenv(r.environ, "GIT_SSH_COMMAND"), "ssh")+" -i "+shellescape.Quote(filepath.ToSlash(file)))
	}
	remote, err := src.url, s.network.allow(src.url)
	if r.strict = remote.Scheme == "file" && s.opts.Allows != nil; r.strict && err == nil {
		remote, err = ownGitFolder(remote)
	}
	if err != nil {
		return nil, err
	}
	if err := r.create("sha1"); err != nil {
		return nil, err
	}
	return r, r.aim(remote)
}

// create makes the repository anew, for one kind of hash. The user's default need not be the remote's.
func (r *repository) create(hash string) error {
	discard(r.dir)
	r.environ = append(r.environ, "GIT_DEFAULT_HASH="+hash)
	_, err := r.git(nil, "init", "--quiet", "--bare", "--template=")
	return err
}

// byWayOf spells a folder's path as one that starts in the root. The engines clone inside the root, so the user's
// includeIf "gitdir:" sections for it apply, and Git matches those against this spelling too.
func byWayOf(root, dir string) string {
	for root != filepath.Dir(root) { // the folder of a generated unit need not exist
		if resolved, err := filepath.EvalSymlinks(root); err == nil {
			if relative, err := filepath.Rel(resolved, dir); err == nil {
				return resolved + string(filepath.Separator) + relative
			}
		}
		root = filepath.Dir(root)
	}
	return dir
}

// stillAt reports whether a branch has not moved from a commit.
func (r *repository) stillAt(commit string) bool {
	ref := cmp.Or(r.src.ref, "HEAD")
	listed, _ := r.ask([]string{"ls-remote"}, ref) // if it fails, so will the fetch
	return strings.Count(string(listed), "\n") == 1 && strings.HasPrefix(string(listed), commit)
}

// fetch gets the commit that the ref names, without its history where the server allows.
func (r *repository) fetch() (entry, error) {
	ref, name := cmp.Or(r.src.ref, "HEAD"), "FETCH_HEAD"
	fetch := func(depth []string, refs ...string) error {
		// With --keep, Git shows its progress on a small pack too, which is how a slow server is told from a dead one.
		options := []string{"fetch", "--progress", "--keep", "--no-tags", "--no-recurse-submodules"}
		_, err := r.ask(slices.Concat(options, depth), refs...)
		return err
	}
	missing := fmt.Errorf("%s has no tag, branch or commit %q", r.src.address(), ref)
	err := fetch([]string{"--depth=1"}, ref)
	if says(err, "mismatched algorithms") {
		if err = r.create("sha256"); err == nil {
			err = fetch([]string{"--depth=1"}, ref)
		}
	}
	if m := remoteBranch().FindStringSubmatch(ref); m != nil && !badRef().MatchString(m[1]) && says(err, "couldn't find remote ref") {
		ref = m[1]
		err = fetch([]string{"--depth=1"}, ref)
	}
	if says(err, "does not support shallow") {
		err = fetch(nil, ref)
	}
	if commitName().MatchString(ref) && says(err, "couldn't find remote ref", "unadvertised object", "not our ref") {
		// A short name, or one that the server does not give out, must be looked for in the history.
		name, err = ref, fetch(nil, "+refs/heads/*:refs/remotes/all/*", "+refs/tags/*:refs/tags/*")
	}
	if says(err, "couldn't find remote ref", "invalid refspec") {
		return entry{}, missing
	}
	if err != nil {
		return entry{}, err
	}
	found, err := r.git(nil, "rev-parse", "--verify", "--quiet", name+"^{commit}")
	if err != nil {
		return entry{}, missing
	}
	commit := strings.TrimSpace(string(found))
	fetched, _ := os.ReadFile(filepath.Join(r.dir, "FETCH_HEAD")) // without it, the ref is asked for again
	return entry{Package: commit, Final: strings.HasPrefix(commit, ref) || bytes.Contains(fetched, []byte("\t\ttag '"))}, nil
}

// git runs a command that cannot prompt, and ends it if it falls silent.
func (r *repository) git(stdin io.Reader, args ...string) ([]byte, error) {
	settings := []string{
		"protocol.ext.allow=never", "core.hooksPath=" + os.DevNull, "core.fsmonitor=false", "credential.interactive=false", "gc.auto=0", "maintenance.auto=false",
		// These end a Git that has outlived a killed tfknot.
		"http.lowSpeedLimit=1", "http.lowSpeedTime=" + strconv.Itoa(int(r.total.Seconds())),
		"http.followRedirects=false",
	}
	if r.remote != nil { // for includeIf "hasconfig:remote.*.url:"
		settings = append(settings, "remote.origin.url="+r.address())
	}
	if r.pin != "" {
		settings = append(settings, r.pin)
	}
	for _, setting := range settings {
		args = append([]string{"-c", setting}, args...)
	}
	host := cmp.Or(r.src.url.Host, "the repository")
	dog := r.watch(context.Background(), host)
	defer dog.stop()
	stdout, stderr := &output{dog: dog, room: r.size}, &output{dog: dog, room: maxAnswer}
	cmd := exec.CommandContext(dog.ctx, "git", args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = r.environ, stdin, stdout, stderr, time.Second
	detach(cmd)
	switch err := cmd.Run(); {
	case stdout.room < 0:
		return nil, r.tooLarge(host)
	case err == nil || errors.Is(err, exec.ErrWaitDelay): // a shared SSH connection keeps the pipes open
		return stdout.text, nil
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("fetching from " + host + " needs git, which is not installed")
	default:
		return nil, dog.explain(gitError{host: host, cause: cmp.Or(r.complaint(string(stderr.text)), err.Error()), stderr: string(stderr.text)})
	}
}

// output collects what a command writes, as a sign of life.
type output struct {
	dog  watchdog
	room int64
	text []byte
}

func (o *output) Write(p []byte) (int, error) {
	o.dog.heard()
	if o.room -= int64(len(p)); o.room < 0 {
		return 0, io.ErrShortWrite
	}
	o.text = append(o.text, p...)
	return len(p), nil
}
