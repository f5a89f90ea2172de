package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
)

// formatVersion is the version of the JSON documents. The names in this file's tags are promised for good.
const formatVersion = "1"

// list converts the items of a list, which JSON then has as [] and never as null.
func list[T, J any](items []T, convert func(T) J) []J {
	converted := make([]J, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func names(all []string) []string { return append([]string{}, all...) }

// orNull gives null for an empty string.
func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func writeJSON(w io.Writer, report *result.Report) error {
	return encode(w, struct {
		FormatVersion string `json:"format_version"`
		Roots         []any  `json:"roots"`
		Between       any    `json:"between,omitempty"`
	}{formatVersion, list(report.Roots, rootJSON), estateJSON(report.Estate)})
}

// answerJSON starts the answer to a question about one folder.
type answerJSON struct {
	FormatVersion string        `json:"format_version"`
	Engine        config.Engine `json:"engine"`
	Unread        []string      `json:"unread"`
	Gaps          []any         `json:"gaps"`
}

func answerAbout(root *result.Common) answerJSON {
	return answerJSON{formatVersion, root.Engine, names(root.Unread), list(root.Gaps, gapJSON)}
}

func gapJSON(g result.Gap) any {
	return struct {
		Reason string   `json:"reason"`
		Names  []string `json:"names"`
		Remedy string   `json:"remedy"`
	}{g.Reason.Plain(), names(g.Names), g.Remedy.Plain()}
}

// rangeJSON has the fields of result.Range, so that a pointer converts and nil stays null.
type rangeJSON struct {
	File      string       `json:"file"`
	Line      int          `json:"line"`
	Column    int          `json:"column"`
	EndLine   int          `json:"end_line"`
	EndColumn int          `json:"end_column"`
	Place     *graph.Range `json:"-"`
}

func at(r *result.Range) *rangeJSON { return (*rangeJSON)(r) }

type knotJSON struct {
	Loop        []any  `json:"loop"`
	Pattern     string `json:"pattern"`
	Title       string `json:"title"`
	Explanation string `json:"explanation"`
}

func knotOf(k result.Knot) knotJSON {
	return knotJSON{list(k.Loop, stepJSON), k.Pattern, k.Title.Plain(), k.Explanation.Plain()}
}

func rootJSON(r *result.Root) any {
	return struct {
		Dir         string         `json:"dir"`
		Engine      config.Engine  `json:"engine"`
		BaseDir     string         `json:"base_dir"`
		Verdict     result.Verdict `json:"verdict"`
		Unread      []string       `json:"unread"`
		Gaps        []any          `json:"gaps"`
		Modules     []any          `json:"modules"`
		Cycles      []any          `json:"cycles"`
		Fixed       []any          `json:"fixed"`
		Findings    []any          `json:"findings"`
		Diagnostics []any          `json:"diagnostics"`
	}{
		r.Dir, r.Engine, r.BaseDir, r.Verdict, names(r.Unread), list(r.Gaps, gapJSON), list(r.Modules, moduleJSON),
		list(r.Cycles, cycleJSON), list(r.Fixed, endedJSON), list(r.Findings, findingJSON),
		list(r.Diagnostics, diagnosticJSON),
	}
}

func moduleJSON(m result.Module) any {
	return struct {
		Address string  `json:"address"`
		Source  string  `json:"source"`
		Version *string `json:"version"`
		Origin  string  `json:"origin"`
	}{m.Address, m.Source, orNull(m.Version), m.Origin}
}

func cycleJSON(c *result.Cycle) any {
	return struct {
		ID       string        `json:"id"`
		Stage    result.Stage  `json:"stage"`
		Certain  bool          `json:"certain"`
		Status   result.Status `json:"status,omitempty"`
		ClosedBy *rangeJSON    `json:"closed_by,omitempty"`
		AlsoIn   []string      `json:"also_in,omitempty"`
		Members  []any         `json:"members"`
		knotJSON
		MoreLoops []knotJSON   `json:"more_loops"`
		Cut       []*rangeJSON `json:"cut"`
		CutExact  bool         `json:"cut_exact"`
		Fixes     []any        `json:"fixes"`
	}{
		c.ID, c.Stage, c.Certain, c.Status, at(c.ClosedBy), c.AlsoIn, list(c.Members, memberJSON), knotOf(c.Knot),
		list(c.MoreLoops, knotOf), list(c.Cut, at), c.CutExact, list(c.Fixes, fixJSON),
	}
}

func memberJSON(m result.Member) any {
	return struct {
		Address string         `json:"address"`
		Kind    graph.NodeKind `json:"kind"`
		Source  string         `json:"source,omitempty"`
		Range   *rangeJSON     `json:"range"`
	}{m.Address, m.Kind, m.Source, at(m.Range)}
}

func stepJSON(s result.Step) any {
	return struct {
		From   string         `json:"from"`
		To     string         `json:"to"`
		Kind   graph.EdgeKind `json:"kind"`
		Reason string         `json:"reason"`
		Range  *rangeJSON     `json:"range"`
	}{s.From, s.To, s.Kind, s.Reason.Plain(), at(s.Range)}
}

func fixJSON(f result.Fix) any {
	return struct {
		Title   string  `json:"title"`
		Detail  string  `json:"detail"`
		Sketch  string  `json:"sketch"`
		Effects string  `json:"effects"`
		Diff    *string `json:"diff"`
		Checked bool    `json:"checked"`
		Safe    bool    `json:"safe"`
	}{f.Title.Plain(), f.Detail.Plain(), f.Sketch, f.Effects.Plain(), f.Diff, f.Checked, f.Safe}
}

func endedJSON(e result.Ended) any {
	return struct {
		ID    string `json:"id"`
		Title string `json:"title"`
	}{e.ID, e.Title.Plain()}
}

func findingJSON(f *result.Finding) any {
	return struct {
		ID       string          `json:"id"`
		Rule     string          `json:"rule"`
		Severity result.Severity `json:"severity"`
		Likely   bool            `json:"likely,omitempty"`
		Status   result.Status   `json:"status,omitempty"`
		AlsoIn   []string        `json:"also_in,omitempty"`
		Address  string          `json:"address"`
		Title    string          `json:"title"`
		Message  string          `json:"message"`
		Chain    []any           `json:"chain"`
		Origin   []string        `json:"origin,omitzero"`
		Replaces []string        `json:"replaces,omitzero"`
		Advice   string          `json:"advice"`
		Sketch   string          `json:"sketch"`
		Range    *rangeJSON      `json:"range"`
		Fixes    []any           `json:"fixes"`
	}{
		f.ID, f.Rule, f.Severity, f.Likely, f.Status, f.AlsoIn, f.Address, f.Title.Plain(), f.Message.Plain(),
		list(f.Chain, stepJSON), f.Origin, f.Replaces, f.Advice.Plain(), f.Sketch, at(f.Range), list(f.Fixes, fixJSON),
	}
}

func diagnosticJSON(d result.Diagnostic) any {
	return struct {
		Severity result.Severity `json:"severity"`
		Summary  string          `json:"summary"`
		Detail   string          `json:"detail"`
		File     string          `json:"file,omitempty"`
		Range    *rangeJSON      `json:"range"`
		Status   result.Status   `json:"status,omitempty"`
	}{d.Severity, d.Summary, d.Detail, d.File, at(d.Range), d.Status}
}

func estateJSON(e *result.Estate) any {
	if e == nil {
		return nil
	}
	return struct {
		Units     []any `json:"units"`
		Edges     []any `json:"edges"`
		Unmatched []any `json:"unmatched"`
		Gaps      []any `json:"gaps"`
		Cycles    []any `json:"cycles"`
		Fixed     []any `json:"fixed"`
	}{
		list(e.Units, unitJSON), list(e.Edges, edgeJSON), list(e.Unmatched, unmatchedJSON), list(e.Gaps, gapJSON),
		list(e.Cycles, cycleJSON), list(e.Fixed, endedJSON),
	}
}

func unitJSON(u result.Unit) any {
	return struct {
		Dir  string         `json:"dir"`
		Kind graph.NodeKind `json:"kind"`
	}{u.Dir, u.Kind}
}

func edgeJSON(e result.Edge) any {
	return struct {
		From    string         `json:"from"`
		To      string         `json:"to"`
		Kind    graph.EdgeKind `json:"kind"`
		Outputs []string       `json:"outputs"`
		Assumed bool           `json:"assumed"`
		Range   *rangeJSON     `json:"range"`
		Include *rangeJSON     `json:"include"`
	}{e.From, e.To, e.Kind, names(e.Outputs), e.Assumed, at(e.Range), at(e.Include)}
}

func unmatchedJSON(u result.Unmatched) any {
	return struct {
		From  string     `json:"from"`
		Range *rangeJSON `json:"range"`
	}{u.From, at(u.Range)}
}

type wiringJSON struct {
	answerJSON
	Diagnostics []any `json:"diagnostics"`
	Providers   []any `json:"providers"`
	Resources   []any `json:"resources"`
}

func wiringOf(root *result.Root, w *result.Wiring) wiringJSON {
	return wiringJSON{
		answerAbout(&root.Common), list(root.Diagnostics, diagnosticJSON), list(w.Providers, providerJSON),
		list(w.Resources, bindingJSON),
	}
}

func providerJSON(p *result.Provider) any {
	return struct {
		Address   string          `json:"address"`
		Source    string          `json:"source"`
		Settings  result.Settings `json:"settings"`
		ForEach   bool            `json:"for_each"`
		Instances []any           `json:"instances"`
		Range     *rangeJSON      `json:"range"`
	}{p.Address, p.Source, p.Settings, p.Repeated, list(p.Instances, instanceJSON), at(p.Range)}
}

func instanceJSON(i result.ProviderInstance) any {
	return struct {
		Key      string          `json:"key"`
		Settings result.Settings `json:"settings"`
	}{i.Key, i.Settings}
}

func bindingJSON(b *result.Binding) any {
	return struct {
		Address  string     `json:"address"`
		Provider string     `json:"provider"`
		Region   *string    `json:"region"`
		Route    []any      `json:"route"`
		Range    *rangeJSON `json:"range"`
	}{b.Address, b.Provider, b.Region, list(b.Route, hopJSON), at(b.Range)}
}

func hopJSON(h result.Hop) any {
	return struct {
		Module string          `json:"module"`
		How    result.Handover `json:"how"`
		Range  *rangeJSON      `json:"range"`
	}{h.Module, h.How, at(h.Range)}
}

func whyJSON(root *result.Common, a *query.Answer) any {
	return struct {
		answerJSON
		From    string `json:"from"`
		To      string `json:"to"`
		Waits   bool   `json:"waits"`
		Certain bool   `json:"certain"`
		Chain   []any  `json:"chain"`
		Reverse []any  `json:"reverse"`
	}{answerAbout(root), a.From, a.To, a.Waits, a.Certain, list(a.Chain, stepJSON), list(a.Reverse, stepJSON)}
}

// encode writes a document as indented JSON that is safe to print on a terminal.
func encode[T any](w io.Writer, document T) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	// encoding/json leaves these as they are. They can only stand inside strings.
	unescaped := func(r rune) bool { return r >= 0x7f && (r <= 0x9f || unicode.Is(unicode.Bidi_Control, r)) }
	rest := text.Bytes()
	var out []byte
	for i := bytes.IndexFunc(rest, unescaped); i >= 0; i = bytes.IndexFunc(rest, unescaped) {
		r := bytes.Runes(rest[i:min(i+3, len(rest))])[0]
		out, rest = fmt.Appendf(out, `%s\u%04x`, rest[:i], r), rest[i+len(string(r)):]
	}
	_, err := io.Copy(w, io.MultiReader(bytes.NewReader(out), bytes.NewReader(rest)))
	return err
}
