package known

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/edit"
	"github.com/tfknot/tfknot/internal/eval"
	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/mask"
	"github.com/tfknot/tfknot/internal/proposal"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/syntax"
	"github.com/tfknot/tfknot/internal/trace"
)

// mapping is an edit that turns a set of unknown values into a map of them, from a for_each back to where they are listed.
type mapping struct {
	*site
	*edit.Editor
	// inPlace leaves locals and variables as they are.
	inPlace bool
	// turned are the locals and variables that have become maps, and loops the blocks that loop over them.
	turned map[blockID]bool
	loops  []config.Decl
	inputs []string
	// renamed are the keys that the files spell out, and that have got a shorter name.
	renamed []renaming
	// held are the known texts that may be members. Each is its own key, so no other member may get it.
	held       map[string]bool
	byPosition bool
	failed     bool
}

type renaming struct {
	in       config.Decl
	old, new string
}

// fixKeys gives each member of a set a key where it is listed.
func (s *site) fixKeys() []proposal.Fix { return s.mapSet(false) }

// keyByPosition is fixKeys for a list that has to stay one.
func (s *site) keyByPosition() []proposal.Fix { return s.mapSet(true) }

func (s *site) mapSet(inPlace bool) []proposal.Fix {
	m := &mapping{site: s, Editor: edit.New(), inPlace: inPlace, turned: map[blockID]bool{}, held: map[string]bool{}}
	if s.arg.Name != "for_each" || !m.isSet(s.Decl) {
		return nil
	}
	if m.loopOverMap(s.Decl); m.failed || (len(m.inputs) == 0 && s.plansElsewhere()) {
		return nil
	}
	p := proposal.Fix{
		Title: say("give `%s` a map with fixed keys", s.Name),
		Detail: say("The members of a set are its keys, so a plan has to know them. The values of a map may stay unknown until the apply, " +
			"but two that turn out equal make two instances."),
	}
	if len(m.inputs) > 0 {
		p.Risk = say("Callers outside this repository have to pass a map for %s.", result.Names(m.inputs, 2))
	}
	if m.byPosition {
		p.Title = say("key `%s` by position", s.Name)
		p.Effects = reordering
	}
	var moving []config.Decl
	for _, d := range m.loops {
		moving = append(moving, slices.DeleteFunc(s.uses(d), func(use config.Decl) bool {
			return len(m.inputs) > 0 && (!s.isOwn(use) || !s.isUnknown(spot{use, use.Repeat().Expr}))
		})...)
	}
	if m.addMoved(moving); m.failed {
		return nil
	}
	return propose(m.Editor, s.movingKeys(p, moving, !m.byPosition))
}

// isSet reports whether a block loops over a set, or over a map from each value to itself.
func (m *mapping) isSet(d config.Decl) bool {
	p := spot{d, d.Repeat().Expr}
	inner := members(p.throughLocals())
	if loop, ok := inner.expr.(*hclsyntax.ForExpr); ok && loop.KeyExpr != nil {
		return false
	}
	return inner != p.throughLocals() || !m.isMap(p)
}

// members returns the collection inside any conversions, and inside a loop that keys each value by itself.
func members(p spot) spot {
	p = p.peeled("toset", "tolist", "distinct", "sort")
	if loop, ok := p.expr.(*hclsyntax.ForExpr); ok && loop.KeyExpr != nil && loop.CondExpr == nil && !loop.Group &&
		p.at(loop.KeyExpr).source() == loop.ValVar && p.at(loop.ValExpr).source() == loop.ValVar {
		return members(p.at(loop.CollExpr))
	}
	return p
}

func (m *mapping) loopOverMap(d config.Decl) {
	if slices.Contains(m.loops, d) {
		return
	}
	m.loops, m.failed = append(m.loops, d), m.failed || !keysAreOwn(d)
	m.turn(spot{d, d.Repeat().Expr})
	for _, r := range keyReads(d) {
		m.Replace(d, r, "each.value")
	}
}

func (m *mapping) turn(p spot) {
	if p.Overridden && !m.May(p.Decl) {
		return
	}
	m.hold(p)
	if text := m.asMap(p); text != p.source() {
		m.Replace(p.Decl, p.expr.Range(), text)
	}
}

// hold notes the known texts that a collection is made from.
func (m *mapping) hold(p spot) {
	feed := feedOf(p)
	for _, part := range slices.Concat(feed, nodesIn[*hclsyntax.TupleConsExpr](feed),
		nodesIn[*hclsyntax.ScopeTraversalExpr](feed), nodesIn[*hclsyntax.FunctionCallExpr](feed)) {
		value, _ := part.Scope.Value(part.expr).UnmarkDeep()
		for _, v := range cty.DeepValues(value) {
			if text, isText := eval.String(v); isText {
				m.held[text] = true
			}
		}
	}
}

// asMap spells a map whose values are the members of a list or a set. Known members stay their own keys.
func (m *mapping) asMap(whole spot) string {
	p := members(whole)
	if args := p.call("compact"); len(args) == 1 && m.removesNothing(p) {
		return m.asMap(p.at(args[0]))
	}
	keepsKeys := !m.isOwn(p.Decl) || !m.isUnknown(p)
	if tuple, ok := p.expr.(*hclsyntax.TupleConsExpr); ok && (!keepsKeys || len(tuple.Variables()) == 0) {
		return m.asObject(p, tuple, keepsKeys)
	}
	if keepsKeys {
		return ownKeys(p)
	}
	if d := p.named(); d.Block != nil && !m.inPlace && (d.Kind == graph.Local || d.Kind == graph.Variable) {
		m.turnName(d)
		return p.source()
	}
	if args := p.call("values"); len(args) == 1 {
		return p.at(args[0]).source()
	}
	if args := p.call("concat", "setunion"); len(args) > 0 && !m.inPlace {
		return m.merged(p, args)
	}
	switch x := p.expr.(type) {
	case *hclsyntax.ConditionalExpr:
		return p.text(x.Condition) + " ? " + m.asMap(p.at(x.TrueResult)) + " : " + m.asMap(p.at(x.FalseResult))
	case *hclsyntax.ForExpr:
		if x.KeyExpr == nil {
			return m.keyedLoop(p, x)
		}
	case *hclsyntax.SplatExpr:
		over, rest := p.at(x.Source), strings.TrimPrefix(p.source()[x.MarkerRange.End.Byte-x.SrcRange.Start.Byte:], "*")
		if args := over.call("values"); len(args) == 1 {
			return fmt.Sprintf("{ for key, item in %s : key => item%s }", over.at(args[0]).source(), rest)
		}
	}
	m.byPosition, m.failed = true, m.failed || m.isMap(p)
	return fmt.Sprintf("{ for index, value in %s : index => value }", p.source())
}

// ownKeys spells a map with the keys that a set of some values has.
func ownKeys(p spot) string {
	if p.source() == "null" {
		return "null"
	}
	return fmt.Sprintf("{ for value in toset(%s) : value => value }", p.source())
}

// merged joins the maps of some lists. Only one of them may bring keys that the files do not show, or two could clash.
func (m *mapping) merged(p spot, lists []hclsyntax.Expression) string {
	var maps []string
	var labels []string
	open := 0
	for _, list := range lists {
		if tuple, ok := members(p.at(list)).expr.(*hclsyntax.TupleConsExpr); ok {
			for _, member := range tuple.Exprs {
				labels = append(labels, cmp.Or(m.label(p.at(member)), p.at(member).source()))
			}
		} else if m.isUnknown(p.at(list)) {
			open++
		}
		maps = append(maps, m.asMap(p.at(list)))
	}
	m.failed = m.failed || open > 1 || len(slices.Compact(slices.Sorted(slices.Values(labels)))) < len(labels)
	return "merge(\n" + strings.Join(maps, ",\n") + ",\n)"
}

// keyedLoop spells a loop that makes a list as one that makes a map.
func (m *mapping) keyedLoop(p spot, loop *hclsyntax.ForExpr) string {
	over, names, key := p.at(loop.CollExpr), loop.ValVar, loop.KeyVar
	isText := func(v *trace.Value) bool {
		return trace.TypeOf(v).IsCollectionType() && trace.TypeOf(v).ElementType() == cty.String
	}
	switch values := m.values(over); {
	case !m.isMap(over) && !m.isUnknown(over) && len(values) > 0 && isText(values[0]) && key == "":
		key = loop.ValVar
	case m.isMap(over):
		key = cmp.Or(key, freeName(p, "key"))
	default:
		key, m.byPosition = cmp.Or(key, freeName(p, "index")), true
	}
	if key != loop.ValVar {
		names = key + ", " + loop.ValVar
	}
	filter := ""
	if loop.CondExpr != nil && (!m.isUnknown(p.at(loop.CondExpr)) || !m.alwaysHolds(p.at(loop.CondExpr))) {
		filter = " if " + p.at(loop.CondExpr).source()
	}
	return fmt.Sprintf("{ for %s in %s : %s => %s%s }", names, over.source(), key, p.text(loop.ValExpr), filter)
}

// asObject spells a written list with a key for each entry.
func (m *mapping) asObject(p spot, tuple *hclsyntax.TupleConsExpr, keepsKeys bool) string {
	if len(tuple.Exprs) == 0 {
		return "{}"
	}
	// A report masks values and shows keys, so a secret must not become one.
	if at := tuple.Range(); !bytes.Equal(at.SliceBytes(mask.Secrets(p.File.Text, false)), at.SliceBytes(p.File.Text)) {
		m.failed = true
	}
	var lines, keys, listed []string
	for _, expr := range tuple.Exprs {
		member := p.at(expr)
		if slices.Contains(listed, member.source()) {
			continue // a set has it once
		}
		key := m.label(member)
		text, isLiteral := literalText(member)
		isTaken := func() bool { return key != "" && key != text && (m.held[key] || slices.Contains(keys, key)) }
		if keepsKeys && key != text || isLiteral && isTaken() {
			key = ""
		}
		for n, base := 2, key; isTaken(); n++ {
			key = fmt.Sprintf("%s_%d", base, n)
		}
		keys, listed = append(keys, key), append(listed, member.source())
		if isLiteral && key != "" && key != text {
			m.renamed = append(m.renamed, renaming{p.Decl, text, key})
		} else if isLiteral {
			key = cmp.Or(key, member.source())
		}
		lines = append(lines, edit.Commented(p.File, expr.Range(), hcltext.Assign(cmp.Or(key, "("+member.source()+")"), member.source())))
	}
	return "{\n" + strings.Join(lines, "\n") + "\n}"
}

func literalText(p spot) (string, bool) {
	v, diags := p.expr.Value(nil)
	if diags.HasErrors() {
		return "", false
	}
	return eval.String(v)
}

var lastWord = regexp.MustCompile(`(?:^|[/:])(\pL[\w-]*)$`)

// label returns a key for a member of a list, or nothing where it has to stay its own key.
func (m *mapping) label(member spot) string {
	if text, isLiteral := literalText(member); isLiteral {
		if word := lastWord.FindStringSubmatch(text); word != nil && word[1] != "for" && (word[1] == text || m.canMove(member.Scope)) {
			return word[1]
		}
		return ""
	}
	if !m.isUnknown(member) {
		return ""
	}
	for _, ref := range syntax.RefsIn(member.Block, member.expr.Range()) {
		if b := member.Scope.Module.Block(ref.Target); b != nil && m.isUnknown(member.at(syntax.UseOf(ref).Expr)) {
			if ref.Keyed() {
				if key, _ := syntax.KeyOf(ref.Rest[0]); hclsyntax.ValidIdentifier(key) {
					return key
				}
			}
			return edit.Word(b)
		}
	}
	return "value"
}

// canMove reports whether a moved block in a module can name the instances of the site, and nothing else sees their keys.
func (m *mapping) canMove(in *config.Scope) bool {
	_, ok := relative(in, m.Decl)
	isRead := slices.ContainsFunc(syntax.Readers(m.Decl), func(r syntax.Reader) bool { return r.Ref.Kind != graph.DependsOn })
	return ok && !isRead && len(m.turned) <= 1 && len(m.loops) == 1
}

// relative returns the address of a block from a module above it, if no call between them is repeated.
func relative(from *config.Scope, d config.Decl) (string, bool) {
	address := d.Name
	for scope := d.Scope; scope != from; scope = scope.Parent {
		if scope.Parent == nil || scope.Call.Repeat() != nil {
			return "", false
		}
		address = scope.Call.Name + "." + address
	}
	return address, true
}

// addMoved keeps the instances whose old keys are in the files.
func (m *mapping) addMoved(blocks []config.Decl) {
	for _, r := range m.renamed {
		var moved []string
		for _, d := range blocks {
			isFed := r.in.Kind != config.Call || r.in == d || d.Scope.Within(r.in.Scope.Child(r.in.Label))
			if address, ok := relative(r.in.Scope, d); ok && isFed {
				moved = append(moved, hcltext.Moved(address+"["+hcltext.Quote(r.old)+"]", address+"["+hcltext.Quote(r.new)+"]"))
			}
		}
		m.AddAfter(r.in, moved...)
		m.failed = m.failed || len(moved) == 0
	}
}

// turnName makes a local or a variable a map, for all that give it a value and all that read it.
func (m *mapping) turnName(d config.Decl) {
	if m.turned[idOf(d)] {
		return
	}
	m.turned[idOf(d)] = true
	for _, r := range syntax.Readers(d) {
		m.keepReader(r, d)
	}
	if d.Kind == graph.Local {
		m.turn(spot{d, d.LocalExpr()})
		return
	}
	calls, onlyCalled := m.calls(d)
	m.inputs, m.failed = append(m.inputs, d.Label), m.failed || !onlyCalled
	if arg := d.Arg("type"); arg != nil {
		_, element, _ := strings.Cut(syntax.ArgSource(d, arg), "(")
		m.Replace(d, arg.Expr.Range(), "map("+cmp.Or(element, "string)"))
	}
	if arg := d.Arg("default"); arg != nil {
		m.turn(spot{d, arg.Expr})
	}
	for _, call := range calls {
		if input := call.Input(d.Label); input != nil {
			m.turn(spot{call, input.Expr})
		}
	}
}

// keepReader makes a reader of what becomes a map go on working.
func (m *mapping) keepReader(r syntax.Reader, d config.Decl) {
	use := syntax.UseOf(r.Ref)
	isOnTheWay := slices.ContainsFunc(m.feed, func(p spot) bool { return idOf(p.Decl) == idOf(r.Decl) && syntax.Holds(p.expr.Range(), r.Ref) })
	parent, _ := use.Parent().(*hclsyntax.FunctionCallExpr)
	switch {
	case parent != nil && parent.Name == "length":
	case r.Ref.Arg == r.Repeat() && r.Ref.Arg.Name == "for_each" && members(spot{r.Decl, r.Ref.Arg.Expr}).named() == d:
		m.loopOverMap(r.Decl)
	case isOnTheWay:
	case d.Kind == graph.Variable && isSetType(d):
		m.Replace(r.Decl, syntax.TargetRange(r.Ref), "toset(values("+d.Name+"))")
	case parent != nil && slices.Contains([]string{"toset", "sort", "contains"}, parent.Name):
		m.Replace(r.Decl, syntax.TargetRange(r.Ref), "values("+d.Name+")")
	default:
		m.failed = true // the order of a list would change
	}
}

func isSetType(variable config.Decl) bool {
	kind, _ := variable.VariableType()
	return kind != cty.NilType && kind.IsSetType()
}
