// Package loader builds the graph that Terraform or OpenTofu would build for a configuration,
// with no init, credentials or network. It holds the engines' rules for what waits for what.
package loader

import (
	"fmt"
	"os"
	"slices"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/modules"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Engine names a dialect.
type Engine string

// The dialects.
const (
	// Auto goes by the lock file and version files, then by who installed the modules, then by files and syntax that only OpenTofu reads.
	// It is Terraform otherwise.
	Auto      Engine = "auto"
	Tofu      Engine = "tofu"
	Terraform Engine = "terraform"
)

// Options says how to load a configuration. The zero value suits most.
type Options struct {
	// Engine may be empty, which is Auto.
	Engine Engine
	// EngineVersion is the release in use, such as 1.16. If it is empty, version files and required_version decide.
	EngineVersion string
	// VarFiles are read after the root's own variable files. Values matter only to module sources that are computed.
	VarFiles []string
}

// Result is a loaded configuration.
type Result struct {
	Graph *graph.Graph
	// Engine is the dialect that was used. It is never Auto.
	Engine Engine
	// Unread lists the calls whose modules are not installed, and then the files and folders of which a part is not
	// there or not understood. While it is not empty, a graph with no cycle proves nothing.
	Unread []string
}

// Load reads the root module in dir and the modules that it calls. It honours TF_VAR_ and TF_DATA_DIR.
// Modules that the engine has not installed are read from the cache of tfknot --fetch. Load never uses the network.
//
// If a part cannot be read, as with a syntax error, the error is an hcl.Diagnostics and the Result holds the rest.
// With any other error the Result is nil.
func Load(dir string, opts Options) (*Result, error) {
	switch opts.Engine {
	case "", Auto, Tofu, Terraform:
	default:
		return nil, fmt.Errorf("unknown engine %q", opts.Engine)
	}
	if opts.EngineVersion != "" && !config.IsRelease(opts.EngineVersion) {
		return nil, fmt.Errorf("engine version %q is not a number such as 1.16", opts.EngineVersion)
	}
	settings := config.Options{Engine: config.Engine(opts.Engine), EngineVersion: opts.EngineVersion, Machine: workspace.NewMachine(os.Environ())}
	settings.Modules = modules.New(modules.Options{Environ: os.Environ()})
	for _, file := range opts.VarFiles {
		settings.Vars = append(settings.Vars, config.Var{File: file})
	}
	tree, err := config.Load(dir, settings)
	if err != nil {
		return nil, err
	}
	loaded := &Result{Engine: Engine(tree.Engine)}
	loaded.Graph, _ = Link(tree)
	for _, s := range tree.Scopes {
		if s.Module == nil {
			loaded.Unread = append(loaded.Unread, s.Path)
		}
	}
	for _, m := range tree.Modules() {
		for _, skip := range m.Skipped {
			loaded.Unread = append(loaded.Unread, skip.At.Filename)
		}
	}
	for _, lack := range tree.Lacks() {
		loaded.Unread = append(loaded.Unread, lack.Dir)
	}
	loaded.Unread = slices.Compact(loaded.Unread)
	if tree.Diagnostics.HasErrors() {
		return loaded, tree.Diagnostics
	}
	return loaded, nil
}
