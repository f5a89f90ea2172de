package units

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/syntax"
)

// naming has the settings that together name a state, by backend. The last tells the states of one store apart.
var naming = map[string][]string{
	"s3":      {"bucket", "key"},
	"gcs":     {"bucket", "prefix"},
	"azurerm": {"storage_account_name", "container_name", "key"},
	"local":   {"path"},
	"remote":  {"organization", "workspaces"},
}

// location is where a state is kept. Its backend is empty if that is not known, or is not one of naming.
type location struct {
	backend string
	parts   []partial
	// labels are set where a root does not name its state.
	labels []string
}

func (l location) name() partial { return l.parts[len(l.parts)-1] }

// locate asks for each setting that names a state in a backend. A relative path starts at dir.
func locate(backend, dir string, setting func(name string) partial) location {
	if naming[backend] == nil {
		return location{}
	}
	l := location{backend: backend}
	for _, name := range naming[backend] {
		part := setting(name)
		switch {
		case name == "path" && part.known():
			part = partial{absolute(dir, part[0])}
		case name == "path" && part[0] != "":
			folder, start := filepath.Split(part[0])
			part = slices.Concat(partial{absolute(dir, folder) + string(filepath.Separator) + start}, part[1:])
		case name == "prefix" && part.known():
			part = partial{strings.Trim(part[0], "/")}
		}
		l.parts = append(l.parts, part)
	}
	return l
}

// fit is how well two locations agree. A higher one is better.
type fit int

const (
	noFit fit = iota
	// storeFit agrees in something other than the state's own name, nameFit in a piece of that, and wholeNameFit in all of it.
	storeFit
	nameFit
	wholeNameFit
	exactFit
)

func (l location) fit(other location) fit {
	if l.backend != other.backend {
		return noFit
	}
	best, exact := noFit, true
	for i, ours := range l.parts {
		theirs := other.parts[i]
		whole, last := ours.known() && theirs.known(), i == len(l.parts)-1
		switch exact = exact && whole; {
		case !ours.overlaps(theirs):
			return noFit
		case last && whole:
			best = wholeNameFit
		case ours.blank() || theirs.blank():
		case last:
			best = nameFit
		default:
			best = storeFit
		}
	}
	if exact {
		return exactFit
	}
	return best
}

// site is one instance of a block in a root's code.
type site struct {
	*config.Scope
	instance config.Instance
}

var anyInstance = config.Instance{Key: cty.DynamicVal, Value: cty.DynamicVal}

func (s site) spell(expr hclsyntax.Expression) partial {
	return spell(expr, func(expr hclsyntax.Expression) cty.Value { return s.ValueIn(s.instance, expr) }, s.behind)
}

// spellWithoutDefaults is spell with what a command line may override left open.
func (s site) spellWithoutDefaults(expr hclsyntax.Expression) partial {
	return spell(expr, func(expr hclsyntax.Expression) cty.Value {
		if s.RestsOnDefault(expr) {
			return cty.DynamicVal
		}
		return s.ValueIn(s.instance, expr)
	}, s.behind)
}

func (s site) behind(name *hclsyntax.ScopeTraversalExpr) hclsyntax.Expression {
	if name.Traversal.RootName() == "path" {
		dir := s.Tree.Root.Module.Dir
		if nameAt(name.Traversal, 1) == "module" {
			dir = s.Module.Dir
		}
		return &hclsyntax.LiteralValueExpr{Val: cty.StringVal(dir)}
	}
	if b := s.Module.LocalNamed(name); b != nil {
		return b.LocalExpr()
	}
	return nil
}

// readBy returns the state that a data source reads.
func (s site) readBy(data *config.Block) location {
	block := &hclsyntax.Block{Body: data.Body}
	if data.Type == "tfe_outputs" {
		return location{backend: "remote", parts: []partial{s.spell(argument(block, "organization")), s.spell(argument(block, "workspace"))}}
	}
	backend, settings := s.spell(argument(block, "backend")), argument(block, "config")
	return locate(backend[0], s.Tree.Dir, func(name string) partial {
		if workspaces := item(settings, name); name == "workspaces" {
			if prefix := s.spell(item(workspaces, "prefix")); prefix.known() {
				return prefix.then(s.spell(argument(block, "workspace")))
			}
			return s.spell(item(workspaces, "name"))
		}
		return s.spell(item(settings, name))
	})
}

// location returns where a root keeps its state. Terragrunt's settings win over those of a backend block.
func (m *member) location() location {
	if m.Tree == nil {
		return location{}
	}
	backend, block := backendOf(m.Tree.Root.Module)
	given := func(string) partial { return anything }
	if m.unit != nil {
		if kind, settings := m.unit.backend(); kind != "" {
			backend, given = kind, settings
		} else if backend == "" && m.unit.source != "" {
			return location{} // in Terragrunt's cache, or wherever code that was not read keeps it
		}
	}
	if backend == "" || (backend == "local" && argument(block, "path") == nil && m.unit == nil) {
		return location{backend: "local", parts: []partial{{filepath.Join(m.Dir, "terraform.tfstate")}}}
	}
	root := site{m.Tree.Root, anyInstance}
	return locate(backend, m.Dir, func(name string) partial {
		if part := given(name); !part.blank() || block == nil {
			return part
		}
		if workspaces := config.Nested(block.Body, name); len(workspaces) > 0 {
			if prefix := argument(workspaces[0], "prefix"); prefix != nil {
				return root.spell(prefix).then(anything)
			}
			return root.spell(argument(workspaces[0], "name"))
		}
		return root.spell(argument(block, name))
	})
}

// backendOf returns the backend that a module names, and its block. A cloud block counts as a remote backend.
func backendOf(m *config.Module) (backend string, block *hclsyntax.Block) {
	for _, settings := range m.OfKind(config.Settings) {
		for _, b := range settings.Body.Blocks {
			switch b.Type {
			case "backend":
				backend, block = label(b), b
			case "cloud":
				backend, block = "remote", b
			}
		}
	}
	return backend, block
}

// tags returns those by which a root chooses its workspaces. Of a tag such as app:vpc, that is the value.
func (m *member) tags() (tags []string) {
	_, block := backendOf(m.Tree.Root.Module)
	if block == nil {
		return nil
	}
	for _, workspaces := range config.Nested(block.Body, "workspaces") {
		if expr := argument(workspaces, "tags"); expr != nil {
			for _, tag := range syntax.Nodes[*hclsyntax.TemplateExpr](expr) {
				if text, known := textOf(m.Tree.Root.ValueIn(anyInstance, tag)); known {
					tags = append(tags, text[strings.LastIndex(text, ":")+1:])
				}
			}
		}
	}
	return tags
}

// backend returns the backend that the unit's remote_state names, if any, and its settings.
func (u *Unit) backend() (kind string, setting func(name string) partial) {
	u.mu.Lock()
	defer u.mu.Unlock()
	whole, _ := u.remoteState()
	kind, _ = textOf(field(whole, "backend"))
	parts := map[string]partial{}
	for _, name := range naming[kind] {
		value := field(field(whole, "config"), name)
		if name == "workspaces" {
			value = field(value, "name")
		}
		parts[name] = partialOf(value)
		for _, layer := range u.own.layers() {
			if block := layer.block("remote_state", ""); block != nil && !parts[name].known() {
				parts[name] = layer.spell(item(argument(block, "config"), name))
				break
			}
		}
	}
	return kind, func(name string) partial { return parts[name] }
}

func (s *scope) spell(expr hclsyntax.Expression) partial {
	return spell(expr, func(expr hclsyntax.Expression) cty.Value { return s.evaluate(expr).Value }, s.behind)
}

func (s *scope) behind(name *hclsyntax.ScopeTraversalExpr) hclsyntax.Expression {
	for _, local := range s.locals {
		if len(name.Traversal) == 2 && name.Traversal.RootName() == "local" && nameAt(name.Traversal, 1) == local.Name {
			return local.Expr
		}
	}
	return nil
}
