package forge

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A comment's last line records what its run could not read, so that a later run can tell whether it has read
// the same again. It is a stored format. A comment without it had no gaps.

var unseenPattern = regexp.MustCompile(`\n<!-- tfknot:unseen ([0-9a-f ]+) -->\s*$`)

func digest(text string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(text))) }

func digestOfAll(names []string) string { return digest("\x00" + strings.Join(names, "\x00")) }

// unseenLine has a digest of each name, or of all together where those would not fit in the room that BodyLimit leaves.
func unseenLine(names []string) string {
	const most = 32
	if len(names) == 0 {
		return ""
	}
	digests := []string{digestOfAll(names)}
	if len(names) <= most {
		digests = nil
		for _, name := range names {
			digests = append(digests, digest(name))
		}
	}
	return "\n<!-- tfknot:unseen " + strings.Join(digests, " ") + " -->\n"
}

// replacing returns the text that takes the place of an earlier comment, and the outcome of posting it.
func (c Comment) replacing(earlier string) (string, Outcome) {
	var line string
	var before []string
	if found := unseenPattern.FindStringSubmatch(earlier); found != nil {
		line, before = found[0], strings.Fields(found[1])
	}
	wasRead := func(name string) bool { return !slices.Contains(before, digest(name)) }
	if c.OnlyUpdate && slices.ContainsFunc(c.Unseen, wasRead) && !slices.Contains(before, digestOfAll(c.Unseen)) {
		return c.marker() + "\n" + c.Unconfirmed + line, Doubted // the line stays that of the run which saw the problems
	}
	return c.Text(), Updated
}
