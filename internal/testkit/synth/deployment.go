package synth

import (
	"fmt"
	"math/rand/v2"
)

// Deployment is a configuration that can be applied, and a change to it that closes one or more cycles.
// Each version holds files by their path. The folder to check is live, a root or a Terragrunt unit.
type Deployment struct {
	Before, Changed map[string]string
	// Twin is what the change means, written without a cycle.
	Twin map[string]string
	// Meant are the waits that the author asked for, by the addresses of resources.
	Meant []Wait
	// IsUnit is true under Terragrunt. A second unit, other, then runs the same module with other inputs.
	// A root has those inputs in other.tfvars.
	IsUnit bool
}

// Wait is one resource waiting for another.
type Wait struct{ Waiter, Object string }

type version int

const (
	before version = iota
	changed
	twin
)

// spelt is an expression in each version. It is empty where a version lacks it.
type spelt [3]string

func always(expr string) spelt { return spelt{expr, expr, expr} }
func added(expr string) spelt  { return spelt{changed: expr, twin: expr} }

// deployer makes up a Deployment.
type deployer struct {
	*rand.Rand
	Deployment
	// awkward allows what often leaves a cycle without a safe edit, which keeps the others from being compared.
	awkward bool
	parts   []*part
	// blocks are the other top-level blocks.
	blocks []spelt
}

// Deployed returns a few chains of resources, each of which the change closes into a cycle.
func Deployed(seed uint64) Deployment {
	d := &deployer{Rand: rand.New(rand.NewPCG(seed, 1))}
	d.IsUnit, d.awkward = d.oneIn(3), d.oneIn(3)
	for range 1 + d.IntN(3) {
		d.chain()
	}
	d.Before, d.Changed, d.Twin = d.files(before), d.files(changed), d.files(twin)
	return d.Deployment
}

func (d *deployer) oneIn(n int) bool { return d.IntN(n) == 0 }

// chain adds some parts, each waiting for the last, and lets an early one read from a late one.
func (d *deployer) chain() {
	earlier := d.parts
	for range 2 + d.IntN(2) {
		d.parts = append(d.parts, d.newPart())
	}
	parts := d.parts[len(earlier):]
	first, last := parts[0], parts[len(parts)-1]
	// Where the change adds the forward wait, the state remembers the order that a fix turns round.
	turned := d.oneIn(3)
	for i, p := range parts[1:] {
		d.link(p, parts[i], turned && p == last)
	}
	if len(earlier) > 0 && d.oneIn(2) {
		d.link(parts[d.IntN(len(parts))], earlier[d.IntN(len(earlier))], false)
	}
	d.close(first, last, turned)
	if d.oneIn(4) {
		d.close(parts[len(parts)-2], last, false)
	}
	if d.oneIn(4) {
		d.adopt(first, last)
	}
}

// link makes one part wait for another, in a way that no fix may undo.
func (d *deployer) link(waiter, object *part, isNew bool) {
	spell := always
	if isNew {
		spell = added
	}
	switch d.IntN(4) {
	case 0:
		waiter.waits = append(waiter.waits, spell(object.address))
	case 1:
		waiter.tags = append(waiter.tags, spell(d.local(object.read("id"))))
	default:
		waiter.tags = append(waiter.tags, spell(object.read("id")))
	}
	d.Meant = append(d.Meant, Wait{waiter.resource, object.resource})
}

// close gives an early part the name of a late one, and in the changed version by way of that part.
func (d *deployer) close(early, late *part, wasRead bool) {
	read := late.read("triggers_replace")
	switch kind := d.IntN(6); {
	case kind == 0 && d.awkward:
		early.waits = append(early.waits, spelt{changed: late.address})
		return
	case kind == 1 || kind == 2:
		bundle := d.local(fmt.Sprintf("{ name = %s, id = %s }", late.value(changed), late.read("id")))
		d.output(bundle + ".id")
		read = bundle + ".name"
	case kind == 3:
		read = d.local(read)
	}
	tag := spelt{late.value(before), read, late.value(twin)}
	if wasRead {
		tag[before] = read
	}
	if d.oneIn(3) {
		for v, expr := range tag {
			tag[v] = `"for-${` + expr + `}"`
		}
	}
	early.tags = append(early.tags, tag)
}

// adopt imports a new resource by the name of a late part, and puts it between that and an early one.
func (d *deployer) adopt(early, late *part) {
	label := fmt.Sprint("adopted", len(d.blocks))
	address, id := "terraform_data."+label, late.value(twin)
	if d.awkward {
		id = late.read("triggers_replace")
	}
	importing := func(id string) string { return block("import", "to = "+address, "id = "+id) }
	d.blocks = append(d.blocks,
		added(block(fmt.Sprintf(`resource "terraform_data" %q`, label), "input = "+early.read("id"))),
		spelt{changed: importing(id), twin: importing(late.value(twin))})
	late.tags = append(late.tags, added(address+".id"))
	d.Meant = append(d.Meant, Wait{late.resource, address}, Wait{address, early.resource})
}

func (d *deployer) local(value string) (address string) {
	name := fmt.Sprint("value", len(d.blocks))
	d.blocks = append(d.blocks, always(block("locals", name+" = "+value)))
	return "local." + name
}

func (d *deployer) output(value string) {
	d.blocks = append(d.blocks, always(block(fmt.Sprintf(`output "out%d"`, len(d.blocks)), "value = "+value)))
}
