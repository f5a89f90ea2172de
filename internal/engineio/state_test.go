package engineio

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
)

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func recorded(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(cases, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

const sampleState = `{"version": 4, "resources": [
 {"module": "module.m[\"eu\"]", "mode": "managed", "type": "a", "name": "b", "instances": [
  {"index_key": "${x} \"y\"", "provider": "provider[\"registry.opentofu.org/hashicorp/aws\"].site[\"north\"]",
   "status": "tainted", "attributes": {"password": "hunter2"}, "dependencies": ["a.c"], "create_before_destroy": true}]},
 {"mode": "data", "type": "a", "name": "c", "provider": "module.old.provider.aws", "instances": [{"index_key": 2, "deposed": "1a2b3c4d"}]}]}`

func TestReadState(t *testing.T) {
	want := &State{Objects: []Object{{
		Address:      Address{Module: `module.m["eu"]`, Mode: Managed, Type: "a", Name: "b", Key: `["$${x} \"y\""]`},
		Provider:     Provider{Source: "hashicorp/aws", Alias: "site", Key: `["north"]`},
		Dependencies: []Block{"a.c"}, CreateBeforeDestroy: true, Tainted: true,
	}, {
		Address:  Address{Mode: Data, Type: "a", Name: "c", Key: "[2]"},
		Provider: Provider{Module: "module.old", Source: "aws"},
		Deposed:  "1a2b3c4d",
	}}}
	for _, text := range []string{sampleState, "\uFEFF" + sampleState, utf16(sampleState, unicode.LittleEndian)} {
		got, err := ReadState(nil, write(t, text))
		if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(State{})); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
}

func TestAttribute(t *testing.T) {
	state, err := ReadState(nil, write(t, sampleState))
	if err != nil {
		t.Fatal(err)
	}
	instances := state.Instances("module.m.a.b")
	if len(instances) != 1 || len(state.Instances("data.a.c")) != 0 {
		t.Fatalf("got %v, or a deposed object", instances)
	}
	if value, ok := state.Attribute(instances[0], "password"); !ok || value.AsString() != "hunter2" {
		t.Errorf("got %#v", value)
	}
	if value, ok := state.Attribute(instances[0], "absent"); ok {
		t.Errorf("got %#v", value)
	}
}

func TestReadPlan(t *testing.T) {
	plan, err := ReadPlan(nil, write(t, utf16(recorded(t, "moved-into-own-dependency-cycle/tofu.plan.json"), unicode.LittleEndian)))
	if err != nil {
		t.Fatal(err)
	}
	if c := plan.Changes[1]; c.Address.String() != "terraform_data.server[1]" || c.Previous.String() != "terraform_data.replica[0]" || c.Op != DeleteThenCreate {
		t.Errorf("got %+v", c)
	}
	if o := plan.Prior.Objects[1]; o.Address != plan.Changes[1].Address || !cmp.Equal(o.Dependencies, []Block{"terraform_data.server"}) {
		t.Errorf("got %+v", o)
	}
	plan, err = ReadPlan(nil, cases+"/action-before-create-cycle/terraform.plan.json")
	if err != nil || len(plan.Invocations) != 1 || !plan.Invocations[0].Before || plan.Invocations[0].TriggeredBy.Name != "server" {
		t.Errorf("got %+v, %v", plan, err)
	}
}

func TestTheWrongFileGetsTheRightCommand(t *testing.T) {
	state := func(path string) error { _, err := ReadState(nil, path); return err }
	plan := func(path string) error { _, err := ReadPlan(nil, path); return err }
	const shown = `{"format_version": "1.0", "values": {"password": "hunter2"}}`
	for _, tt := range []struct {
		read       func(string) error
		text, want string
	}{
		{state, "", "is empty; write the raw state with `terraform state pull"},
		{state, shown, "is `show -json` output"},
		{state, recorded(t, "forget-cycle/tofu.plan.json"), "pass it as --plan"},
		{state, "PK\x03\x04", "is a saved plan"},
		{state, `{"serial": 1, "encrypted_data": "hunter2"}`, "is encrypted"},
		{state, `{"version": 3, "backend": {"password": "hunter2"}}`, "backend's settings"},
		{state, `{"version": 3, "modules": []}`, "has state format 3"},
		{state, `{"version": 5, "resources": 1}`, "has state format 5"},
		{state, `{"name": "x"}`, "is not state"},
		{state, `["hunter2"]`, "not JSON that an engine wrote"},
		{state, sampleState[:200], "file:3: the JSON ends too early"},
		{state, "{\n\"password\": hunter2}", "file:2: this is not valid JSON"},
		{state, "{\"version\": 4,\n\"resources\": \"hunter2\"}", "file:2: resources has the wrong type"},
		{plan, "PK\x03\x04", "is a binary plan; convert it with `terraform show -json "},
		{plan, sampleState[:1] + `"lineage": "x",` + sampleState[1:], "pass it as --state"},
		{plan, shown, "is not a plan"},
		{plan, recorded(t, "awkward-keys-cycle/tofu.stream.jsonl"), "the log that `plan -json` prints"},
		{plan, `{"format_version": "2.0", "planned_values": {}}`, `has plan format "2.0"`},
	} {
		err := tt.read(write(t, tt.text))
		if err == nil || !strings.Contains(err.Error(), tt.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("want %q, got %v", tt.want, err)
		}
	}
}

func TestAFilePastTheLimitIsNotRead(t *testing.T) {
	path := write(t, "")
	if err := os.Truncate(path, maxInput+1); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadState(nil, path); err == nil || !strings.Contains(err.Error(), "limit of 512 MB") {
		t.Errorf("got %v", err)
	}
}

func TestModulePaths(t *testing.T) {
	m := Module("").Child(Call{"a", StringKey("module.x[1]")}).Child(Call{"b", IntKey(0)})
	if diff := cmp.Diff([]Call{{"a", `["module.x[1]"]`}, {"b", "[0]"}}, m.Calls()); diff != "" || m.Unkeyed() != "module.a.module.b" {
		t.Errorf("%s\n%s", m.Unkeyed(), diff)
	}
}

func FuzzStateAndPlan(f *testing.F) {
	f.Add([]byte(sampleState))
	f.Add([]byte(recorded(f, "action-before-create-cycle/terraform.plan.json")))
	f.Fuzz(func(t *testing.T, data []byte) {
		state, stateErr := parseState("file", data)
		plan, planErr := parsePlan("file", data)
		if (state == nil) == (stateErr == nil) || (plan == nil) == (planErr == nil) {
			t.Error("want a result or an error")
		}
	})
}
