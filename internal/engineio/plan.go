package engineio

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/tfknot/tfknot/internal/workspace"
)

const planAdvice = "write a plan with `terraform plan -out=tfplan; terraform show -json tfplan > plan.json` (or with `tofu` or `terragrunt`), which works even when the plan ends in a cycle"

// Op is what a plan does to one object.
type Op string

// The operations. All but Replace are a plan's actions, joined by commas.
const (
	NoOp             Op = "no-op"
	Create           Op = "create"
	Read             Op = "read"
	Update           Op = "update"
	Delete           Op = "delete"
	DeleteThenCreate Op = "delete,create"
	CreateThenDelete Op = "create,delete"
	ForgetOnly       Op = "forget"
	CreateThenForget Op = "create,forget"
	ForgetThenCreate Op = "forget,create"
	// Replace is a replacement whose order is not given.
	Replace Op = "replace"
)

// Change is the planned change of one object.
type Change struct {
	Address Address
	// Previous is where the state has the object: Address, unless it is moved.
	Previous Address
	Deposed  string
	Op       Op
	// Reason is the engine's word for why, such as replace_because_tainted. It may be empty.
	Reason string
	// Difference is nil unless the change was read from a plan as JSON.
	*Difference
}

// Replaces reports whether an operation puts a new object in the place of an old one.
func (op Op) Replaces() bool { return op == Replace || strings.Contains(string(op), ",") }

// Invocation is a planned run of an action on behalf of a resource instance.
type Invocation struct {
	Action      Address
	TriggeredBy Address
	// Before is false if the action runs after the resource's change.
	Before bool
}

// Plan is what a plan does, without its values.
type Plan struct {
	// Version is that of the engine that made the plan.
	Version     string
	Changes     []Change
	Invocations []Invocation
	// Prior is the state after refresh and moves. Its dependencies are merged with the
	// configuration's. It has no create_before_destroy flags, and its providers have no alias or module.
	Prior State
	// Errored is true if planning stopped early, so that changes are missing.
	Errored bool

	variables map[string]givenVariable
}

type planFile struct {
	FormatVersion string  `json:"format_version"`
	Version       string  `json:"terraform_version"`
	Lineage       present `json:"lineage"`
	EncryptedData present `json:"encrypted_data"`
	PlannedValues present `json:"planned_values"`
	Errored       bool    `json:"errored"`
	Changes       []struct {
		Address  string        `json:"address"`
		Previous string        `json:"previous_address"`
		Deposed  string        `json:"deposed"`
		Reason   string        `json:"action_reason"`
		Change   plannedChange `json:"change"`
	} `json:"resource_changes"`
	Variables   map[string]givenVariable `json:"variables"`
	Invocations []struct {
		Address string `json:"address"`
		Trigger struct {
			Resource string `json:"triggering_resource_address"`
			Event    string `json:"action_trigger_event"`
		} `json:"lifecycle_action_trigger"`
	} `json:"action_invocations"`
	Prior struct {
		Values struct {
			Root priorModule `json:"root_module"`
		} `json:"values"`
	} `json:"prior_state"`
}

type priorModule struct {
	Address   Module `json:"address"`
	Resources []struct {
		Mode      Mode    `json:"mode"`
		Type      string  `json:"type"`
		Name      string  `json:"name"`
		Key       jsonKey `json:"index"`
		Deposed   string  `json:"deposed_key"`
		Provider  string  `json:"provider_name"`
		DependsOn []Block `json:"depends_on"`
		Tainted   bool    `json:"tainted"`
	} `json:"resources"`
	Children []priorModule `json:"child_modules"`
}

// ReadPlan reads a saved plan as `show -json` prints it. For any other file
// that an engine writes, the error gives the command that makes the right one.
func ReadPlan(machine *workspace.Machine, path string) (*Plan, error) {
	data, err := readFile(machine, path)
	if err != nil {
		return nil, err
	}
	return parsePlan(path, data)
}

func parsePlan(name string, data []byte) (*Plan, error) {
	show := "show -json " + shellescape.Quote(name) + " > plan.json"
	firstLine, _, _ := bytes.Cut(data[:min(len(data), 1024)], []byte("\n"))
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		return nil, fmt.Errorf("%s %w; %s", name, ErrEmpty, planAdvice)
	case isBinaryPlan(data):
		return nil, fmt.Errorf("%s is a binary plan; convert it with `terraform %s` (or with `tofu`)", name, show)
	case bytes.Contains(firstLine, []byte(`"@level"`)):
		return nil, fmt.Errorf("%s is the log that `plan -json` prints, which `tfknot explain --error` reads; for --plan, %s", name, planAdvice)
	}
	var file planFile
	err := json.Unmarshal(data, &file)
	switch {
	case bool(file.EncryptedData):
		return nil, fmt.Errorf("%s is encrypted; convert it with `tofu %s`", name, show)
	case bool(file.Lineage):
		return nil, fmt.Errorf("%s is state, not a plan; pass it as --state, and %s", name, planAdvice)
	case err != nil:
		return nil, fmt.Errorf("%w; %s", badJSON(name, data, err), planAdvice)
	case file.FormatVersion == "" || !bool(file.PlannedValues) && file.Changes == nil:
		return nil, fmt.Errorf("%s is not a plan, as it has no planned changes; %s", name, planAdvice)
	case !strings.HasPrefix(file.FormatVersion, "0.") && !strings.HasPrefix(file.FormatVersion, "1."):
		return nil, fmt.Errorf("%s has plan format %.10q, and tfknot reads formats up to 1.x", name, file.FormatVersion)
	}

	plan := &Plan{Version: file.Version, Errored: file.Errored, variables: file.Variables}
	for i, c := range file.Changes {
		address, ok := parseAddress(c.Address)
		if !ok {
			return nil, fmt.Errorf("%s: change %d has no valid address", name, i+1)
		}
		previous, moved := parseAddress(c.Previous)
		if !moved {
			previous = address
		}
		op := Op(strings.Join(c.Change.Actions, ","))
		plan.Changes = append(plan.Changes, Change{
			Address: address, Previous: previous, Deposed: c.Deposed, Op: op, Reason: c.Reason, Difference: new(c.Change.difference(op)),
		})
	}
	for _, in := range file.Invocations {
		action, ok := parseAddress(in.Address)
		// An action that is invoked from the command line has no resource, and orders nothing.
		if by, triggered := parseAddress(in.Trigger.Resource); ok && triggered {
			before := strings.HasPrefix(strings.ToLower(in.Trigger.Event), "before")
			plan.Invocations = append(plan.Invocations, Invocation{Action: action, TriggeredBy: by, Before: before})
		}
	}
	file.Prior.Values.Root.addTo(&plan.Prior)
	return plan, nil
}

func (m priorModule) addTo(state *State) {
	for _, r := range m.Resources {
		state.Objects = append(state.Objects, Object{
			Address:      Address{Module: m.Address, Mode: r.Mode, Type: r.Type, Name: r.Name, Key: Key(r.Key)},
			Deposed:      r.Deposed,
			Provider:     Provider{Source: withoutHost(r.Provider)},
			Dependencies: r.DependsOn,
			Tainted:      r.Tainted,
		})
	}
	for _, child := range m.Children {
		child.addTo(state)
	}
}
