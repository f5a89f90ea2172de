// Package modules finds the code behind a remote source: in a cache that all roots share, and on request
// from a registry, a Git repository or an HTTP archive. Nothing that it fetches is run.
package modules

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	getter "github.com/hashicorp/go-getter/v2"
	svchost "github.com/hashicorp/terraform-svchost"

	"github.com/tfknot/tfknot/internal/workspace"
)

// Options says where a Store keeps packages, and what it may fetch.
type Options struct {
	// Environ is as from os.Environ. It names the cache, the CLI configuration and tokens, and Git runs with it.
	Environ []string
	// Fetch allows the use of the network.
	Fetch bool
	// Hosts, unless empty, are the only ones that are asked. Each may have a port.
	Hosts []string
	// Allows says whether a repository on this machine may be read, by its absolute path. Nil allows all.
	Allows func(path string) bool
	// Attended is true on the user's own terminal, where the files are not taken for a stranger's.
	Attended bool
}

// Request is what a call asks for.
type Request struct {
	// Source is anything but a local path. Version is its constraint, or empty.
	Source, Version string
	// Registry is the host of a registry address that names none.
	Registry string
	// Fetched is true if the call is itself in fetched code.
	Fetched bool
	// Call is true if a module block asks, and not a unit.
	Call bool
	// From is the root's folder, without symbolic links. Git's settings for that folder apply. It may be empty.
	From string
	// Remote is true if the root has a cloud or remote backend, and RemoteHost is the host that it names, if any.
	Remote     bool
	RemoteHost string
	// Folder, unless empty, is wanted instead of the folder that Source names. It starts at the top of the package.
	Folder string
}

// Package is the configuration files of a repository or an archive, in the cache.
type Package struct {
	// Root is the package's folder, and Dir that of the module in it that was asked for.
	Root, Dir string
	// Name is how people know the package, with its version or ref and without credentials.
	Name string
	// Version is empty unless a registry chose it.
	Version string
	// Outage is why the registry could not be asked, if Version is from the list that it gave earlier.
	Outage error
}

var (
	// ErrNotCached is the answer of a Store that may not fetch.
	ErrNotCached = errors.New("it is not in the cache")
	// ErrUnsupported is the answer for a source that only an engine can fetch, such as a bucket.
	ErrUnsupported = errors.New("tfknot fetches only from registries, Git and HTTP")
)

// Store answers each request once, so to ask again, make a new one. It is safe for concurrent use.
type Store struct {
	opts    Options
	cache   cache
	network *network

	packages   workspace.Once[Request, workspace.Answer[Package]]
	entries    workspace.Once[string, workspace.Answer[entry]]
	lists      workspace.Once[string, workspace.Answer[[]string]]
	registries workspace.Once[string, workspace.Answer[*registry]]
	settings   workspace.Once[bool, workspace.Answer[*cliConfig]]
}

// limits bound what a source can cost. Sizes are in bytes.
type limits struct {
	// silence is how long a server may send nothing, and total how long one download may take.
	silence, total time.Duration
	// pause is the first wait before a request is tried again.
	pause time.Duration
	// size and files hold for an archive, both packed and unpacked, and for the configuration files of a repository.
	size  int64
	files int
}

var standard = limits{silence: 30 * time.Second, total: 5 * time.Minute, pause: 500 * time.Millisecond, size: 512 << 20, files: 100_000}

func (l limits) tooLarge(host string) error {
	return fmt.Errorf("the package from %s is past the limit of %d MB or %d files", host, l.size>>20, l.files)
}

// New returns a store. It touches neither the disk nor the network until it is asked.
func New(opts Options) *Store {
	return &Store{opts: opts, cache: cache{Folder(opts.Environ)}, network: newNetwork(opts)}
}

// Folder returns where packages are kept, or the empty string if the user has no folder for caches.
func Folder(environ []string) string {
	if dir := workspace.CacheFolder(getenv(environ, "TFKNOT_CACHE_DIR")); dir != "" {
		return filepath.Join(dir, "modules")
	}
	return ""
}

func getenv(environ []string, name string) string {
	for _, pair := range slices.Backward(environ) {
		if value, found := strings.CutPrefix(pair, name+"="); found {
			return value
		}
	}
	return ""
}

// Fetches reports whether s may use the network. A nil Store may not.
func (s *Store) Fetches() bool { return s != nil && s.opts.Fetch }

// Busy returns the names of what is being fetched at the moment, the longest wait first.
func (s *Store) Busy() []string {
	if s == nil {
		return nil
	}
	return s.network.busy()
}

// Find starts to look for a package, and returns a function that waits for it. A nil Store has an empty cache.
// An error's text names the host and the cause, and holds no credentials.
func (s *Store) Find(r Request) (wait func() (Package, error)) {
	if s == nil {
		return func() (Package, error) { return Package{}, ErrNotCached }
	}
	if !s.opts.Fetch {
		r.From = "" // so that all roots share the answer
	}
	found := s.packages.Start(r, func() workspace.Answer[Package] {
		p, err := s.find(r)
		return workspace.Answer[Package]{Value: p, Err: err}
	})
	return func() (Package, error) { return found().Value, found().Err }
}

func (s *Store) find(r Request) (Package, error) {
	src, err := s.sourceOf(r)
	if err == nil {
		err = s.admit(src, r)
	}
	if err != nil {
		return Package{}, err
	}
	p := Package{Name: src.name()}
	var e entry
	if src.kind == fromRegistry {
		if p.Version, p.Outage, err = s.choose(src, cmp.Or(src.ref, r.Version), r.Registry); err == nil {
			e, err = s.release(src, p.Version, r.Registry)
		}
		p.Version = plainVersion(p.Version)
		p.Name += " " + p.Version
	} else {
		e, err = s.direct(src, nil, 0)
	}
	if err != nil {
		return Package{}, err
	}
	p.Root = s.cache.folder(e)
	p.Dir, err = subfolder(p.Root, cmp.Or(r.Folder, path.Join(e.Subdir, src.subdir)))
	return p, err
}

// sourceOf reads a request's source, and puts in the hosts that are named elsewhere.
func (s *Store) sourceOf(r Request) (source, error) {
	registry := r.Registry
	if strings.HasPrefix(r.Source, terragruntScheme) {
		registry = cmp.Or(getenv(s.opts.Environ, terragruntHost), registry)
	}
	src, err := parseSource(r.Source, registry)
	// Terragrunt's token names no host, so it is for the sources of units alone.
	src.from, src.terragrunt = r.From, src.terragrunt && !r.Call
	if err == nil && r.Remote && src.module.Host == "localterraform.com" {
		host := cmp.Or(r.RemoteHost, getenv(s.opts.Environ, "TF_CLOUD_HOSTNAME"), "app.terraform.io")
		if src.module.Host, err = svchost.ForComparison(host); err != nil {
			err = errors.New("localterraform.com stands for the backend's hostname, which is not valid")
		}
	}
	return src, err
}

// subfolder expands a wildcard, by which a source names the one folder at the top of an archive.
func subfolder(root, subdir string) (string, error) {
	dir, err := filepath.Join(root, filepath.FromSlash(subdir)), error(nil)
	if strings.Contains(subdir, "*") {
		dir, err = getter.SubdirGlob(root, subdir)
	}
	if err == nil {
		_, err = os.Stat(dir)
	}
	if err != nil {
		return "", fmt.Errorf("%s does not match exactly one folder with configuration files in the package", subdir)
	}
	return dir, nil
}

// remember returns the cache's entry for a key if that is final, or if nothing may be fetched.
// Otherwise it records what fetch makes of the earlier entry, which is empty if there was none.
func (s *Store) remember(key string, fetch func(earlier entry) (entry, error)) (entry, error) {
	e, found := s.cache.entry(key)
	switch {
	case found && (e.Final || !s.opts.Fetch):
		return e, nil
	case !s.opts.Fetch:
		return entry{}, ErrNotCached
	}
	e, err := fetch(e)
	if err != nil {
		return entry{}, err
	}
	return e, s.cache.write(key, e)
}

// direct finds a source that is no registry address. Requests carry the token of by, unless that is nil.
// hops counts the servers that have passed the question on.
func (s *Store) direct(src source, by *registry, hops int) (entry, error) {
	if src.kind == fromPage { // it may lead back to itself, so it must not wait for its own answer
		return s.remember(src.key(), func(entry) (entry, error) { return s.followPage(src, hops) })
	}
	return workspace.Ask(&s.entries, src.key(), func(key string) (entry, error) {
		return s.remember(key, func(earlier entry) (e entry, err error) {
			err = s.network.visit(src.url, src.name(), func() error {
				if src.kind == fromGit {
					e, err = s.clone(src, earlier)
				} else {
					e, err = s.download(src, by)
				}
				return err
			})
			return e, err
		})
	})
}
