package destroy

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/engineio"
)

// aboutChanges reports whether an error is about a run's changes, and not about the configuration alone.
func aboutChanges(failure engineio.Cycle) bool {
	return slices.ContainsFunc(failure.Members, func(n engineio.Node) bool { return n.NeedsState() || n.Phase == engineio.Before })
}

// FromError works out the run that ended in the errors of a log. state may be nil.
func (c *Config) FromError(log *engineio.Log, state *engineio.State) *Scenario {
	index, moves := c.index(state)
	s := &Scenario{Config: c, Whole: log.WholePlan, HasState: state != nil, Moves: moves, state: index, destroyAwaitsAction: true}
	failures := slices.DeleteFunc(slices.Clone(log.Cycles), func(f engineio.Cycle) bool { return !aboutChanges(f) })
	var members []engineio.Node
	for _, failure := range failures {
		for _, n := range failure.Members {
			members = append(members, s.restored(n))
		}
	}
	s.planning = slices.ContainsFunc(members, func(n engineio.Node) bool { return n.Phase == engineio.Orphan })

	s.Whole = s.Whole || s.planning

	keyless := index.addKeyless(members)

	ops := map[objectID]engineio.Op{}
	if !s.planning {
		for _, planned := range log.Changes {
			ops[objectID{planned.Address, planned.Deposed}] = planned.Op
		}
	}
	unsure := s.readMembers(members, ops)
	for id, op := range ops {
		change := c.change(index, id.address, id.deposed, op)
		change.Unsure = unsure[id]
		s.Changes = append(s.Changes, change)
	}
	s.sort()
	s.AskedToDestroy = log.AskedToDestroy && s.fitsDestroyingAll(failures, members)
	if keyless || s.AskedToDestroy || state == nil && s.lacksKeys(members) {
		return s.destroyingAll()
	}
	if state == nil && !log.WholePlan {
		s.MayDestroyAll = s.fitsDestroyingAll(failures, members)
	}
	if s.planning || state == nil || log.WholePlan {
		return s
	}
	return s.bestGuess(failures, members)
}

// addKeyless handles the names that Terraform prints for a full destroy, which have no keys. It enters each as
// one object that stands for all of its instances, and reports whether there was such a name.
func (state objects) addKeyless(members []engineio.Node) bool {
	keyless := map[engineio.Block]engineio.Address{}
	for _, n := range members {
		if n.Phase != engineio.Destroy || n.Deposed != "" || n.Resource.String() != string(n.Resource.Block()) {
			return false
		}
		if state[objectID{n.Resource, ""}] == nil {
			keyless[n.Resource.Block()] = n.Resource
		}
	}
	if len(keyless) == 0 {
		return false
	}
	standIns := objects{}
	for id, o := range state {
		a, named := keyless[id.address.Block()]
		if !named || id.deposed != "" {
			continue
		}
		standIn := cmp.Or(standIns[objectID{a, ""}], &engineio.Object{Address: a, Provider: o.Provider})
		standIn.Dependencies = slices.Compact(slices.Sorted(slices.Values(append(standIn.Dependencies, o.Dependencies...))))
		standIns[objectID{a, ""}] = standIn
	}
	maps.Copy(state, standIns)
	return len(standIns) > 0
}

// lacksKeys tells Terraform's names for a full destroy by the files alone. In any other run, a block that has instances
// is named without a key only for an object from before it had them. Adding count moves that object, and a loop
// needs some member that is still declared.
func (c *Config) lacksKeys(members []engineio.Node) bool {
	var repeated, counted, declared bool
	for _, n := range members {
		if n.Phase != engineio.Destroy || n.Deposed != "" || n.Resource.String() != string(n.Resource.Block()) {
			return false
		}
		is, _ := c.declares(n.Resource)
		declared = declared || is
		repeated = repeated || !is && c.Node(n.Resource.Block()) != nil
		counted = counted || c.impliedMove(n.Resource) != n.Resource
	}
	return counted || repeated && !declared
}

// readMembers adds to ops what the names in an error give away. It returns the destroys that could be of either kind.
func (s *Scenario) readMembers(members []engineio.Node, ops map[objectID]engineio.Op) (unsure map[objectID]bool) {
	written := map[engineio.Address]bool{}
	for _, n := range members {
		if n.Kind == engineio.KindTrigger {
			s.invocations = append(s.invocations, engineio.Invocation{Action: n.Resource, TriggeredBy: n.TriggeredBy, Before: n.Phase == engineio.Before})
		} else if s.isWriter(n) {
			written[n.Resource] = true
		}
	}
	unsure = map[objectID]bool{}
	for _, n := range members {
		if !n.NeedsState() {
			continue
		}
		id := objectID{n.Resource, ""}
		declared, known := s.declares(n.Resource)
		switch {
		case n.Phase == engineio.Orphan:
			ops[objectID{n.Resource, n.Deposed}] = engineio.Delete
		case n.Phase == engineio.Forget:
			ops[objectID{n.Resource, n.Deposed}] = engineio.ForgetOnly
		case n.Deposed != "" && s.isLeftover(n, ops):
			ops[objectID{n.Resource, n.Deposed}] = engineio.Delete
			if ops[id] == engineio.Delete && declared {
				delete(ops, id) // `plan -json` names a deposed object without its key
			}
		case n.Deposed != "":
			ops[id] = engineio.CreateThenDelete
		case ops[id] == engineio.Delete:
		case written[n.Resource] || ops[id] == engineio.Replace || declared && known:
			ops[id] = engineio.DeleteThenCreate
		default:
			// With create_before_destroy, a replacement would have been named as deposed.
			ops[id], unsure[id] = engineio.Delete, declared && s.replacement(n.Resource.Block()) == engineio.DeleteThenCreate
		}
	}
	for a := range written {
		if id := (objectID{a, ""}); ops[id] == "" {
			ops[id] = s.writing(a)
		}
	}
	return unsure
}

// writing is the operation of an instance that an error names with no suffix, and with no destroy.
func (s *Scenario) writing(a engineio.Address) engineio.Op {
	o := s.state[objectID{a, ""}]
	switch {
	case a.Mode == engineio.Data:
		return engineio.Read
	case s.HasState && o == nil:
		return engineio.Create
	case o != nil && o.Tainted:
		return engineio.Replace
	}
	return engineio.Update
}

func (s *Scenario) isWriter(n engineio.Node) bool {
	a := n.Resource
	if n.Kind != engineio.KindResource || n.Phase != engineio.Bare || a.Mode != engineio.Managed && a.Mode != engineio.Data {
		return false
	}
	declared, _ := s.declares(a)
	return declared || a.Key != "" && s.Node(a.Block()) != nil
}

// isLeftover tells a deposed object that an earlier apply left from one that this run would depose.
func (s *Scenario) isLeftover(n engineio.Node, ops map[objectID]engineio.Op) bool {
	if id := (objectID{n.Resource, n.Deposed}); s.HasState || ops[id] != "" {
		return s.state[id] != nil || ops[id] != ""
	}
	return s.Unread(n.Resource.Module) == "" && len(s.FlaggedBy(n.Resource.Block())) == 0
}

// restored gives a redacted or wrapped name its true spelling, if exactly one object in the state fits it.
func (s *Scenario) restored(n engineio.Node) engineio.Node {
	name := n.Resource.String()
	if n.Kind != engineio.KindResource || !strings.ContainsAny(name, `<*"`) || s.state[objectID{n.Resource, ""}] != nil {
		return n
	}
	if !n.NeedsState() && !strings.ContainsAny(name, "<*") {
		return n
	}
	if s.spellings == nil {
		s.spellings = map[engineio.Address]string{}
		for id := range s.state {
			s.spellings[id.address] = id.address.String()
		}
	}
	var fits []engineio.Address
	for address, text := range s.spellings {
		if n.Phase == engineio.Expand {
			address.Module, address.Key = address.Module.Unkeyed(), ""
			text = address.String()
		}
		if engineio.Resembles(name, text) && !slices.Contains(fits, address) {
			if fits = append(fits, address); len(fits) > 1 {
				return n
			}
		}
	}
	if len(fits) == 1 {
		n.Resource = fits[0]
	}
	return n
}
