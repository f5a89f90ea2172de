package trace

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/eval"
)

// undeclared starts the name of the Opaque term for a name that its module lacks.
const undeclared = "undeclared "

func (t *Term) isUndeclared() bool { return t.Op == Opaque && strings.HasPrefix(t.Name, undeclared) }

// unevaluated are the engines' functions that eval leaves alone, since they read files or no graph depends on them.
var unevaluated = strings.Fields(`abspath base64gunzip base64gzip base64sha256 base64sha512 cidrcontains convert
	ephemeralasnull file filebase64 filebase64sha256 filebase64sha512 fileexists filemd5 fileset filesha1 filesha256
	filesha512 issensitive matchkeys nonsensitive pathexpand rsadecrypt sum templatefile templatestring
	textdecodebase64 textencodebase64 timecmp transpose urldecode uuidv5`)

// isFunction reports whether the engines have a function. Those of providers have to be pure, so they count.
func isFunction(name string) bool {
	return eval.HasFunction(name) || slices.Contains(unevaluated, name) || slices.Contains(impure, name) ||
		strings.HasPrefix(name, "provider::")
}

// unknownFunction starts the name of the Opaque term for a call of any other.
const unknownFunction = "function "

// NotUnderstood returns an undeclared name or unknown function that a value holds, or nothing.
// No such value is proved equal to another.
func NotUnderstood(v *Value) (name string) {
	holds(v, func(part *Value) bool {
		if t := part.Term(); t.isUndeclared() || (t.Op == Opaque && strings.HasPrefix(t.Name, unknownFunction)) {
			_, name, _ = strings.Cut(t.Name, " ")
		}
		return name != ""
	})
	return name
}

// IsError reports whether a value is an error in every run.
func IsError(v *Value) bool { return alwaysFails(v) || v.Term().isUndeclared() }
