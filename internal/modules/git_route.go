package modules

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/lazy"
)

// Git makes its own connections, so where it goes is settled here, before it is run.

var (
	movedAnswers = []string{"returned error: 301", "returned error: 302", "returned error: 303", "returned error: 307", "returned error: 308"}
	// locationLine is in Git's trace of its HTTP traffic.
	locationLine = lazy.Regexp(`(?i)<= Recv header: location: (\S+)`)
)

// aim points the repository at an address, if that may be asked.
func (r *repository) aim(u *url.URL) error {
	if err := r.allow(u); err != nil {
		return err
	}
	r.remote, r.pin = u, ""
	if u.Scheme == "file" || r.isRewritten() {
		return nil
	}
	addresses, err := r.resolve(context.Background(), u)
	switch {
	case isRefusal(err):
		return err
	case err != nil && u.Scheme != "ssh" && !r.hasProxy(): // SSH has aliases, and a proxy its own names
		return unreachable(u.Host, err)
	}
	r.pin = pin(u, addresses)
	return nil
}

// address returns the remote as Git is given it.
func (r *repository) address() string {
	if r.src.alias != "" && r.remote == r.src.url {
		return r.src.alias
	}
	return r.remote.String()
}

// pin returns the setting that holds Git's HTTP to the addresses that were judged.
func pin(u *url.URL, addresses []netip.Addr) string {
	if _, err := netip.ParseAddr(u.Hostname()); err == nil || len(addresses) == 0 {
		return ""
	}
	texts := make([]string, len(addresses))
	for i, ip := range addresses {
		if texts[i] = ip.Unmap().String(); ip.Unmap().Is6() {
			texts[i] = "[" + texts[i] + "]"
		}
	}
	return "http.curloptResolve=" + endpoint(u) + ":" + strings.Join(texts, ",")
}

// isRewritten reports whether the user's insteadOf sends the remote to another host, which is then the user's choice.
func (r *repository) isRewritten() bool {
	text, err := r.git(nil, "ls-remote", "--get-url", "--", r.address())
	if err != nil || strings.TrimSpace(string(text)) == r.address() {
		return false
	}
	u, err := url.Parse(strings.TrimSpace(string(text)))
	return err != nil || !strings.EqualFold(u.Hostname(), r.remote.Hostname())
}

func (r *repository) hasProxy() bool {
	proxy, _ := r.proxyFor(r.remote) // one that cannot be read is none
	own, _ := r.git(nil, "config", "--get-urlmatch", "http.proxy", r.remote.String())
	forAll := getenv(r.environ, "ALL_PROXY") + getenv(r.environ, "all_proxy")
	return proxy != nil || forAll != "" || strings.TrimSpace(string(own)) != ""
}

// ask runs a command on the remote. Git would follow a redirect anywhere, so it follows none, and is run again instead.
func (r *repository) ask(command []string, refs ...string) ([]byte, error) {
	const maxRedirects = 5
	if r.strict {
		command = append(slices.Clone(command), "--upload-pack=git-upload-pack --strict")
	}
	for redirects := 0; ; redirects++ {
		out, err := r.git(nil, slices.Concat(command, []string{"--", r.address()}, refs)...)
		if !says(err, movedAnswers...) || redirects == maxRedirects {
			return out, err
		}
		next, err := r.redirect()
		if err == nil {
			err = r.aim(next)
		}
		if err != nil {
			return nil, err
		}
	}
}

// redirect returns where the remote has moved to. It is Git that asks, as only Git has the user's logins.
func (r *repository) redirect() (*url.URL, error) {
	from, trace, traced := r.remote, filepath.Join(r.dir, "trace"), *r
	traced.environ = append(slices.Clone(r.environ), "GIT_TRACE_CURL="+trace, "GIT_TRACE_CURL_NO_DATA=1", "GIT_TRACE_REDACT=1")
	_, _ = traced.git(nil, "ls-remote", "--", from.String()) // it fails at the redirect
	text, err := os.ReadFile(trace)
	found := locationLine().FindSubmatch(text)
	if errors.Join(err, os.Remove(trace)) != nil || found == nil {
		return nil, fmt.Errorf("%s sent a redirect with no address", from.Host)
	}
	to, err := from.JoinPath("info/refs").Parse(string(found[1]))
	switch {
	case err != nil || !isWeb(to) || to.Hostname() == "" || !strings.HasSuffix(to.Path, "/info/refs"):
		return nil, fmt.Errorf("%s redirected to something that is not a repository", from.Host)
	case from.Scheme == "https" && to.Scheme != "https":
		return nil, downgrade(from)
	}
	next := &url.URL{Scheme: to.Scheme, Host: to.Host, Path: strings.TrimSuffix(to.Path, "/info/refs")}
	if strings.EqualFold(to.Host, from.Host) {
		next.User = from.User
	}
	return next, nil
}
