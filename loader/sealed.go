package loader

import (
	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
)

// A module that is not installed is a sealed box. Its start and end, the inputs that the call sets and the outputs
// that others read are certain, and so are the edges that every module has. What joins them inside is only possible.

// linkSealed gives the end of an unread call its inputs, and the providers that its resources may use.
func (l *linker) linkSealed(end *graph.Node, s *config.Scope) {
	for _, input := range l.sealedInputs(s) {
		l.contains(end, input)
	}
	l.mayUse(end, s, l.passedProviders(s))
	// Any default configuration is inherited, even one that the providers map leaves out.
	for above := s.Parent; above != nil; above = above.Parent {
		for _, b := range above.Module.Providers {
			if binding, found := s.Parent.ProviderBySource(above.Module.Source(b.Type), ""); found && !passesDefault(s.Call, b.Type) {
				l.mayUse(end, s, []config.Binding{binding})
			}
		}
	}
}

func (l *linker) sealedInputs(s *config.Scope) []*graph.Node {
	var inputs []*graph.Node
	for _, arg := range s.Call.Inputs() {
		input, fresh := l.sealedNode(s, graph.Variable, "var."+arg.Name, new(config.Place(arg.NameRange)))
		if fresh {
			l.linkInput(input, s, arg.Name)
		}
		inputs = append(inputs, input)
	}
	return inputs
}

// sealedOutput returns an output of an unread call. Its edges are made later, since they can lead to other such outputs without end.
func (l *linker) sealedOutput(s *config.Scope, name string) *graph.Node {
	output, fresh := l.sealedNode(s, graph.Output, "output."+name, &s.Call.Range)
	if fresh {
		l.pending = append(l.pending, item{Decl: config.Decl{Scope: s}, node: output})
	}
	return output
}

// linkSealedOutput lets an output depend on any input, and on the providers that the module is given or written for.
// To let it depend on every provider would flag each cluster module whose outputs configure kubernetes.
func (l *linker) linkSealedOutput(output *graph.Node, s *config.Scope) {
	l.contains(l.end(s), output)
	for _, input := range l.sealedInputs(s) {
		l.graph.Connect(output, input, graph.Evidence{Kind: graph.Unread, Range: &s.Call.Range, Possible: true})
	}
	providers := l.passedProviders(s)
	if system := s.TargetSystem(); system != "" && !passesDefault(s.Call, system) {
		if binding, found := s.Parent.Provider(config.ProviderRef{Name: system}); found {
			providers = append(providers, binding)
		}
	}
	l.mayUse(output, s, providers)
}

func (l *linker) sealedNode(s *config.Scope, kind graph.NodeKind, name string, at *graph.Range) (n *graph.Node, fresh bool) {
	if n = l.graph.Lookup(s.Address(name)); n != nil {
		return n, false
	}
	n = l.graph.Add(graph.Node{Address: s.Address(name), Kind: kind, Module: s.Path, Range: at})
	l.linkInside(n, s)
	return n, true
}

func (l *linker) passedProviders(s *config.Scope) []config.Binding {
	var bindings []config.Binding
	for _, pass := range s.Call.Passes {
		if binding, found := s.Parent.Provider(pass.Outer); found {
			bindings = append(bindings, binding)
		}
	}
	return bindings
}

func passesDefault(call *config.Block, name string) bool {
	for _, pass := range call.Passes {
		if pass.Inner.Name == name && pass.Inner.Alias == "" {
			return true
		}
	}
	return false
}

// mayUse records that a node of an unread module may wait for some provider configurations.
// Those that no block declares wait for nothing, and are left out.
func (l *linker) mayUse(n *graph.Node, s *config.Scope, providers []config.Binding) {
	for _, binding := range providers {
		if binding.Block == nil {
			continue
		}
		if provider := l.provider(binding, true); !l.graph.HasEdgeFromTo(n.ID(), provider.ID()) {
			l.graph.Connect(n, provider, graph.Evidence{Kind: graph.Unread, Range: &s.Call.Range, Possible: true})
		}
	}
}
