package providers

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

var copiesRule = rule{
	id: "provider-copies", severity: result.Note, find: copies,
	title: "Provider blocks that are near copies",
}

// minCopies is how many like blocks it takes before a loop is worth it.
const minCopies = 3

// providerCopy is an aliased provider block, and one thing that it serves.
type providerCopy struct {
	config.Decl
	// user is a resource or call in the same module. inner is a call's name for the configuration.
	user  *config.Block
	inner string
}

// copies finds aliased provider blocks that were copied for each account or region.
func copies(w *survey) []finding {
	type family struct {
		scope      *config.Scope
		name, form string
	}
	families := map[family]map[string][]providerCopy{}
	passes := w.passesByProvider()
	for _, d := range w.providers {
		if d.Label == "" || d.Arg("for_each") != nil || len(d.Scope.Module.Providers) < minCopies {
			continue
		}
		key := family{d.Scope, d.Type, form(d.Block)}
		if families[key] == nil {
			families[key] = map[string][]providerCopy{}
		}
		for job, c := range w.jobs(d, passes[d]) {
			families[key][job] = append(families[key][job], c)
		}
	}
	var findings []finding
	for _, byJob := range families {
		taken := map[*config.Block]bool{}
		jobs := slices.SortedFunc(maps.Keys(byJob), func(a, b string) int { return cmp.Or(len(byJob[b])-len(byJob[a]), cmp.Compare(a, b)) })
		for _, job := range jobs {
			group := slices.DeleteFunc(byJob[job], func(c providerCopy) bool { return taken[c.Block] })
			if len(group) < minCopies {
				continue
			}
			for _, c := range group {
				taken[c.Block] = true
			}
			slices.SortFunc(group, func(a, b providerCopy) int { return cmp.Compare(a.Label, b.Label) })
			findings = append(findings, w.copied(group))
		}
	}
	return findings
}

// passesByProvider lists for each provider block the entries that pass it from its own module.
func (w *survey) passesByProvider() map[config.Decl][]config.Hop {
	passes := map[config.Decl][]config.Hop{}
	for _, s := range w.Tree.Scopes[1:] {
		for i, pass := range s.Call.Passes {
			if own := s.Parent.Declared(s.Parent.Module.Source(pass.Outer.Name), pass.Outer.Alias); own != nil {
				d := config.Decl{Scope: s.Parent, Block: own}
				passes[d] = append(passes[d], config.Hop{Scope: s, Pass: &s.Call.Passes[i]})
			}
		}
	}
	return passes
}

// jobs returns what a provider block serves: module sources and types of resource. A module that takes several
// configurations has a job for each, unless they manage the same type in it.
func (w *survey) jobs(d config.Decl, passes []config.Hop) map[string]providerCopy {
	jobs := map[string]providerCopy{}
	add := func(job string, user *config.Block, inner string) {
		if _, known := jobs[job]; !known {
			jobs[job] = providerCopy{d, user, inner}
		}
	}
	module := func(s *config.Scope) string { return "module " + path.Clean(s.Source) }
	for _, hop := range passes {
		add(module(hop.Scope)+" as "+hop.Pass.Inner.String(), hop.Scope.Call, hop.Pass.Inner.String())
	}
	for _, u := range w.users[d] {
		for _, b := range u.blocks {
			switch top := u.top(); {
			case b.Kind != graph.Resource:
			case top.Pass == nil:
				add("resource "+b.Type, b, "")
			default:
				add(module(top.Scope)+" for "+b.Type, top.Scope.Call, top.Pass.Inner.String())
			}
		}
	}
	return jobs
}

// leaf is one value in a provider block.
type leaf struct {
	setting
	expr hclsyntax.Expression
}

// leaves returns the values in a body, in an order that does not depend on how they are written.
func leaves(s setting, body *hclsyntax.Body) []leaf {
	var all []leaf
	for name, arg := range body.Attributes {
		if len(s) > 0 || name != "alias" {
			eachLeaf(s.then(name, false), arg.Expr, func(s setting, expr hclsyntax.Expression) { all = append(all, leaf{s, expr}) })
		}
	}
	for _, block := range body.Blocks {
		content, _ := contentOf(block)
		all = append(all, leaves(s.then(config.NestedType(block), true), content)...)
	}
	slices.SortStableFunc(all, func(a, b leaf) int { return slices.Compare(a.names(), b.names()) })
	return all
}

// form spells out a provider block without its literals.
func form(b *config.Block) string {
	var text strings.Builder
	for _, l := range leaves(nil, b.Body) {
		fmt.Fprintln(&text, l.names())
		if len(l.expr.Variables()) == 0 {
			continue
		}
		_ = hclsyntax.VisitAll(l.expr, func(node hclsyntax.Node) hcl.Diagnostics { // it reports none
			switch node := node.(type) {
			case *hclsyntax.ScopeTraversalExpr:
				fmt.Fprintln(&text, config.Address(node))
			case *hclsyntax.FunctionCallExpr:
				fmt.Fprintln(&text, node.Name)
			case *hclsyntax.LiteralValueExpr:
			default:
				fmt.Fprintf(&text, "%T\n", node)
			}
			return nil
		})
	}
	return text.String()
}

func (w *survey) copied(group []providerCopy) finding {
	first := group[0]
	var names, differ []string
	var chain []result.Step
	for _, c := range group {
		names = append(names, referenceTo(c.Block))
		chain = append(chain, w.step(c.Address(), say("serves `%s`", c.user.Name), c.Scope.Address(c.user.Name), &c.Range))
	}
	table := w.differences(group)
	for _, column := range table {
		differ = append(differ, strings.Join(column.names(), "."))
	}
	f := finding{
		on: first.Decl, chain: chain[:minCopies],
		title: say("%d `%s` provider blocks are copies of each other", len(group), first.Type),
		message: say("%s do the same job, and differ only in %s. Nothing fails, but each new account or region means another copy of the block and of what uses it.",
			result.Names(names, 4), result.Names(append([]string{"alias"}, differ...), 4)),
	}
	onlyRegions := path.Base(first.Scope.Module.Source(first.Type)) == "aws" && slices.Equal(differ, []string{"region"})
	switch {
	case w.hasInstances():
		f.advice, f.sketch = w.asOneLoop(group, table)
		if onlyRegions {
			f.advice = say("%s Version 6 of the AWS provider can also do without aliases: set `region` on each resource.", f.advice)
		}
	case onlyRegions:
		f.advice, f.sketch = w.asRegionArgument(group, table[0])
	default:
		f.advice = say("Terraform has no `for_each` on providers. Either keep the copies, or keep one block that takes %s from variables, "+
			"and apply it once for each, with a variable file and a state of its own. OpenTofu can put `for_each` on a provider.", cmp.Or(result.Names(differ, 4), "its settings"))
	}
	return f
}
