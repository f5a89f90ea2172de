package synth

import (
	"fmt"
	"math/rand/v2"
	"path"
	"strings"
)

// Random returns a small configuration whose blocks name each other in many ways. About half have a cycle.
func Random(seed uint64) Config {
	c := Config{}
	c.tangle(rand.New(rand.NewPCG(seed, 0)), ".", 2)
	return c
}

// thing is something in a random module that others can name.
type thing struct {
	label, address string
	// repeat is its count or for_each, and reads are the ways to get a value from it.
	repeat string
	reads  []string
}

func newThing(random *rand.Rand, label string, mayCall bool) thing {
	t := thing{label: label, address: "terraform_data." + label}
	keys, attributes := []string{""}, []string{".id", ".input"}
	switch kind := random.IntN(6); {
	case kind == 0:
		return thing{label: label, address: "local." + label, reads: []string{"local." + label + ".a", "local." + label + ".b"}}
	case kind < 3 && mayCall:
		t.address, attributes = "module."+label, []string{".a", ".b", ".a", ".b", ""}
	}
	switch random.IntN(5) {
	case 0:
		t.repeat, keys = "count = 2", []string{"[0]", "[*]"}
	case 1:
		t.repeat, keys = `for_each = toset(["x", "y"])`, []string{`["x"]`, `[var.a == "" ? "y" : "x"]`}
	}
	for _, key := range keys {
		for _, attribute := range attributes {
			t.reads = append(t.reads, t.address+key+attribute)
		}
	}
	return t
}

// tangle adds a module, with calls down to a depth. A block mostly names those before it.
func (c Config) tangle(random *rand.Rand, dir string, depth int) {
	things := []thing{{reads: []string{c.variable(dir, "a"), c.variable(dir, "b"), `"fixed"`}}}
	for i := range 3 + random.IntN(4) {
		things = append(things, newThing(random, fmt.Sprint("n", i), depth > 0))
	}
	pick := func(at int) thing {
		if later := things[min(at+1, len(things)):]; len(later) > 0 && random.IntN(14) == 0 {
			return later[random.IntN(len(later))]
		}
		return things[random.IntN(at)]
	}
	value := func(at int) string {
		reads := pick(at).reads
		return reads[random.IntN(len(reads))]
	}
	for at, t := range things {
		if at == 0 {
			continue
		}
		after := ""
		if other := pick(at).address; other != "" && !strings.HasPrefix(other, "local.") && random.IntN(2) == 0 {
			after = "depends_on = [" + other + "]"
		}
		switch {
		case strings.HasPrefix(t.address, "local."):
			c.local(dir, t.label, fmt.Sprintf("{\n  a = %s\n  b = %s\n}", value(at), value(at)))
		case strings.HasPrefix(t.address, "module."):
			c.call(dir, t.label, "./"+t.label, t.repeat, "a = "+value(at), "b = "+value(at), after)
			c.tangle(random, path.Join(dir, t.label), depth-1)
		default:
			c.resource(dir, t.label, t.repeat, "input = "+value(at), after)
		}
	}
	c.output(dir, "a", value(len(things)))
	c.output(dir, "b", value(len(things)))
}
