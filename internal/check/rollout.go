package check

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/git"
	"github.com/tfknot/tfknot/internal/parallel"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/units"
	"github.com/tfknot/tfknot/internal/workspace"
)

// Rollout puts the selected roots in order. With a base, it keeps those that the change must plan, and checks none.
func Rollout(ctx context.Context, sel Selection, opts Options) (*result.Rollout, error) {
	if opts.Cache == nil {
		opts.Cache = config.NewCache(opts.Machine)
	}
	opts.VarsShared, opts.Stateful = true, Stateful{}
	opts.units = opts.reader()
	found, err := sel.find(opts)
	if err != nil {
		return nil, err
	}
	for i, m := range found.members {
		if !opts.units.IsFolder(m.Dir) && opts.units.Unit(m.Dir) == nil {
			_, err := opts.Cache.Files().Folder(found.dirs[i])
			return nil, err
		}
	}
	if sel.Base == nil {
		return found.table(ctx, opts)
	}
	s, err := sel.Base.open(opts)
	if err != nil {
		return nil, err
	}
	rollout, err := s.rollout(found.estate(opts, nil, everyCycle))
	if err == nil && rollout.Total+len(rollout.Deleted)+len(found.stacks) == 0 {
		err = noRoots(sel)
	}
	return rollout, errors.Join(err, s.close(), context.Cause(ctx))
}

func noRoots(sel Selection) error {
	return fmt.Errorf("no root module or Terragrunt unit is in %s", strings.Join(sel.Dirs, ", "))
}

// table checks every root, and puts them all in order.
func (found *selected) table(ctx context.Context, opts Options) (*result.Rollout, error) {
	analyzed, err := found.analyze(ctx, opts, nil)
	if err != nil {
		return nil, err
	}
	rollout := found.estate(opts, analyzed, everyCycle).table()
	if rollout.Total+len(found.stacks) == 0 {
		return nil, noRoots(found.Selection)
	}
	return rollout, nil
}

// table puts the roots that were checked in order, each with its result.
func (e *estate) table() *result.Rollout {
	rollout, byName, roots := e.asked().All(), map[string]*root{}, e.roots.Roots()
	for i, r := range e.analyzed {
		byName[e.found.members[i].Name] = r
	}
	rollout.Roots = slices.DeleteFunc(rollout.Roots, func(stage result.Planned) bool { return byName[stage.Dir] == nil })
	rollout.Roots = parallel.Map(rollout.Roots, func(stage result.Planned) result.Planned {
		r, member := byName[stage.Dir], roots[e.roots.Graph.Lookup(stage.Dir).ID()]
		stage.Root, stage.Wiring, stage.Backend = r.result, r.wiring(), member.Backend()
		if _, read := member.Outputs(); read && stage.Backend == "" {
			stage.Backend = "local"
		}
		return stage
	})
	rollout.Gaps = e.gaps()
	return rollout
}

// asked returns the estate for questions about a rollout.
func (e *estate) asked() query.Estate {
	asked := query.Estate{Result: e.result, Roots: e.roots.Roots(), Selected: map[string]bool{}}
	for _, m := range e.found.members {
		asked.Selected[m.Dir] = true
	}
	parts := units.Parts(asked.Roots)
	for _, r := range asked.Roots {
		if parts[r.Dir] && asked.Selected[r.Dir] {
			delete(asked.Selected, r.Dir)
			asked.Parts = append(asked.Parts, r.Dir)
		}
		if _, err := e.opts.Cache.Files().List(r.Dir); r.Tree == nil && !r.IsUnit() && (err == nil || !e.opts.reader().IsFolder(r.Dir)) {
			delete(asked.Selected, r.Dir) // a folder with nothing in it
		}
	}
	return asked
}

// gaps returns those of the graph between roots, for an answer that does not tell the roots' own.
func (e *estate) gaps() []result.Gap {
	all := result.Common{Gaps: slices.Clone(e.result.Gaps)}
	all.AddGap(e.unreadCode())
	return all.Gaps
}

// rollout works out which roots must be planned for what differs from the base commit.
func (s *snapshot) rollout(now *estate) (*result.Rollout, error) {
	paths, err := s.changedPaths()
	if err != nil {
		return nil, err
	}
	aliases, err := s.aliases(paths)
	if err != nil {
		return nil, err
	}
	s = s.narrowed(now.opts, paths)
	rollout := now.asked().Since(query.Commit{
		Before: s.earlierEstate(now).asked(), Now: s.now.Files(), Then: s.then.Files(),
		Top: s.top, Paths: paths, Aliases: aliases, Searched: now.found.searches,
		Everywhere: len(now.found.Exclude) == 0 && now.found.searches(s.top),
	})
	if len(paths) == 0 {
		return rollout, nil
	}
	rollout.Gaps = append(rollout.Gaps, now.gaps()...)
	// The units of a stack that was not followed have no names, so the stack stands for them.
	for _, stack := range now.found.stacks {
		rollout.Total++
		touched := slices.ContainsFunc(paths, func(path string) bool { return workspace.Within(stack.Path, path) || filepath.Ext(path) == ".hcl" })
		if wave := 1; touched || len(rollout.Roots) > 0 {
			if len(rollout.Roots) > 0 {
				wave += rollout.Roots[len(rollout.Roots)-1].Wave
			}
			rollout.Roots = append(rollout.Roots, result.Planned{Dir: stack.Dir, Wave: wave, Why: result.Changed, Assumed: true})
		}
	}
	return rollout, nil
}

// searches reports whether roots were looked for in the folder at an absolute path.
func (found *selected) searches(dir string) bool {
	return !found.excludes(displayDir(dir)) && slices.ContainsFunc(found.searched, func(top string) bool {
		below, _ := filepath.Rel(top, dir) // it fails only where dir is not within top
		return workspace.Within(top, dir) && !found.excludes(filepath.ToSlash(below))
	})
}

// changedPaths lists what differs from the base commit, without what tools have fetched or a CI job has left.
func (s *snapshot) changedPaths() ([]string, error) {
	tracked, untracked, err := git.Repo{Top: s.top}.Changed(s.commit)
	if err != nil {
		return nil, fmt.Errorf("cannot list the changed files: %w", err)
	}
	untracked = slices.DeleteFunc(untracked, func(path string) bool {
		name, steps := filepath.Base(path), strings.Split(path[len(s.top):], string(filepath.Separator))
		unasked := config.IsConfigFile(name) || strings.Contains(name, ".tfvars") || strings.HasPrefix(name, "terragrunt.")
		return slices.Contains(steps, ".terraform") || slices.Contains(steps, ".terragrunt-cache") || slices.Contains(steps, ".terragrunt-stack") ||
			(!unasked && s.now.Files().AdmitNamed(path) != nil)
	})
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(tracked, untracked)))), nil
}

// aliases returns the other paths by which tracked links lead to each of some paths.
func (s *snapshot) aliases(paths []string) (map[string][]string, error) {
	links, err := git.Repo{Top: s.top}.Links()
	if err != nil {
		return nil, fmt.Errorf("cannot list the links: %w", err)
	}
	to := map[string][]string{}
	for _, link := range links {
		if target := s.now.Files().Real(link); target != link {
			to[target] = append(to[target], link)
		}
	}
	aliases := map[string][]string{}
	for _, path := range paths {
		for at := path; at != s.top && at != filepath.Dir(at); at = filepath.Dir(at) {
			for _, link := range to[at] {
				aliases[path] = append(aliases[path], link+path[len(at):])
			}
		}
	}
	return aliases, nil
}

// estateImpact works out which roots have changed since the base commit, and which that reaches.
func (s *snapshot) estateImpact(now *estate, upstream bool) (*query.Impact, error) {
	rollout, err := s.rollout(now)
	if err != nil {
		return nil, err
	}
	return query.RootsImpact(*now.subject(), rollout, upstream), nil
}

// Reach works out the impact of an address. Between roots, that may be the folder of a module.
func (a *Analysis) Reach(name string, upstream bool) (*query.Impact, error) {
	subject := *a.Subject()
	if reader := a.request.reader(); a.IsEstate() && !upstream && subject.Graph.Lookup(displayDir(name)) == nil && reader.IsFolder(reader.Locate(name)) {
		if rollout := a.estate.asked().Using(reader.Locate(name)); len(rollout.Roots) > 0 {
			return query.FolderImpact(subject, displayDir(name), rollout), nil
		}
	}
	return query.Reach(subject, name, upstream)
}
