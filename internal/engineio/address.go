package engineio

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfknot/tfknot/internal/hcltext"
	"github.com/tfknot/tfknot/internal/lazy"
)

// Key is an instance key as the engines print it: `[0]`, `["eu"]`, or empty for none.
type Key string

// IntKey is the key of an instance under count.
func IntKey(i int) Key { return Key("[" + strconv.Itoa(i) + "]") }

// StringKey is the key of an instance under for_each.
func StringKey(s string) Key {
	return Key("[" + hcltext.Quote(s) + "]")
}

// KeyFor is the key that a value makes. It is empty for one that is not known, or can be no key.
func KeyFor(v cty.Value) Key {
	switch {
	case !v.IsKnown() || v.IsNull() || v.IsMarked():
		return ""
	case v.Type() == cty.String:
		return StringKey(v.AsString())
	case v.Type() == cty.Number:
		i, _ := v.AsBigFloat().Int64()
		return IntKey(int(i))
	}
	return ""
}

// jsonKey is a Key that state or a plan gives as a number or a string.
type jsonKey Key

func (k *jsonKey) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	if i, err := strconv.Atoi(string(data)); err == nil {
		*k = jsonKey(IntKey(i))
		return nil
	}
	var s string
	err := json.Unmarshal(data, &s)
	*k = jsonKey(StringKey(s))
	return err
}

// Module is the path of a module instance, such as module.a["eu"].module.b. The root's is empty.
type Module string

// Call is one step of a Module.
type Call struct {
	Name string
	Key  Key
}

const (
	// A reporter's <redacted> and a CI system's *** stand for part of a name.
	hiddenPattern = `<[^<>]*>|\*{3,}`
	// letters stands in for \pL, whose tables take milliseconds to compile. It leaves out box drawing.
	letters     = `A-Za-z_\x{AA}-\x{1FFF}\x{2C00}-\x{FFFC}\x{10000}-\x{3FFFF}`
	namePattern = `(?:[` + letters + `]|` + hiddenPattern + `)(?:[\d` + letters + `-]|` + hiddenPattern + `)*`
	keyPattern  = `\[(?:\d+|"(?:\\.|[^"\\])*"|` + hiddenPattern + `)\]`
	callPattern = `module\.` + namePattern + `(?:` + keyPattern + `)?`
	// pathPattern captures the calls before a name, each with its dot.
	pathPattern = `((?:` + callPattern + `\.)*)`
)

var (
	callRE     = lazy.Regexp(`module\.(` + namePattern + `)(` + keyPattern + `)?`)
	moduleRE   = lazy.Regexp(`^(?:` + callPattern + `\.)*` + callPattern + `$`)
	addressRE  = lazy.Regexp(`^` + pathPattern + `(?:(data|ephemeral|action)\.)?(` + namePattern + `)\.(` + namePattern + `)(` + keyPattern + `)?$`)
	providerRE = lazy.Regexp(`^` + pathPattern + `provider(?:\["([^"]+)"\]|\.(` + namePattern + `))(?:\.(` + namePattern + `))?(` + keyPattern + `)?$`)
)

// Calls lists the steps from the root down.
func (m Module) Calls() []Call {
	var calls []Call
	for _, match := range callRE().FindAllStringSubmatch(string(m), -1) {
		calls = append(calls, Call{Name: match[1], Key: Key(match[2])})
	}
	return calls
}

// Child is the instance that c makes inside m.
func (m Module) Child(c Call) Module { return Module(m.Prefix() + "module." + c.Name + string(c.Key)) }

// Unkeyed is the path of the module's call, with no instance keys.
func (m Module) Unkeyed() Module {
	if !strings.Contains(string(m), "[") {
		return m
	}
	return Module(callRE().ReplaceAllString(string(m), "module.$1"))
}

// Prefix is what stands before the name of something inside m.
func (m Module) Prefix() string {
	if m == "" {
		return ""
	}
	return string(m) + "."
}

func moduleOf(prefix string) Module { return Module(strings.TrimSuffix(prefix, ".")) }

// Mode tells the kinds of resource apart.
type Mode string

// The modes, spelled as in state and plans.
const (
	Managed   Mode = "managed"
	Data      Mode = "data"
	Ephemeral Mode = "ephemeral"
	Action    Mode = "action"
)

// Address names one instance of a resource. It is comparable, so it can be a map key.
type Address struct {
	Module Module
	Mode   Mode
	Type   string
	Name   string
	Key    Key
}

// parseAddress reads an address such as module.a["eu"].data.aws_ami.base[0].
func parseAddress(s string) (Address, bool) {
	m := addressRE().FindStringSubmatch(s)
	if m == nil {
		return Address{}, false
	}
	a := Address{Module: moduleOf(m[1]), Mode: Mode(m[2]), Type: m[3], Name: m[4], Key: Key(m[5])}
	if a.Mode == "" {
		a.Mode = Managed
		switch a.Type {
		case "module", "data", "ephemeral", "action", "provider", "var", "local", "output", "check":
			return Address{}, false
		}
	}
	return a, true
}

// Local is the resource's address inside its module, with no key.
func (a Address) Local() string {
	if a.Mode == Managed {
		return a.Type + "." + a.Name
	}
	return string(a.Mode) + "." + a.Type + "." + a.Name
}

// Block is the address of the block that declares the instance.
func (a Address) Block() Block { return Block(a.Module.Unkeyed().Prefix() + a.Local()) }

func (a Address) String() string { return a.Module.Prefix() + a.Local() + string(a.Key) }

// Provider names a provider configuration, or one instance of it.
type Provider struct {
	// Module holds the provider block. It has no keys.
	Module Module
	// Source is "namespace/type". The host is left out, because the engines differ on it.
	// In the form provider.aws, which predates sources, it is the type alone.
	Source string
	Alias  string
	// Key is the instance under OpenTofu's provider for_each.
	Key Key
}

// ParseProvider reads an address such as module.a.provider["HOST/hashicorp/aws"].west["eu"].
func ParseProvider(s string) (Provider, bool) {
	m := providerRE().FindStringSubmatch(s)
	if m == nil {
		return Provider{}, false
	}
	return Provider{Module: moduleOf(m[1]).Unkeyed(), Source: withoutHost(m[2] + m[3]), Alias: m[4], Key: Key(m[5])}, true
}

func withoutHost(source string) string {
	parts := strings.Split(source, "/")
	return strings.Join(parts[max(0, len(parts)-2):], "/")
}

// Type is the last part of the source: "aws".
func (p Provider) Type() string { return p.Source[strings.LastIndex(p.Source, "/")+1:] }

// String gives the configuration's address, such as module.a.provider.aws.west. It has no
// key, and uses the provider's type, which a module may know under another local name.
func (p Provider) String() string {
	s := p.Module.Prefix() + "provider." + p.Type()
	if p.Alias != "" {
		s += "." + p.Alias
	}
	return s
}
