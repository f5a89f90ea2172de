// Package address reads the names that people type or paste, and finds the nodes that they mean.
// It also relates the addresses in a state or a plan to the tree of calls.
package address

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
)

const quoted = `"(?:[^"\\]|\\.)*"`

var (
	instanceKey = regexp.MustCompile(`\[(?:` + quoted + `|[^\]"]*)\]`)
	leadingCall = regexp.MustCompile(`^module\.[^.\[ ]+(?:\[(?:` + quoted + `|[^\]"]*)\])?`)
	// engineName is an address with what an engine may print after it.
	engineName = regexp.MustCompile(`^((?:` + quoted + `|[^\s,"])+)(?: triggered by [^\s,]+)?(?:\s*\(([^)]*)\)?)?`)
	provider   = regexp.MustCompile(`^(.*)provider\["(?:[^"]*/)?([^"/]*/([^"/]*))"\](\.[^.\[]+)?`)
)

// Calls returns the path of each module on the way to the one at path, ending with that one.
func Calls(path string) []string {
	var calls []string
	for end := 0; end < len(path); end++ {
		call := leadingCall.FindString(path[end:])
		if call == "" {
			break
		}
		end += len(call)
		calls = append(calls, path[:end])
	}
	return calls
}

// Parent returns the path of the module that calls the one at path. That of the root is empty.
func Parent(path string) string {
	if calls := Calls(path); len(calls) > 1 {
		return calls[len(calls)-2]
	}
	return ""
}

// Call returns the path of the module whose start or end n is, or "" for any other node.
func Call(n *graph.Node) string {
	if n.Kind != graph.ModuleStart && n.Kind != graph.ModuleEnd {
		return ""
	}
	if at := strings.LastIndex(n.Address, " ("); at >= 0 {
		return n.Address[:at]
	}
	return n.Address
}

// Within returns an address as it reads inside the module at path.
func Within(path, address string) string {
	if path != "" && len(address) > len(path) && address[len(path)] == '.' && strings.HasPrefix(address, path) {
		return address[len(path)+1:]
	}
	return address
}

// WithoutKeys returns an address without its instance keys.
func WithoutKeys(address string) string {
	if !strings.Contains(address, "[") {
		return address
	}
	return instanceKey.ReplaceAllString(address, "")
}

// Bare returns the address in a name as an engine prints it, without keys or a note in brackets.
func Bare(text string) string {
	name, _ := split(text)
	return WithoutKeys(provider.ReplaceAllString(name, "${1}provider.$3$4"))
}

// split returns the first name in text, which may be a piece of an engine's error, and the note after it.
func split(text string) (name, note string) {
	text = strings.Trim(text, "│| \t\r\n,'`")
	text = strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(text, "Error: "), "Cycle:"))
	if m := engineName.FindStringSubmatch(text); m != nil {
		return m[1], m[2]
	}
	return text, ""
}

// Find returns the nodes that text names, in tfknot's spelling or an engine's. That is one node, or for a module
// its end and its start, or none.
func Find(g *graph.Graph, text string) []*graph.Node {
	if n := g.Lookup(text); n != nil {
		return []*graph.Node{n}
	}
	if n := g.Lookup(path.Clean(filepath.ToSlash(text))); n != nil && isRoot(n) {
		return []*graph.Node{n}
	}
	name, note := split(text)
	if n := findProvider(g, name); n != nil {
		return []*graph.Node{n}
	}
	bare := config.WithoutResourcePrefix(Bare(text))
	spellings := [][]string{{name + " (" + note + ")"}, {bare + " (" + note + ")"}}
	switch note {
	case "close":
		spellings = append(spellings, []string{name + " (end)"}, []string{bare + " (end)"})
	case "expand":
		spellings = append(spellings, []string{name + " (start)"}, []string{bare + " (start)"})
	}
	spellings = append(spellings, []string{name}, []string{bare}, []string{bare + " (end)", bare + " (start)"})
	// As an expression would have it: module.net.vpc_id, or aws_vpc.main.id.
	if at := strings.LastIndexByte(bare, '.'); at > 0 {
		spellings = append(spellings, []string{bare[:at] + ".output" + bare[at:]}, []string{bare[:at]})
	}
	for _, addresses := range spellings {
		var nodes []*graph.Node
		for _, address := range addresses {
			if n := g.Lookup(address); n != nil {
				nodes = append(nodes, n)
			}
		}
		if nodes != nil {
			return nodes
		}
	}
	return nil
}

func isRoot(n *graph.Node) bool { return n.Kind == graph.Unit || n.Kind == graph.Root }

// findProvider goes by source address, since the engines never print a provider's local name.
func findProvider(g *graph.Graph, name string) *graph.Node {
	m := provider.FindStringSubmatch(name)
	if m == nil {
		return nil
	}
	module, source, alias := WithoutKeys(strings.TrimSuffix(m[1], ".")), m[2], strings.TrimPrefix(m[4], ".")
	for _, n := range g.All() {
		if n.Kind == graph.Provider && n.Module == module && strings.HasSuffix("/"+n.Source, "/"+source) {
			if _, own, _ := strings.Cut(strings.TrimPrefix(Within(module, n.Address), "provider."), "."); own == alias {
				return n
			}
		}
	}
	return nil
}

// Resolve is Find with an error that offers near matches.
func Resolve(g *graph.Graph, text string) ([]*graph.Node, error) {
	if nodes := Find(g, text); nodes != nil {
		return nodes, nil
	}
	if near := nearest(g, Bare(text)); len(near) > 0 {
		return nil, fmt.Errorf("nothing is named %q. Did you mean:\n  %s", text, strings.Join(near, "\n  "))
	}
	if all := g.All(); len(all) > 0 && isRoot(all[0]) {
		return nil, fmt.Errorf("nothing is named %q. Between roots, an address is a folder such as %s. To ask about what is in one, give it as DIR", text, all[len(all)-1].Address)
	}
	return nil, fmt.Errorf("nothing is named %q. Addresses look like aws_vpc.main, local.tags or module.net.var.cidr", text)
}

// nearest returns a few addresses that hold name, or are a slip of the finger away from it, the closest first.
func nearest(g *graph.Graph, name string) []string {
	type match struct {
		address  string
		distance int
	}
	limit := max(2, len(name)/4)
	var matches []match
	for _, n := range g.All() {
		address := cmp.Or(Call(n), n.Address)
		distance := min(levenshtein.Distance(name, address, nil), 1+levenshtein.Distance(name, Within(n.Module, address), nil))
		if name != "" && strings.Contains(address, name) {
			distance = min(distance, 2)
		}
		if distance <= limit {
			matches = append(matches, match{address, distance})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(a.distance-b.distance, len(a.address)-len(b.address), cmp.Compare(a.address, b.address))
	})
	matches = slices.Compact(matches)
	var addresses []string
	for _, m := range matches[:min(len(matches), 5)] {
		addresses = append(addresses, m.address)
	}
	return addresses
}
