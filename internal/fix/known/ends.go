package known

import (
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// HasInstances reports whether every plan of an edited tree knows the instances of a block of the tree before it.
func HasInstances(edited *config.Tree, d config.Decl) bool {
	now := syntax.DeclAt(edited, d.Scope.Path, d.Name)
	return now.Block != nil && !slices.ContainsFunc(trace.Given(edited).Places(now), func(place trace.Case) bool {
		return len(unknownInstances(now, place.Repeat())) > 0
	})
}

// IsRead reports whether an edited tree frees a data source of the tree before it from each depends_on, and from what those named.
func IsRead(edited *config.Tree, data config.Decl) bool {
	now := syntax.DeclAt(edited, data.Scope.Path, data.Name)
	return now.Block == nil || !slices.ContainsFunc(trace.Deferrals(now), func(left trace.Deferral) bool {
		return left.Ref.Kind == graph.DependsOn ||
			slices.ContainsFunc(waitsOf(data), func(was trace.Deferral) bool { return was.Target.Address() == left.Target.Address() })
	})
}

func unknownInstances(d config.Decl, repeat *trace.Value) []trace.Unknown {
	if d.Arg("for_each") != nil {
		return trace.UnknownKeys(repeat)
	}
	return trace.Unknowns(repeat)
}

// waitsOf returns the entries of depends_on that hold back a data source, its own first.
func waitsOf(data config.Decl) []trace.Deferral {
	return slices.DeleteFunc(trace.Deferrals(data), func(d trace.Deferral) bool { return d.Ref.Kind != graph.DependsOn })
}
