package providers

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/trace"
	"github.com/tfknot/tfknot/internal/unknown"
)

// feed is a value that a provider's setting takes from outside the block.
type feed struct {
	unknown.Hop
	value *trace.Value
}

// feedsOf returns what the settings of a provider are made from.
func feedsOf(tracer *trace.Tracer, provider config.Decl) []feed {
	var feeds []feed
	seen := map[*trace.Term]bool{}
	var follow func(v *trace.Value, at unknown.Hop)
	follow = func(v *trace.Value, at unknown.Hop) {
		for site := range v.EachOrigin {
			_, isReference := site.Expr.(*hclsyntax.ScopeTraversalExpr)
			found, hasRef := unknown.HopAt(site)
			inside := site.Env.Decl.Block == provider.Block
			if inside && hasRef {
				at = found
			} else if inside && at.Ref == nil {
				at = loopAround(provider, site)
			}
			if !inside || isReference && hasRef {
				if at.Ref != nil {
					feeds = append(feeds, feed{at, v})
				}
				return
			}
		}
		if _, isRead := trace.ReadOf(v); isRead && at.Ref != nil {
			feeds = append(feeds, feed{at, v})
		}
		if !seen[v.Term()] {
			seen[v.Term()] = true
			for _, part := range trace.Needs(v) {
				follow(part, at)
			}
		}
	}
	for _, instance := range tracer.Cases(provider) {
		follow(instance.Settings(), unknown.Hop{})
	}
	slices.SortStableFunc(feeds, func(a, b feed) int { return a.Ref.Range.Byte - b.Ref.Range.Byte })
	return feeds
}

// loopAround returns the innermost for_each that an expression with no reference of its own can take its value from.
func loopAround(provider config.Decl, site *trace.Site) (found unknown.Hop) {
	for _, ref := range provider.Refs {
		if depth := len(ref.Within); ref.Arg != nil && ref.Arg.Name == "for_each" && (found.Ref == nil || depth > len(found.Ref.Within)) &&
			(depth == 0 || ref.Within[depth-1].Range().ContainsOffset(site.Expr.Range().Start.Byte)) {
			found = unknown.Hop{In: provider, Ref: ref}
		}
	}
	return found
}

// planned returns what package unknown needs of the root.
func (w *survey) planned() unknown.Root {
	return unknown.Root{
		Tree: w.Tree, Graph: w.Graph, Sources: w.Sources, Narrate: w.Narrate,
		Setting: func(ref *config.Ref) string { return strings.Join(settingAt(ref).names(), ".") },
	}
}

// unknownFeeds returns those of some feeds that can be unknown, with the cause that has the shortest way.
func unknownFeeds(tracer *unknown.Tracer, feeds []feed) (lacking []feed, nearest unknown.Cause) {
	for _, f := range feeds {
		if cause, found := tracer.Cause(f.value, f.Hop); found {
			if lacking == nil || len(cause.Way) < len(nearest.Way) {
				nearest = cause
			}
			lacking = append(lacking, f)
		}
	}
	return lacking, nearest
}
