package moves

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/mask"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// outputFor returns the name of the module's output that has a value. If there is none, it adds one to blocks.
func outputFor(e *edit.Editor, s *config.Scope, value string, words []string, blocks *[]string) string {
	for _, b := range s.Module.OfKind(graph.Output) {
		if arg := b.Arg("value"); arg != nil && syntax.ArgSource(config.Decl{Scope: s, Block: b}, arg) == value {
			return b.Label
		}
	}
	label := e.Name(s.Module, "output.", words...)
	*blocks = append(*blocks, outputBlock(s, label, value, false))
	return label
}

// outputBlock writes an output of a module. An ephemeral value needs its mark, while a sensitive one keeps it anyway.
func outputBlock(s *config.Scope, label, value string, sensitive bool) string {
	lines := []string{hcltext.Assign("value", value)}
	if sensitive || mask.SecretName(syntax.LastName(value)) {
		lines = append(lines, hcltext.Assign("sensitive", "true"))
	}
	if isEphemeral(s, value) {
		lines = append(lines, hcltext.Assign("ephemeral", "true"))
	}
	return hcltext.Block(hcltext.Head("output", label), lines)
}

// isEphemeral reports whether an expression of a module holds an ephemeral value.
func isEphemeral(s *config.Scope, value string) bool {
	expr := parsed(value + "\n")
	if expr == nil || len(s.Module.Blocks) == 0 {
		return false
	}
	places := trace.NewGeneral(s.Tree).Places(config.Decl{Scope: s, Block: s.Module.Blocks[0]})
	return slices.ContainsFunc(places, func(place trace.Case) bool {
		return trace.MarksOf(place.Value(expr)).Has(trace.Ephemeral)
	})
}

// addOutput declares an output in the module of a block, and returns its name.
func addOutput(e *edit.Editor, beside config.Decl, value string, words ...string) string {
	var blocks []string
	label := outputFor(e, beside.Scope, value, words, &blocks)
	if beside.Kind == graph.Output && beside.Flag("sensitive") && len(blocks) > 0 {
		blocks[0] = outputBlock(beside.Scope, label, value, true)
	}
	if outputs := beside.Scope.Module.OfKind(graph.Output); len(outputs) > 0 {
		beside.Block = outputs[len(outputs)-1]
	}
	e.AddAfter(beside, blocks...)
	return label
}
