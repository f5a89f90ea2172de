package providers

import (
	"fmt"

	"al.essio.dev/pkg/shellescape"
	"github.com/hashicorp/hcl/v2"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

var inModuleRule = rule{
	id: "provider-in-module", severity: result.Warning, find: inModule,
	title: "Provider block inside a module",
}

// inModule finds provider blocks that would vanish together with the resources that need them.
func inModule(w *survey) []finding {
	var findings []finding
	for _, provider := range w.providers {
		if provider.Scope.Parent == nil {
			continue
		}
		resources := managed(w.users[provider])
		if len(resources) == 0 {
			continue
		}
		module, first := provider.Scope.Path, resources[0]
		findings = append(findings, finding{
			on:    provider,
			title: say("`%s` has its own `%s` provider block, so the call cannot simply be removed", module, referenceTo(provider.Block)),
			message: say("This works until the module is removed. Deleting the call deletes this block too, and the engine needs it to destroy %s. "+
				"Every plan then fails with \"Provider configuration not present\".", result.Names(addresses(resources), 2)),
			chain: []result.Step{
				w.step(first.Address(), say("is managed by `%s`", provider.Address()), provider.Address(), askedAt(first.Block)),
				w.declaredStep(provider),
			},
			advice: say("Move the block to the root module as an alias, pass it in, and apply; no changes are planned. "+
				"To remove the module later, remove the call first and the alias last. If the block has to stay, run `%s` before you remove the call.",
				shellescape.QuoteCommand([]string{w.Tree.Program(), "destroy", "-target=" + module})),
			sketch: w.liftedSketch(provider), edit: lifting(provider),
		})
	}
	return findings
}

func (w *survey) declaredStep(provider config.Decl) result.Step {
	return w.step(provider.Address(), say("is declared inside `%s`", provider.Scope.Path), provider.Scope.Path, &provider.Range)
}

// liftedSketch shows a module's provider block in the root, and each call that hands it down again.
func (w *survey) liftedSketch(provider config.Decl) string {
	owner, root := provider.Scope, w.Tree.Root.Module
	source := owner.Module.Source(provider.Type)
	name := root.LocalName(source)
	alias := unused(root, "provider."+name+".", identifier(owner.Call.Label, provider.Label))
	lifted := providerBlock(name, alias, "# the settings of "+provider.Address()+", which is deleted")
	if root.Source(name) != source {
		lifted = paragraphs(requiring(root, source), lifted)
	}
	return w.handedDown(w.Tree.Root, alias, lifted, owner, source, provider.Label)
}

// Overruled warns of each call that passes a configuration which the module has a block with arguments for.
func Overruled(tree *config.Tree) hcl.Diagnostics {
	var diags hcl.Diagnostics
	for d := range syntax.Decls(tree, graph.Provider) {
		if pass := passOf(d); pass != nil && configured(d.Block) && !d.AliasComputed() {
			diags = append(diags, config.Warning(config.Span(pass.Range),
				fmt.Sprintf("%s refuses to pass %s to %s, which has its own block for that provider", tree.Engine.Title(), pass.Inner, d.Scope.Path),
				"Remove this entry, or the provider block in the module."))
		}
	}
	return diags
}
