// Package unknown says what a plan cannot know, and why.
package unknown

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
	"github.com/tfknot/tfknot/loader"
)

// Root is a loaded configuration with the graph of its files. Only telling needs the other fields.
type Root struct {
	Tree    *config.Tree
	Graph   *graph.Graph
	Sources *result.Sources
	// Narrate puts one of Graph's edges into words.
	Narrate func(*graph.Edge) result.Step
	// Setting, if set, names the place of a reference in its block.
	Setting func(*config.Ref) string
}

// Site is an argument that a plan has to know, and does not.
type Site struct {
	// Decl is a resource, data source, call or import, and Arg its count, for_each, enabled, id or provider key.
	Decl config.Decl
	Arg  *hclsyntax.Attribute
	// Causes has at least one, the one to tell first. Their ways start in Arg.
	Causes []Cause
	// Loss is nil where the value was never anything but unknown.
	Loss *Loss
	// Guessed is true where an error shows that the plan fails, and the causes rest on values that tfknot lacks.
	Guessed bool
}

// Loss is the step at which a length, a key or the outcome of a test stops being known.
type Loss struct {
	In config.Decl
	// Expr is the call, operator, conditional, for expression or object. For a variable's type it is that type.
	Expr hclsyntax.Expression
	Kind LossKind
}

// LossKind says how a known shape is lost.
type LossKind int

// The kinds of loss.
const (
	// BySet makes the value a member of a set, by toset or a variable's type.
	BySet LossKind = iota
	// ByKey makes it a key of an object or a for expression.
	ByKey
	// ByFilter reads it in the if of a for expression.
	ByFilter
	// ByTest compares it, or chooses by it.
	ByTest
	// ByFunction is any other call, such as compact or try.
	ByFunction
)

// Address returns the block's address. An import goes by its target.
func (s Site) Address() string { return addressOf(s.Decl) }

func addressOf(d config.Decl) string {
	if to := d.Arg("to"); d.Kind == config.Import && to != nil {
		return d.Scope.Address(config.Address(to.Expr))
	}
	return d.Address()
}

// Origins returns the managed resources at the far end, each once.
func (s Site) Origins() (origins []config.Decl) {
	for _, c := range s.Causes {
		if c.Origin.Block != nil && c.Origin.Kind == graph.Resource && !slices.Contains(origins, c.Origin) {
			origins = append(origins, c.Origin)
		}
	}
	return origins
}

// Values returns the argument as a tracer of the site's tree sees it, in each instance of its module.
func (s Site) Values(tracer *trace.Tracer) (values []*trace.Value) {
	places := tracer.Places(s.Decl)
	if s.isOfInstance() {
		places = tracer.Cases(s.Decl)
	}
	for _, place := range places {
		values = append(values, place.Value(s.Arg.Expr))
	}
	return values
}

// Find returns the sites at which a first plan of a tree surely fails.
func Find(tree *config.Tree) []Site {
	g, _ := loader.Link(tree)
	return Root{Tree: tree, Graph: g}.Sites()
}

// needed returns the arguments of a block that a plan has to know.
func needed(b *config.Block) []*hclsyntax.Attribute {
	var args []*hclsyntax.Attribute
	switch b.Kind {
	case graph.Resource, graph.Data, config.Call:
		args = append(args, b.Repeat(), b.Lifecycle("enabled"))
		if b.Provider.Key != nil {
			args = append(args, &hclsyntax.Attribute{Name: "provider", Expr: b.Provider.Key, SrcRange: b.Provider.Key.Range()})
		}
	case config.Import:
		args = append(args, b.Arg("for_each"), b.Arg("id"))
	}
	return slices.DeleteFunc(args, func(arg *hclsyntax.Attribute) bool { return arg == nil })
}

// candidates yields each argument that a plan has to know, as a site without causes.
func (r Root) candidates(yield func(Site) bool) {
	for d := range syntax.Decls(r.Tree) {
		for _, arg := range needed(d.Block) {
			if !yield(Site{Decl: d, Arg: arg}) {
				return
			}
		}
	}
}

// isOfInstance reports whether the argument is worked out for each instance of its block.
func (s Site) isOfInstance() bool { return s.Arg.Name == "id" || s.Arg.Name == "provider" }

// Target returns an address for -target that takes in every instance of a resource. Below a repeated call, that is the call.
func Target(d config.Decl) string {
	address := d.Address()
	for s := d.Scope; s.Parent != nil; s = s.Parent {
		if s.Call.Repeat() != nil {
			address = s.Path
		}
	}
	return address
}
