package unknown

import (
	"cmp"
	"slices"

	"github.com/tfknot/tfknot/internal/config"
	"github.com/tfknot/tfknot/internal/engineio"
)

// ReplacingReads returns the reads that a plan puts off and that replace something, which nothing else would.
func (p *Plan) ReplacingReads() (found []DeferredRead) {
	if !slices.ContainsFunc(p.saved.Changes, func(c engineio.Change) bool { return c.Op == engineio.Read }) {
		return nil
	}
	reads := map[config.Decl]*DeferredRead{}
	for i := range p.saved.Changes {
		victim := &p.saved.Changes[i]
		if !victim.Op.Replaces() || victim.Deposed != "" {
			continue
		}
		for _, t := range p.onlyWaitsBehind(victim) {
			data, wait := t[len(t)-2].by, t.last()
			chain := append(t.steps(), p.causesOf(wait.by)[0].steps[0])
			read := DeferredRead{Data: data.decl, Deferral: *wait.wait, chain: chain, pending: wait.by.Change, others: len(p.causesOf(data)) - 1}
			name, known := string(victim.Address.Block()), reads[read.Data]
			switch {
			case known == nil:
				read.Users, reads[read.Data] = []string{name}, &read
			case read.isPlainerThan(known):
				read.Users = append([]string{name}, slices.DeleteFunc(known.Users, func(user string) bool { return user == name })...)
				reads[read.Data] = &read
			default:
				known.Users = with(known.Users, name)
			}
		}
	}
	for _, read := range reads {
		read.Replaces = read.Users
		found = append(found, *read)
	}
	slices.SortFunc(found, func(a, b DeferredRead) int { return cmp.Compare(a.Data.Address(), b.Data.Address()) })
	return found
}

// isPlainerThan prefers a depends_on to any other wait, and then the shorter chain.
func (d DeferredRead) isPlainerThan(other *DeferredRead) bool {
	if written := isDependsOn(&d.Deferral); written != isDependsOn(&other.Deferral) {
		return written
	}
	return len(d.chain) < len(other.chain)
}

// onlyWaitsBehind returns the trails from a change to the waits that bring it about, or nothing if it has any other cause too.
func (p *Plan) onlyWaitsBehind(c *engineio.Change) (found []trail) {
	for t := range p.trails(p.causesOf(p.whole(c)), func(c cause) bool { return c.wait == nil }) {
		switch last := t.last(); {
		case last.by == nil:
			return nil
		case last.wait != nil:
			found = append(found, t)
		}
	}
	return found
}
