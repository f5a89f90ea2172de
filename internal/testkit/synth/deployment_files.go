package synth

import (
	"fmt"
	"strings"
)

// part is one resource of a deployment, in the root or in a call of its own. Its name is what replaces it.
type part struct {
	label, address string
	// resource is the address of the resource itself.
	resource                 string
	name                     spelt
	tags, waits              []spelt
	isCall, counted, aliased bool
	// drifts is true if the change gives it a name that ignore_changes keeps from it.
	drifts    bool
	lifecycle string
}

func (d *deployer) newPart() *part {
	label := fmt.Sprint("p", len(d.parts))
	p := &part{label: label, isCall: d.oneIn(3), counted: d.oneIn(5), aliased: d.oneIn(3)}
	p.address, p.resource = "terraform_data."+label, "terraform_data."+label
	if p.isCall {
		p.address, p.resource = "module."+label, "module."+label+".terraform_data.this"
	}
	name := []string{label, "${var.env}-" + label}[d.IntN(2)]
	p.name = always(`"` + name + `"`)
	renamed := d.oneIn(3)
	if renamed {
		p.name[changed], p.name[twin] = `"`+name+`-new"`, `"`+name+`-new"`
	}
	switch kind := d.IntN(6); {
	case p.isCall:
	case kind == 0 && d.awkward:
		p.lifecycle = "create_before_destroy = true"
	case kind == 1:
		p.lifecycle = "ignore_changes = [input]"
	case kind == 2 && d.awkward:
		p.lifecycle, p.drifts = "ignore_changes = [triggers_replace]", renamed
	}
	return p
}

func (p *part) read(attribute string) string {
	if p.counted {
		return p.address + "[0]." + attribute
	}
	return p.address + "." + attribute
}

// value returns the name that the deployed object has in a version.
func (p *part) value(v version) string {
	if p.drifts {
		return p.name[before]
	}
	return p.name[v]
}

func (p *part) text(v version) string {
	var tags, waits []string
	for i, tag := range p.tags {
		if tag[v] != "" {
			tags = append(tags, fmt.Sprintf("tag%d = %s", i, tag[v]))
		}
	}
	for _, wait := range p.waits {
		if wait[v] != "" {
			waits = append(waits, wait[v])
		}
	}
	head := fmt.Sprintf(`resource "terraform_data" %q`, p.label)
	source, provider := "", "provider = terraform.second"
	if p.isCall {
		head = fmt.Sprintf("module %q", p.label)
		source, provider = `source = "../modules/part"`, "providers = { terraform = terraform.second }"
	}
	return block(head,
		source,
		when(p.counted, "count = 2"),
		when(p.aliased, provider),
		"triggers_replace = "+p.name[v],
		block("input =", tags...),
		when(len(waits) > 0, "depends_on = ["+strings.Join(waits, ", ")+"]"),
		when(p.lifecycle != "", block("lifecycle", p.lifecycle)))
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

// requirement lets a call hand on a configuration of the builtin provider.
const requirement = `terraform {
  required_providers {
    terraform = { source = "terraform.io/builtin/terraform" }
  }
}
`

const partModule = requirement + `
variable "triggers_replace" { type = string }
variable "input" { type = map(string) }

resource "terraform_data" "this" {
  triggers_replace = var.triggers_replace
  input            = var.input
}

output "id" { value = terraform_data.this.id }
output "triggers_replace" { value = terraform_data.this.triggers_replace }
`

const providerBlocks = `provider "terraform" {}

provider "terraform" {
  alias = "second"
}
`

const unitFile = `terraform {
  source = "..//app"
}

generate "providers" {
  path      = "providers.tf"
  if_exists = "overwrite"
  contents  = <<-EOT
` + providerBlocks + `EOT
}

inputs = {
  env = %q
}
`

func (d *deployer) files(v version) map[string]string {
	blocks := []string{requirement, block(`variable "env"`, "type = string")}
	for _, p := range d.parts {
		blocks = append(blocks, p.text(v))
	}
	for _, other := range d.blocks {
		if other[v] != "" {
			blocks = append(blocks, other[v])
		}
	}
	main, files := strings.Join(blocks, "\n"), map[string]string{"modules/part/main.tf": partModule}
	if d.IsUnit {
		files["app/main.tf"] = main
		files["live/terragrunt.hcl"] = fmt.Sprintf(unitFile, "live")
		files["other/terragrunt.hcl"] = fmt.Sprintf(unitFile, "other")
	} else {
		files["live/main.tf"], files["live/providers.tf"] = main, providerBlocks
		files["live/terraform.tfvars"], files["live/other.tfvars"] = "env = \"live\"\n", "env = \"other\"\n"
	}
	return files
}
