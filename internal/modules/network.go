package modules

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

// Parallel is how many servers are waited for at once.
const Parallel = 8

// network decides who may be asked, and for how long.
type network struct {
	limits
	hosts []string
	// named lists the other hosts and ports that the user has named.
	named     func() []string
	proxyFor  func(*url.URL) (*url.URL, error)
	lookup    func(ctx context.Context, protocol, host string) ([]netip.Addr, error)
	transport http.RoundTripper
	slots     chan struct{}

	mu sync.Mutex
	// running has a name for each visit in progress, and stalls counts each host's since it last answered.
	running []string
	stalls  map[string]int
}

func newNetwork(opts Options) *network {
	n := &network{
		limits: standard, hosts: opts.Hosts, slots: make(chan struct{}, Parallel), stalls: map[string]int{},
		named:    sync.OnceValue(func() []string { return namedEndpoints(opts.Environ) }),
		proxyFor: proxySettings(opts.Environ).ProxyFunc(), lookup: net.DefaultResolver.LookupNetIP,
	}
	n.transport = n.newTransport()
	return n
}

func (n *network) busy() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.running)
}

// refusal is an error that trying again cannot mend.
type refusal string

func (r refusal) Error() string { return string(r) }

func isRefusal(err error) bool {
	_, refused := errors.AsType[refusal](err)
	return refused
}

func downgrade(from *url.URL) error { return refusal(from.Host + " redirected from HTTPS to HTTP") }

// allow judges an address as it is written. What its name resolves to is judged later.
func (n *network) allow(u *url.URL) error {
	switch {
	case len(n.hosts) == 0 && isInwardName(u.Hostname()) && !n.isNamed(endpoint(u)):
		return inward(u.Host)
	case len(n.hosts) == 0:
		return nil
	case u.Host == "":
		return refusal("--fetch-host allows no repository on this machine")
	case slices.ContainsFunc(n.hosts, func(host string) bool {
		return strings.EqualFold(host, u.Host) || strings.EqualFold(host, u.Hostname())
	}):
		return nil
	default:
		return refusal(u.Host + " is not among the hosts of --fetch-host")
	}
}

// stall is the error of a server that is too slow.
type stall string

func (s stall) Error() string { return string(s) }

// visit runs one exchange with a host when its turn comes. A host that has stalled a whole round is not waited for again.
func (n *network) visit(u *url.URL, name string, do func() error) error {
	n.slots <- struct{}{}
	defer func() { <-n.slots }()
	n.mu.Lock()
	n.running = append(n.running, name)
	down := n.stalls[u.Host] >= Parallel
	n.mu.Unlock()

	var err error = stall(u.Host + " has stopped answering")
	if !down {
		err = do()
	}

	n.mu.Lock()
	defer n.mu.Unlock()
	at := slices.Index(n.running, name)
	n.running = slices.Delete(n.running, at, at+1)
	if _, stalled := errors.AsType[stall](err); stalled {
		n.stalls[u.Host]++
	} else {
		n.stalls[u.Host] = 0
	}
	return err
}

// watchdog ends its context when a host has been silent, or has been sending, for too long. The cause is then a stall.
type watchdog struct {
	ctx context.Context // it is what the watchdog ends
	// heard is to be called on each sign of life, and stop at the end.
	heard, stop func()
}

func (n *network) watch(parent context.Context, host string) watchdog {
	ctx, cancel := context.WithCancelCause(parent)
	silent := time.AfterFunc(n.silence, func() { cancel(stall(fmt.Sprintf("%s sent nothing for %s", host, n.silence))) })
	late := time.AfterFunc(n.total, func() { cancel(stall(fmt.Sprintf("%s took more than %s", host, n.total))) })
	return watchdog{ctx, func() { silent.Reset(n.silence) }, func() {
		silent.Stop()
		late.Stop()
		cancel(nil)
	}}
}

// explain returns the stall if there was one, and otherwise err.
func (w watchdog) explain(err error) error {
	if cause, stalled := errors.AsType[stall](context.Cause(w.ctx)); stalled && err != nil {
		return cause
	}
	return err
}
