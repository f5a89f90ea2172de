package config

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/eval"
)

// Kinds of block that are not nodes. A call is two nodes, its start and its end.
const (
	Call     graph.NodeKind = "module"
	Import   graph.NodeKind = "import"
	Moved    graph.NodeKind = graph.Moved
	Removed  graph.NodeKind = "removed"
	Settings graph.NodeKind = "terraform"
)

// Block is one declaration: a top-level block, one local, or the data source in a check.
// It is shared by every call of its module, and never changes once it is loaded.
type Block struct {
	Kind graph.NodeKind
	// Name is the address within the module: aws_vpc.main, local.tags, module.net, provider.aws.west.
	// Imports, moves, removals and settings have none.
	Name string
	// Type is a resource's type or a provider's local name. Label is the last part of Name, or a provider's alias.
	Type, Label string
	File        *File
	// Syntax is the block as written. For a local it is the whole locals block.
	Syntax *hclsyntax.Block
	// Body has any overrides merged in. For a local it holds that local alone.
	Body *hclsyntax.Body
	// Range is the head of the block, or a local's name.
	Range graph.Range
	// Refs are in source order.
	Refs []*Ref
	// Overridden is true when parts of Body come from another file.
	Overridden bool
	// InCheck is true for a data source that is declared in a check block.
	InCheck bool

	// Provider is the configuration that a resource, data source, ephemeral resource or action asks for.
	Provider ProviderRef
	// Passes are the entries of a call's providers map.
	Passes []Pass
	// Triggers are the action_trigger blocks of a resource.
	Triggers []Trigger
}

// Arg returns one of the block's own arguments, or nil.
func (b *Block) Arg(name string) *hclsyntax.Attribute { return b.Body.Attributes[name] }

// Lifecycle returns an argument of the block's lifecycle, or nil.
func (b *Block) Lifecycle(name string) *hclsyntax.Attribute {
	for _, lifecycle := range Nested(b.Body, "lifecycle") {
		if arg := lifecycle.Body.Attributes[name]; arg != nil {
			return arg
		}
	}
	return nil
}

// ComputesPreventDestroy reports whether the block's prevent_destroy names anything.
func (b *Block) ComputesPreventDestroy() bool {
	arg := b.Lifecycle("prevent_destroy")
	return arg != nil && len(arg.Expr.Variables()) > 0
}

// Repeat returns the block's count or for_each, or nil.
func (b *Block) Repeat() *hclsyntax.Attribute {
	if b.Kind == graph.Local {
		return nil
	}
	if count := b.Arg("count"); count != nil {
		return count
	}
	return b.Arg("for_each")
}

// UsesProvider reports whether blocks of b's kind are served by a provider.
func (b *Block) UsesProvider() bool {
	return b.Kind == graph.Resource || b.Kind == graph.Data || b.Kind == graph.Ephemeral || b.Kind == graph.Action
}

// Flag reports whether an argument such as sensitive is written and true.
func (b *Block) Flag(name string) bool {
	arg := b.Arg(name)
	return arg != nil && eval.IsTrue(eval.Constant(arg.Expr))
}

// Nested returns the blocks of one type in a body.
func Nested(body *hclsyntax.Body, blockType string) []*hclsyntax.Block {
	var blocks []*hclsyntax.Block
	for _, block := range body.Blocks {
		if block.Type == blockType {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// Args returns the arguments of a body in source order.
func Args(body *hclsyntax.Body) []*hclsyntax.Attribute {
	args := slices.AppendSeq(make([]*hclsyntax.Attribute, 0, len(body.Attributes)), maps.Values(body.Attributes))
	slices.SortFunc(args, func(a, b *hclsyntax.Attribute) int { return compareRanges(a.SrcRange, b.SrcRange) })
	return args
}

// blockTypes gives each top-level block type its kind, the start of its address, and its number of labels.
var blockTypes = map[string]struct {
	kind   graph.NodeKind
	prefix string
	labels int
}{
	"resource":  {graph.Resource, "", 2},
	"data":      {graph.Data, "data.", 2},
	"ephemeral": {graph.Ephemeral, "ephemeral.", 2},
	"action":    {graph.Action, "action.", 2},
	"variable":  {graph.Variable, "var.", 1},
	"output":    {graph.Output, "output.", 1},
	"check":     {graph.Check, "check.", 1},
	"provider":  {graph.Provider, "provider.", 1},
	"module":    {Call, "module.", 1},
	"locals":    {graph.Local, "local.", 0},
	"import":    {Import, "", 0},
	"moved":     {Moved, "", 0},
	"removed":   {Removed, "", 0},
	"terraform": {Settings, "", 0},
	"language":  {Settings, "", 0},
}

func (f *File) declareAll(body *hclsyntax.Body) {
	// After a syntax error, hcl's guess at the rest would only give misleading complaints.
	syntaxErrors := f.diagnostics
	for _, arg := range Args(body) {
		f.report(OfKind("outside any block",
			problem(arg.NameRange, fmt.Sprintf("%q stands outside any block", arg.Name),
				"A configuration file holds only blocks. Values for variables belong in a .tfvars file.")))
	}
	for _, syntax := range body.Blocks {
		f.declare(syntax)
	}
	if syntaxErrors.HasErrors() {
		f.diagnostics, f.skipped = syntaxErrors, nil
	}
}

func (f *File) declare(syntax *hclsyntax.Block) *Block {
	spec, known := blockTypes[syntax.Type]
	switch {
	case syntax.Body == nil:
		return nil // a syntax error, which has been reported
	case !known:
		f.unknownBlock(syntax)
		return nil
	case len(syntax.Labels) != spec.labels:
		f.report(problem(syntax.DefRange(), fmt.Sprintf("A %s block takes %d labels, not %d", syntax.Type, spec.labels, len(syntax.Labels)), ""))
		return nil
	case spec.kind == graph.Local:
		f.declareLocals(syntax)
		return nil
	}
	b := &Block{Kind: spec.kind, File: f, Syntax: syntax, Body: syntax.Body, Range: Place(syntax.DefRange())}
	switch {
	case spec.labels == 2:
		b.Type, b.Label = syntax.Labels[0], syntax.Labels[1]
		b.Name = spec.prefix + b.Type + "." + b.Label
	case b.Kind == graph.Provider:
		b.Type = syntax.Labels[0]
		if alias := b.Arg("alias"); alias != nil {
			b.Label, _ = eval.String(eval.Constant(alias.Expr))
		}
		b.Name = spec.prefix + ProviderRef{Name: b.Type, Alias: b.Label}.String()
	case spec.labels == 1:
		b.Label = syntax.Labels[0]
		b.Name = spec.prefix + b.Label
	}
	b.analyse()
	f.Blocks = append(f.Blocks, b)
	if b.Kind == graph.Check {
		for _, data := range Nested(b.Body, "data") {
			if scoped := f.declare(data); scoped != nil {
				scoped.InCheck = true
			}
		}
	}
	f.noteOldSyntax(b)
	f.noteUnknownParts(b)
	return b
}

// unknownBlock tells a misspelt type from one that a later engine may know.
func (f *File) unknownBlock(syntax *hclsyntax.Block) {
	for _, name := range slices.Sorted(maps.Keys(blockTypes)) {
		if isSlip(syntax.Type, name) {
			f.report(OfKind("unknown block type",
				problem(syntax.TypeRange, fmt.Sprintf("Unknown block type %q", syntax.Type), fmt.Sprintf("Did you mean %q?", name))))
			return
		}
	}
	f.skip(syntax.TypeRange)
}

func (f *File) declareLocals(syntax *hclsyntax.Block) {
	for _, nested := range syntax.Body.Blocks {
		f.report(problem(nested.TypeRange, "A local needs an equals sign", oldSyntaxHint))
	}
	for _, arg := range Args(syntax.Body) {
		b := &Block{
			Kind: graph.Local, Name: "local." + arg.Name, Label: arg.Name, File: f, Syntax: syntax,
			Body: &hclsyntax.Body{Attributes: hclsyntax.Attributes{arg.Name: arg}}, Range: Place(arg.NameRange),
		}
		b.analyse()
		f.Blocks = append(f.Blocks, b)
	}
}

// noteOldSyntax reports what parses today but meant something else, or is refused, since Terraform 0.12.
func (f *File) noteOldSyntax(b *Block) {
	if b.Kind != graph.Variable && b.Kind != graph.Output && b.Kind != Call {
		return
	}
	for _, nested := range b.Body.Blocks {
		if !slices.Contains([]string{"validation", "precondition", "lifecycle", "_"}, nested.Type) {
			f.report(OfKind("needs an equals sign",
				problem(nested.TypeRange, fmt.Sprintf("%q needs an equals sign here", nested.Type), oldSyntaxHint)))
		}
	}
	if arg := b.Arg("type"); b.Kind == graph.Variable && arg != nil {
		if _, quoted := arg.Expr.(*hclsyntax.TemplateExpr); quoted {
			f.report(Warning(arg.Expr.Range(), "A type is written without quotes", oldSyntaxHint))
		}
	}
}
