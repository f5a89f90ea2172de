package modules

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

// maxAnswer is the most bytes that are read of anything but an archive.
const maxAnswer = 32 << 20

// guard sees each request, and so each redirect. It holds to the allowed hosts, and decides who gets a credential.
type guard struct {
	*Store
	// by is the registry on whose behalf the request is made, or nil.
	by *registry
}

func (g guard) RoundTrip(request *http.Request) (*http.Response, error) {
	u := request.URL
	if err := g.network.allow(u); err != nil && !g.by.configuredAt(u) {
		return nil, err
	}
	if from := request.Response; from != nil && from.Request.URL.Scheme == "https" && u.Scheme != "https" {
		return nil, downgrade(from.Request.URL)
	}
	dog := g.network.watch(request.Context(), u.Host)
	request = request.Clone(dog.ctx)
	request.Header.Set("User-Agent", "tfknot")
	request.Header.Del("Referer") // it would pass a signed address on
	request.Header.Del("Authorization")
	if password, _ := u.User.Password(); u.User != nil {
		request.SetBasicAuth(u.User.Username(), password)
	} else if g.by.trusts(u) {
		request.Header.Set("Authorization", "Bearer "+g.by.token)
	} else if login, password, found := netrcLogin(g.opts.Environ, u); found && u.Scheme == "https" {
		request.SetBasicAuth(login, password)
	}
	response, err := g.network.transport.RoundTrip(request)
	if err != nil {
		defer dog.stop()
		return nil, dog.explain(unreachable(u.Host, err))
	}
	response.Body = &watchedBody{response.Body, dog, u.Host}
	return response, nil
}

// unknownHost is the error of a name that could not be looked up.
type unknownHost string

func (u unknownHost) Error() string { return string(u) }

// unreachable words an error without the numbers that differ from run to run.
func unreachable(host string, err error) error {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return unknownHost(fmt.Sprintf("cannot look up %s: %s", host, lookup.Err))
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		if op.Timeout() {
			return stall("the connection to " + host + " timed out")
		}
		err = op.Err
	}
	return fmt.Errorf("cannot reach %s: %w", host, err)
}

type watchedBody struct {
	io.ReadCloser
	dog  watchdog
	host string
}

func (b *watchedBody) Read(p []byte) (int, error) {
	count, err := b.ReadCloser.Read(p)
	b.dog.heard()
	if err != nil && !errors.Is(err, io.EOF) {
		err = b.dog.explain(errors.New("the answer from " + b.host + " was cut off"))
	}
	return count, err
}

func (b *watchedBody) Close() error {
	defer b.dog.stop()
	return b.ReadCloser.Close()
}

// statusError is an answer other than success.
type statusError struct {
	host string
	code int
}

func (e statusError) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("%s answered %d %s", e.host, e.code, http.StatusText(e.code)))
	if e.code == http.StatusTooManyRequests {
		text += "; try again later"
	}
	return text
}

// get returns a successful response. It tries again twice after a broken connection, a 429 or a 5xx.
func (g guard) get(u *url.URL) (*http.Response, error) {
	const retries, longestPause = 2, 20
	client := retryablehttp.Client{
		HTTPClient: &http.Client{Transport: g}, RetryMax: retries, RetryWaitMin: g.network.pause, RetryWaitMax: longestPause * g.network.pause,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
		CheckRetry: func(ctx context.Context, response *http.Response, err error) (bool, error) {
			_, stalled := errors.AsType[stall](err)
			_, unknown := errors.AsType[unknownHost](err)
			again, _ := retryablehttp.DefaultRetryPolicy(ctx, response, err)
			return again && !isRefusal(err) && !stalled && !unknown, nil
		},
		Backoff: func(least, most time.Duration, attempt int, response *http.Response) time.Duration {
			return min(retryablehttp.DefaultBackoff(least, most, attempt, response), most) // whatever Retry-After asks for
		},
	}
	response, err := client.Get(u.String())
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // the rest quotes the address
	}
	switch {
	case err != nil:
		return nil, err
	case response.StatusCode/100 != 2:
		_ = response.Body.Close() // it was only read
		return nil, statusError{g.by.nameFor(response.Request.URL), response.StatusCode}
	default:
		return response, nil
	}
}

// page is a short answer, read whole.
type page struct {
	// at is where the redirects ended.
	at     *url.URL
	header http.Header
	body   []byte
	// namesPackage is true if the address that the page gives is that of an archive, whatever it looks like.
	namesPackage bool
}

func (g guard) read(u *url.URL, name string) (p page, err error) {
	err = g.network.visit(u, name, func() error {
		response, err := g.get(u)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		p = page{at: response.Request.URL, header: response.Header}
		p.body, err = io.ReadAll(io.LimitReader(response.Body, maxAnswer))
		return err
	})
	return p, err
}
