package units

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/workspace"
)

// placeholder stands in generated code for a value that is not known. It names nothing, and is not known there either.
const placeholder = "unknown()"

// generate returns the files that Terragrunt writes for the unit.
func (u *Unit) generate() []config.Generated {
	u.mu.Lock()
	defer u.mu.Unlock()
	var files []config.Generated
	taken := map[string]bool{}
	add := func(name string, at hcl.Range, settings cty.Value, contents rendering) {
		part := "generate." + name
		path, pathKnown := textOf(field(settings, "path"))
		ifExists, ruleKnown := textOf(field(settings, "if_exists"))
		if filepath.IsAbs(path) && workspace.Within(u.Dir, filepath.Clean(path)) {
			path = relative(u.Dir, path) // the unit's files are copied to where the engine runs
		}
		disabled, switchKnown := eval.Bool(field(settings, "disable"))
		switch {
		case taken[name] || disabled || (pathKnown && !config.IsConfigFile(filepath.Base(path)) && !strings.Contains(path, ".tfvars")):
		case filepath.IsAbs(path):
			u.missing(part, at, doubt{cause: "a file that is generated outside the unit", remedy: "tfknot follows those that land in the unit or its source."}, true)
		case pathKnown && ruleKnown && (switchKnown || field(settings, "disable").IsNull()) && contents.usable(path):
			made := config.Generated{Name: path, Text: contents.text, Skip: ifExists == "skip", At: config.Place(at), Line: contents.line}
			if original := u.originalOf(contents.text); original != nil {
				made.At, made.Line, u.originals = startOf(original), 1, append(u.originals, original)
			}
			files = append(files, made)
		default:
			u.missing(part, at, contents.doubt, true)
		}
		taken[name] = true
	}
	for _, layer := range u.own.layers() {
		for _, block := range layer.blocks("generate") {
			add(label(block), block.DefRange(), layer.object(block), layer.render(argument(block, "contents")))
		}
		if arg := layer.body.Attributes["generate"]; arg != nil {
			all := layer.remembered(arg)
			if !all.IsKnown() {
				u.missing("generate", arg.NameRange, all.doubt, true)
			}
			why := all.doubt
			why.fault = ""
			for _, name := range slices.Sorted(maps.Keys(fields(all.Value))) {
				settings := field(all.Value, name)
				text, known := textOf(field(settings, "contents"))
				add(name, arg.NameRange, settings, rendering{text: []byte(text), known: known, doubt: why})
			}
		}
	}
	if settings, at := u.remoteState(); !settings.IsNull() {
		path, wanted := textOf(field(field(settings, "generate"), "path"))
		if kind, known := textOf(field(settings, "backend")); wanted && known {
			// Its settings are left out, since nothing in the graph reads them. Unit.backend has them.
			text := hcltext.Block("terraform", []string{hcltext.Block(hcltext.Head("backend", kind))})
			rule, _ := textOf(field(field(settings, "generate"), "if_exists"))
			files = append(files, config.Generated{Name: path, Text: []byte(text + "\n"), Skip: rule == "skip", At: config.Place(at)})
		}
	}
	return files
}

// originalOf returns the configuration file that a generated text is a plain copy of, or nil. The caller holds u.mu.
func (u *Unit) originalOf(text []byte) *config.File {
	for _, path := range u.own.consulted {
		if !config.IsConfigFile(filepath.Base(path)) || strings.HasSuffix(path, ".json") {
			continue
		}
		if original, _ := u.own.files.Read(path); len(text) > 0 && bytes.Equal(original, text) {
			return &config.File{Path: path, Text: original}
		}
	}
	return nil
}

// remoteState returns the remote_state that wins, which is null if there is none. The caller holds u.mu.
func (u *Unit) remoteState() (cty.Value, hcl.Range) {
	for _, layer := range u.own.layers() {
		if block := layer.block("remote_state", ""); block != nil {
			return layer.object(block), block.DefRange()
		}
		if arg := layer.body.Attributes["remote_state"]; arg != nil {
			return layer.remembered(arg).Value, arg.NameRange
		}
	}
	return absent, hcl.Range{}
}

// rendering is the text of a generated file.
type rendering struct {
	text []byte
	// known is true if no placeholder stands in the text, and patched if there is a text with some.
	known, patched bool
	// line is where the text starts in the file that generates it, if it stands there line for line.
	line  int
	doubt doubt
}

// usable reports whether the text can stand for the file. A placeholder may have landed where whole blocks belong.
func (r rendering) usable(name string) bool {
	if r.known || !r.patched {
		return r.known
	}
	_, problems := config.Parse(name, r.text)
	return !problems.HasErrors()
}

// render works out the contents of a generate block, with a placeholder for each interpolation that is not known.
func (s *scope) render(expr hclsyntax.Expression) rendering {
	value := s.evaluate(expr)
	text, known := textOf(value.Value)
	r := rendering{text: []byte(text), known: known, doubt: value.doubt}
	template, names := expr, eval.Names(s.name)
	if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok && !known && call.Name == "templatefile" && len(call.Args) == 2 {
		name, _ := textOf(s.evaluate(call.Args[0]).Value)
		template, names, _ = s.template(name, s.evaluate(call.Args[1]).Value) // on an error there is no template, and value has said why
	}
	if parts, ok := template.(*hclsyntax.TemplateExpr); ok && !known {
		r.patched = true
		for _, part := range parts.Parts {
			text, known := textOf(s.evaluateWith(part, names).Value)
			switch line := r.text[bytes.LastIndexByte(r.text, '\n')+1:]; {
			case known:
			case (bytes.Count(line, []byte(`"`))-bytes.Count(line, []byte(`\"`)))%2 == 1:
				text = "${" + placeholder + "}"
			default:
				text = placeholder
			}
			r.text = append(r.text, text...)
		}
	}
	if expr != nil {
		at := expr.Range()
		if bytes.HasPrefix(at.SliceBytes(s.Text), []byte("<<")) && bytes.Count(r.text, []byte("\n")) == at.End.Line-at.Start.Line-1 {
			r.line = at.Start.Line + 1
		}
	}
	return r
}
