package modules

import (
	"context"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tfknot/tfknot/internal/git/gittest"
	"github.com/tfknot/tfknot/internal/modules/modulestest"
	"github.com/tfknot/tfknot/internal/testkit"
)

type files = modulestest.Files

// A site is a user's cache and settings, and a server. Nothing in it can leave loopback.
type site struct {
	*modulestest.Registry
	t         *testing.T
	hosts     []string
	limits    limits
	transport *http.Transport
	allows    func(path string) bool
	// strict leaves the servers of other sites unnamed, and names are all that can be looked up.
	strict bool
	names  map[string]string
}

func newSite(t *testing.T) *site {
	s := &site{Registry: modulestest.New(t), t: t, limits: standard}
	s.limits.pause = time.Millisecond
	s.transport = &http.Transport{DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		if !strings.HasPrefix(address, "127.0.0.1:") {
			t.Errorf("a request went to %s", address)
			return nil, refusal("not loopback")
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}}
	t.Cleanup(s.transport.CloseIdleConnections)
	s.Environ = append(s.Environ, "PATH="+os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1")
	return s
}

// secure serves the site over HTTPS too, and returns that host.
func (s *site) secure() string {
	server := httptest.NewTLSServer(s.Registry)
	s.t.Cleanup(server.Close)
	trusting, _ := server.Client().Transport.(*http.Transport)
	s.transport.TLSClientConfig = trusting.TLSClientConfig
	return server.Listener.Addr().String()
}

func (s *site) host() string { return s.Listener.Addr().String() }

func (s *site) home(content files) string {
	return testkit.Write(s.t, getenv(s.Environ, "HOME"), content)
}

// store stands for one run of tfknot.
func (s *site) store(fetch bool) *Store {
	store := New(Options{Environ: s.Environ, Fetch: fetch, Hosts: s.hosts, Allows: s.allows})
	store.network.limits, store.network.transport = s.limits, s.transport
	store.network.lookup = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		if ip, err := netip.ParseAddr(s.names[host]); err == nil {
			return []netip.Addr{ip}, nil
		}
		return nil, &net.DNSError{Err: "no such host"}
	}
	if !s.strict {
		store.network.named = func() []string { return []string{"127.0.0.1"} }
	}
	return store
}

func (s *site) find(fetch bool, source, version string) (Package, error) {
	return s.store(fetch).Find(Request{Source: source, Version: version, Registry: modulestest.Host})()
}

// gives checks the main.tf that a source leads to.
func (s *site) gives(fetch bool, source, version, want string) Package {
	s.t.Helper()
	p, err := s.find(fetch, source, version)
	if err != nil {
		s.t.Fatalf("%s: %v", source, err)
	}
	if got := testkit.Read(s.t, p.Dir, "main.tf"); got != want {
		s.t.Fatalf("%s %s gives %q, want %q", source, version, got, want)
	}
	return p
}

// fails checks a fetch's error, and that the cache then holds nothing of the source.
func (s *site) fails(source, version string, parts ...string) string {
	s.t.Helper()
	_, err := s.find(true, source, version)
	if err == nil || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(err.Error(), part) }) {
		s.t.Fatalf("%s: got %v, want %q", source, err, parts)
	}
	if _, cached := s.find(false, source, version); !errors.Is(cached, ErrNotCached) && cached.Error() != err.Error() {
		s.t.Errorf("%s: after %q the cache says %v", source, err, cached)
	}
	if left, _ := os.ReadDir(filepath.Join(Folder(s.Environ), scratchFolder)); len(left) > 0 {
		s.t.Errorf("%s left %v", source, left)
	}
	return err.Error()
}

func (s *site) asked(want ...string) {
	s.t.Helper()
	if got := s.Requests(); !slices.Equal(got, want) {
		s.t.Fatalf("requests:\n got %q\nwant %q", got, want)
	}
}

// serve answers a path with fixed bytes.
func (s *site) serve(path string, body []byte, header ...string) {
	s.Mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		_, _ = w.Write(body)
	})
}

// repository serves a new Git repository, and returns it with its source.
func (s *site) repository() (gittest.Repo, string) {
	repo := gittest.New(s.t)
	git, err := exec.LookPath("git")
	testkit.Must(s.t, err)
	s.Mux.Handle("/repo.git/", &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Root: "/repo.git", Env: []string{"GIT_PROJECT_ROOT=" + repo.Path(".git"), "GIT_HTTP_EXPORT_ALL=1"},
	})
	return repo, "git::" + s.URL + "/repo.git"
}

// contents returns every regular file below a folder, and fails on anything else.
func contents(t *testing.T, dir string) files {
	t.Helper()
	found := files{}
	testkit.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			found[path] = testkit.Read(t, dir, path)
		} else if err == nil && !d.IsDir() {
			t.Errorf("%s is a %s", path, d.Type())
		}
		return err
	}))
	return found
}
