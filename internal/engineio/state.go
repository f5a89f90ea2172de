package engineio

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/tfknot/tfknot/internal/workspace"
)

// stateVersion is the format that both engines have written since Terraform 0.12.
const stateVersion = 4

const pullAdvice = "write the raw state with `terraform state pull > state.json` (or with `tofu` or `terragrunt`)"

// State is what the state remembers of each object.
type State struct {
	// Objects are in the file's order.
	Objects []Object
	// values is decoded when it is first needed, since few checks need any. It may be nil.
	values func() map[Address]json.RawMessage
}

// Object is the current object of a resource instance, or a deposed one.
type Object struct {
	Address Address
	// Deposed is the key of an object that was replaced and not yet destroyed, else empty.
	Deposed  string
	Provider Provider
	// Dependencies are all that the object reached, directly or not, when it was last applied.
	Dependencies []Block
	// CreateBeforeDestroy is the flag as last applied, whether set or inherited.
	CreateBeforeDestroy bool
	Tainted             bool
}

type stateFile struct {
	Version       *int    `json:"version"`
	FormatVersion present `json:"format_version"`
	PlannedValues present `json:"planned_values"`
	EncryptedData present `json:"encrypted_data"`
	Backend       present `json:"backend"`
	Resources     []struct {
		Module    Module `json:"module"`
		Mode      Mode   `json:"mode"`
		Type      string `json:"type"`
		Name      string `json:"name"`
		Provider  string `json:"provider"`
		Instances []struct {
			Key     jsonKey `json:"index_key"`
			Status  string  `json:"status"`
			Deposed string  `json:"deposed"`
			// Provider is here, and not on the resource, under OpenTofu's provider for_each.
			Provider            string  `json:"provider"`
			Dependencies        []Block `json:"dependencies"`
			CreateBeforeDestroy bool    `json:"create_before_destroy"`
		} `json:"instances"`
	} `json:"resources"`
}

// ReadState reads raw state, as `state pull` prints it. For any other file
// that an engine writes, the error gives the command that makes the right one.
func ReadState(machine *workspace.Machine, path string) (*State, error) {
	data, err := readFile(machine, path)
	if err != nil {
		return nil, err
	}
	return parseState(path, data)
}

// ErrEmpty is wrapped by the error for a file with nothing in it. An engine
// leaves an empty terraform.tfstate behind when it moves state to a backend.
var ErrEmpty = errors.New("is empty")

func parseState(name string, data []byte) (*State, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, fmt.Errorf("%s %w; %s", name, ErrEmpty, pullAdvice)
	}
	if isBinaryPlan(data) {
		return nil, fmt.Errorf("%s is a saved plan, not state; %s", name, pullAdvice)
	}
	var file stateFile
	err := json.Unmarshal(data, &file)
	switch {
	case bool(file.EncryptedData):
		return nil, fmt.Errorf("%s is encrypted; write a readable copy with `tofu state pull > state.json`, and delete it afterwards", name)
	case bool(file.PlannedValues):
		return nil, fmt.Errorf("%s is a plan, not state; pass it as --plan, and %s", name, pullAdvice)
	case bool(file.FormatVersion):
		return nil, fmt.Errorf("%s is `show -json` output, which leaves out create_before_destroy and provider aliases; %s", name, pullAdvice)
	case bool(file.Backend):
		return nil, fmt.Errorf("%s holds the backend's settings, not the state; %s", name, pullAdvice)
	case file.Version != nil && *file.Version != stateVersion && *file.Version != 0:
		return nil, fmt.Errorf("%s has state format %d, and tfknot reads format %d, which Terraform 0.12 and later and OpenTofu write", name, *file.Version, stateVersion)
	case err != nil:
		return nil, fmt.Errorf("%w; %s", badJSON(name, data, err), pullAdvice)
	case file.Version == nil || *file.Version == 0:
		return nil, fmt.Errorf("%s is not state, as it has no version; %s", name, pullAdvice)
	}

	state := &State{values: sync.OnceValue(func() map[Address]json.RawMessage { return readValues(data) })}
	providers := map[string]Provider{}
	for i, r := range file.Resources {
		if r.Mode == "" || r.Type == "" || r.Name == "" {
			return nil, fmt.Errorf("%s: resource %d has no mode, type or name", name, i+1)
		}
		for _, in := range r.Instances {
			address := Address{Module: r.Module, Mode: r.Mode, Type: r.Type, Name: r.Name, Key: Key(in.Key)}
			text := cmp.Or(in.Provider, r.Provider)
			provider, ok := providers[text]
			if !ok {
				if provider, ok = ParseProvider(text); !ok {
					return nil, fmt.Errorf("%s: the provider of %q is not a provider's address", name, address)
				}
				providers[text] = provider
			}
			state.Objects = append(state.Objects, Object{
				Address:             address,
				Deposed:             in.Deposed,
				Provider:            provider,
				Dependencies:        in.Dependencies,
				CreateBeforeDestroy: in.CreateBeforeDestroy,
				Tainted:             in.Status == "tainted",
			})
		}
	}
	return state, nil
}
