package engineio

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tfknot/tfknot/internal/lazy"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Log is what tfknot takes from an engine's output.
type Log struct {
	// File is the one that it was read from, or empty.
	File string
	// Cycles are in the order of the input, each once.
	Cycles []Cycle
	// Moves are the cycles among moved blocks, which have an error of their own.
	Moves []MoveCycle
	// Errors are the others that tfknot explains, each once.
	Errors []Error
	// Changes are the planned changes, if the output shows the plan above the error.
	// Their Previous is their Address.
	Changes []Change
	// WholePlan is true if Changes add up to the plan's own totals.
	WholePlan bool
	// AskedToDestroy is true if the input shows the command that failed, and that command destroys everything.
	AskedToDestroy bool
	// OtherErrors counts the errors that are about something else.
	OtherErrors int
	// Queue is true if Terragrunt says that its units have a cycle, and names none of them.
	Queue bool
	// UnitLoops has the paths of each chain of units that Terragrunt names, in order. The last is an earlier one again.
	UnitLoops [][]string
	// Tofu is true if the output shows that OpenTofu wrote it.
	Tofu bool
	// Since is the earliest version of the engine that can have written it, where that matters to the graph.
	Since string
}

// Cycle is the list of names in one error. Their order means nothing. The "action reference cycle" of Terraform 1.16 names only two members.
type Cycle struct {
	Members []Node
	// Self is true for "Self reference", which names one node that waits for itself.
	Self bool
}

// ReadLogFile is ReadLog for a file.
func ReadLogFile(machine *workspace.Machine, path string) (*Log, error) {
	data, err := readFile(machine, path)
	if err != nil {
		return nil, err
	}
	log, err := parseLog(path, data)
	if err == nil {
		log.File = path
	}
	return log, err
}

// ReadLog finds the cycle errors in an engine's output, however a terminal, a CI system
// or a person has reshaped it. Input with no cycle in it is not an error.
func ReadLog(name string, r io.Reader) (*Log, error) {
	data, err := readAll(name, r, 0)
	if err != nil {
		return nil, err
	}
	return parseLog(name, data)
}

func parseLog(name string, data []byte) (*Log, error) {
	if isBinaryPlan(data) {
		return nil, fmt.Errorf("%s is a saved plan or a zip archive; tfknot needs the text that the engine printed", name)
	}
	s := &logScanner{seen: map[string]bool{}, planned: map[Change]bool{}}
	for line := range strings.Lines(plainSpaces.Replace(string(data))) {
		s.line(line)
	}
	s.finish()
	s.finishError()
	s.finishUnits()
	s.log.Moves = moveCycles(data)
	shows := func(sign string) bool { return bytes.Contains(data, []byte(sign)) }
	s.log.Tofu = slices.ContainsFunc(tofuSigns, shows)
	if shows("action reference cycle") {
		s.log.Since = "1.16"
	}
	s.log.Queue = slices.ContainsFunc(queueSigns, shows)
	s.log.AskedToDestroy = s.commands.askedToDestroy(s.log.Changes)
	return &s.log, nil
}

var tofuSigns = []string{`["registry.opentofu.org/`, "OpenTofu will perform", "OpenTofu planned", `"tofu.ui"`, " tofu: ", " (expand, ", "so OpenTofu cannot"}

type logScanner struct {
	log Log
	// open is the error being read, or nil between errors.
	open *errorText
	// detail is the same for an Error.
	detail *detailText
	// units is Terragrunt's chain of units that is being read, or nil.
	units *errorText
	// seen and planned drop repeats: wrappers print an error again as they exit.
	seen     map[string]bool
	planned  map[Change]bool
	commands commands
}

var (
	// A colour code whose escape character was spelled out or lost on the way.
	colourRE = lazy.Regexp(`(?:ESC|\^\[|[␛←\x{FFFD}]|\\(?:x1[bB]|033|e))?\[[0-9;]+m`)
	// The text of a structured log line: an engine's -json, or Terragrunt's JSON and key-value forms.
	messageRE = lazy.Regexp(`(?:"(?:summary|msg|message)"\s*:\s*|\bmsg=)("(?:\\.|[^"\\])*")`)
	headerRE  = lazy.Regexp(`^(.*?)(?:(?i:error): *|\* +)?\b(Cycle:|Self reference:|action reference cycle involving)(.*)$`)
	plannedRE = lazy.Regexp(`# (\S.*?)(?: \(deposed object (\w+)\))? (?:is tainted, so (?:it )?)?(?:will|must) (?:be (created|updated|replaced|destroyed|read|removed)|no longer be (managed))`)
	totalsRE  = lazy.Regexp(`Plan: (?:\d+ to import, )?(\d+) to add, (\d+) to change, (\d+) to destroy`)
)

// plannedOps maps the words of a printed plan, and of `plan -json`, to operations.
var plannedOps = map[string]Op{
	"created": Create, "updated": Update, "replaced": Replace, "destroyed": Delete, "read": Read, "removed": ForgetOnly, "managed": ForgetOnly,
	"create": Create, "update": Update, "replace": Replace, "delete": Delete, "remove": ForgetOnly,
}

// line takes one line of input. Logs can be huge, so each pattern is behind a cheap search.
func (s *logScanner) line(line string) {
	line = strings.TrimRight(line, "\r\n")
	if strings.Contains(line, "\x1b") {
		line = ansi.Strip(line)
	}
	if strings.Contains(line, `"diagnostic"`) && s.structuredError(line) {
		return
	}
	if strings.Contains(line, `msg`) || strings.Contains(line, `"summary"`) || strings.Contains(line, `"message"`) {
		if m := messageRE().FindStringSubmatch(line); m != nil {
			s.message(m[1])
			if strings.HasPrefix(m[0], `"summary"`) {
				s.finish()
			}
			return
		}
	}
	if strings.Contains(line, "[0m") {
		line = colourRE().ReplaceAllString(line, "")
	}
	if lines := unfold(line); lines != nil {
		for _, line := range lines {
			s.line(line)
		}
		return
	}
	s.commands.read(line, s.open != nil || len(s.log.Cycles) > 0)
	if s.unitLine(line) || s.startsError(line) {
		return
	}
	s.continuesError(line)
	if strings.Contains(line, "Cycle:") || strings.Contains(line, "Self reference:") || strings.Contains(line, "action reference cycle") {
		if m := headerRE().FindStringSubmatch(line); m != nil && !strings.Contains(m[1], `"@message"`) {
			s.finish()
			s.open = newErrorText(m[1], m[3])
			s.open.self, s.open.pair = m[2] == "Self reference:", strings.HasPrefix(m[2], "action")
			return
		}
	}
	switch {
	case strings.Contains(line, "Error: "):
		s.finish()
		s.log.OtherErrors++
	case s.open != nil && s.open.add(line):
	default:
		s.finish()
		s.planLine(line)
	}
}

// message reads the lines inside a quoted string. They are shorter than it, so the recursion ends.
func (s *logScanner) message(quoted string) {
	var text string
	if json.Unmarshal([]byte(quoted), &text) != nil {
		// Key-value logs use Go's escapes. Text that neither reads ends the error like a blank line.
		text, _ = strconv.Unquote(quoted)
	}
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		s.line(line)
	}
}

func (s *logScanner) finish() {
	if s.open == nil {
		return
	}
	cycle := Cycle{Members: s.open.members(), Self: s.open.self}
	s.open = nil
	if !slices.ContainsFunc(cycle.Members, func(n Node) bool { return n.Kind != KindUnknown }) {
		return
	}
	names := make([]string, len(cycle.Members))
	for i, n := range cycle.Members {
		names[i] = n.Text
	}
	slices.Sort(names)
	if key := strings.Join(names, "\n"); !s.seen[key] {
		s.seen[key] = true
		s.log.Cycles = append(s.log.Cycles, cycle)
	}
}

func (s *logScanner) planLine(line string) {
	switch {
	case strings.Contains(line, `"planned_change"`):
		var event struct {
			Change struct {
				Resource struct{ Addr string }
				Action   string
			}
		}
		if start := strings.Index(line, "{"); start >= 0 && json.Unmarshal([]byte(line[start:]), &event) == nil {
			s.plan(event.Change.Resource.Addr, "", event.Change.Action)
		}
	case strings.Contains(line, " to add, "):
		if m := totalsRE().FindStringSubmatch(line); m != nil {
			s.log.WholePlan = slices.Equal(m[1:], s.totals())
		}
	case strings.Contains(line, "# "):
		if m := plannedRE().FindStringSubmatch(line); m != nil {
			s.plan(m[1], m[2], cmp.Or(m[3], m[4]))
		}
	}
}

func (s *logScanner) plan(address, deposed, word string) {
	a, ok := parseAddress(address)
	change := Change{Address: a, Previous: a, Deposed: deposed, Op: plannedOps[word]}
	if ok && change.Op != "" && !s.planned[change] {
		s.planned[change] = true
		s.log.Changes = append(s.log.Changes, change)
	}
}

// totals counts the changes as the engines do: to add, to change and to destroy.
func (s *logScanner) totals() []string {
	count := map[Op]int{}
	for _, c := range s.log.Changes {
		count[c.Op]++
	}
	return []string{strconv.Itoa(count[Create] + count[Replace]), strconv.Itoa(count[Update]), strconv.Itoa(count[Delete] + count[Replace])}
}
