package modules

import (
	"errors"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/lazy"
)

// gitError is a failure of Git's. stderr may hold credentials, and is never shown.
type gitError struct{ host, cause, stderr string }

func (e gitError) Error() string { return "git cannot fetch from " + e.host + ": " + e.cause }

// says reports whether Git failed, and wrote one of some signs anywhere.
func says(err error, signs ...string) bool {
	failure, _ := errors.AsType[gitError](err)
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(failure.stderr, sign) })
}

var (
	// idleLine is progress, a warning, or a line with no words.
	idleLine = lazy.Regexp(`^(remote:)?\s*(\w+ (objects|deltas)|Total \d|From |(?i:warning):|hint:|\*+ |\PL*$)`)
	// causeLine is one in which Git or the server speaks, and not a banner.
	causeLine = lazy.Regexp(`^(?i:remote|fatal|error):\s*`)
)

// complaint returns what Git, the server or SSH said was wrong, without credentials.
func (r *repository) complaint(stderr string) string {
	if strings.Contains(stderr, "terminal prompts disabled") {
		return "it asks for a login, so the repository is private or does not exist"
	}
	// From here on, Git says the same whatever went wrong with SSH.
	stderr, _, _ = strings.Cut(stderr, "fatal: Could not read from remote repository")
	text := ""
	for _, line := range strings.FieldsFunc(stderr, func(c rune) bool { return c == '\r' || c == '\n' }) {
		if line = strings.TrimSpace(line); idleLine().MatchString(line) {
			continue
		}
		// SSH gives its own cause last, after any banner.
		if text = causeLine().ReplaceAllString(line, ""); text != line {
			break
		}
	}
	text = Mask(text)
	if password, _ := r.src.url.User.Password(); password != "" {
		text = strings.ReplaceAll(text, password, "***")
	}
	return text
}
