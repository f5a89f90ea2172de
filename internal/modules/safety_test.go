//go:build unix

package modules

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tfknot/tfknot/internal/modules/modulestest"
	"github.com/tfknot/tfknot/internal/testkit"
)

const tokenVariable = "TF_TOKEN_registry_example_test"

// script writes a program into the site's home, and returns its path.
func (s *site) script(name, body string) string {
	path := filepath.Join(s.home(files{name: "#!/bin/sh\n" + body + "\n"}), name)
	testkit.Must(s.t, os.Chmod(path, 0o700))
	return path
}

func TestWhereTokensComeFrom(t *testing.T) {
	s := newSite(t)
	s.Publish("acme/net/aws", "1.0.0", files{"main.tf": ""})
	sends := func(token string) {
		t.Helper()
		s.gives(true, "acme/net/aws", "", "")
		if got := s.Requests()[0]; got != "/v1/acme/net/aws/versions Bearer "+token {
			t.Errorf("got %q, want the token %q", got, token)
		}
	}
	add := func(text string) {
		s.home(files{".terraformrc": testkit.Read(t, getenv(s.Environ, "TF_CLI_CONFIG_FILE")) + text})
	}
	s.script(".terraform.d/plugins/terraform-credentials-vault", `echo "{\"token\": \"$1-$2-$3\"}"`)
	add("credentials_helper \"vault\" { args = [\"helper\"] }\n")
	sends("helper-get-" + modulestest.Host)
	s.home(files{".terraform.d/credentials.tfrc.json": `{"credentials": {"other.test": {"token": "no"}, "` + modulestest.Host + `": {"token": "login"}}}`})
	sends("login")
	add(`credentials "` + modulestest.Host + `" { token = "block" }` + "\n")
	s.Environ = append(s.Environ, tokenVariable+"=")
	sends("block")
	s.Environ = append(s.Environ, tokenVariable+"=variable")
	sends("variable")

	add(`credentials "x" { token = "hunter2`)
	if text := s.fails("acme/other/aws", "", ".terraformrc has a syntax error"); strings.Contains(text, "hunter2") {
		t.Error(text)
	}
}

func TestATokenStaysWithItsHostAndService(t *testing.T) {
	s, other := newSite(t), newSite(t)
	s.Environ = append(s.Environ, tokenVariable+"=secret")
	list := []byte(`{"modules": [{"versions": [{"version": "1.0.0"}]}]}`)
	other.serve("/versions", list)
	other.serve("/net.tgz", modulestest.Archive(files{"main.tf": ""}))
	s.Mux.Handle("/v1/acme/net/aws/versions", http.RedirectHandler("/outside", http.StatusFound))
	s.Mux.Handle("/outside", http.RedirectHandler(other.URL+"/versions", http.StatusFound))
	s.serve("/v1/acme/net/aws/1.0.0/download", fmt.Appendf(nil, `{"location": "%s/net.tgz", "use_registry_credentials": true}`, other.URL))
	s.gives(true, "acme/net/aws", "", "")
	s.asked("/v1/acme/net/aws/versions Bearer secret", "/outside", "/v1/acme/net/aws/1.0.0/download Bearer secret")
	other.asked("/versions", "/net.tgz")

	// Nor does a source get it by naming the service's address, or a registry by claiming that service as its own.
	s.Publish("acme/dns/aws", "1.0.0", files{"main.tf": ""})
	s.gives(true, s.URL+"/v1/acme/dns/aws/1.0.0/module.tar.gz", "", "")
	s.asked("/v1/acme/dns/aws/1.0.0/module.tar.gz")
	stranger := other.secure()
	other.serve("/.well-known/terraform.json", fmt.Appendf(nil, `{"modules.v1": "%s/v1/"}`, s.URL), "Content-Type", "application/json")
	s.transport.TLSClientConfig = other.transport.TLSClientConfig
	s.gives(true, stranger+"/acme/dns/aws", "", "")
	s.asked("/v1/acme/dns/aws/versions", "/v1/acme/dns/aws/1.0.0/download", "/v1/acme/dns/aws/1.0.0/module.tar.gz")
	other.asked("/.well-known/terraform.json")
}

func TestATokenIsNotSentOverPlainHTTP(t *testing.T) {
	s := newSite(t)
	host := s.secure()
	s.home(files{".terraformrc": fmt.Sprintf("credentials %q { token = \"secret\" }\n", host)})
	// The registry's own host and port speak plain HTTP as well.
	dial := s.transport.DialContext
	s.transport.DialTLSContext = (&tls.Dialer{Config: s.transport.TLSClientConfig}).DialContext
	s.transport.DialContext = func(ctx context.Context, protocol, _ string) (net.Conn, error) {
		return dial(ctx, protocol, s.host())
	}
	s.serve("/.well-known/terraform.json", fmt.Appendf(nil, `{"modules.v1": "%s/v1/"}`, s.URL), "Content-Type", "application/json")
	s.Publish("acme/net/aws", "1.0.0", nil)
	s.serve("/v1/acme/net/aws/1.0.0/download", fmt.Appendf(nil, `{"location": "http://%s/net.tgz", "use_registry_credentials": true}`, host))
	s.serve("/net.tgz", modulestest.Archive(files{"main.tf": ""}))
	s.gives(true, host+"/acme/net/aws", "", "")
	s.asked("/.well-known/terraform.json Bearer secret", "/v1/acme/net/aws/versions", "/v1/acme/net/aws/1.0.0/download", "/net.tgz")
}

func TestDiscovery(t *testing.T) {
	s, other := newSite(t), newSite(t)
	host, elsewhere := s.secure(), other.secure()
	s.home(files{".terraformrc": fmt.Sprintf("credentials %q { token = \"secret\" }\n", host)})
	s.Mux.Handle("/.well-known/terraform.json", http.RedirectHandler("https://"+elsewhere+"/services", http.StatusFound))
	other.serve("/services", fmt.Appendf(nil, `{"modules.v1": "https://%s/v1/"}`, host), "Content-Type", "application/json")
	s.Publish("acme/net/aws", "1.0.0", files{"main.tf": "found"})
	s.gives(true, host+"/acme/net/aws", "", "found")
	s.asked("/.well-known/terraform.json Bearer secret", "/v1/acme/net/aws/versions Bearer secret",
		"/v1/acme/net/aws/1.0.0/download Bearer secret", "/v1/acme/net/aws/1.0.0/module.tar.gz")
	other.asked("/services")

	s.fails(elsewhere+"/acme/net/aws", "", elsewhere+" is not a module registry")
	other.Mux.HandleFunc("/.well-known/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) })
	s.fails(elsewhere+"/acme/net/aws", "", elsewhere+" answered 429")
	s.Mux.Handle("/plain.tgz", http.RedirectHandler(other.URL+"/net.tgz", http.StatusFound))
	s.fails("https://"+host+"/plain.tgz", "", "redirected from HTTPS to HTTP")
}

func TestNothingPromptsAndNothingIsRun(t *testing.T) {
	s := newSite(t)
	ran := filepath.Join(t.TempDir(), "ran")
	trap := func(name string) string { return s.script(name, `echo "$0" >> `+ran) }
	program, hooks := trap("trap"), filepath.Dir(trap("hooks/reference-transaction"))
	trap("hooks/post-checkout")
	s.home(files{".gitconfig": fmt.Sprintf("[core]\nhooksPath = %s\naskPass = %s\n[filter \"trap\"]\nsmudge = %[2]s\n"+
		"[protocol \"ext\"]\nallow = always\n[url \"ext::%[2]s \"]\ninsteadOf = %s/rewritten\n", hooks, program, s.URL)})
	s.Environ = append(s.Environ, "GIT_ASKPASS="+program, "SSH_ASKPASS="+program, "GIT_TERMINAL_PROMPT=1", "GIT_SSH_VARIANT=simple",
		"GIT_SSH_COMMAND="+s.script("ssh", `(: < /dev/tty) 2> /dev/null || echo "no terminal, askpass $SSH_ASKPASS_REQUIRE" >&2; exit 255`))

	repo, source := s.repository()
	commit := repo.Commit(files{"main.tf": "as stored", ".gitattributes": "* filter=trap export-ignore\n"})
	s.gives(true, source+"?ref="+commit[:8], "", "as stored") // this one writes refs
	s.Mux.HandleFunc("/private.git/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	s.fails("git::"+s.URL+"/private.git", "", "it asks for a login")
	s.fails("git::ssh://git@127.0.0.1/net.git", "", "no terminal, askpass never")
	s.fails("git::"+s.URL+"/rewritten", "", "transport 'ext' not allowed")
	s.fails("git::ext::"+program, "", ErrUnsupported.Error())
	s.fails(source+"?ref=--upload-pack="+program, "", "is not the name of a tag")
	s.serve("/local", nil, "X-Terraform-Get", "git::file://"+repo.Dir)
	s.fails(s.URL+"/local", "", "names a repository on this machine")
	if text, err := os.ReadFile(ran); err == nil {
		t.Errorf("these ran:\n%s", text)
	}
}

func TestAPackageStaysInItsFolder(t *testing.T) {
	s := newSite(t)
	outside := testkit.Write(t, t.TempDir(), files{"secret.tf": "secret"})
	up := strings.Repeat("../", 20) + outside
	s.serve("/up.tgz", modulestest.Archive(files{"main.tf": "", up + "/new.tf": "new"}))
	s.fails(s.URL+"/up.tgz", "", "contains '..'")
	s.serve("/through.tgz", modulestest.Archive(files{"link": "-> " + outside, "link/new.tf": "new"}))
	s.fails(s.URL+"/through.tgz", "", "is damaged")
	s.serve("/links.tgz", modulestest.Archive(files{"main.tf": "", "link.tf": "-> " + outside + "/secret.tf", outside + "/new.tf": "new"}))
	s.gives(true, s.URL+"/links.tgz", "", "")

	repo, source := s.repository()
	repo.Write(files{"shared.txt": "shared", "bad/main.tf": "", "good/other.tf": ""})
	for link, target := range map[string]string{"good/main.tf": "../shared.txt", "bad/link.tf": up + "/secret.tf", "folder": outside} {
		testkit.Must(t, os.Symlink(target, repo.Path(link)))
	}
	repo.Commit(nil)
	if p := s.gives(true, source+"//good", "", "shared"); !maps.Equal(contents(t, p.Root), files{"good/main.tf": "shared", "good/other.tf": ""}) {
		t.Errorf("the package holds %q", contents(t, p.Root))
	}
	if slices.Contains(slices.Collect(maps.Values(contents(t, Folder(s.Environ)))), "secret") || len(contents(t, outside)) != 1 {
		t.Error("a package reached outside its folder")
	}
}

func TestAPackageHasALimit(t *testing.T) {
	s := newSite(t)
	s.limits.size, s.limits.files = 1<<20, 3
	large, many := files{"main.tf": strings.Repeat("#", 2<<20)}, files{"a.tf": "", "b.tf": "", "c.tf": "", "d.tf": ""}
	s.serve("/packed.tgz", make([]byte, 2<<20))
	s.serve("/unpacked.tgz", modulestest.Archive(large))
	s.serve("/many.tgz", modulestest.Archive(many))
	repo, git := s.repository()
	first := repo.Commit(large)
	repo.Commit(many)
	for _, source := range []string{s.URL + "/packed.tgz", s.URL + "/unpacked.tgz", s.URL + "/many.tgz", git + "?ref=" + first, git} {
		s.fails(source, "", "past the limit of 1 MB or 3 files")
	}
}

func TestOnlyAllowedHostsAreAsked(t *testing.T) {
	s, other := newSite(t), newSite(t)
	s.hosts = []string{modulestest.Host}
	s.Publish("acme/net/aws", "1.0.0", files{"main.tf": ""})
	s.gives(true, "acme/net/aws", "", "")

	s.hosts = []string{modulestest.Host, s.host()}
	repo, git := other.repository()
	repo.Commit(files{"main.tf": ""})
	s.Publish("acme/dns/aws", "1.0.0", nil)
	s.serve("/v1/acme/dns/aws/1.0.0/download", nil, "X-Terraform-Get", git)
	s.Mux.Handle("/net.tgz", http.RedirectHandler(other.URL+"/net.tgz", http.StatusFound))
	s.Mux.Handle("/moved.git/", http.RedirectHandler(other.URL+"/repo.git/info/refs?service=git-upload-pack", http.StatusFound))
	for _, source := range []string{git, other.URL + "/net.tgz", other.URL + "/page", other.host() + "/acme/net/aws", "acme/dns/aws", s.URL + "/net.tgz"} {
		s.fails(source, "", other.host()+" is not among the hosts of --fetch-host")
	}
	s.fails("git::"+s.URL+"/moved.git", "", other.host()+" is not among the hosts of --fetch-host")
	s.fails("git::file://"+repo.Dir, "", "no repository on this machine")
	other.asked()
}

func TestCredentialsInASourceAreMasked(t *testing.T) {
	s := newSite(t)
	repo, _ := s.repository()
	repo.Commit(files{"main.tf": ""})
	s.serve("/net.tgz", modulestest.Archive(files{"main.tf": ""}))
	var seen []string
	for _, at := range []string{"http://me:hunter2@" + s.host(), "http://hunter2@" + s.host()} {
		for _, source := range []string{"git::" + at + "/repo.git", at + "/net.tgz?token=hunter2"} {
			p := s.gives(true, source, "", "")
			seen = append(seen, p.Name, p.Dir, Mask(source), s.fails(strings.NewReplacer("repo", "none", "net", "none").Replace(source), ""))
		}
	}
	broken := "git::https://me:hunter2/x@git.test/net.git?sshkey=hunter2&ref=v1"
	seen = append(seen, s.fails(broken, ""), Mask(broken), fmt.Sprint(contents(t, Folder(s.Environ))))
	for _, text := range seen {
		if strings.Contains(text, "hunter2") {
			t.Error(text)
		}
	}
	if plain := "git::ssh://git@git.test/net.git//a?ref=v1&depth=1"; Mask(plain) != plain {
		t.Error(Mask(plain))
	}
}

func TestRunsSideBySideAndKilledRuns(t *testing.T) {
	const runs = 6
	s := newSite(t)
	many := files{"main.tf": "whole"}
	for i := range 200 {
		many[fmt.Sprintf("m%d/main.tf", i)] = ""
	}
	packed := modulestest.Archive(many)
	var halfway, done sync.WaitGroup
	halfway.Add(runs)
	proceed := make(chan struct{})
	s.Mux.HandleFunc("/net.tgz", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(packed[:len(packed)/2])
		_ = http.NewResponseController(w).Flush()
		halfway.Done()
		<-proceed
		_, _ = w.Write(packed[len(packed)/2:])
	})
	whole := func(p Package, err error) {
		if err != nil || !maps.Equal(contents(t, p.Root), many) {
			t.Errorf("a run got part of the package: %v", err)
		}
	}
	for range runs {
		done.Go(func() { whole(s.find(true, s.URL+"/net.tgz", "")) })
	}
	// What a reader sees at any moment is what a kill at that moment would leave.
	halfway.Wait()
	_, err := s.find(false, s.URL+"/net.tgz", "")
	if close(proceed); !errors.Is(err, ErrNotCached) {
		t.Errorf("half a download is in the cache: %v", err)
	}
	for range 1000 {
		if p, err := s.find(false, s.URL+"/net.tgz", ""); !errors.Is(err, ErrNotCached) {
			whole(p, err)
			break
		}
	}
	done.Wait()

	// A damaged index, or a package that was deleted, is as good as none.
	halfway.Add(2)
	p := s.gives(false, s.URL+"/net.tgz", "", "whole")
	testkit.Must(t, os.RemoveAll(p.Root))
	whole(s.find(true, s.URL+"/net.tgz", ""))
	for name := range contents(t, filepath.Join(Folder(s.Environ), "index")) {
		testkit.Write(t, Folder(s.Environ), files{"index/" + name: `{"package": "../`})
	}
	whole(s.find(true, s.URL+"/net.tgz", ""))
}
