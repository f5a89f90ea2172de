// Package noquery stops bubbletea from asking the terminal for its background colour as the program starts.
// A terminal that never answers would hold up every command for five seconds, and tfknot's colours suit any
// background.
//
// bubbletea asks in its init, unless TERM is "dumb". Go initialises packages in the order of their import paths,
// each as soon as its imports are done. This package needs only os, and bubbletea also needs os/signal, which
// sorts after it, so this init always runs first. It must import nothing else.
package noquery

import "os"

var term, wasSet = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") }

// Restore puts TERM back. Call it from the init of the package that imports bubbletea.
func Restore() {
	if wasSet {
		_ = os.Setenv("TERM", term)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
