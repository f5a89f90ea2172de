package modules

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tfknot/tfknot/internal/modules/modulestest"
	"github.com/tfknot/tfknot/internal/testkit"
)

func TestARegistryThatIsDownIsStoodInForByItsLastList(t *testing.T) {
	s := newSite(t)
	s.Publish("acme/net/aws", "1.0.0", files{"main.tf": "one"})
	s.gives(true, "acme/net/aws", "~> 1.0", "one")
	var status atomic.Int32
	s.Mux.HandleFunc("/v1/acme/net/aws/versions", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(status.Load())) })
	status.Store(http.StatusServiceUnavailable)
	if p := s.gives(true, "acme/net/aws", "~> 1.0", "one"); !strings.Contains(fmt.Sprint(p.Outage), "503") {
		t.Errorf("the outage is %v", p.Outage)
	}
	s.fails("acme/net/aws", "~> 2.0", "503")
	status.Store(http.StatusUnauthorized)
	if _, err := s.find(true, "acme/net/aws", "~> 1.0"); !strings.Contains(fmt.Sprint(err), "401") {
		t.Errorf("a refusal gives %v", err)
	}
}

func TestARegistrysAnswers(t *testing.T) {
	s := newSite(t)
	s.Publish("acme/listed/aws", "1.0.0", files{"main.tf": "plain"})
	s.serve("/v1/acme/listed/aws/versions", []byte(`{"modules": [{"versions": [{"version": "v1.0.0"}]}]}`))
	s.Publish("acme/literal/aws", "v1.0.0", files{"main.tf": "with a v"})
	if p := s.gives(true, "acme/listed/aws", "", "plain"); p.Version != "1.0.0" {
		t.Error(p.Version)
	}
	s.gives(true, "acme/literal/aws", "", "with a v")

	s.Publish("acme/direct/aws", "1.0.0", nil)
	s.serve("/v1/acme/direct/aws/1.0.0/download", []byte(`{"location": "blob", "use_registry_credentials": false}`))
	s.serve("/v1/acme/direct/aws/1.0.0/blob", modulestest.Archive(files{"main.tf": "no extension"}))
	s.gives(true, "acme/direct/aws", "", "no extension")
}

func TestHostsThatAreNamedElsewhere(t *testing.T) {
	store := New(Options{Environ: []string{terragruntHost + "=units.test"}})
	for want, r := range map[string]Request{
		"localterraform.com": {Source: "localterraform.com/acme/net/aws"},
		"app.terraform.io":   {Source: "localterraform.com/acme/net/aws", Remote: true},
		"own.test":           {Source: "localterraform.com/acme/net/aws", Remote: true, RemoteHost: "own.test"},
		"units.test":         {Source: "tfr:///acme/net/aws", Registry: "home.test"},
		"home.test":          {Source: "acme/net/aws", Registry: "home.test"},
	} {
		if src, err := store.sourceOf(r); err != nil || string(src.module.Host) != want {
			t.Errorf("%+v asks %s (%v), want %s", r, src.module.Host, err, want)
		}
	}
}

func TestTerragruntsTokenGoesToAStrangersHostOnlyFromATerminal(t *testing.T) {
	src, err := parseSource("https://own.test", "")
	testkit.Must(t, err)
	const token = "TG_TF_REGISTRY_TOKEN=secret"
	for _, c := range []struct {
		opts Options
		want string
	}{
		{Options{Environ: []string{token}}, ""},
		{Options{Environ: []string{token, terragruntHost + "=other.test"}}, ""},
		{Options{Environ: []string{token, terragruntHost + "=own.test"}}, "secret"},
		{Options{Environ: []string{token}, Hosts: []string{"own.test"}}, "secret"},
		{Options{Environ: []string{token}, Attended: true}, "secret"},
	} {
		if got, _ := New(c.opts).terragruntToken(src.url); got != c.want {
			t.Errorf("%+v gives %q", c.opts, got)
		}
	}
}

func TestTerragruntsTokenIsNotForAModuleBlock(t *testing.T) {
	for _, call := range []bool{false, true} {
		src, err := New(Options{}).sourceOf(Request{Source: "tfr://other.test/acme/net/aws", Call: call})
		if err != nil || src.terragrunt == call {
			t.Errorf("for a call (%t), the source is Terragrunt's (%t): %v", call, src.terragrunt, err)
		}
	}
}

func TestTerragruntsSpellings(t *testing.T) {
	dir := t.TempDir()
	for text, want := range map[string]string{
		"https://github.com/acme/net.git//a?ref=v1":  "git::https://github.com/acme/net.git//a?ref=v1",
		"gitlab.com/acme/net/a//b?ref=v1":            "git::https://gitlab.com/acme/net.git//a/b?ref=v1",
		"github.com/acme/net?ref=v1//a":              "git::https://github.com/acme/net.git//a?ref=v1",
		"git::../net//a?ref=v1":                      "git::" + fileURL(filepath.Join(dir, "net")).String() + "//a?ref=v1",
		"https://github.com/acme/net/archive/v1.zip": "https://github.com/acme/net/archive/v1.zip",
		"git@git.test:net.git//a":                    "git@git.test:net.git//a",
		"tfr:///acme/net/aws//a?version=1.0.0":       "tfr:///acme/net/aws//a?version=1.0.0",
	} {
		if got := FromTerragrunt(text, filepath.Join(dir, "unit")); got != want {
			t.Errorf("%s:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAFreshLoginBeatsTheMainFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the files have other names")
	}
	home := testkit.Write(t, t.TempDir(), files{
		".terraformrc":                       `credentials "own.test" { token = "old" }`,
		".terraform.d/credentials.tfrc.json": `{"credentials": {"own.test": {"token": "fresh"}}}`,
	})
	settings, err := readCLIConfig([]string{"HOME=" + home}, false)
	testkit.Must(t, err)
	if token, _ := settings.token("own.test"); token != "fresh" {
		t.Error(token)
	}
}

func TestNetrcMatchesThePort(t *testing.T) {
	s := newSite(t)
	host := s.secure()
	s.home(files{".netrc": "machine 127.0.0.1 login other password no\nmachine " + host + " login me password pw\n"})
	s.serve("/net.tgz", modulestest.Archive(files{"main.tf": "private"}))
	s.gives(true, "https://"+host+"/net.tgz", "", "private")
	s.asked("/net.tgz Basic " + base64.StdEncoding.EncodeToString([]byte("me:pw")))
}

func TestGitIsSetUpAsForACloneInTheRoot(t *testing.T) {
	s := newSite(t)
	repo, source := s.repository()
	repo.Commit(files{"main.tf": "one"})
	s.Environ = append(s.Environ, "GIT_DEFAULT_HASH=sha256")
	s.gives(true, source+"?ref=origin/main", "", "one")

	for i, condition := range []string{"gitdir:**/work/", "hasconfig:remote.*.url:alias:*"} {
		home := s.home(files{
			"work/infra/main.tf": "", "work.cfg": fmt.Sprintf("[url %q]\ninsteadOf = alias:net%d\n", s.URL+"/repo.git", i),
			".gitconfig": fmt.Sprintf("[core]\nsshCommand = false\n[includeIf %q]\npath = work.cfg\n", condition),
		})
		_, err := s.store(true).Find(Request{Source: fmt.Sprint("git::alias:net", i), From: filepath.Join(home, "work", "infra")})()
		if err != nil {
			t.Errorf("%s: %v", condition, err)
		}
	}
}

func TestTheCauseIsFoundAmongWhatSSHSays(t *testing.T) {
	const generic = "fatal: Could not read from remote repository.\n\nPlease make sure you have the correct access rights\n"
	src, err := parseSource("git@git.test:net.git", "")
	testkit.Must(t, err)
	for stderr, want := range map[string]string{
		"** WARNING: an old key exchange.\nfatal: couldn't find remote ref v9\n":             "couldn't find remote ref v9",
		"Authorised use only\r\ngit@git.test: Permission denied (publickey).\n" + generic:    "git@git.test: Permission denied (publickey).",
		"Welcome\nremote: \nremote: ====\nremote: No such project\nremote: ====\n" + generic: "No such project",
	} {
		if got := (&repository{src: src}).complaint(stderr); got != want {
			t.Errorf("%q gives %q", stderr, got)
		}
	}
}
