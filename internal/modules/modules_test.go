package modules

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tfknot/tfknot/internal/modules/modulestest"
	"github.com/tfknot/tfknot/internal/testkit"
)

func TestSources(t *testing.T) {
	for text, want := range map[string]string{
		"acme/net/aws":                                   "registry home.test/acme/net/aws",
		"acme/net/aws//modules/a":                        "registry home.test/acme/net/aws modules/a",
		"own.test/acme/net/aws":                          "registry own.test/acme/net/aws",
		"tfr:///acme/net/aws//a?version=1.2.0":           "registry home.test/acme/net/aws a 1.2.0",
		"tfr://own.test/acme/net/aws?version=1.2.0":      "registry own.test/acme/net/aws 1.2.0",
		"github.com/acme/net":                            "git https://github.com/acme/net.git",
		"github.com/acme/net/a/b?ref=feature/x":          "git https://github.com/acme/net.git a/b feature/x",
		"github.com/acme/net.git//a?ref=v1&depth=1":      "git https://github.com/acme/net.git a v1",
		"bitbucket.org/acme/net//a":                      "git https://bitbucket.org/acme/net.git a",
		"git@git.test:acme/net.git//a?ref=v1":            "git ssh://git@git.test/acme/net.git a v1",
		"git::work:acme/net.git//a?ref=v1":               "git ssh://work/acme/net.git a v1",
		"git@git.test:My%20Project/net":                  "git ssh://git@git.test/My%2520Project/net",
		"git::ext::sh":                                   ErrUnsupported.Error(),
		"git::me@git.test:net.git":                       "git ssh://me@git.test/net.git",
		"git::ssh://git@git.test:2222/net?ref=v1":        "git ssh://git@git.test:2222/net v1",
		"git::https://git.test/net.git?ref=v1//a":        "git https://git.test/net.git v1//a",
		"https://files.test/net.zip//a":                  "archive https://files.test/net.zip a",
		"https://files.test/n?z=%2f&archive=tgz&a=1":     "archive https://files.test/n?z=%2f&a=1",
		"https://files.test/net":                         "page https://files.test/net",
		"s3::https://s3.test/bucket/net.zip":             ErrUnsupported.Error(),
		"bucket.s3-eu-west-1.amazonaws.com/net.zip":      ErrUnsupported.Error(),
		"hg::https://hg.test/net":                        ErrUnsupported.Error(),
		"oci://images.test/net":                          ErrUnsupported.Error(),
		"/an/absolute/path":                              ErrUnsupported.Error(),
		"git::file://localhost/srv/a/../net//a":          "git file:///srv/net a",
		"git::file://git.test/net":                       errAddress.Error(),
		"git::file:///srv/a?/../../net":                  errAddress.Error(),
		"git::https:///srv/net":                          errAddress.Error(),
		"git::ssh://other.test%2F@git.test/net":          errAddress.Error(),
		"git::ssh://git.test/@[other.test]/net":          errAddress.Error(),
		"git::ssh://git.test?@other.test/net":            errAddress.Error(),
		"git::ssh://-oProxyCommand=x/net":                errAddress.Error(),
		"git::https://git.test/net.git//../../elsewhere": "the folder after // lies outside the package",
	} {
		src, err := parseSource(text, "home.test")
		got := fmt.Sprint(err)
		if err == nil {
			address := fmt.Sprint(src.url)
			if src.kind == fromRegistry {
				address = src.module.String()
			}
			got = strings.Join(strings.Fields(fmt.Sprintln([]string{"registry", "git", "archive", "page"}[src.kind], address, strings.Trim(src.subdir, "."), src.ref)), " ")
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestTheHighestVersionThatFitsWins(t *testing.T) {
	listed := []string{"1.9.0", "v1.10.0", "1.2.3", "2.0.0", "2.1.0-rc1", "junk"}
	for text, want := range map[string]string{
		"": "2.0.0", "~> 1.2": "v1.10.0", "~> 1.2.0": "1.2.3", ">= 1, != 2.0.0": "v1.10.0", "1.10": "v1.10.0",
		"2.1.0-rc1": "2.1.0-rc1", "= 2.1.0-rc1": "2.1.0-rc1", ">= 2.1.0-rc1": "", "> 2.0.0": "",
	} {
		wanted, err := parseConstraint(text)
		testkit.Must(t, err)
		if got := wanted.choose(listed); got != want {
			t.Errorf("%q chooses %q, want %q", text, got, want)
		}
	}
}

func TestAVersionIsFetchedOnceAndARangeAskedAgain(t *testing.T) {
	const base = "/v1/acme/net/aws/"
	s := newSite(t)
	s.Publish("acme/net/aws", "1.0.0", files{"main.tf": "one", "a/main.tf": "inner", "README.md": "", "run.sh": ""})
	if _, err := s.find(false, "acme/net/aws", "1.0.0"); !errors.Is(err, ErrNotCached) {
		t.Fatal(err)
	}
	s.asked()

	store := s.store(true)
	var waits []func() (Package, error)
	for _, r := range []Request{{Source: "acme/net/aws", Version: "1.0.0"}, {Source: "acme/net/aws//a", Version: "1.0.0"}, {Source: modulestest.Host + "/acme/net/aws"}} {
		r.Registry = modulestest.Host
		waits = append(waits, store.Find(r))
	}
	for _, wait := range waits {
		_, err := wait()
		testkit.Must(t, err)
	}
	s.asked(base+"versions", base+"1.0.0/download", base+"1.0.0/module.tar.gz")

	p := s.gives(true, "acme/net/aws//a", "1.0.0", "inner")
	s.asked()
	if kept := contents(t, p.Root); p.Name != "acme/net/aws 1.0.0" || !maps.Equal(kept, files{"main.tf": "one", "a/main.tf": "inner"}) {
		t.Errorf("%s holds %q", p.Name, kept)
	}

	s.Publish("acme/net/aws", "1.1.0", files{"main.tf": "two"})
	s.gives(false, "acme/net/aws", "~> 1.0", "one")
	s.asked()
	s.gives(true, "acme/net/aws", "~> 1.0", "two")
	s.asked(base+"versions", base+"1.1.0/download", base+"1.1.0/module.tar.gz")
	s.gives(false, "acme/net/aws", "~> 1.0", "two")
	s.gives(false, "acme/net/aws", "1.0.0", "one")
}

func TestARegistryMayNameAnyOtherSource(t *testing.T) {
	s := newSite(t)
	repo, git := s.repository()
	repo.Commit(files{"top/main.tf": "git", "top/a/main.tf": "git inner"})
	repo.Git("tag", "v1")
	s.serve("/files/net", modulestest.Archive(files{"net-1a2b/main.tf": "tarball"}))
	for name, answer := range map[string]string{"git": git + "//top?ref=v1", "tarball": "/files/net//*?archive=tar.gz"} {
		s.Publish("acme/"+name+"/aws", "1.0.0", nil)
		s.serve("/v1/acme/"+name+"/aws/1.0.0/download", fmt.Appendf(nil, `{"location": %q}`, answer))
		s.gives(true, "acme/"+name+"/aws", "", name)
	}
	s.Requests()
	s.gives(true, "acme/git/aws//a", "1.0.0", "git inner")
	s.gives(true, git+"//top?ref=v1", "", "git")
	s.asked()
}

func TestGitRefs(t *testing.T) {
	s := newSite(t)
	repo, source := s.repository()
	first := repo.Commit(files{"main.tf": "one"})
	repo.Git("tag", "--annotate", "--message=one", "v1")
	repo.Git("branch", "feature/x")
	repo.Commit(files{"main.tf": "two"})
	for ref, want := range map[string]string{"": "two", "main": "two", "v1": "one", "feature/x": "one", first: "one", first[:8]: "one"} {
		s.gives(true, source+"?ref="+ref, "", want)
	}
	repo.Commit(files{"main.tf": "three"})
	s.Requests()
	for _, final := range []string{"v1", first, first[:8]} {
		s.gives(true, source+"?ref="+final, "", "one")
	}
	s.gives(false, source+"?ref=main", "", "two")
	s.asked()
	s.gives(true, source+"?ref=main", "", "three")
	s.gives(true, source+"?ref=feature/x", "", "one")
	s.gives(true, source, "", "three")
}

func TestArchivesAndPages(t *testing.T) {
	s := newSite(t)
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	testkit.Must(t, archive.AddFS(os.DirFS(testkit.Folder(t, "-- a/main.tf --\nzip\n"))))
	testkit.Must(t, archive.Close())
	s.serve("/net.zip", zipped.Bytes())
	s.serve("/header", nil, "X-Terraform-Get", "./net.zip//a")
	s.serve("/meta", []byte(`<html><head><meta name="terraform-get" content="`+s.URL+`/net.zip">`))
	s.serve("/again", nil, "X-Terraform-Get", "./again")
	s.serve("/nothing", []byte("<html>"))
	sum := fmt.Sprintf("?checksum=sha256:%x", sha256.Sum256(zipped.Bytes()))
	for _, source := range []string{"/net.zip//a", "/net.zip//a" + sum, "/header", "/meta//a"} {
		s.gives(true, s.URL+source, "", "zip\n")
		s.gives(false, s.URL+source, "", "zip\n")
	}
	s.fails(s.URL+"/net.zip?checksum=md5:"+strings.Repeat("0", 32), "", "does not have the checksum")
	s.fails(s.URL+"/net.zip//b", "", "b does not match exactly one folder")
	s.fails(s.URL+"/again", "", "yet another source")
	s.fails(s.URL+"/nothing", "", "neither an archive nor")
}

func TestFailuresNameTheHostAndTheCause(t *testing.T) {
	s := newSite(t)
	whole := modulestest.Archive(files{"a.tf": "first", "main.tf": "sound"})
	var mended atomic.Bool
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(code)
		}
	}
	stalled := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	for name, c := range map[string]struct {
		step   string
		answer http.HandlerFunc
		want   string
	}{
		"refused": {"versions", status(401), modulestest.Host + " answered 401 Unauthorized; give it a token in TF_TOKEN_registry_example_test"},
		"missing": {"versions", status(404), modulestest.Host + " answered 404 Not Found; it has no such module"},
		"limited": {"1.0.0/download", status(429), modulestest.Host + " answered 429 Too Many Requests; try again later"},
		"junk":    {"versions", status(200), modulestest.Host + " answered with no list of versions"},
		"silent":  {"versions", stalled, s.host() + " sent nothing for"},
		"stalled": {"1.0.0/module.tar.gz", func(w http.ResponseWriter, r *http.Request) {
			_, _ = w.Write(whole[:20])
			_ = http.NewResponseController(w).Flush()
			stalled(w, r)
		}, s.host() + " sent nothing for"},
		"dropped": {"1.0.0/module.tar.gz", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", fmt.Sprint(len(whole)))
			_, _ = w.Write(whole[:len(whole)/2])
		}, "the answer from " + s.host() + " was cut off"},
		"short": {"1.0.0/module.tar.gz", func(w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write(whole[:len(whole)*2/3])
		}, "the archive from " + s.host() + " is damaged or cut off"},
	} {
		module := "acme/" + name + "/aws"
		s.Publish(module, "1.0.0", files{"main.tf": "sound"})
		mended.Store(false)
		s.Mux.HandleFunc("/v1/"+module+"/"+c.step, func(w http.ResponseWriter, r *http.Request) {
			if !mended.Load() {
				c.answer(w, r)
				return
			}
			sound, _ := s.Mux.Handler(&http.Request{URL: r.URL.JoinPath("other")})
			for key, value := range map[string]string{"owner": "acme", "name": name, "system": "aws", "rest": c.step} {
				r.SetPathValue(key, value)
			}
			sound.ServeHTTP(w, r)
		})
		if s.limits.silence = standard.silence; strings.Contains(c.want, "sent nothing") {
			s.limits.silence = 500 * time.Millisecond
		}
		s.fails(module, "1.0.0", c.want)
		mended.Store(true)
		s.limits.silence = standard.silence
		s.gives(true, module, "1.0.0", "sound")
	}
	s.fails("acme/short/aws", "> 1.0", `has no version that fits "> 1.0"; its newest is 1.0.0`)
	s.fails("acme/short/aws", "latest", `"latest" is not a version constraint`)

	repo, source := s.repository()
	repo.Commit(files{"main.tf": ""})
	for _, ref := range []string{"v9", "abcdef12", strings.Repeat("a", 40)} {
		s.fails(source+"?ref="+ref, "", s.host()+`/repo has no tag, branch or commit "`+ref+`"`)
	}
	s.fails("git::"+s.URL+"/other.git", "", "git cannot fetch from "+s.host(), "not found")
	s.Mux.HandleFunc("/stalled.git/", stalled)
	s.limits.silence = time.Second
	s.fails("git::"+s.URL+"/stalled.git", "", s.host()+" sent nothing for")
}

func TestABusyServerIsTriedAgain(t *testing.T) {
	s := newSite(t)
	var tries atomic.Int32
	s.Mux.HandleFunc("/net.tgz", func(w http.ResponseWriter, _ *http.Request) {
		if tries.Add(1) < 3 {
			w.WriteHeader(http.StatusTooManyRequests)
		}
		_, _ = w.Write(modulestest.Archive(files{"main.tf": "at last"}))
	})
	s.gives(true, s.URL+"/net.tgz", "", "at last")
}
