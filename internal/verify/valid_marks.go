package verify

import (
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/trace"
)

// unmarkedHolder finds an output or variable that is given a value whose marks it does not allow.
func unmarkedHolder(tracer *trace.Tracer, d config.Decl) (flaws []result.Prose) {
	if d.Kind != graph.Output && d.Kind != graph.Variable {
		return nil
	}
	var marks trace.Marks
	for _, place := range tracer.Places(d) {
		marks |= trace.MarksOf(place.Declared())
	}
	if marks.Has(trace.Ephemeral) && !d.Flag("ephemeral") {
		flaws = append(flaws, say("holds an ephemeral value, and is not marked as ephemeral"))
	}
	if d.Kind == graph.Output && d.Scope.Parent == nil && marks.Has(trace.Sensitive) && !d.Flag("sensitive") {
		flaws = append(flaws, say("holds a secret, and is not marked as sensitive"))
	}
	return flaws
}

// storedMarks finds the marked values that would end up in the state: in an address, or if ephemeral in an argument.
func storedMarks(tracer *trace.Tracer, d config.Decl) (flaws []result.Prose) {
	if d.Kind != graph.Resource && d.Kind != graph.Data && d.Kind != config.Call {
		return nil
	}
	for _, place := range tracer.Places(d) {
		if d.Arg("for_each") != nil && trace.OuterMarks(place.Repeat()) != 0 {
			flaws = append(flaws, say("would have a sensitive or ephemeral `for_each`"))
		}
	}
	if d.Kind == config.Call {
		return flaws
	}
	for _, c := range tracer.Cases(d) {
		for _, arg := range config.Args(d.Body) {
			if isStored(arg.Name) && trace.MarksOf(c.Value(arg.Expr)).Has(trace.Ephemeral) {
				flaws = append(flaws, say("would store an ephemeral value in `%s`", arg.Name))
			}
		}
	}
	return flaws
}

// isStored reports whether an argument's value is kept. Providers end the names of write-only ones in _wo.
func isStored(argument string) bool {
	return !strings.HasSuffix(argument, "_wo") && argument != "depends_on" && argument != "provider"
}
