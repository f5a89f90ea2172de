package check

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsimple"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/internal/testkit/synth"
)

// applyIn applies a copy of a deployment's live folder to a state, which may be empty, and returns the new state.
func applyIn(t *testing.T, top string, isUnit bool, state string) (string, error) {
	dir := filepath.Join(testkit.Copy(t, top), "live")
	if isUnit {
		dir = assemble(t, dir)
	}
	return apply(t, dir, state)
}

// applyOther applies a copy of a deployment to an empty state, with inputs that the fix was not made for.
func applyOther(t *testing.T, top string, isUnit bool) (string, error) {
	if top = testkit.Copy(t, top); isUnit {
		return apply(t, assemble(t, filepath.Join(top, "other")), "")
	}
	return apply(t, filepath.Join(top, "live"), "", "-var-file=other.tfvars")
}

func apply(t *testing.T, dir, state string, flags ...string) (string, error) {
	testkit.Write(t, dir, map[string]string{"terraform.tfstate": state})
	tofu(t, dir, "get")
	args := append([]string{"apply", "-auto-approve", "-no-color"}, flags...)
	cmd := exec.CommandContext(t.Context(), "tofu", args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("tofu apply: %w\n%s", err, out)
	}
	return testkit.Read(t, dir, "terraform.tfstate"), nil
}

// assemble does what Terragrunt does before it runs the engine, and returns the folder that it would run it in.
func assemble(t *testing.T, unitDir string) (dir string) {
	var unit struct {
		Terraform struct {
			Source string `hcl:"source"`
		} `hcl:"terraform,block"`
		Generate []struct {
			Name     string `hcl:"name,label"`
			Path     string `hcl:"path"`
			IfExists string `hcl:"if_exists"`
			Contents string `hcl:"contents"`
		} `hcl:"generate,block"`
		Inputs cty.Value `hcl:"inputs"`
	}
	testkit.Must(t, hclsimple.DecodeFile(filepath.Join(unitDir, "terragrunt.hcl"), nil, &unit))
	inputs, err := ctyjson.SimpleJSONValue{Value: unit.Inputs}.MarshalJSON()
	testkit.Must(t, err)
	files := map[string]string{"terraform.tfvars.json": string(inputs)}
	for _, generated := range unit.Generate {
		files[generated.Path] = generated.Contents
	}
	return testkit.Write(t, filepath.Join(unitDir, unit.Terraform.Source), files)
}

// storedObject is one instance in a state. It is read here, so that the test does not rest on tfknot's own reader.
type storedObject struct {
	Key          json.RawMessage `json:"index_key"`
	Attributes   json.RawMessage
	Dependencies []string

	address, provider, id string
}

func parseStored(t *testing.T, text string) (objects []storedObject, outputs json.RawMessage) {
	var state struct {
		Outputs   json.RawMessage
		Resources []struct {
			Module, Type, Name, Provider string
			Instances                    []storedObject
		}
	}
	testkit.Must(t, json.Unmarshal([]byte(text), &state))
	for _, r := range state.Resources {
		for _, o := range r.Instances {
			var attributes struct{ ID string }
			testkit.Must(t, json.Unmarshal(o.Attributes, &attributes))
			o.address = strings.TrimPrefix(fmt.Sprintf("%s.%s.%s", r.Module, r.Type, r.Name), ".")
			if o.provider, o.id = r.Provider, attributes.ID; o.Key != nil {
				o.address += "[" + string(o.Key) + "]"
			}
			objects = append(objects, o)
		}
	}
	return objects, state.Outputs
}

var randomID = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

// described spells a state for comparing. The ids that an earlier state has stay, so that a replacement shows, and
// each new one gives way to the address of its object.
func described(t *testing.T, state, earlier string) string {
	objects, outputs := parseStored(t, state)
	lines, owners := []string{"outputs " + string(outputs)}, map[string]string{}
	for _, o := range objects {
		lines, owners[o.id] = append(lines, fmt.Sprintf("%s %s %s", o.address, o.provider, o.Attributes)), o.address
	}
	slices.Sort(lines)
	return randomID.ReplaceAllStringFunc(strings.Join(lines, "\n")+"\n", func(id string) string {
		if strings.Contains(earlier, id) {
			return id
		}
		return "new " + owners[id]
	})
}

// storedWaits returns what the engine has recorded each resource to wait for, directly or not.
func storedWaits(t *testing.T, state string) map[synth.Wait]bool {
	objects, _ := parseStored(t, state)
	waits := map[synth.Wait]bool{}
	for _, o := range objects {
		for _, dependency := range o.Dependencies {
			waits[synth.Wait{Waiter: instanceKey.ReplaceAllString(o.address, ""), Object: dependency}] = true
		}
	}
	return waits
}
