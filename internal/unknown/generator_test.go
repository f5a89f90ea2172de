package unknown_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// forms has, for each type, the ways to write a value of it. A capital letter between angle brackets is a value of that
// type: string, list, map, bool or number. The first list of each type is for the leaves.
var forms = map[string][2][]string{
	"S": {{
		`random_id.new.hex`, `null_resource.new.id`, `tls_private_key.new.public_key_pem`, `random_pet.many[1].id`, `random_uuid.keyed["a"].result`,
		`data.local_file.late.content`, `data.local_file.early.content`, `data.local_file.late.filename`, `random_pet.many[0].prefix`,
		`tls_private_key.new.algorithm`, `"a"`, `var.name`,
	}, {
		`"p-${<S>}"`, `"${<S>}-s"`, `lower(<S>)`, `format("f-%s", <S>)`, `join(",", <L>)`, `coalesce(<S>, <S>)`, `try(<S>, "t")`, `(<B> ? <S> : <S>)`,
		`lookup(<M>, "a", "z")`, `element(concat(<L>, ["z"]), 0)`, `jsonencode(<M>)`, `replace(<S>, "q", "r")`, `trimspace(<S>)`, `md5(<S>)`,
		`try(<M>["a"], "t")`, `{ x = <S>, y = <S> }.x`, `tostring(<S>)`, `one([<S>])`,
	}},
	"L": {{
		`random_pet.many[*].id`, `random_pet.many[*].prefix`, `random_shuffle.new.result`, `random_shuffle.new.input`, `["a", "b"]`, `var.names`,
		`values(random_uuid.keyed)[*].result`, `keys(random_uuid.keyed)`, `[for pet in random_pet.many : pet.id]`, `random_pet.none[*].id`,
	}, {
		`[<S>]`, `[<S>, <S>]`, `[<S>, <S>]`, `concat(<L>, <L>)`, `flatten([<L>, <S>])`, `compact(<L>)`, `distinct(<L>)`, `sort(<L>)`, `reverse(<L>)`, `split(",", <S>)`,
		`keys(<M>)`, `values(<M>)`, `[for s in <L> : upper(s)]`, `[for s in <L> : s if s != ""]`, `[for s in <L> : s if <B>]`, `(<B> ? <L> : [])`,
		`formatlist("l-%s", <L>)`, `tolist(toset(<L>))`, `try(<L>, [])`, `coalescelist(<L>, ["z"])`, `slice(concat(["z"], <L>), 0, 1)`, `[for s in toset(<L>) : s]`,
	}},
	"M": {{
		`{ a = "x" }`, `{ for k, u in random_uuid.keyed : k => u.result }`, `null_resource.new.triggers`, `var.labels`,
	}, {
		`{ a = <S> }`, `{ a = <S>, b = <S> }`, `{ (<S>) = "x" }`, `merge(<M>, <M>)`, `{ for i, s in <L> : "k${i}" => s }`, `{ for i, s in <L> : "${i}${s}" => s }`,
		`{ for k, v in <M> : k => v if v != null }`, `{ for k, v in <M> : k => v if k != "b" }`, `zipmap(["a", "b"], [<S>, <S>])`, `(<B> ? <M> : {})`,
		`try(<M>, {})`, `tomap(<M>)`, `merge([for i, s in <L> : { "m${i}" = s }]...)`,
	}},
	"B": {{`var.on`, `!var.on`}, {
		`(<S> != null)`, `(<S> != "")`, `(<S> == <S>)`, `(<N> > 0)`, `(<B> && <B>)`, `(<B> || <B>)`, `!<B>`, `can(<S>)`, `contains(<L>, "a")`,
		`alltrue([<B>, <B>])`, `anytrue([<B>, <B>])`, `startswith(<S>, "p")`, `(<L> != null)`, `(length(<S>) > 0)`,
	}},
	"N": {{`1`, `2`, `random_integer.new.result`, `random_integer.new.max`}, {
		`length(<L>)`, `length(<L>)`, `length(<M>)`, `length(toset(<L>))`, `(<B> ? 1 : 0)`, `(<B> ? <N> : 0)`, `min(<N>, 2)`, `(<N> + 1)`,
	}},
}

var typeNames = map[string]string{"S": "string", "L": "list(string)", "M": "map(string)", "B": "bool", "N": "number"}

const generatedOrigins = `
variable "name" { default = "n" }
variable "names" { default = ["m", "n"] }
variable "labels" { default = { a = "l" } }
variable "on" { default = true }
resource "random_id" "new" { byte_length = 4 }
resource "null_resource" "new" { triggers = { a = "t", b = random_id.new.hex } }
resource "tls_private_key" "new" { algorithm = "ED25519" }
resource "random_shuffle" "new" { input = ["x", "y"] }
resource "random_uuid" "keyed" { for_each = toset(["a", "b"]) }
resource "random_pet" "none" { count = 0 }
resource "random_pet" "many" {
  count  = 2
  prefix = "pet${count.index}"
}
resource "random_integer" "new" {
  min = 1
  max = 2
}
data "local_file" "early" { filename = "text.txt" }
data "local_file" "late" {
  filename   = "text.txt"
  depends_on = [random_id.new]
}
`

var hole = regexp.MustCompile(`<[SLMBN]>`)

// generator writes a root with many sites that share their origins and nothing else.
type generator struct {
	*rand.Rand
	files map[string]string
}

// expression writes a value of a type. If input is not empty, the leaves of its type are mostly var.in, and no other names a resource.
func (g *generator) expression(kind string, depth int, input string) string {
	if depth > 0 {
		choices := forms[kind][1]
		return hole.ReplaceAllStringFunc(choices[g.IntN(len(choices))], func(h string) string {
			return g.expression(h[1:2], depth-1-g.IntN(4)/3, input)
		})
	}
	switch leaves := forms[kind][0]; input {
	case "":
		return leaves[g.IntN(len(leaves))]
	case kind:
		return "var.in"
	}
	made := map[string]string{"S": `"a"`, "L": `["a"]`, "M": `{ a = "x" }`, "B": "true", "N": "1"}
	switch input {
	case "S":
		made["L"], made["M"], made["B"], made["N"] = `[var.in]`, `{ a = var.in }`, `(var.in != "")`, `length(compact([var.in]))`
	case "L":
		made["S"], made["M"] = `element(concat(var.in, ["z"]), 0)`, `{ for i, s in var.in : "k${i}" => s }`
	case "M":
		made["S"], made["L"] = `lookup(var.in, "a", "z")`, `values(var.in)`
	}
	return made[kind]
}

func (g *generator) site(name, input string) string {
	var repeat string
	switch g.IntN(4) {
	case 0:
		repeat = "for_each = toset(" + g.expression("L", g.IntN(3), input) + ")"
	case 1:
		repeat = "for_each = " + g.expression("M", 1+g.IntN(3), input)
	default:
		repeat = "count = " + g.expression("N", 2+g.IntN(3), input)
	}
	return fmt.Sprintf("resource \"null_resource\" %q {\n  %s\n}\n", name, repeat)
}

// call writes a module that takes a value and holds the site, hands the value on to another, or gives it back.
func (g *generator) call(name, dir, input string, depth int) string {
	kind := []string{"S", "L", "M"}[g.IntN(3)]
	if input != "" {
		kind = input
	}
	text := fmt.Sprintf("module %q {\n  source = \"./%s\"\n  in = %s\n", name, name, g.expression(kind, g.IntN(3), input))
	dir += name + "/"
	inside := fmt.Sprintf("variable \"in\" { type = %s }\n", []string{typeNames[kind], typeNames[kind], "any"}[g.IntN(3)])
	switch way := g.IntN(4); {
	case way == 0 && input == "":
		inside += fmt.Sprintf("output \"out\" { value = %s }\n", g.expression(kind, 1, kind))
		text += "}\n" + strings.ReplaceAll(g.site(name, kind), "var.in", "module."+name+".out")
	case way == 1 && depth > 0:
		inside, text = inside+g.call(name, dir, kind, depth-1), text+"  for_each = toset([\"x\", \"y\"])\n}\n"
	default:
		inside, text = inside+g.site(name, kind), text+"}\n"
	}
	g.files[dir+name+".tf"] = inside
	return text
}

// generate returns the files of a root. Each site is in a file that has its name.
func generate(seed uint64, sites int) map[string]string {
	g := &generator{rand.New(rand.NewPCG(seed, 0)), map[string]string{"main.tf": generatedOrigins, "text.txt": "text"}}
	for i := range sites {
		name := fmt.Sprint("s", i)
		if g.IntN(2) == 0 {
			g.files[name+".tf"] = g.site(name, "")
		} else {
			g.files[name+".tf"] = g.call(name, "", "", 2)
		}
	}
	return g.files
}
