package known

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// readEarlier is undefer for the data sources that the instances are made from.
func (s *site) readEarlier() (fixes []proposal.Fix) {
	var sources []config.Decl
	for _, v := range s.values(s.feed[0]) {
		for _, u := range unknownInstances(s.Decl, v) {
			if read, ok := trace.PartOf(u.Value); ok && u.Deferral != nil && !slices.Contains(sources, read.Object.Decl) {
				sources, fixes = append(sources, read.Object.Decl), append(fixes, s.undefer(read.Object.Decl)...)
			}
		}
	}
	return fixes
}

// undefer frees a data source from each depends_on that holds it back, unless it looks up what that waits for.
func (s *site) undefer(data config.Decl) []proposal.Fix {
	waits := waitsOf(data)
	if len(waits) == 0 || slices.ContainsFunc(waits, func(d trace.Deferral) bool { return s.looksUp(data, d.Target) }) {
		return nil
	}
	fixes := slices.Concat(s.referInstead(data, waits), s.lift(data, waits))
	for i := range fixes {
		if !isSelfContained(data) {
			fixes[i].Risk = result.Sentences(say("`%s` is then read before `%s` is applied, so keep the `depends_on` if it looks up something made there.",
				data.Name, waits[0].Target.Name), fixes[i].Risk)
		}
	}
	return fixes
}

// isSelfContained reports whether a data source looks up no object.
func isSelfContained(data config.Decl) bool {
	return catalog.IsPolicyDocument(data.Type) || catalog.IsAmbient(data.Type)
}

// looksUp reports whether a data source seems to ask for something that a block makes: an object of its own type,
// one with a name that it asks for, or whatever a command leaves behind.
func (s *site) looksUp(data, target config.Decl) bool {
	if isSelfContained(data) {
		return false
	}
	asked := s.texts(data)
	return slices.ContainsFunc(resourcesOf(target), func(made config.Decl) bool {
		return strings.HasPrefix(data.Type, made.Type) || strings.HasPrefix(made.Type, data.Type) || len(config.Nested(made.Body, "provisioner")) > 0 ||
			slices.ContainsFunc(s.texts(made), func(text string) bool { return slices.Contains(asked, text) })
	})
}

// texts returns the known texts in a block's settings.
func (s *site) texts(d config.Decl) (texts []string) {
	var collect func(values []*trace.Value)
	collect = func(values []*trace.Value) {
		for _, v := range values {
			if t := v.Term(); t.Op == trace.Object || t.Op == trace.Tuple {
				collect(t.Args)
			} else if text := textOf(v); text != "" && text != "true" && text != "false" {
				texts = append(texts, text)
			}
		}
	}
	for _, c := range s.tracer(d.Scope.Tree).Cases(d) {
		collect(c.Arguments())
	}
	return texts
}

// resourcesOf returns a resource, or those below a call.
func resourcesOf(d config.Decl) (found []config.Decl) {
	if d.Kind == graph.Resource {
		return []config.Decl{d}
	}
	for inner := range syntax.Decls(d.Scope.Tree, graph.Resource) {
		if d.Kind == config.Call && inner.Scope.Within(d.Scope.Child(d.Label)) {
			found = append(found, inner)
		}
	}
	return found
}

// referInstead takes the entries of depends_on away. A call keeps its order by an input that refers to the same block,
// and a data source hands its entries on to the resources that read it.
func (s *site) referInstead(data config.Decl, waits []trace.Deferral) []proposal.Fix {
	e := edit.New()
	p := proposal.Fix{
		Title:  say("move the `depends_on` from `%s` to what reads it", data.Name),
		Detail: say("The data source is then read during the plan, and the resources of its module that use it still wait."),
	}
	for len(waits) > 0 {
		in := waits[0].In
		var refs []*config.Ref
		var entries []string
		for ; len(waits) > 0 && waits[0].In == in; waits = waits[1:] {
			if in != data && !s.refer(e, in, waits[0].Target) {
				return nil
			}
			refs, entries = append(refs, waits[0].Ref), append(entries, in.File.Source(config.Span(waits[0].Ref.Range)))
		}
		if e.ReplaceEntries(in, refs); in == data {
			handOn(e, data, entries)
			continue
		}
		p.Title = say("let `%s` wait by reference, not by `depends_on`", in.Address())
		p.Detail = say("A `depends_on` on a call holds back every data source below it. An input that refers to %s holds back only what uses that input.",
			result.Names(entries, 2))
	}
	return propose(e, p)
}

// refer makes an input of a call refer to a block, where it spells out that block's name. It reports whether one refers to it.
func (s *site) refer(e *edit.Editor, call, target config.Decl) bool {
	for _, input := range call.Inputs() {
		for _, p := range feedOf(spot{call, input.Expr}) {
			if p.Scope == call.Scope && slices.ContainsFunc(syntax.RefsIn(p.Block, p.expr.Range()), func(ref *config.Ref) bool { return ref.Target == target.Name }) {
				return true
			}
		}
	}
	if target.Kind != graph.Resource || target.Repeat() != nil {
		return false
	}
	for _, name := range append(slices.Clone(catalog.NameArguments(target.Type)), "name") {
		own := target.Arg(name)
		if own == nil {
			continue
		}
		// An input that is called like the object is the likeliest to mean it, if several have the same text.
		inputs := slices.DeleteFunc(slices.Clone(call.Inputs()), func(input *hclsyntax.Attribute) bool {
			return !s.isSame(spot{call, input.Expr}, spot{target, own.Expr})
		})
		if len(inputs) > 0 {
			likeliest := slices.IndexFunc(inputs, func(input *hclsyntax.Attribute) bool { return strings.Contains(input.Name, edit.Noun(target.Type)) })
			e.Replace(call, inputs[max(likeliest, 0)].Expr.Range(), target.Name+"."+name)
			return true
		}
	}
	return false
}

// isSame reports whether two expressions of one module have the same value, whatever the variables are.
func (s *site) isSame(a, b spot) bool {
	if syntax.PerInstance(a.expr) {
		return false
	}
	return !slices.ContainsFunc(s.uses(a.Decl), func(use config.Decl) bool {
		return slices.ContainsFunc(trace.New(use.Scope.Tree).Places(use), func(c trace.Case) bool { return c.Value(a.expr).ID() != c.Value(b.expr).ID() })
	})
}

// handOn adds some entries to the depends_on of each resource and output that reads a block, also through locals.
func handOn(e *edit.Editor, d config.Decl, entries []string) {
	seen := []config.Decl{d}
	for i := 0; i < len(seen); i++ {
		for _, r := range syntax.Readers(seen[i]) {
			if slices.Contains(seen, r.Decl) || (i > 0 && seen[i].Kind != graph.Local && seen[i].Kind != graph.Data) {
				continue
			}
			seen = append(seen, r.Decl)
			missing := slices.DeleteFunc(slices.Clone(entries), func(entry string) bool {
				return slices.ContainsFunc(r.Refs, func(ref *config.Ref) bool { return ref.Target == entry })
			})
			if len(missing) > 0 && (r.Kind == graph.Resource || (r.Kind == graph.Output && r.Scope.Parent != nil)) {
				e.AddDependsOn(r.Decl, missing)
			}
		}
	}
}
