package engineio

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

const cases = "../../testdata/cases/apply"

func readLog(t testing.TB, text string) *Log {
	t.Helper()
	log, err := ReadLog("input", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return log
}

// describe spells out what was parsed, so that it does not depend on spacing.
func describe(n Node) string {
	name := n.Block()
	switch n.Kind {
	case KindResource:
		name = n.Resource.String()
	case KindTrigger:
		name = n.Resource.String() + " by " + n.TriggeredBy.String()
	case KindUnknown:
		return "?" + n.Text
	}
	return strings.TrimSpace(strings.Join([]string{name, string(n.Phase), n.Deposed}, " "))
}

func described(log *Log) [][]string {
	var cycles [][]string
	for _, c := range log.Cycles {
		var names []string
		for _, n := range c.Members {
			names = append(names, describe(n))
		}
		cycles = append(cycles, names)
	}
	return cycles
}

func utf16(text string, order unicode.Endianness) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func prefixed(format, text string) string {
	var b strings.Builder
	for i, line := range strings.Split(text, "\n") {
		fmt.Fprintf(&b, format+"%s\n", 95+i*3, line)
	}
	return b.String()
}

func eachQuoted(format, text string) string {
	var b strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		fmt.Fprintf(&b, format+"\n", strconv.Quote(line))
	}
	return b.String()
}

const (
	list   = "a.b (destroy), c.d[0]"
	boxed  = "╷\n│ Error: Cycle: " + list + "\n│ \n│ \n╵"
	column = "╷\n│ Error: Cycle:\n│   a.b (destroy)\n│   c.d[0]\n│ \n│ \n╵"
	colour = "\x1b[31m╷\x1b[0m\x1b[0m\n\x1b[31m│\x1b[0m \x1b[0m\x1b[1m\x1b[31mError: \x1b[0m\x1b[0m\x1b[1mCycle: " + list + "\x1b[0m\n\x1b[31m│\x1b[0m \x1b[0m\n"
)

// Each shape holds the same cycle.
var shapes = map[string]string{
	"before 0.12":               "Error: Error running plan: 1 error(s) occurred:\n\n* Cycle: a.b (destroy), c.d.0\n",
	"no colour":                 "\nError: Cycle: " + list + "\n\n",
	"boxed":                     boxed,
	"coloured":                  colour,
	"escapes spelled out":       strings.ReplaceAll(colour, "\x1b", "ESC"),
	"escapes lost":              strings.ReplaceAll(colour, "\x1b", ""),
	"column":                    "Error: Cycle:\n  a.b (destroy)\n  c.d[0]\n\nmore.text\n",
	"boxed column":              column,
	"json":                      `{"@message":"Error: Cycle: ` + list + `","type":"diagnostic","diagnostic":{"summary":"Cycle: ` + list + `","detail":""}}`,
	"json column":               `{"type":"diagnostic","diagnostic":{"summary":"Cycle:\n  a.b (destroy)\n  c.d[0]","detail":""}}`,
	"validate -json":            "{\n  \"diagnostics\": [\n    {\n      \"summary\": \"Cycle: " + list + "\",\n      \"detail\": \"\"\n    }\n  ]\n}",
	"wrapped":                   "│ Error: Cycle: a.b (dest\nroy), c.\nd[0]\n│ \n╵",
	"wrapped in the box":        "│ Error: Cycle: a.b\n│ (destroy),\n│ c.d[0]\n╵",
	"edited, with commas":       "Error: Cycle:\n\na.b (destroy),\nc.d[0]\n",
	"edited, no commas":         "Cycle: a.b (destroy)\nc.d[0]",
	"CI":                        prefixed("2026-01-02T03:04:05.6789%dZ ", boxed),
	"CI column":                 prefixed("plan\tRun terraform plan\t2026-01-02T03:04:05.%dZ ", column),
	"Terragrunt":                prefixed("14:37:58.%d STDERR tofu: ", boxed),
	"Terragrunt unit":           prefixed("14:37:58.%d STDERR [envs/prod] terraform: ", column),
	"Terragrunt JSON":           eachQuoted(`{"time":"14:37:58","level":"stderr","tf-path":"tofu","msg":%s}`, column),
	"Terragrunt one JSON":       `{"level":"stderr","msg":` + strconv.Quote(column) + "}",
	"Terragrunt key-value":      prefixed("time=14:37:%d level=stderr tf-path=tofu msg=", column),
	"Terragrunt quoted":         eachQuoted(`time=14:37:58 level=stderr msg=%s prefix=prod`, colour),
	"units interleaved":         "14:37:58.1 STDERR [a] tofu: │ Error: Cycle:\n14:37:58.2 STDERR [a] tofu: │   a.b (destroy)\n14:37:58.3 STDOUT [b] tofu: x.y\n14:37:58.4 STDERR [a] tofu: │   c.d[0]\n",
	"repeated by a wrapper":     boxed + "\nexit status 1\n" + boxed,
	"text follows":              "Error: Cycle: " + list + "\nReleasing state lock, which may take a while...\n",
	"box on one line":           strings.ReplaceAll(boxed, "\n", " "),
	"column on one line":        "I ran plan and got ╷ │ Error: Cycle: │ a.b (destroy) │ c.d[0] ╵ Any ideas?",
	"two boxes on one line":     strings.ReplaceAll("╷\n│ Error: Invalid value\n│\n╵\n"+boxed+"\n"+column, "\n", ""),
	"ASCII box on one line":     "| Error: Cycle: " + list + " | | ",
	"workflow command":          "2026-01-02T03:04:05.6Z ::debug::stderr: " + strings.ReplaceAll(column, "\n", "%0D%0A"),
	"coloured workflow command": "::set-output name=stderr::" + strings.ReplaceAll(colour, "\n", "%0A"),
	"plain workflow command":    "::error::%0AError: Cycle: " + list + "%0A%0A",
	"non-breaking spaces":       strings.ReplaceAll(column, " ", "\u00a0"),
	"CRLF":                      strings.ReplaceAll(column, "\n", "\r\n"),
	"UTF-8 with a BOM":          "\uFEFF" + column,
	"UTF-16LE":                  utf16(column, unicode.LittleEndian),
	"UTF-16BE":                  utf16(column, unicode.BigEndian),
	"wrong code page":           utf16(strings.NewReplacer("│", "Γöé", "╵", "Γò╡").Replace(column), unicode.LittleEndian),
}

func TestShapesOfAnError(t *testing.T) {
	want := [][]string{{"a.b destroy", "c.d[0]"}}
	for name, text := range shapes {
		if diff := cmp.Diff(want, described(readLog(t, text))); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestAKeyIsNotUnfolded(t *testing.T) {
	want := [][]string{{`a.b["x%0Ay"] destroy`, `c.d["│"]`}}
	if diff := cmp.Diff(want, described(readLog(t, `│ Error: Cycle: a.b["x%0Ay"] (destroy), c.d["│"]`))); diff != "" {
		t.Error(diff)
	}
}

func TestActionReferenceCycle(t *testing.T) {
	want := [][]string{{"module.m.action.a.b", "module.m.c.d expand"}}
	for _, text := range []string{
		"Error: action reference cycle involving module.m.action.a.b and module.m.c.d (expand)\n",
		"│ Error: action reference cycle involving module.m.action.a.b and\n│ module.m.c.d (expand)\n│ \n╵",
	} {
		if diff := cmp.Diff(want, described(readLog(t, text))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestTerragruntErrors(t *testing.T) {
	if log := readLog(t, "12:00:00.000 ERROR  cycle detected during queue construction\n"); !log.Queue || log.UnitLoops != nil {
		t.Errorf("got %+v", log)
	}
	const chain = "* Found a dependency cycle between modules: /r/c/terragrunt.hcl -> /r/my a/terragrunt.hcl -> /r/b/terragrunt.hcl -> /r/my a/terragrunt.hcl"
	want := [][]string{{"/r/c/terragrunt.hcl", "/r/my a/terragrunt.hcl", "/r/b/terragrunt.hcl", "/r/my a/terragrunt.hcl"}}
	for _, text := range []string{
		chain + "\nUnable to determine underlying exit code\n" + chain,
		prefixed("2026-01-02T03:04:05.%dZ ", chain[:75]+"\n"+chain[75:]),
		`{"level":"error","msg":` + strconv.Quote("error occurred:\n\n"+chain+"\n") + "}",
	} {
		if diff := cmp.Diff(want, readLog(t, text).UnitLoops); diff != "" {
			t.Error(diff)
		}
	}
}

var members = [][2]string{
	{`a.b`, `a.b`},
	{`a.b[0]`, `a.b[0]`},
	{`data.a.b["x"]`, `data.a.b["x"]`},
	{`a.b (destroy)`, `a.b destroy`},
	{`a.b (destroy deposed 1a2b3c4d)`, `a.b destroy 1a2b3c4d`},
	{`a.b (forget)`, `a.b forget`},
	{`a.b (forget deposed 1a2b3c4d)`, `a.b forget 1a2b3c4d`},
	{`a.b (orphan)`, `a.b orphan`},
	{`a.b (deposed 1a2b3c4d)`, `a.b orphan 1a2b3c4d`},
	{`module.m.a.b (expand)`, `module.m.a.b expand`},
	{`module.m (expand)`, `module.m (start) expand`},
	{`module.m.module.n (close)`, `module.m.module.n (end) close`},
	{`module.m (end)`, `module.m (end) close`},
	{`a.b (prepare state)`, `a.b expand`},
	{`a.b (clean up state)`, `a.b expand`},
	{`module.m (removed)`, `module.m (start) expand`},
	{`module.m.var.x (expand, input)`, `module.m.var.x expand`},
	{`module.m.var.x (expand, reference)`, `module.m.var.x expand`},
	{`var.x (reference)`, `var.x expand`},
	{`var.x (validation)`, `var.x expand`},
	{`module.m[0].output.id`, `module.m.output.id`},
	{`check.c (assertions)`, `check.c expand`},
	{`check.c (report)`, `check.c expand`},
	{`a.b (import id "x, (y)")`, `a.b expand`},
	{`action.t.n triggered by a.b[1] (apply - before)`, `action.t.n by a.b[1] before`},
	{`action.t.n (config)`, `action.t.n expand`},
	{`action.t.n (invoke)`, `action.t.n expand`},
	{`provider.aws`, `provider.aws`},
	{`module.m.provider.aws.west (proxy)`, `module.m.provider.aws.west expand`},
	{`provider["registry.terraform.io/hashicorp/aws"] (close)`, `provider.aws close`},
	{`module.m.provider["registry.opentofu.org/hashicorp/aws"].alias`, `module.m.provider.aws.alias`},
	{`module.m["eu, west"].a.b["say \"hi\" (destroy)"] (destroy)`, `module.m["eu, west"].a.b["say \"hi\" (destroy)"] destroy`},
	{`module.<redacted>.a.b["***"] (destroy)`, `module.<redacted>.a.b["***"] destroy`},
	{`<redacted>`, `?<redacted>`},
	{`...`, `?...`},
	{`a.größe`, `a.größe`},
}

func TestMembers(t *testing.T) {
	var texts, want []string
	for _, m := range members {
		texts, want = append(texts, m[0]), append(want, m[1])
	}
	for _, separator := range []string{", ", ",\n", "\n  "} {
		got := described(readLog(t, "Error: Cycle: "+strings.Join(texts, separator)))
		if diff := cmp.Diff([][]string{want}, got); diff != "" {
			t.Errorf("separated by %q:\n%s", separator, diff)
		}
	}
}

func TestWrappingAtAnyWidthChangesNothing(t *testing.T) {
	files, _ := filepath.Glob(cases + "/*/*.error.txt")
	for _, file := range files {
		data, _ := os.ReadFile(file)
		want := described(readLog(t, string(data)))
		for width := 26; width < 130; width++ {
			var wrapped strings.Builder
			for line := range strings.SplitSeq(string(data), "\n") {
				for part := range slices.Chunk([]rune(line), width) {
					wrapped.WriteString(string(part) + "\n")
				}
			}
			if diff := cmp.Diff(want, described(readLog(t, wrapped.String()))); diff != "" {
				t.Fatalf("%s at %d columns:\n%s", file, width, diff)
			}
		}
	}
}

func TestRecordedErrors(t *testing.T) {
	files, _ := filepath.Glob(cases + "/*/*.error.txt")
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	deposedKey := regexp.MustCompile(`deposed \w+`)
	for _, file := range files {
		var want struct {
			Cycles [][]string
			Selves []string `json:"self_references"`
		}
		data, _ := os.ReadFile(strings.TrimSuffix(file, "error.txt") + "json")
		if err := json.Unmarshal(deposedKey.ReplaceAll(data, nil), &want); err != nil {
			t.Fatal(err)
		}
		log, err := ReadLogFile(nil, file)
		if err != nil {
			t.Fatal(err)
		}
		got := want
		got.Cycles, got.Selves = nil, nil
		for _, c := range log.Cycles {
			var names []string
			for _, n := range c.Members {
				names = append(names, deposedKey.ReplaceAllString(n.Text, ""))
			}
			if c.Self {
				got.Selves = slices.Sorted(slices.Values(append(got.Selves, names...)))
			} else {
				got.Cycles = append(got.Cycles, slices.Sorted(slices.Values(names)))
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", file, diff)
		}
	}
}

func TestInputWithNoCycle(t *testing.T) {
	log := readLog(t, "Billing Cycle: monthly\n\n│ Error: Unsupported argument\n")
	if len(log.Cycles) != 0 || log.OtherErrors != 1 {
		t.Errorf("got %+v", log)
	}
}

func TestPlanAboveTheError(t *testing.T) {
	const plan = `  # a.gone has been deleted
  # a.b["x # y"] is tainted, so must be replaced
  # a.b (deposed object 1a2b3c4d) will be destroyed
  # (left over from a partially-failed replacement of this instance)
  # a.c will be updated in-place
 # a.d will no longer be managed by Terraform, but will not be destroyed
`
	const totals = "Plan: 1 to add, 1 to change, 2 to destroy.\n"
	log := readLog(t, plan+totals+boxed)
	var got []string
	for _, c := range log.Changes {
		got = append(got, fmt.Sprint(c.Address, " ", c.Op, c.Deposed))
	}
	if diff := cmp.Diff([]string{`a.b["x # y"] replace`, "a.b delete1a2b3c4d", "a.c update", "a.d forget"}, got); diff != "" || !log.WholePlan {
		t.Errorf("whole: %v\n%s", log.WholePlan, diff)
	}
	if readLog(t, plan[70:]+totals+boxed).WholePlan {
		t.Error("a plan with its top cut off is taken for whole")
	}
	stream, err := ReadLogFile(nil, cases+"/awkward-keys-cycle/tofu.stream.jsonl")
	if err != nil || len(stream.Changes) != 4 || !stream.WholePlan || len(stream.Cycles) != 1 || len(stream.Cycles[0].Members) != 7 {
		t.Errorf("plan -json: %+v, %v", stream, err)
	}
}

func TestResembles(t *testing.T) {
	const actual = `module.prod.a.b["x y"]`
	for name, want := range map[string]bool{
		`module.<redacted>.a.b["***"]`: true,
		`module.prod.a.b["xy"]`:        true,
		`module.<redacted>.a.c["***"]`: false,
		`module.prod.a.b`:              false,
	} {
		if Resembles(name, actual) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func FuzzReadLog(f *testing.F) {
	for _, text := range shapes {
		f.Add(text)
	}
	for _, m := range members {
		f.Add("Error: Cycle: x.y, " + m[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		log, err := ReadLog("input", strings.NewReader(text))
		if err != nil {
			return
		}
		for _, c := range log.Cycles {
			for _, n := range c.Members {
				if again, _ := ParseNode(n.Text); n.Kind != KindUnknown && again != n {
					t.Errorf("%q reads as %+v in a list and %+v alone", n.Text, n, again)
				}
			}
		}
	})
}
