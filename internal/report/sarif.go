package report

import (
	"bytes"
	"cmp"
	"io"
	"net/url"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/story"
)

// maxFlowSteps is the most locations that GitHub keeps of one result's flows.
const maxFlowSteps = 1000

// sarifRule describes a kind of result. Its id is what alerts are filtered and dismissed by, so it is kept for good.
type sarifRule struct{ id, short, full string }

var (
	cycleRule = sarifRule{
		"cycle", "Dependency cycle",
		"Blocks wait for each other, so the engine can start none of them and stops with Error: Cycle.",
	}
	possibleRule = sarifRule{
		"possible-cycle", "Possible dependency cycle",
		"The loop passes through a module that was not read. It is a cycle if an output of that module depends on the input.",
	}
	applyRule = sarifRule{
		"destroy-cycle", "Dependency cycle on replace or destroy",
		"The files hold no loop, but the order in which old objects must be destroyed makes one.",
	}
	diagnosticRule = sarifRule{
		"configuration", "Problem reading the configuration",
		"A file or a reference could not be read. After an error, cycles may have been missed.",
	}
)

// topics describe the rules of findings.
var topics = map[result.Topic]string{
	result.OfPlans:        "A value is not known until apply, so a plan fails or changes more than it has to.",
	result.OfProviders:    "The way that resources get this provider configuration is broken, or will break on a later change.",
	result.OfDependencies: "The way that this root reads another is broken, or will break on a first apply.",
	result.OfReplacements: "This change contradicts the order that the state remembers, so a plan that replaces these objects ends in a cycle.",
}

func ruleOf(p story.Problem) sarifRule {
	switch {
	case p.Diagnostic != nil:
		return diagnosticRule
	case p.Finding != nil:
		return sarifRule{p.Finding.Rule, p.Finding.RuleTitle, topics[p.Finding.Topic]}
	case p.Cycle.Stage == result.Apply:
		return applyRule
	case p.Cycle.Certain:
		return cycleRule
	default:
		return possibleRule
	}
}

// writeSARIF writes one run for all roots, since GitHub takes few runs in a file.
func writeSARIF(w io.Writer, s *story.Story, host Host) error {
	driver := sarif.NewToolComponent().WithName("tfknot")
	if host.Version != "" {
		driver.WithVersion(host.Version)
	}
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(driver)).WithColumnKind("unicodeCodePoints")
	invocation := sarif.NewInvocation().WithExecutionSuccessful(s.Failed() == 0)
	run.AddInvocation(invocation)
	notify := func(level result.Severity, root *story.Part, text string) {
		invocation.AddToolExecutionNotification(sarif.NewNotification().WithLevel(string(level)).WithMessage(sarifMessage(result.Clean(root.Dir) + ": " + text)))
	}

	for _, p := range s.Problems {
		title := strings.TrimSuffix(p.Title.Plain(), ".") + "."
		if p.Cycle != nil {
			title = p.Kind + ": " + title
		}
		text := strings.Join(append([]string{title}, host.account(s, p)...), "\n\n")
		if p.Diagnostic != nil && p.File == "" {
			notify(p.Severity, p.Part, text)
			continue
		}
		rule := ruleOf(p)
		run.AddRule(rule.id).WithDescription(rule.short).
			WithFullDescription(sarif.NewMultiformatMessageString().WithText(rule.full)).
			WithHelp(sarif.NewMultiformatMessageString().WithText(rule.full + " Run tfknot in the root's folder to see the full explanation and its fixes."))
		describe(run.CreateResultForRule(rule.id).WithLevel(string(p.Severity)).WithMessage(sarifMessage(text)), p, host)
	}
	for _, root := range s.Parts {
		for _, note := range story.GapsAndNotes(root) {
			notify(result.Warning, root, note.Plain())
		}
	}

	var text bytes.Buffer
	if err := encode(&text, sarif.NewReport().AddRun(run)); err != nil {
		return err
	}
	// This can only stand inside a string, and a GitHub runner would obey it in a log.
	_, err := w.Write(bytes.ReplaceAll(text.Bytes(), []byte("##["), []byte(`##\u005b`)))
	return err
}

// describe adds to a result its place, its identity and its steps.
func describe(r *sarif.Result, p story.Problem, host Host) {
	p = p.Placed(committed(p, p.At))
	// A result with no place makes GitHub refuse the whole file.
	if p.File == "" {
		p = p.Placed(anyRange(p.Part))
	}
	r.AddLocation(sarifLocation(host.path(p.Part, p.File), cmp.Or(p.At, &result.Range{Line: 1, EndLine: 1})))
	switch p.Status {
	case result.New:
		r.WithBaselineState("new")
	case result.Existing:
		r.WithBaselineState("unchanged")
	}
	identify := func(id string) {
		r.WithPartialFingerprints(map[string]string{"tfknot/v1": host.path(p.Part, ".") + ":" + id})
	}
	if p.Finding != nil {
		identify(p.Finding.ID)
	} else if p.Cycle != nil {
		identify(p.Cycle.ID)
	}
	room := maxFlowSteps
	for _, knot := range p.Loops {
		if steps := knot.Loop[:min(len(knot.Loop), room)]; len(steps) > 0 {
			room -= len(steps)
			flow := sarif.NewCodeFlow().WithMessage(sarifMessage(knot.Title.Plain()))
			r.AddCodeFlow(flow.AddThreadFlow(threadFlow(p, steps, host)))
		}
	}
}

func threadFlow(p story.Problem, steps []result.Step, host Host) *sarif.ThreadFlow {
	flow := sarif.NewThreadFlow()
	for _, step := range steps {
		// A step that only the state explains has no line, and is shown at the result's own.
		location := sarif.NewLocation()
		if at := committed(p, cmp.Or(step.Range, p.At)); at != nil {
			location = sarifLocation(host.path(p.Part, at.File), at)
		}
		item := sarif.NewThreadFlowLocation().WithLocation(location.WithMessage(sarifMessage(step.Reason.Plain())))
		switch {
		case step.Guilty:
			item.WithImportance("essential")
		case step.Relay:
			item.WithImportance("unimportant")
		}
		flow.AddLocation(item)
	}
	return flow
}

// anyRange returns a declaration in the root's own files, or nil.
func anyRange(root *story.Part) *result.Range {
	for _, n := range root.Graph.All() {
		if n.Range != nil && n.Module == "" && root.Sources.Call(root.Sources.Locate(n.Range)) == nil {
			return root.Sources.Locate(n.Range)
		}
	}
	return nil
}

func sarifLocation(path string, at *result.Range) *sarif.Location {
	region := sarif.NewSimpleRegion(at.Line, at.EndLine)
	if at.Column > 0 {
		region.WithStartColumn(at.Column).WithEndColumn(at.EndColumn)
	}
	return sarif.NewLocationWithPhysicalLocation(sarif.NewPhysicalLocation().
		WithArtifactLocation(sarif.NewSimpleArtifactLocation((&url.URL{Path: path}).String())).WithRegion(region))
}

// sarifMessage keeps text from being read as a link, which SARIF writes as Markdown does.
func sarifMessage(text string) *sarif.Message {
	return sarif.NewTextMessage(strings.ReplaceAll(text, "](", "] ("))
}
