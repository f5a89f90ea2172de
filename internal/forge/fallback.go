package forge

import (
	"errors"
	"fmt"
	"os"
)

// Routine reports whether an error of Post's is an everyday matter in CI, which should not fail a job:
// a run with no request, a fork's read-only token, or on GitLab a fork's lack of one.
func (t Target) Routine(err error) bool {
	return errors.Is(err, ErrNoRequest) ||
		(errors.Is(err, errReadOnly) && (t.inCI || t.Summary != "")) ||
		(errors.Is(err, errNoToken) && t.inCI && t.Kind == GitLab)
}

// Summarize adds Markdown to the step summary, which needs no token.
func (t Target) Summarize(markdown string) error {
	file, err := os.OpenFile(t.Summary, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		_, err = file.WriteString("\n" + markdown)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write the step summary: %w", err)
	}
	return nil
}
