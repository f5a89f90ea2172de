package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/unknown"
)

// Planned says what a plan does to something, and why.
type Planned struct {
	Address string
	// Outcomes has the replacements first. It is empty if nothing there changes.
	Outcomes []Outcome
	// Certain is false if a reason could not be followed to its beginning, or the plan or the files may hide one.
	Certain bool

	// still is the answer where there are no outcomes, and partial is true if planning stopped early.
	still   result.Prose
	partial bool
}

// Outcome is what a plan does to one object or value.
type Outcome struct {
	Address string
	// Action is "replace", "update", "create", "delete", "read" or "forget", and for an attribute or a value "unknown" or "update".
	Action string
	// Verb says the same as the rest of a sentence.
	Verb    result.Prose
	Reasons []unknown.Reason
}

const knownAfterApply = "is known only after apply"

// WhyPlanned explains a plan at an address as people type it: an object, one of its attributes, a module or a value.
func WhyPlanned(plan *unknown.Plan, text string) (*Planned, error) {
	text = strings.Trim(text, "# \t\r\n") // as a plan prints it
	a := &Planned{Address: text, Certain: plan.IsWhole(), partial: !plan.IsWhole()}
	a.still = result.Say("This plan does not change `%s`.", text)
	if !a.addObjects(plan) && !a.addAttribute(plan) {
		if err := a.addNamed(plan); err != nil {
			return nil, err
		}
	}
	weight := func(o Outcome) int { return slices.Index([]string{"update", "read", "delete", "replace"}, o.Action) }
	slices.SortStableFunc(a.Outcomes, func(x, y Outcome) int { return weight(y) - weight(x) })
	for _, o := range a.Outcomes {
		a.Certain = a.Certain && !slices.ContainsFunc(o.Reasons, func(r unknown.Reason) bool { return !r.Complete })
	}
	return a, nil
}

// changesAt returns what is planned for the objects that an address names or holds. A key that it leaves out is any key.
func changesAt(plan *unknown.Plan, text string) (found []*engineio.Change) {
	for i, c := range plan.Changes() {
		full := c.Address.String()
		spellings := []string{full, strings.TrimSuffix(full, string(c.Address.Key)), string(c.Address.Block()) + string(c.Address.Key), string(c.Address.Block())}
		for _, call := range address.Calls(full) {
			spellings = append(spellings, call, address.WithoutKeys(call))
		}
		if c.Deposed == "" && slices.Contains(spellings, text) {
			found = append(found, &plan.Changes()[i])
		}
	}
	return found
}

func (a *Planned) addObjects(plan *unknown.Plan) bool {
	changes := changesAt(plan, a.Address)
	for _, c := range changes {
		if action := string(c.Op); c.Op != engineio.NoOp {
			if c.Op.Replaces() {
				action = string(engineio.Replace)
			}
			a.Outcomes = append(a.Outcomes, Outcome{c.Address.String(), action, unknown.VerbOf(c.Op), plan.WhyChanged(c)})
		}
	}
	return changes != nil
}

func (a *Planned) addAttribute(plan *unknown.Plan) bool {
	dot := strings.LastIndexByte(a.Address, '.')
	owner, name := a.Address[:max(dot, 0)], a.Address[dot+1:]
	if calls := address.Calls(owner); strings.Contains(name, "[") || (len(calls) > 0 && calls[len(calls)-1] == owner) {
		return false
	}
	changes := changesAt(plan, owner)
	for _, c := range changes {
		switch full, part := c.Address.String()+"."+name, (engineio.Path{name}); {
		case slices.ContainsFunc(c.Unknown, part.Overlaps):
			a.Outcomes = append(a.Outcomes, Outcome{full, "unknown", knownAfterApply, plan.WhyPart(c, name, true)})
		case slices.ContainsFunc(c.Changed, part.Overlaps):
			a.Outcomes = append(a.Outcomes, Outcome{full, string(engineio.Update), "changes", plan.WhyPart(c, name, false)})
		}
	}
	if changes != nil {
		a.still = result.Say("This plan has no `%s` of `%s` that is known only after apply, or that replaces an earlier value.", name, owner)
	}
	return changes != nil
}

// addNamed answers for what the files have and the plan does not list.
func (a *Planned) addNamed(plan *unknown.Plan) error {
	nodes, err := address.Resolve(plan.Graph, a.Address)
	if err != nil {
		return err
	}
	d := plan.Tree.Decl(nodes[0])
	switch n := nodes[0]; {
	case n.Kind.IsValue() && d.Kind == n.Kind:
		if reasons := plan.WhyUnknown(d); reasons != nil {
			a.Outcomes = []Outcome{{n.Address, "unknown", knownAfterApply, reasons}}
		}
		a.Address, a.still = n.Address, result.Say("tfknot finds nothing that `%s` reads and this plan leaves unknown.", n.Address)
		a.Certain = a.Certain && (a.Outcomes != nil || plan.Tree.IsWhole())
	case n.Kind.IsValue():
		a.Certain, a.still = false, result.Say("tfknot cannot tell what `%s` is made from, as its module was not read.", n.Address)
	case changesAt(plan, name(nodes)) != nil:
		return fmt.Errorf("the plan has no %q. Ask about %s for all its instances", a.Address, name(nodes))
	case n.Kind == graph.Data:
		a.still = result.Say("This plan does not put off the read of `%s`.", n.Address)
	default:
		a.still = result.Say("This plan does not list `%s`. It has no objects, or `-target` left it out, or the plan is of other files.", name(nodes))
	}
	return nil
}

// Remark is what there is to say besides the outcomes. It may be empty.
func (a *Planned) Remark() (remark result.Prose) {
	if len(a.Outcomes) == 0 {
		remark = a.still
	}
	if a.partial {
		remark = result.Sentences(remark, "Planning stopped at an error, so changes may be missing from the plan.")
	}
	return remark
}

// Summary is an outcome in a sentence or two.
func (o Outcome) Summary() result.Prose {
	summary := result.Say("`%s` %s.", o.Address, o.Verb)
	var origins []string
	var own result.Prose
	for _, r := range o.Reasons {
		if strings.HasPrefix(o.Address+".", r.Origin()+".") {
			own = "a change of its own, and to "
		} else if r.Complete && !slices.Contains(origins, r.Origin()) {
			origins = append(origins, r.Origin())
		}
	}
	if origins != nil {
		summary = result.Sentences(summary, result.Say("That goes back to %s%s.", own, result.Names(origins, 3)))
	}
	if i := slices.IndexFunc(o.Reasons, func(r unknown.Reason) bool { return r.Wait != nil }); i >= 0 {
		summary = result.Sentences(summary, result.Say("On the way, the `depends_on` at %s defers a data source.", o.Reasons[i].Wait))
	}
	if slices.ContainsFunc(o.Reasons, func(r unknown.Reason) bool { return !r.Complete }) {
		summary = result.Sentences(summary, "tfknot cannot follow all of it to its beginning.")
	}
	return summary
}

// IsLike reports whether two outcomes differ only in instance keys.
func (o Outcome) IsLike(other Outcome) bool {
	sameStep := func(a, b result.Step) bool {
		return a.Phrase == b.Phrase && address.WithoutKeys(a.From) == address.WithoutKeys(b.From)
	}
	return slices.EqualFunc(o.Reasons, other.Reasons, func(a, b unknown.Reason) bool { return slices.EqualFunc(a.Chain, b.Chain, sameStep) })
}
