package modules

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/idna"

	"github.com/tfknot/tfknot/internal/lazy"
)

// numeric is a host that ends in a number. C libraries read 127.1 and 0x7f000001 as addresses, which Go does not.
var numeric = lazy.Regexp(`(^|\.)(\d+|0x[0-9a-f]*)$`)

// isInward reports whether an address leads to this machine or its own link, where a cloud keeps its metadata service.
func isInward(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	return ip.IsLoopback() || ip.IsUnspecified() || ip.IsLinkLocalUnicast() || ip.IsLinkLocalMulticast()
}

// isInwardName reports whether a host may be inward by its spelling alone.
func isInwardName(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return isInward(ip)
	}
	host = strings.TrimSuffix(asciiName(host), ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		return isInward(ip)
	}
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || numeric().MatchString(host)
}

// asciiName returns a host as it is looked up.
func asciiName(host string) string {
	ascii, _ := idna.Lookup.ToASCII(host) // it maps what it can, even of a name with an underscore
	return strings.ToLower(cmp.Or(ascii, host))
}

func inward(host string) error {
	return refusal(host + " is a loopback or link-local address; to allow it, name it in --fetch-host")
}

var defaultPorts = map[string]string{"http": "80", "https": "443", "ssh": "22", "git": "9418", "socks5": "1080"}

// endpoint returns the host and port that an address is served at.
func endpoint(u *url.URL) string {
	return net.JoinHostPort(asciiName(u.Hostname()), cmp.Or(u.Port(), defaultPorts[u.Scheme]))
}

// isNamed reports whether the user has named a host and port, so that it may be inward.
func (n *network) isNamed(endpoint string) bool {
	host, _, _ := net.SplitHostPort(endpoint) // without a host, nothing matches
	return slices.ContainsFunc(slices.Concat(n.hosts, n.named()), func(name string) bool {
		return strings.EqualFold(name, endpoint) || strings.EqualFold(strings.Trim(name, "[]"), host)
	})
}

// namedEndpoints returns those in the user's proxy settings and CLI configuration.
// NO_PROXY does not count, as it commonly lists the very addresses that are to be kept out.
func namedEndpoints(environ []string) (endpoints []string) {
	proxies := proxySettings(environ)
	proxies.NoProxy = ""
	for _, scheme := range []string{"http", "https"} {
		if proxy, _ := proxies.ProxyFunc()(&url.URL{Scheme: scheme, Host: "any"}); proxy != nil {
			endpoints = append(endpoints, endpoint(proxy))
		}
	}
	if settings, err := readCLIConfig(environ, false); err == nil { // a registry reports what is wrong with it
		for _, u := range settings.addresses() {
			endpoints = append(endpoints, endpoint(u))
		}
	}
	return endpoints
}

func proxySettings(environ []string) *httpproxy.Config {
	setting := func(name string) string { return cmp.Or(getenv(environ, name), getenv(environ, strings.ToLower(name))) }
	return &httpproxy.Config{HTTPProxy: setting("HTTP_PROXY"), HTTPSProxy: setting("HTTPS_PROXY"), NoProxy: setting("NO_PROXY")}
}

func (n *network) newTransport() *http.Transport {
	return &http.Transport{
		Proxy: n.chooseProxy, DialContext: n.dial,
		ForceAttemptHTTP2: true, TLSHandshakeTimeout: 10 * time.Second, IdleConnTimeout: 90 * time.Second,
	}
}

// chooseProxy also judges the name, since with a proxy no connection is made from here that could be judged.
func (n *network) chooseProxy(request *http.Request) (*url.URL, error) {
	proxy, err := n.proxyFor(request.URL)
	if proxy != nil {
		if _, err := n.resolve(request.Context(), request.URL); isRefusal(err) {
			return nil, err // any other name may be one that only the proxy knows
		}
	}
	return proxy, err
}

// dial judges the very address that is about to be connected to, so that a name cannot change its meaning in between.
func (n *network) dial(ctx context.Context, protocol, endpoint string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: n.silence}
	if !n.isNamed(endpoint) {
		dialer.Control = func(_, address string, _ syscall.RawConn) error {
			if to, err := netip.ParseAddrPort(address); err != nil || isInward(to.Addr()) {
				return inward(endpoint)
			}
			return nil
		}
	}
	return dialer.DialContext(ctx, protocol, endpoint)
}

// resolve returns the addresses of a host that somebody else is to connect to, and refuses it if any is inward.
// It returns none for a host that the user has named.
func (n *network) resolve(ctx context.Context, u *url.URL) ([]netip.Addr, error) {
	const longestLookup = 10 * time.Second
	if n.isNamed(endpoint(u)) {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, longestLookup)
	defer cancel()
	addresses, err := n.lookup(ctx, "ip", asciiName(u.Hostname()))
	if slices.ContainsFunc(addresses, isInward) {
		return nil, inward(u.Host)
	}
	return addresses, err
}
