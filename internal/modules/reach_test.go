package modules

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/modules/modulestest"
	"github.com/tfknot/tfknot/internal/testkit"
)

const refused = "is a loopback or link-local address"

// This test judges text, and connects to nothing.
func TestWhichAddressesAreAllowed(t *testing.T) {
	settings := testkit.Write(t, t.TempDir(), files{"rc": `
host "registry.test" { services = { "modules.v1" = "http://127.0.0.1:8080/v1/" } }
credentials "localhost:8443" { token = "x" }`})
	user := Options{Environ: []string{"TF_CLI_CONFIG_FILE=" + settings + "/rc", "https_proxy=127.0.0.2:3128", "NO_PROXY=localhost"}}
	for _, c := range []struct {
		opts             Options
		allowed, refused string
	}{
		{
			Options{},
			"git.test 192.0.2.1 10.0.0.1 [2001:db8::1] localhost.test 1password.test a_b.test",
			"127.0.0.1 127.9.9.9:8080 0.0.0.0 169.254.0.1 [::1] [::] [fe80::1] [fe80::1%25eth0] [::ffff:127.0.0.1] " +
				"[::ffff:169.254.0.1] localhost LocalHost. a.localhost 127.1 2130706433 0x7F000001 0177.0.0.1 127.0.0.1. １２７.０.０.１",
		},
		{user, "127.0.0.1:8080 localhost:8443 127.0.0.2:3128", "127.0.0.1:8081 localhost 127.0.0.2"},
		{Options{Hosts: []string{"localhost", "169.254.0.1:81"}}, "localhost:1 169.254.0.1:81", "127.0.0.1 169.254.0.1"},
	} {
		for hosts, want := range map[string]bool{c.allowed: true, c.refused: false} {
			for host := range strings.FieldsSeq(hosts) {
				u, err := url.Parse("https://" + host + "/net")
				testkit.Must(t, err)
				if err := newNetwork(c.opts).allow(u); (err == nil) != want {
					t.Errorf("%s: got %v", host, err)
				}
			}
		}
	}
}

func TestNoRouteLeadsToAnUnnamedLoopbackServer(t *testing.T) {
	s, other := newSite(t), newSite(t)
	s.strict = true
	git := "git::" + other.URL + "/repo.git"
	byName := strings.Replace(git, "127.0.0.1", "inward.test", 1)
	s.names = map[string]string{"inward.test": "127.0.0.1"}
	for name, location := range map[string]string{"archive": other.URL + "/net.tgz", "git": git} {
		s.Publish("acme/"+name+"/aws", "1.0.0", nil)
		s.serve("/v1/acme/"+name+"/aws/1.0.0/download", nil, "X-Terraform-Get", location)
	}
	s.serve("/page", nil, "X-Terraform-Get", other.URL+"/net.tgz")
	s.Mux.Handle("/net.tgz", http.RedirectHandler(other.URL+"/net.tgz", http.StatusFound))
	s.Mux.Handle("/moved.git/", http.RedirectHandler(other.URL+"/repo.git/info/refs", http.StatusFound))
	s.Environ = append(s.Environ, "GIT_SSH_COMMAND=false")
	for _, source := range []string{
		other.URL + "/net.tgz", other.URL + "/page", other.host() + "/acme/net/aws", "acme/archive/aws", "acme/git/aws",
		s.URL + "/page", s.URL + "/net.tgz", git, byName, "git::" + s.URL + "/moved.git",
		"git::ssh://git@" + other.host() + "/net", strings.Replace(byName, "http:", "ssh:", 1),
	} {
		s.fails(source, "", refused)
	}
	s.fails("git::http://unknown.test/net.git", "", "cannot look up unknown.test")
	other.asked()
}

func TestAConnectionIsJudgedByItsAddress(t *testing.T) {
	s, other := newSite(t), newSite(t)
	s.strict = true
	n := s.store(true).network
	if _, err := n.dial(t.Context(), "tcp", other.host()); !isRefusal(err) {
		t.Errorf("got %v", err)
	}
	named, err := n.dial(t.Context(), "tcp", s.host())
	testkit.Must(t, err)
	testkit.Must(t, named.Close())
}

func TestAProxyOnLoopbackServesOtherHosts(t *testing.T) {
	s, proxy := newSite(t), newSite(t)
	s.strict, s.names = true, map[string]string{"inward.test": "127.0.0.1"}
	s.Environ = append(s.Environ, "http_proxy="+proxy.URL)
	proxy.serve("/net.tgz", modulestest.Archive(files{"main.tf": ""}))
	repo, _ := proxy.repository()
	repo.Commit(files{"main.tf": ""})
	n := s.store(true)
	n.network.transport = n.network.newTransport()
	for source, want := range map[string]bool{
		"http://far.test/net.tgz": true, "git::http://far.test/repo.git": true, "http://inward.test/net.tgz": false,
	} {
		if _, err := n.Find(Request{Source: source})(); (err == nil) != want || (!want && !isRefusal(err)) {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestGitFollowsAnAllowedRedirectWithoutTheLogin(t *testing.T) {
	s, other := newSite(t), newSite(t)
	repo, _ := other.repository()
	repo.Commit(files{"main.tf": "moved"})
	s.Mux.Handle("/old.git/", http.RedirectHandler("/older.git/info/refs", http.StatusMovedPermanently))
	s.Mux.Handle("/older.git/", http.RedirectHandler(other.URL+"/repo.git/info/refs?service=git-upload-pack", http.StatusFound))
	s.gives(true, "git::http://me:secret@"+s.host()+"/old.git", "", "moved")
	if asked := strings.Join(other.Requests(), "\n"); strings.Contains(asked, "Basic") {
		t.Error(asked)
	}
	s.Mux.Handle("/round.git/", http.RedirectHandler("/round.git/info/refs", http.StatusFound))
	s.fails("git::"+s.URL+"/round.git", "", "302")
	s.Mux.Handle("/local.git/", http.RedirectHandler(fileURL(repo.Dir).String()+"/info/refs", http.StatusFound))
	s.fails("git::"+s.URL+"/local.git", "", "not a repository")
}

func TestGitIsHeldToTheAddressesThatWereJudged(t *testing.T) {
	addresses := []netip.Addr{netip.MustParseAddr("::ffff:192.0.2.1"), netip.MustParseAddr("2001:db8::1")}
	const want = "http.curloptResolve=git.test:443:192.0.2.1,[2001:db8::1]"
	if got := pin(&url.URL{Scheme: "https", Host: "Git.test"}, addresses); got != want {
		t.Errorf("got %s", got)
	}
}
