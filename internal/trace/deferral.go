package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
)

// Deferral is a block whose pending changes put off the read of a data source until the apply.
type Deferral struct {
	// In is the data source, or a call around it, and Ref its reference to Target.
	// Ref is nil where a data source with a condition reaches Target through other names.
	In     config.Decl
	Ref    *config.Ref
	Target config.Decl
}

// Node returns the address of what is waited for in the graph: of a call, its end.
func (d Deferral) Node() string {
	if d.Target.Kind == config.Call {
		return d.Target.Address() + config.EndSuffix
	}
	return d.Target.Address()
}

// IsDeep reports whether the changes of all that Target depends on count too. They do unless a data source itself names a resource.
func (d Deferral) IsDeep() bool { return d.In.Kind == config.Call || d.Target.Kind != graph.Resource }

// Deferrals returns what a data source or ephemeral resource waits for before it is read, whatever its arguments are.
func Deferrals(d config.Decl) (found []Deferral) {
	if d.Kind == graph.Ephemeral && d.Scope.Tree.Engine != config.Tofu {
		return nil
	}
	for in := d; ; in = in.Scope.CallDecl() {
		for _, ref := range in.Refs {
			target := config.Decl{Scope: in.Scope, Block: in.Scope.Module.Block(ref.Target)}
			switch {
			case target.Block == nil || (target.Kind == graph.Data && in == d) || target.Kind == graph.Ephemeral: // a call waits for what is behind a data source
			case ref.Kind == graph.DependsOn, in == d && target.Kind == graph.Resource:
				found = append(found, Deferral{in, ref, target})
			}
		}
		if in.Scope.Parent == nil {
			return found
		}
	}
}

// IsChecked reports whether a data source has a condition. It then waits for all that it reaches in any way.
func IsChecked(d config.Decl) bool {
	return slices.ContainsFunc(config.Nested(d.Body, "lifecycle"), func(lifecycle *hclsyntax.Block) bool {
		return lifecycle.Body != nil && len(lifecycle.Body.Blocks) > 0
	})
}
