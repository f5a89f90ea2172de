package providers

import (
	"path"
	"strings"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/result"
)

// staticForm shows how the user's engine gives blocks several configurations of one provider. user may be nil.
func (w *survey) staticForm(s *config.Scope, provider string, user *config.Block, inner string) (advice result.Prose, sketch string) {
	isAWS := path.Base(s.Module.Source(provider)) == "aws"
	varying := func(value string) string {
		if isAWS {
			return "region = " + value
		}
		return "# the settings for " + value
	}
	names := []string{"first", "second"}
	keys := []string{hcltext.Quote(names[0]), hcltext.Quote(names[1])}
	if isAWS {
		keys = []string{`"eu-west-1"`, `"us-west-2"`}
	}
	if w.hasInstances() {
		all, alias := unused(s.Module, "var.", identifier(provider, "targets")), unused(s.Module, "provider."+provider+".", "by_key")
		advice = say("Give one provider block a fixed `alias` and a `for_each` over variables, and pick an instance by its key. " +
			"Give what uses it a `for_each` of its own, so that you can destroy a key's resources before you remove its provider instance.")
		variable, name := retiring(s.Module)
		sketch = paragraphs(block("variable "+hcltext.Quote(all), "type = set(string)", "default = ["+strings.Join(keys, ", ")+"]"), variable,
			providerBlock(provider, alias, "for_each = var."+all, varying("each.key")),
			userBlock(user, "", inner, provider+"."+alias+"[each.key]", "for_each = setsubtract(var."+all+", "+name+")"))
	} else {
		advice = "Terraform has no `for_each` on providers. Write a provider block for each account or region, and a module call or resource for each that names it literally."
		var blocks []string
		for i, name := range names {
			blocks = append(blocks, providerBlock(provider, name, varying(keys[i])), userBlock(user, name, inner, provider+"."+name))
		}
		sketch = paragraphs(blocks...)
	}
	if isAWS {
		advice = say("%s If only the region differs, version 6 of the AWS provider needs just one block: set `region` on each resource, in a loop if you like.", advice)
	}
	return advice, sketch
}

// userBlock writes a resource or call that gets a configuration, with a suffix to its name. With no user it writes nothing.
func userBlock(user *config.Block, suffix, inner, configuration string, lines ...string) string {
	if user == nil {
		return ""
	}
	return block(headAs(user, identifier(user.Label, suffix)), append(lines, takes(user, inner, configuration), asBefore)...)
}
