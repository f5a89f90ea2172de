package trace

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/catalog"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/result"
)

// Read is a value that is read from one object.
type Read struct {
	// Object is an Instance, and Path the attributes and indices that lead to the value.
	Object *Term
	Path   []string
}

// ReadOf returns what a value reads, if it is a part of an object.
func ReadOf(v *Value) (Read, bool) {
	var path []string
	t := v.Term()
	for ; t.Op == Index; t = t.Args[0].Term() {
		key, known := t.Args[1].Term().Text()
		if !known {
			return Read{}, false
		}
		path = append(path, key)
	}
	slices.Reverse(path)
	if t.Op != Instance || len(path) == 0 {
		return Read{}, false
	}
	return Read{t, path}, true
}

// PartOf is ReadOf, also for an object that is used as a whole.
func PartOf(v *Value) (Read, bool) {
	if t := v.Term(); t.Op == Instance {
		return Read{Object: t}, true
	}
	return ReadOf(v)
}

// Env returns where the arguments of an Instance are worked out.
func (t *Term) Env() *Env { return t.env }

func (t *Term) settings() *Value {
	if t.own == nil {
		t.own = t.env.Settings()
	}
	return t.own
}

// Name returns the path as the catalog spells it, without indices.
func (r Read) Name() string {
	return strings.Join(slices.DeleteFunc(slices.Clone(r.Path), func(step string) bool { return step == "0" }), ".")
}

func (r Read) attribute() (catalog.Attribute, bool) {
	if r.Object == nil || r.Object.Decl.Kind != graph.Resource {
		return catalog.Attribute{}, false
	}
	attribute, known := catalog.SchemaOf(r.Object.Decl.Type)[r.Name()]
	return attribute, known
}

// Source is what the configuration says that a value read from an object will be.
type Source struct {
	*Value
	// Read is what was read. It is empty for something ambient.
	Read Read
	// Doubt says why the object may hold another value after all.
	Doubt result.Prose
	// Drifts is true where that is likely: the argument is ignored once the object exists, changes at each run, or is null now.
	Drifts bool
}

// SourceOf takes one step from an attribute to the arguments that it follows from. It reports false if it follows from none.
func SourceOf(v *Value) (Source, bool) {
	t := v.Term()
	if read, ok := ReadOf(v); ok {
		if source, ok := read.source(); ok {
			return source, true
		}
	}
	switch t.Op {
	case Ambient:
		return t.configured()
	case Index:
		if source, ok := SourceOf(t.Args[0]); ok {
			source.Value = Get(source.Value, t.Args[1])
			return source, source.Term().Op != Fail
		}
	case Convert:
		if source, ok := SourceOf(t.Args[0]); ok && len(t.Args) == 1 {
			source.Value = As(source.Value, t.Type)
			return source, true
		}
	}
	return Source{}, false
}

func (r Read) source() (Source, bool) {
	d := r.Object.Decl
	if d.Kind == graph.Data {
		for _, a := range catalog.Ambients {
			if a.Data == d.Type && len(r.Path) == 1 && slices.Contains(a.Attributes, r.Path[0]) && !slices.ContainsFunc(config.Args(d.Body), isOwnArgument) {
				return Source{Value: r.Object.env.ambient(a), Read: r}, true
			}
		}
	}
	source, found := r.argument()
	if format, unless := catalog.Format(d.Type, r.Name()); !found && format != "" && d.Kind == graph.Resource && (unless == "" || !r.Object.env.sets(unless)) {
		source, found = r.build(format)
	}
	if found && holds(source.Value, isImpure) {
		source.Doubt = cmp.Or(source.Doubt, result.Say("it is made from a value that changes at each run"))
		source.Drifts = true
	}
	if found && source.Doubt == "" && catalog.IsHostName(d.Type, r.Name()) && !r.isHostName(source.Value) {
		source.Doubt = result.Say("the provider adds the zone to a name that lacks it, lowercases it, and drops a final dot")
	}
	source.Read = r
	return source, found
}

func isOwnArgument(arg *hclsyntax.Attribute) bool { return !slices.Contains(meta, arg.Name) }

func (e *Env) sets(name string) bool {
	v := e.Settings().Term().Field(name)
	return v != nil && !v.Term().isNull()
}

var hostName = regexp.MustCompile(`^([a-z0-9_-]+\.){2,}[a-z]{2,}$`)

// isHostName reports whether a record's name is written out whole.
func (r Read) isHostName(name *Value) bool {
	var text strings.Builder
	for _, part := range Parts(name) {
		piece, known := part.Term().Text()
		if text.WriteString(piece); !known {
			return false
		}
	}
	return hostName.MatchString(text.String())
}

// argument returns the value of the argument that a read only reads back.
func (r Read) argument() (Source, bool) {
	d, v := r.Object.Decl, r.Object.settings()
	for i, step := range r.Path {
		t := v.Term()
		switch {
		case t.Op == Tuple && len(t.Args) == 1 && step == "0" && i == 1 && d.Arg(r.Path[0]) == nil:
			v = t.Args[0]
		case t.Field(step) != nil && (i == 0 || d.Arg(r.Path[0]) == nil):
			v = t.Field(step)
		default:
			return Source{}, false
		}
	}
	text, isText := v.Term().Text()
	attribute, known := r.attribute()
	if v.Site == nil || v.Term().isNull() || (isText && text == "") || attribute.Block {
		return Source{}, false
	}
	source := Source{Value: v}
	switch {
	case Ignores(d.Block, r.Path[0]):
		source.Doubt = result.Say("`%s` is in its `ignore_changes`, so the object may have a different value from the one in the files", r.Path[0])
		source.Drifts = true
	case !known:
		source.Doubt = result.Say("tfknot does not know how the provider stores `%s` of a `%s`", r.Name(), d.Type)
	case catalog.IsRewritten(d.Type, r.Name()):
		source.Doubt = result.Say("the provider may store `%s` in a different form from the one written", r.Name())
	case attribute.Sensitive:
		source.Doubt = result.Say("the provider marks `%s` as sensitive, and the copy is not marked", r.Name())
	case !attribute.Required && attribute.Type != cty.DynamicPseudoType && !IsSet(v):
		source.Doubt = result.Say("`%s` may be null or empty, and the provider then picks the value", r.Name())
	}
	if known {
		source.Value = As(v, attribute.Type)
	}
	return source, true
}

// Pattern returns the narrowest pattern that matches what is read, whatever id its object gets.
func (r Read) Pattern() (*Value, bool) {
	if r.Object == nil || r.Object.Decl.Kind != graph.Resource {
		return nil, false
	}
	format := catalog.Pattern(r.Object.Decl.Type, r.Name())
	if format == "" {
		return nil, false
	}
	source, found := r.build(format)
	return source.Value, found && !source.Drifts
}

// build fills in one of the catalog's formats.
func (r Read) build(format string) (Source, bool) {
	var parts []*Value
	var built Source
	if doubt := catalog.Doubt(r.Object.Decl.Type, r.Name()); doubt != "" {
		built.Doubt = result.Say("%s", doubt)
	}
	at := 0
	for _, span := range catalog.Placeholder.FindAllStringIndex(format, -1) {
		part, found := r.fill(format[span[0]+1 : span[1]-1])
		if !found {
			return Source{}, false
		}
		if span[1]-span[0] == len(format) {
			return Source{Value: part.Value, Doubt: cmp.Or(built.Doubt, part.Doubt), Drifts: part.Drifts}, true
		}
		isEmpty := Bare(Parts(part.Value)[0]).Term().Op == Input && !NotNull(part.Value)
		built.Drifts = built.Drifts || part.Drifts || isEmpty
		parts, at, built.Doubt = append(parts, Text(format[at:span[0]]), part.Value), span[1], cmp.Or(built.Doubt, part.Doubt)
	}
	built.Value = join(append(parts, Text(format[at:])))
	return built, true
}

// fill returns the value of one placeholder.
func (r Read) fill(placeholder string) (Source, bool) {
	e := r.Object.env
	own := func(name string) (Source, bool) {
		return Read{r.Object, strings.Split(strings.ReplaceAll(name, ".", ".0."), ".")}.source()
	}
	if name, isAmbient := strings.CutPrefix(placeholder, "@"); isAmbient {
		a := catalog.AmbientNamed(name)
		if a.Argument != "" && e.sets(a.Argument) {
			v := e.Settings().Term().Field(a.Argument)
			return Source{Value: v}, NotNull(v)
		}
		return Source{Value: e.ambient(a)}, true
	}
	if name, fallback, found := strings.Cut(placeholder, "="); found {
		if !e.sets(name) {
			return Source{Value: Text(fallback)}, !Ignores(e.Decl.Block, name)
		}
		return own(name)
	}
	if name, attribute, found := strings.Cut(placeholder, ">"); found && e.sets(name) {
		other, isRead := ReadOf(e.Settings().Term().Field(name))
		if !isRead || other.Object.Decl.Kind != graph.Resource || !slices.Contains(catalog.NameArguments(other.Object.Decl.Type), name) {
			return Source{}, false
		}
		return Source{Value: Get(other.Object.env.Object(), Text(attribute))}, true
	}
	return own(placeholder)
}

// ambient returns something that the provider configuration of e's block knows.
func (e *Env) ambient(a catalog.Ambient) *Value {
	binding, found := e.Decl.Scope.Provider(e.Decl.Provider)
	if !found || (binding.Block != nil && binding.Block.Repeat() != nil) {
		return unknowable()
	}
	configuration := apply(Opaque, binding.Address())
	return of(Term{Op: Ambient, Name: a.Name, Args: []*Value{configuration}, Decl: e.Decl, env: e.provider()})
}

// provider returns the place of the provider block that e's block uses, or nil.
func (e *Env) provider() *Env {
	binding, found := e.Decl.Scope.Provider(e.Decl.Provider)
	if !found || binding.Block == nil {
		return nil
	}
	f := e.frame
	for f.scope != binding.Scope {
		f = f.call.frame
	}
	place := f.env(binding.Block).at(e.hops)
	if keys := place.repetition(); keys != nil {
		key := anyKey(keys, place.level)
		return place.instance(key, element(keys, key))
	}
	return place
}

// configured returns something ambient as its provider configuration sets it.
func (t *Term) configured() (Source, bool) {
	if usual := catalog.Usual[t.Name]; usual != "" && t.env != nil {
		region, known := t.env.argument("region").Term().Text()
		return Source{Value: Text(usual)}, known && !catalog.Unusual.MatchString(region)
	}
	if setting := catalog.AmbientNamed(t.Name).Setting; setting != "" && t.env != nil && t.env.sets(setting) {
		v := t.env.argument(setting)
		return Source{Value: As(v, cty.String)}, NotNull(v)
	}
	return Source{}, false
}

// Parts returns the pieces that a text is joined from.
func Parts(v *Value) []*Value {
	switch t := v.Term(); {
	case t.Op == Template:
		var parts []*Value
		for _, arg := range t.Args {
			parts = append(parts, Parts(arg)...)
		}
		return parts
	case t.Op == Convert && t.Type == cty.String:
		return Parts(t.Args[0])
	default:
		return []*Value{v}
	}
}
