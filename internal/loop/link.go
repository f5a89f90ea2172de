package loop

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// Link is an edge together with the source behind it.
type Link struct {
	*graph.Edge
	// Evidence is the cause that tells the edge best.
	graph.Evidence
	// From and To are the blocks of the two ends. An implied provider has none.
	From, To config.Decl
	// Refs are all the references that make the edge, and Ref is the one that Evidence stands for.
	// In is the block that holds it: for a module's input that is the call, and not the variable.
	Refs []*config.Ref
	Ref  *config.Ref
	In   config.Decl
}

// Link finds the source behind an edge.
func (c Config) Link(edge *graph.Edge) Link {
	l := Link{Edge: edge, From: c.Tree.Decl(edge.Dependent), To: c.Tree.Decl(edge.Dependency)}
	l.Evidence = slices.MaxFunc(edge.Evidence, func(a, b graph.Evidence) int { return telling(a) - telling(b) })
	for _, evidence := range edge.Evidence {
		if !evidence.Kind.Written() || l.From.Block == nil {
			continue
		}
		if in, ref := c.holder(l.From, evidence); ref != nil {
			if l.Refs = append(l.Refs, ref); evidence == l.Evidence {
				l.In, l.Ref = in, ref
			}
		}
	}
	return l
}

// telling ranks the causes of one edge. A value that is needed says more than a depends_on that repeats it.
func telling(e graph.Evidence) int {
	switch {
	case e.Possible:
		return 0
	case !e.Kind.Written():
		return 4 // the edge stays whatever is cut
	case e.Kind == graph.DependsOn:
		return 1
	case e.Kind == graph.Reference:
		return 3
	default:
		return 2
	}
}

// holder finds the reference behind some evidence for an edge that starts at d.
func (c Config) holder(d config.Decl, evidence graph.Evidence) (config.Decl, *config.Ref) {
	candidates := []config.Decl{d}
	switch {
	case evidence.Kind == graph.Import:
		for s := d.Scope; s != nil; s = s.Parent {
			candidates = append(candidates, declsOf(s, s.Module.Imports)...)
		}
	case evidence.Kind == graph.Trigger:
		candidates = declsOf(d.Scope, d.Scope.Module.Blocks)
	case d.Kind == graph.Variable && d.Scope.Parent != nil:
		candidates = append(candidates, d.Scope.CallDecl())
	}
	for _, in := range candidates {
		if ref := in.RefAt(evidence.Range); ref != nil {
			return in, ref
		}
	}
	return config.Decl{}, nil
}

func declsOf(s *config.Scope, blocks []*config.Block) []config.Decl {
	decls := make([]config.Decl, len(blocks))
	for i, b := range blocks {
		decls[i] = config.Decl{Scope: s, Block: b}
	}
	return decls
}

// Name returns what people call a node. The start and end of a call both go by the call.
func Name(n *graph.Node) string {
	return config.WithoutSuffix(n.Address)
}

// FromName is the Name of the dependent.
func (l Link) FromName() string { return Name(l.Dependent) }

// ToName is the Name of the dependency.
func (l Link) ToName() string { return Name(l.Dependency) }

// Subject is FromName for a sentence. A module's input goes by its call, where people write it.
func (l Link) Subject() result.Prose {
	if n := l.Dependent; n.Kind == graph.Variable && n.Module != "" {
		return say("the input `%s` of `%s`", syntax.LastName(n.Address), n.Module)
	}
	return say("`%s`", l.FromName())
}

// Opening is Subject for the start of a sentence.
func (l Link) Opening() result.Prose { return Capital(l.Subject()) }

// Called returns the module whose start or end the link points at.
func (l Link) Called() *config.Scope { return l.To.Scope.Child(l.To.Label) }

// Only reports whether every cause of the edge is of one kind.
func (l Link) Only(kinds ...graph.EdgeKind) bool {
	return !slices.ContainsFunc(l.Edge.Evidence, func(e graph.Evidence) bool { return !slices.Contains(kinds, e.Kind) })
}

// Relays reports whether the link is an input or output that only passes a value on.
func (l Link) Relays() bool {
	return l.Kind == graph.Reference && (l.Dependent.Kind == graph.Variable || l.Dependent.Kind == graph.Output) &&
		l.Dependency.Kind != graph.ModuleEnd
}

// WholeForm is the way in which a reference comes to wait for a whole module.
type WholeForm int

// The forms.
const (
	NotWhole WholeForm = iota
	BareModule
	ComputedKey
	Splat
	Undeclared
)

// Form tells how a link's reference names the call whose end it waits for.
func (l Link) Form() WholeForm {
	if l.Ref == nil || l.Dependency.Kind != graph.ModuleEnd {
		return NotWhole
	}
	switch use := syntax.UseOf(l.Ref); {
	case l.Ref.Attribute() != "":
		return Undeclared
	case use.Splat:
		return Splat
	case use.Key != nil:
		return ComputedKey
	default:
		return BareModule
	}
}

// BlocksAround returns the nested blocks, at a depth, that hold the references of a link.
func (l Link) BlocksAround(kind graph.EdgeKind) []*hclsyntax.Block {
	var blocks []*hclsyntax.Block
	for _, ref := range l.Refs {
		if ref.Kind == kind && len(ref.Within) > 0 && !slices.Contains(blocks, ref.Within[len(ref.Within)-1]) {
			blocks = append(blocks, ref.Within[len(ref.Within)-1])
		}
	}
	return blocks
}
