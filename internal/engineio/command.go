package engineio

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/lazy"
)

// commands tells what the user asked for from the command lines that a terminal or a CI job shows above the output.
// The engines print nothing that sets a failed destroy apart from a failed plan whose changes were cut out.
type commands struct {
	// destroy is true once a command that destroys everything has come before the errors.
	destroy bool
	// doubt is true once anything shows that the errors may be of another run.
	doubt bool
}

var (
	// runRE finds a run of an engine anywhere in a line, even in prose. It captures what precedes it, and its arguments.
	runRE = lazy.Regexp(
		`^(.*?)[\w./\\-]*\b(?:terraform|tofu|terragrunt)(?:\.exe)? +(?:(?:-\S*|run|run-all) +)*((?:plan|apply|destroy)\b.*)`)
	// promptRE is what precedes a command that was run: nothing, a shell's prompt or trace, or a CI system's mark.
	// A # alone starts a comment, and an indented command may be in a branch of a script that was not taken.
	promptRE = lazy.Regexp(
		`^(?:.*\d(?:Z|\]) )?(?:|\++ |(?:##\[group\])?Run |\[command\]|[^#]*[$%❯] |\S+[#>] |PS .*> )$`)
	// nextCommandRE is the prompt of any command, and endedRE what an engine prints when a run is over without an error.
	nextCommandRE = lazy.Regexp(`^(?:.*\d(?:Z|\]) )?(?:\++ |(?:##\[group\])?Run |\[command\]|[^#]*[$%❯] |\S+[#>] |PS .*> )\S`)
	endedRE       = lazy.Regexp(`cancell?ed|Saved the plan|Usage: |No changes\.|complete! Resources`)
	// redirectionRE is the end of a command that only says where its output goes.
	redirectionRE = lazy.Regexp(` +(?:\d?>|\|).*`)
)

// read takes one line. failed is true if an error has come before it.
func (c *commands) read(line string, failed bool) {
	if c.destroy && !failed && (endedRE().MatchString(line) || nextCommandRE().MatchString(line)) {
		c.destroy = false // unless this line starts another destroy
	}
	if strings.Contains(line, "Destroy complete!") {
		c.doubt = true
	}
	// Logs can be huge, so the pattern is behind a cheap search.
	if !strings.Contains(line, "plan") && !strings.Contains(line, "apply") && !strings.Contains(line, "destroy") {
		return
	}
	if !strings.Contains(line, "terraform ") && !strings.Contains(line, "tofu ") &&
		!strings.Contains(line, "terragrunt ") && !strings.Contains(line, ".exe ") {
		return
	}
	switch m := runRE().FindStringSubmatch(line); {
	case m == nil:
	case !destroysAll(strings.Fields(redirectionRE().ReplaceAllString(m[2], ""))):
		c.doubt = true
	case !failed && promptRE().MatchString(m[1]):
		c.destroy = true
	}
}

// destroysAll reports whether an engine's arguments ask for a destroy, and nothing in them can narrow it.
func destroysAll(words []string) bool {
	for i, word := range words[1:] {
		isValue := slices.Contains([]string{"-var", "-var-file", "-out"}, words[i])
		narrows := strings.Contains(word, "-target") || strings.Contains(word, "-exclude") || word == "-help"
		// Any other word may be a variable that holds a target, a continued line, or prose.
		if narrows || !isValue && !strings.HasPrefix(word, "-") {
			return false
		}
	}
	return words[0] == "destroy" || slices.Contains(words, "-destroy")
}

// askedToDestroy reports whether the errors are those of a command that destroys everything.
func (c commands) askedToDestroy(planned []Change) bool {
	return c.destroy && !c.doubt && !slices.ContainsFunc(planned, func(change Change) bool { return change.Op != Delete })
}
