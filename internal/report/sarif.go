package report

import (
	"bytes"
	"cmp"
	"io"
	"net/url"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/tfknot/tfknot/internal/result"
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
		"configuration", "Trouble in reading the configuration",
		"A file or a reference could not be read. After an error, cycles may have been missed.",
	}
)

func ruleOf(p problem) sarifRule {
	switch {
	case p.diagnostic != nil:
		return diagnosticRule
	case p.finding != nil:
		short := cmp.Or(p.finding.RuleTitle, "Provider wiring")
		return sarifRule{p.finding.Rule, short, "The way that resources get this provider configuration is broken, or will break on a later change."}
	case p.cycle.Stage == result.Apply:
		return applyRule
	case p.cycle.Certain:
		return cycleRule
	default:
		return possibleRule
	}
}

// writeSARIF writes one run for all roots, since GitHub takes few runs in a file.
func writeSARIF(w io.Writer, report *result.Report, host Host) error {
	driver := sarif.NewToolComponent().WithName("tfknot")
	if host.Version != "" {
		driver.WithVersion(host.Version)
	}
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(driver)).WithColumnKind("unicodeCodePoints")
	failed := countRoots(report, func(r *result.Root) bool { return r.Verdict == result.Failed })
	invocation := sarif.NewInvocation().WithExecutionSuccessful(failed == 0)
	run.AddInvocation(invocation)
	notify := func(level result.Severity, root *result.Root, text string) {
		invocation.AddToolExecutionNotification(sarif.NewNotification().WithLevel(string(level)).WithMessage(sarifMessage(result.Clean(root.Dir) + ": " + text)))
	}

	for _, p := range problems(report) {
		title := strings.TrimSuffix(p.title.Plain(), ".") + "."
		if p.cycle != nil {
			title = p.kind + ": " + title
		}
		text := strings.Join(append([]string{title}, p.account(host, len(report.All()) > 1)...), "\n\n")
		if p.diagnostic != nil && p.file == "" {
			notify(p.severity, p.root, text)
			continue
		}
		rule := ruleOf(p)
		run.AddRule(rule.id).WithDescription(rule.short).
			WithFullDescription(sarif.NewMultiformatMessageString().WithText(rule.full)).
			WithHelp(sarif.NewMultiformatMessageString().WithText(rule.full + " Run tfknot in the root's folder to see the whole account and its fixes."))
		describe(run.CreateResultForRule(rule.id).WithLevel(string(p.severity)).WithMessage(sarifMessage(text)), p, host)
	}
	for _, root := range report.All() {
		for _, note := range root.Remarks() {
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
func describe(r *sarif.Result, p problem, host Host) {
	p = p.placed(p.committed(p.at))
	// A result with no place makes GitHub refuse the whole file.
	if p.file == "" {
		p = p.placed(anyRange(p.root))
	}
	r.AddLocation(sarifLocation(host.path(p.root, p.file), cmp.Or(p.at, &result.Range{Line: 1, EndLine: 1})))
	switch p.status {
	case result.New:
		r.WithBaselineState("new")
	case result.Existing:
		r.WithBaselineState("unchanged")
	}
	identify := func(id string) {
		r.WithPartialFingerprints(map[string]string{"tfknot/v1": host.path(p.root, ".") + ":" + id})
	}
	room := maxFlowSteps
	flow := func(title result.Prose, steps []result.Step) {
		if steps = steps[:min(len(steps), room)]; len(steps) > 0 {
			room -= len(steps)
			r.AddCodeFlow(sarif.NewCodeFlow().WithMessage(sarifMessage(title.Plain())).AddThreadFlow(threadFlow(p, steps, host)))
		}
	}
	switch {
	case p.finding != nil:
		identify(p.finding.ID)
		flow(p.title, p.finding.Chain)
	case p.cycle != nil:
		identify(p.cycle.ID)
		flow(p.title, loopOf(p.cycle, p.cycle.Knot))
		for _, more := range p.cycle.MoreLoops {
			flow(more.Title, loopOf(p.cycle, more))
		}
	}
}

func threadFlow(p problem, steps []result.Step, host Host) *sarif.ThreadFlow {
	flow := sarif.NewThreadFlow()
	for _, step := range steps {
		// A step that only the state explains has no line, and is shown at the result's own.
		location := sarif.NewLocation()
		if at := p.committed(cmp.Or(step.Range, p.at)); at != nil {
			location = sarifLocation(host.path(p.root, at.File), at)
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
func anyRange(root *result.Root) *result.Range {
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
