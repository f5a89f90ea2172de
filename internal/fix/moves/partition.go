package moves

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/loop"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/syntax"
)

// partition splits a block whose instances read each other: one block for each level of a tree, or for the leader of a group.
type partition struct {
	site
	*edit.Editor
	block config.Decl
	// choices are the conditionals in which one branch reads a sibling.
	choices []choice
	// parent is the key of the sibling that an instance reads.
	parent hclsyntax.Expression
}

// choice is a conditional, one of whose branches leads into the cycle.
type choice struct {
	*hclsyntax.ConditionalExpr
	early, late hclsyntax.Expression
}

func (l site) partition() []proposal.Fix {
	k := l.At(0)
	d := k.To
	if k.Dependency.Kind != graph.Resource || d.Repeat() == nil || !l.All(func(other loop.Link) bool {
		return other.Dependent == k.Dependency || other.Dependent.Kind == graph.Local
	}) {
		return nil
	}
	p := &partition{site: l, Editor: l.editor(), block: d, parent: keyOf(k.Ref)}
	instances, known := d.Scope.Instances(d.Block)
	if !known || p.parent == nil || !p.findChoices(k.Dependency) || (k.In.Block != d.Block && len(p.parent.Variables()) > 0) {
		return nil
	}
	levels := p.levels(instances)
	if len(levels) < 2 || (d.Arg("count") != nil && (len(levels) > 2 || !slices.Equal(levels[0], []string{"0"}))) {
		return nil
	}
	if d.Arg("count") != nil {
		return []proposal.Fix{p.leader(levels[1])}
	}
	return []proposal.Fix{p.tree(levels)}
}

// keyOf returns the key by which a reference picks an instance, or nil.
func keyOf(ref *config.Ref) hclsyntax.Expression {
	if ref.Keyed() {
		if index, ok := ref.Rest[0].(hcl.TraverseIndex); ok {
			return &hclsyntax.LiteralValueExpr{Val: index.Key}
		}
	}
	return syntax.UseOf(ref).Key
}

// findChoices reports whether the block reads its siblings only in one branch of conditionals.
func (p *partition) findChoices(n *graph.Node) bool {
	for _, ref := range p.block.Refs {
		if !p.Caught(n, ref) {
			continue
		}
		parents := syntax.UseOf(ref).Parents
		i := slices.IndexFunc(parents, func(node hclsyntax.Node) bool {
			x, ok := node.(*hclsyntax.ConditionalExpr)
			return ok && !p.isLate(p.block.Scope, x.Condition) && p.isLate(p.block.Scope, x.TrueResult) != p.isLate(p.block.Scope, x.FalseResult)
		})
		if i < 0 {
			return false
		}
		x := parents[i].(*hclsyntax.ConditionalExpr)
		c := choice{x, x.TrueResult, x.FalseResult}
		if p.isLate(p.block.Scope, x.TrueResult) {
			c.early, c.late = c.late, c.early
		}
		if !slices.Contains(p.choices, c) {
			p.choices = append(p.choices, c)
		}
	}
	return len(p.choices) > 0
}

// levels returns the keys of the instances as literals, by their distance from one that reads no sibling. It is nil if that cannot be told.
func (p *partition) levels(instances []config.Instance) (levels [][]string) {
	parents := map[string]string{}
	for _, instance := range instances {
		reads := 0
		for _, c := range p.choices {
			holds, known := eval.Bool(p.block.Scope.ValueIn(instance, c.Condition))
			if !known {
				return nil
			}
			reads += count(holds == (c.late == c.TrueResult))
		}
		parent := p.block.Scope.ValueIn(instance, p.parent)
		if reads > 0 && (reads < len(p.choices) || !parent.IsWhollyKnown() || parent.IsMarked()) {
			return nil
		} else if reads > 0 {
			parents[hcltext.Literal(instance.Key)] = hcltext.Literal(parent)
		}
	}
	for placed := 0; placed < len(instances); placed += len(levels[len(levels)-1]) {
		var level []string
		for _, instance := range instances {
			key := hcltext.Literal(instance.Key)
			if parent, reads := parents[key]; (len(levels) == 0 && !reads) || (len(levels) > 0 && slices.Contains(levels[len(levels)-1], parent)) {
				level = append(level, key)
			}
		}
		if levels = append(levels, level); len(level) == 0 {
			return nil
		}
	}
	return levels
}
