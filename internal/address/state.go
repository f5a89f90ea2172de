package address

import (
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
)

// Scope returns the scope of a module that a state or a plan names, or else the last one on the way to it.
// Its Module is nil where the module is one that was not read, or lies in one.
func Scope(tree *config.Tree, module engineio.Module) (s *config.Scope, complete bool) {
	s = tree.Root
	for _, call := range module.Calls() {
		child := s.Child(call.Name)
		if child == nil {
			return s, false
		}
		s = child
	}
	return s, true
}

// Counterpart returns where the engines move an object by themselves when count is added or dropped.
func Counterpart(at engineio.Address) engineio.Address {
	switch first := engineio.IntKey(0); at.Key {
	case "":
		at.Key = first
	case first:
		at.Key = ""
	}
	return at
}

// Modules returns the instances of a module, given the keys of each call above it. They are all unless some keys are
// not known, or there are more than most.
func Modules(s *config.Scope, most int, keysOf func(config.Decl) ([]engineio.Key, bool)) (modules []engineio.Module, all bool) {
	if s.Parent == nil {
		return []engineio.Module{""}, true
	}
	parents, all := Modules(s.Parent, most, keysOf)
	keys, known := keysOf(s.CallDecl())
	for _, parent := range parents {
		for _, key := range keys {
			if len(modules) == most {
				return modules, false
			}
			modules = append(modules, parent.Child(engineio.Call{Name: s.Call.Label, Key: key}))
		}
	}
	return modules, all && known
}
