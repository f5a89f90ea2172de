package trace

import (
	"strings"

	"github.com/tfknot/tfknot/internal/config"
)

// NewOpen returns a tracer for which some locals and variables stand for any value of their type, where the files give
// them a constant. What it finds still holds once somebody changes those.
func NewOpen(tree *config.Tree, isOpen func(config.Decl) bool) *Tracer {
	t := New(tree)
	t.isOpen = isOpen
	return t
}

// open starts the name of the Opaque term for such a local or variable.
const open = "open "

// opened returns what stands for the value of e's block.
func (e *Env) opened(v *Value) *Value {
	if isOpen := e.frame.tracer.isOpen; isOpen == nil || !isOpen(e.Decl) {
		return v
	}
	known, isConstant := concrete(v)
	if !isConstant {
		return v
	}
	return As(apply(Opaque, open+e.Decl.Address(), e.keys...), known.Type())
}

// OpenNames returns the addresses of the open locals and variables that a value follows from.
// One that only decides whether a key is there does not count.
func OpenNames(v *Value) (addresses []string) {
	Walk(v, func(part *Value) bool {
		t := part.Term()
		if address, isOpen := strings.CutPrefix(t.Name, open); isOpen && t.Op == Opaque {
			addresses = append(addresses, address)
		}
		return !t.isCall("has")
	})
	return addresses
}
