package forge

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"
)

var (
	errReadOnly = errors.New("the token may not write comments")
	errNoToken  = errors.New("there is no token")
	errRedirect = errors.New("refused")
)

const (
	maxTries       = 4
	requestTimeout = 15 * time.Second
	faultPause     = time.Second // after a server's fault; doubles with each try
	limitPause     = time.Minute // after a rate limit that names no time; doubles too
	maxMessage     = 300         // characters of a host's answer that are repeated
)

// failure is a request that went wrong, in the same terms for every host.
type failure struct {
	action  string
	status  int // 0 if no answer came
	message string

	pause   time.Duration // before another try; 0 if none can help
	exact   bool          // the host named the pause
	limited bool
	pending bool // the host may still be working on the request
}

func (f *failure) Error() string {
	message := strings.Join(strings.FieldsFunc(f.message, func(r rune) bool { return r == ' ' || !unicode.IsGraphic(r) }), " ")
	if f.status == 0 {
		return fmt.Sprintf("could not %s: %.*s", f.action, maxMessage, message)
	}
	text := strings.TrimSpace(fmt.Sprintf("could not %s: the host answered %d %.*s", f.action, f.status, maxMessage, message))
	switch {
	case f.limited:
		return fmt.Sprintf("%s (a rate limit, which asks for a wait of %s: run again later, or raise --timeout)", text, f.pause.Round(time.Second))
	case f.status == http.StatusUnauthorized:
		return text + " (the token is wrong or has expired)"
	case f.status == http.StatusForbidden:
		return text + " (the token may not write comments, as is usual for a fork)"
	case f.status == http.StatusNotFound:
		return text + " (check the API address, the repository and the request's number, and that the token can see them)"
	}
	return text
}

func (f *failure) Is(target error) bool {
	return target == errReadOnly && f.status == http.StatusForbidden && !f.limited
}

// classify decides what a failed request calls for. resp is nil if no answer
// came, and message is the host's own account.
func classify(action string, resp *http.Response, message string, err error) *failure {
	f := &failure{action: action, message: message}
	if resp == nil || errors.Is(err, errRedirect) {
		f.message = err.Error()
		if cause, ok := errors.AsType[*url.Error](err); ok {
			f.message = cause.Err.Error()
		}
		if cause, ok := errors.AsType[net.Error](err); ok && cause.Timeout() {
			f.message = "the host did not answer in time"
		}
		if !errors.Is(err, errRedirect) {
			dial, ok := errors.AsType[*net.OpError](err)
			f.pause, f.pending = faultPause, !ok || dial.Op != "dial"
		}
		return f
	}

	f.status = resp.StatusCode
	_, named := namedPause(resp.Header)
	switch {
	case f.status == http.StatusTooManyRequests,
		f.status == http.StatusForbidden && (named || isRateLimit(message)):
		f.limited, f.pause = true, limitPause
	case f.status >= http.StatusInternalServerError:
		f.pause, f.pending = faultPause, f.status == http.StatusGatewayTimeout
	case f.status < http.StatusMultipleChoices:
		f.pause, f.pending = faultPause, true
		f.message = "with something other than the API's reply; check the API address"
	}
	return f.obeying(resp.Header)
}

func isRateLimit(message string) bool {
	return strings.Contains(strings.ToLower(message), "rate limit")
}

// obeying makes another try wait as long as the host asks.
func (f *failure) obeying(h http.Header) *failure {
	if pause, named := namedPause(h); named && f.pause > 0 {
		f.pause, f.exact = max(pause, faultPause), true
	}
	return f
}

// namedPause reads how long a host asks to be left alone. The time of the next
// reset comes with every answer, and counts only once the quota is used up.
func namedPause(h http.Header) (time.Duration, bool) {
	if seconds, err := strconv.ParseInt(h.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return time.Until(at), true
	}
	for _, prefix := range []string{"X-Ratelimit-", "Ratelimit-"} {
		remaining := h.Get(prefix + "Remaining")
		if at, err := strconv.ParseInt(h.Get(prefix+"Reset"), 10, 64); err == nil && (remaining == "0" || remaining == "") {
			return time.Until(time.Unix(at, 0)), true
		}
	}
	return 0, false
}

// retry calls try until it succeeds, fails for good, or would have to wait
// past the context's deadline.
func retry(ctx context.Context, try func() error) error {
	for tries := 1; ; tries++ {
		err := try()
		f, ok := errors.AsType[*failure](err)
		if !ok || f.pause == 0 || tries == maxTries {
			return err
		}
		pause := f.pause
		if !f.exact {
			pause <<= tries - 1
		}
		if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < pause {
			return err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return err
		}
	}
}

// newHTTPClient makes a client that cannot carry the token away from the API's
// own scheme, host and port. Several requests may time out within total.
func newHTTPClient(apiURL string, total time.Duration) *http.Client {
	return &http.Client{
		Timeout: min(requestTimeout, total/maxTries),
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			switch {
			case !sameOrigin(next.URL.String(), apiURL):
				return fmt.Errorf("%w to follow a redirect to %s://%s, since the token goes to the configured host only", errRedirect, next.URL.Scheme, next.URL.Host)
			case next.Method != via[0].Method:
				// A POST that is followed as a GET would pass for a success.
				return fmt.Errorf("%w to follow a redirect that drops the comment; check the API address and the repository's name", errRedirect)
			case len(via) > maxTries:
				return fmt.Errorf("%w to follow a long chain of redirects", errRedirect)
			}
			return nil
		},
	}
}

func sameOrigin(a, b string) bool {
	u, errA := url.Parse(a)
	v, errB := url.Parse(b)
	return errA == nil && errB == nil && u.Scheme == v.Scheme && strings.EqualFold(u.Host, v.Host)
}
