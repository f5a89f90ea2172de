package known

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// lifting is an edit that moves a data source up to the callers of its module, and passes what it answers back down.
type lifting struct {
	*site
	*edit.Editor
	data config.Decl
	// top is the outermost call that waits, and attributes are those that the module reads.
	top        config.Decl
	attributes []string
	// declared gives the address of each copy, by its module's folder and its text.
	declared map[[2]string]string
	failed   bool
}

// lift reads a data source outside the call that waits, which keeps its depends_on.
func (s *site) lift(data config.Decl, waits []trace.Deferral) []proposal.Fix {
	if waits[0].In == data || data.Repeat() != nil || data.Arg("provider") != nil || data.InCheck {
		return nil
	}
	l := &lifting{site: s, Editor: edit.New(), data: data, top: waits[len(waits)-1].In, declared: map[[2]string]string{}}
	readers := syntax.Readers(data)
	for _, r := range readers {
		if r.Ref.Attribute() == "" || r.Ref.Kind == graph.DependsOn {
			return nil
		}
		if !slices.Contains(l.attributes, r.Ref.Attribute()) {
			l.attributes = append(l.attributes, r.Ref.Attribute())
		}
	}
	labels := l.receive(data, data, nil)
	for _, r := range readers {
		l.Replace(r.Decl, syntax.UpTo(r.Ref, r.Ref.Rest[0]), "var."+labels[slices.Index(l.attributes, r.Ref.Attribute())])
	}
	if l.RemoveDecls(data); l.failed {
		return nil
	}
	return propose(l.Editor, proposal.Fix{
		Title:  say("read `%s` outside `%s`, and pass the value in", data.Name, l.top.Address()),
		Detail: say("The call keeps its `depends_on`, which no longer holds back the read."),
		Risk:   say("Callers outside this repository have to pass the new input."),
	})
}

// receive gives the module of a block a variable for each attribute, has its callers set them, and returns their labels.
// below are the calls that lead from there to the data source, the innermost first.
func (l *lifting) receive(d, beside config.Decl, below []config.Decl) (labels []string) {
	var blocks []string
	for _, attribute := range l.attributes {
		words := []string{edit.Word(l.data.Block), attribute}
		switch {
		case isSelfContained(l.data) && !strings.Contains(l.data.Type, "policy") && attribute != "name" && attribute != "id":
			words = words[1:]
		case l.data.Label == "current":
			words[0] = edit.Noun(l.data.Type)
		}
		labels = append(labels, l.Name(d.Scope.Module, "var.", words...))
		blocks = append(blocks, hcltext.Block(hcltext.Head("variable", labels[len(labels)-1]), []string{
			hcltext.Assign("description", hcltext.Quote("The "+attribute+" of a "+l.data.Type+" data source.")),
		}))
	}
	if variables := d.Scope.Module.OfKind(graph.Variable); len(variables) > 0 {
		l.AddAfter(config.Decl{Scope: d.Scope, Block: variables[len(variables)-1]}, blocks...)
	} else {
		l.AddBefore(beside, blocks...)
	}
	calls, onlyCalled := l.calls(d)
	l.failed = l.failed || !onlyCalled || hasProviders(d.Scope.Module, l.data)
	for i, call := range calls {
		var values []string
		// Above a call that may have no instance, the lookup would run where it has nothing to find.
		isOptional := call.Repeat() != nil || call.Lifecycle("enabled") != nil
		l.failed = l.failed || len(call.Passes) > 0 || isOptional && !isSelfContained(l.data)
		if path := append(slices.Clip(below), call); i == 0 && call != l.top {
			for _, label := range l.receive(call, call, path) {
				values = append(values, "var."+label)
			}
		} else {
			address := l.declare(path)
			for _, attribute := range l.attributes {
				values = append(values, address+"."+attribute)
			}
		}
		var lines []string
		for k, label := range labels {
			lines = append(lines, hcltext.Assign(label, values[k]))
		}
		last := call.Arg("source")
		if inputs := call.Inputs(); len(inputs) > 0 {
			last = inputs[len(inputs)-1]
		}
		l.AddBelow(call, last, lines...)
	}
	return labels
}

// hasProviders reports whether a module configures a data source's provider, or names one that its caller may not know.
func hasProviders(m *config.Module, data config.Decl) bool {
	source := m.Requirements[data.Provider.Name].Source
	return len(m.Providers) > 0 || (source != "" && !strings.Contains(source, "hashicorp/"))
}

// declare copies the data source to above the last of some calls, unless it is there, and returns its address.
func (l *lifting) declare(path []config.Decl) string {
	call := path[len(path)-1]
	body := l.outside(l.data, l.data.Syntax.Body, path)
	key := [2]string{call.Scope.Module.Dir, body}
	if l.declared[key] != "" {
		return l.declared[key]
	}
	if same := call.Scope.Module.Block(l.data.Name); same != nil && same.File.Source(same.Syntax.Body.SrcRange) == body {
		return same.Name
	}
	prefix := "data." + l.data.Type + "."
	label := l.Name(call.Scope.Module, prefix, l.data.Label)
	l.AddBefore(call, edit.Commented(l.data.File, l.data.Syntax.Range(), hcltext.Head("data", l.data.Type, label)+" "+body))
	l.declared[key] = prefix + label
	return prefix + label
}

// outside spells a part of a block for the caller at the end of some calls, with their inputs in place of variables.
func (l *lifting) outside(in config.Decl, node hclsyntax.Node, path []config.Decl) string {
	if len(path) == 0 {
		return in.File.Source(node.Range())
	}
	if in.Overridden {
		l.failed = true
		return ""
	}
	var edits []edit.Edit
	for _, ref := range syntax.RefsIn(in.Block, node.Range()) {
		label, isVariable := strings.CutPrefix(ref.Target, "var.")
		input := path[0].Input(label)
		if !isVariable || input == nil || syntax.PerInstance(input.Expr) || path[0].Repeat() != nil {
			l.failed = true
			continue
		}
		at, text := syntax.TargetRange(ref), l.outside(path[0], input.Expr, path[1:])
		_, isText := syntax.UseOf(ref).Parent().(*hclsyntax.TemplateExpr)
		_, isLiteral := literalText(spot{path[0], input.Expr})
		isPlain := isLiteral && !strings.ContainsAny(text, `\$%`) && strings.HasPrefix(text, `"`)
		if whole, isAlone := syntax.Interpolation(in.File, at); isText && isPlain && isAlone {
			edits = append(edits, edit.Replacing(whole, text[1:len(text)-1]))
		} else {
			edits = append(edits, edit.Replacing(at, syntax.Operand(input.Expr, text)))
		}
	}
	for _, x := range syntax.Traversals(node, "path") {
		if in.File.Source(x.SrcRange) == "path.module" {
			folder := strings.TrimPrefix(path[0].Scope.Child(path[0].Label).Source, "./")
			l.failed = l.failed || len(path) > 1 || in.File.Text[x.SrcRange.End.Byte] != '}'
			edits = append(edits, edit.Edit{Start: x.SrcRange.End.Byte + 1, End: x.SrcRange.End.Byte + 1, Text: "/" + folder})
		}
	}
	return edit.Rewritten(in.File, node.Range(), edits)
}
