package synth

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Realistic returns a root that calls a folder for each team, which calls shared modules two deep.
// It has about the given number of resources, and that many separate cycles.
func Realistic(resources, cycles int) Config {
	const perTeam = 45 + 5*(3+2*4)
	c, random := Config{}, rand.New(rand.NewPCG(1, 1))
	c.layer(random, "common/part", 4, nil)
	c.layer(random, "common/app", 3, []string{"../part", "../part"})
	var teams []string
	for i := range resources * 9 / 10 / perTeam {
		teams = append(teams, fmt.Sprintf("./teams/t%d", i))
		c.layer(random, teams[i][2:], 45, strings.Fields(strings.Repeat("../../common/app ", 5)))
	}
	c.layer(random, ".", resources-len(teams)*perTeam-2*cycles, teams)
	return c.withCycles(cycles)
}

// layer adds a module in which each block reads a few of those before it. Some resources are optional,
// and some use a second provider configuration, which every call passes on.
func (c Config) layer(random *rand.Rand, dir string, resources int, sources []string) {
	aliases := ", configuration_aliases = [terraform.other]"
	if dir == "." {
		aliases = ""
		c.add(dir, `provider "terraform"`, `alias = "other"`)
	}
	c.add(dir, "terraform", "required_providers {", `  terraform = { source = "terraform.io/builtin/terraform"`+aliases+" }", "}")
	values := []string{c.variable(dir, "prefix"), c.variable(dir, "owner")}
	recent := func(most int) string { return values[len(values)-1-random.IntN(min(most, len(values)))] }
	for i := range resources {
		meta, read := "", "%s.id"
		switch i % 4 {
		case 1:
			meta, read = `count = var.prefix != "" ? 1 : 0`, "one(%s[*].id)"
		case 2:
			meta = "provider = terraform.other"
		}
		address := c.resource(dir, fmt.Sprint("item_", i), meta, "# Labelled with what it is built on.", "input = jsonencode({",
			fmt.Sprintf(`  title = "${var.prefix}/item-%d"`, i), "  owner = "+recent(6),
			fmt.Sprintf(`  links = [for link in [%s, %s] : upper(link) if link != null]`, recent(30), recent(len(values))), "})")
		if values = append(values, fmt.Sprintf(read, address)); i%3 == 0 {
			values = append(values, c.local(dir, fmt.Sprint("path_", i), fmt.Sprintf(`join(":", [%s, %s])`, recent(1), recent(30))))
		}
		for j := i * len(sources) / resources; j < (i+1)*len(sources)/resources; j++ {
			call := c.call(dir, fmt.Sprint("call_", j), sources[j], "providers = { terraform = terraform, terraform.other = terraform.other }",
				`prefix = "${var.prefix}/sub"`, "owner = "+recent(len(values)))
			values = append(values, call+[]string{".last", ".some"}[j%2])
		}
	}
	c.output(dir, "last", recent(1))
	c.output(dir, "some", fmt.Sprintf(`join(" ", [%s, %s, %s])`, recent(5), recent(5), recent(5)))
}

// Chain returns resources that each wait for the next, and some separate cycles.
func Chain(resources, cycles int) Config {
	c := Config{}
	last := c.resource(".", "link_0")
	for i := 1; i < resources-2*cycles; i++ {
		last = c.resource(".", fmt.Sprint("link_", i), "input = "+last+".id")
	}
	return c.withCycles(cycles)
}

// Dense returns resources that are all in one cycle, each waiting for ten others, and some separate cycles.
func Dense(resources, cycles int) Config {
	c, random, count := Config{}, rand.New(rand.NewPCG(1, 1)), resources-2*cycles
	for i := range count {
		reads := []string{fmt.Sprintf("terraform_data.node_%d.id", (i+1)%count)}
		for len(reads) < 10 {
			reads = append(reads, fmt.Sprintf("terraform_data.node_%d.id", (i+2+random.IntN(count-2))%count))
		}
		c.resource(".", fmt.Sprint("node_", i), "input = ["+strings.Join(reads, ", ")+"]")
	}
	return c.withCycles(cycles)
}

// withCycles adds cycles of two resources each. Two kinds in three have an edit, which has to be checked.
func (c Config) withCycles(count int) Config {
	for i := range count {
		first, second := fmt.Sprint("first_", i), fmt.Sprint("second_", i)
		back := "terraform_data." + second
		switch i % 3 {
		case 0:
			c.resource(".", first, "depends_on = ["+back+"]")
		case 1:
			c.resource(".", first, "input = "+c.local(".", first, `{ early = "x", late = `+back+".id }")+".early")
		default:
			c.resource(".", first, "input = "+back+".id")
		}
		c.resource(".", second, "input = terraform_data."+first+".id")
	}
	return c
}

// SmallCycles returns the one file of a root with some separate cycles, which edits of three kinds end.
// Each also waits for a chain of resources that all share.
func SmallCycles(cycles, shared int) map[string]string {
	c := Config{}
	c.resource(".", "base_0", "input = 0")
	for i := 1; i <= shared; i++ {
		c.resource(".", fmt.Sprint("base_", i), fmt.Sprintf("input = terraform_data.base_%d.id", i-1))
	}
	base := fmt.Sprintf("triggers_replace = terraform_data.base_%d.id\n  ", shared)
	for i := range cycles {
		first, second := fmt.Sprint("first_", i), fmt.Sprint("second_", i)
		switch i % 3 {
		case 0:
			c.resource(".", first, base+"depends_on = [terraform_data."+second+"]")
			c.resource(".", second, "input = terraform_data."+first+".id")
		case 1:
			c.resource(".", first, base+`input = "name"`+"\n  depends_on = [terraform_data."+second+"]")
			c.resource(".", second, `input = "${terraform_data.`+first+`.input}-log"`)
		default:
			c["."] = append(c["."], fmt.Sprintf("locals {\n  %s = { early = %d, late = terraform_data.%s.id }\n}\n", first, i, second))
			c.resource(".", second, base+"input = local."+first+".early")
		}
	}
	return c.Files(len(c["."]))
}

// SharedPairs returns a root that calls two modules many times each. In some pairs of calls, each reads the other, so
// that the edits are in the modules, and have to be checked in every call.
func SharedPairs(pairs, cycles int) Config {
	c := Config{}
	topic := c.variable("alarms", "topic")
	var names []string
	for i := range 4 {
		alarm := c.resource("alarms", fmt.Sprint("alarm_", i), fmt.Sprintf(`input = "${var.prefix}-%d"`, i), "triggers_replace = "+topic)
		names = append(names, alarm+".input")
	}
	c.variable("alarms", "prefix")
	c.output("alarms", "names", "["+strings.Join(names, ", ")+"]")
	c.output("topic", "id", c.resource("topic", "this", "input = jsonencode({ allowed = "+c.variable("topic", "allowed")+" })")+".id")
	for i := range pairs {
		alarms := c.call(".", fmt.Sprint("alarms_", i), "./alarms", fmt.Sprintf(`prefix = "job-%d"`, i), fmt.Sprintf("topic = module.topic_%d.id", i))
		allowed := `["*"]`
		if i < cycles {
			allowed = alarms + ".names"
		}
		c.call(".", fmt.Sprint("topic_", i), "./topic", "allowed = "+allowed)
	}
	return c
}
