package providers

import (
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
)

// StrandedSince warns of each provider block that a change removes together with resources that it manages. That needs no
// state, only the files as they were, and holds if those were applied. A finding has the address of the block that is gone.
func StrandedSince(before *config.Tree, now Root) (findings []*result.Finding) {
	if now.Tree.Diagnostics.HasErrors() {
		return nil // whatever could not be read would look removed
	}
	a, then := newAftermath(&survey{Root: now}), newSurvey(Root{Tree: before})
	warning := strandedRule
	warning.severity = result.Warning
	for _, provider := range then.providers {
		inState := engineio.Provider{Module: engineio.Module(provider.Scope.Path), Source: provider.Scope.Module.Source(provider.Type), Alias: provider.Label}
		if _, there := a.configuration(inState); there || provider.AliasComputed() || syntax.IsSilenced(provider, warning.id) {
			continue
		}
		left := slices.DeleteFunc(managed(then.users[provider]), func(resource config.Decl) bool { return !a.leftBehind(resource) })
		if len(left) == 0 {
			continue
		}
		if f := a.removedWith(provider, left); !syntax.IsSilenced(f.on, warning.id) {
			findings = append(findings, a.report(warning, f))
		}
	}
	return findings
}

// leftBehind reports whether a resource of the earlier files had an instance that the present ones have no block for.
func (a aftermath) leftBehind(resource config.Decl) bool {
	return resource.MayExist() && slices.ContainsFunc(a.instancesOf(resource), func(at engineio.Address) bool {
		if hasUnknownKey(at) && slices.ContainsFunc(a.Moves, func(m engineio.Move) bool { return mayMoveByKey(m, at) }) {
			return false
		}
		now := a.Moves.Apply(at)
		s, complete := address.Scope(a.Tree, now.Module)
		return s.Module != nil && (!complete || s.Module.Block(now.Local()) == nil)
	})
}

// mayMoveByKey reports whether a move names one instance of a resource, or of a call above it.
func mayMoveByKey(m engineio.Move, at engineio.Address) bool {
	block, _, keyed := strings.Cut(m.From, "[")
	return keyed && strings.Contains("."+string(at.Block())+".", "."+block+".")
}

func (a aftermath) removedWith(provider config.Decl, resources []config.Decl) finding {
	names, module := result.Names(addresses(resources), 2), provider.Scope.Path
	f := finding{
		address: provider.Address(),
		title:   say("`%s` is removed together with resources that it manages", provider.Address()),
		message: say("Only that provider configuration may destroy or forget %s. Wherever the base commit was applied, "+
			"every plan now fails with \"Provider configuration not present\", and a `removed` block does not help.", names),
	}
	destroy := say("remove only the resources, apply, and then remove the provider block.")
	s, complete := address.Scope(a.Tree, engineio.Module(module))
	if !complete {
		f.title = say("The call `%s` is removed, and takes with it the `%s` provider block that its resources need", module, referenceTo(provider.Block))
		destroy = say("run `%s` on the base commit first.", shellescape.QuoteCommand([]string{a.Tree.Program(), "destroy", "-target=" + module}))
	}
	if s.Parent != nil {
		f.on = s.CallDecl()
	}
	f.advice = say("If the objects are declared under other addresses now, add `moved` blocks. Only if they are meant to be destroyed, %s "+
		"If they are gone already, `--state` shows that.", destroy)
	return f
}
