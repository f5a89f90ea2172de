package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/report"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/view"
	"github.com/tfknot/tfknot/tui"
)

// newOpenCommand returns the command that runs when none is named.
func newOpenCommand(a *app) *cobra.Command {
	var (
		dot, mermaid bool
		hidden       []string
		drawing      view.SketchOptions
	)
	cmd := &cobra.Command{
		Use:   "tfknot [DIR]",
		Short: "Find, explain and fix dependency cycles in Terraform and OpenTofu",
		Long: `tfknot finds, explains and fixes dependency cycles in Terraform and OpenTofu.
It reads the files alone: no init, no credentials, and no network without --fetch.

With no command it opens the terminal UI on DIR, where ? lists the keys.
At the top of a repository, that shows its roots and Terragrunt units.
Without a terminal, or with CI set, it prints the report of "tfknot check".`,
		Example: `  tfknot envs/prod
  tfknot --error plan.log
  tfknot --dot | dot -Tsvg > graph.svg
  tfknot --dot --focus module.network`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !dot && !mermaid && slices.ContainsFunc([]string{"view", "focus", "depth", "hide"}, cmd.Flags().Changed) {
				return errors.New("--view, --focus, --depth and --hide go with --dot or --mermaid")
			}
			for _, word := range hidden {
				if hideable[word] == nil {
					return fmt.Errorf("--hide takes providers and data, and not %q", word)
				}
				drawing.Hide = append(drawing.Hide, hideable[word]...)
			}
			if cmd.Flags().Changed("depth") && drawing.Depth < 1 {
				return errors.New("--depth must be 1 or more")
			}
			dir := folder(args, 0)
			opts := a.options(dir)
			if err := useLog(&opts, a.errorFile); err != nil {
				return err
			}
			switch {
			case dot:
				return a.draw(cmd.Context(), dir, opts, drawing, report.DOT)
			case mermaid:
				return a.draw(cmd.Context(), dir, opts, drawing, report.Mermaid)
			case isTerminal(os.Stdout) && (isTerminal(os.Stdin) || a.errorFile == "-") && os.Getenv("TERM") != "dumb" && !inCI():
				return a.open(cmd, dir, opts)
			}
			flags := defaultReport
			flags.recursive = a.recursive
			return a.report(cmd, []string{dir}, opts, flags)
		},
	}
	a.addFirstApply(cmd)
	flags := cmd.Flags()
	flags.StringVar(&a.errorFile, "error", "", "open the cycle that the engine's error in `FILE` names")
	flags.BoolVar(&dot, "dot", false, "write the graph for Graphviz")
	flags.BoolVar(&mermaid, "mermaid", false, "write the same picture for Mermaid")
	cmd.MarkFlagsMutuallyExclusive("dot", "mermaid")
	flags.StringSliceVar(&hidden, "hide", nil, "leave these `KINDS` out of a picture: providers, data")
	addChoice(cmd, flags, &drawing.View, "view", "what a picture holds (default: as much as stays readable)", view.AllView, view.ModulesView, view.CyclesView)
	drawing.View, flags.Lookup("view").DefValue = "", ""
	flags.StringVar(&drawing.Focus, "focus", "", "in a picture, draw only what is near `ADDRESS`, which may be a folder of roots")
	flags.IntVar(&drawing.Depth, "depth", 0, "in a picture, draw `N` arrows out from the focus, or else N levels of modules")
	a.addRecursive(cmd)
	return cmd
}

func (a *app) open(cmd *cobra.Command, dir string, opts check.Options) error {
	parsed := config.NewCache(opts.Machine) // so that a save parses one file
	var decided atomic.Pointer[check.Want]  // decided once, so that it does not change when a fix ends the cycle
	var fetching atomic.Pointer[access]     // kept, so that a save asks no server again, and the run stays guarded
	if a.fetch {
		fetching.Store(new(a.access([]string{dir}, true)))
	}
	unshown, err := tui.Run(cmd.Context(), tui.Session{
		Dir: dir, Inputs: a.inputs(), Diagnosing: opts.Log != nil,
		Color: a.terminal(os.Stdout).Color, ASCII: a.ascii, Warning: strings.Join(a.halfWrites(cmd.Context(), dir), " "),
		Load: func(ctx context.Context, request query.Request) *query.Subject {
			if request.Fetch {
				fetching.Store(new(a.access([]string{dir}, true)))
			}
			opts := cmp.Or(fetching.Load(), new(a.access([]string{dir}, false))).applyTo(opts)
			opts.Cache, opts.Progress, opts.Mended = parsed.Fresh(opts.Machine), request.Progress, request.Mended
			want := *cmp.Or(decided.Load(), new(check.Overview))
			if request.Entered {
				want = check.AsMember
			}
			analysis, err := check.Analyze(ctx, a.about(want, request.Dir, opts))
			if err != nil {
				return nil // with no base and no globs, only the context can have failed
			}
			if want == check.Overview && analysis.IsEstate() {
				decided.Store(new(check.AsEstate))
			} else if want == check.Overview {
				decided.Store(new(check.AsRoot))
			}
			return analysis.Subject()
		},
	})
	if err == nil && unshown != nil {
		return a.diagnose(unshown)
	}
	return err
}

// hideable gives the kinds of node for each word of --hide.
var hideable = map[string][]graph.NodeKind{"providers": {graph.Provider}, "data": {graph.Data, graph.Ephemeral}}

// pictureFormat writes a picture, and returns a hint for stderr.
type pictureFormat func(io.Writer, result.Part, view.SketchOptions) (hint string, err error)

func (a *app) draw(ctx context.Context, dir string, opts check.Options, drawing view.SketchOptions, write pictureFormat) error {
	analysis, err := a.load(ctx, a.about(check.OneGraph, dir, opts))
	if err != nil {
		return err
	}
	if err := report.Gaps(os.Stderr, analysis.Subject().Part, a.terminal(os.Stderr)); err != nil {
		return err
	}
	hint, err := write(os.Stdout, analysis.Drawn(ctx), drawing)
	if hint != "" {
		say(hint)
	}
	return err
}
