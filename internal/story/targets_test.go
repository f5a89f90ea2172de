package story

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfknot/tfknot/internal/result"
)

func TestWhereAProviderDeploys(t *testing.T) {
	settings := func(text string) (s result.Settings) {
		if err := json.Unmarshal([]byte(text), &s); err != nil {
			t.Fatal(err)
		}
		return s
	}
	in := func(regions ...string) (users []*result.Binding) {
		for _, region := range regions {
			if users = append(users, &result.Binding{}); region != "" {
				users[len(users)-1].Region = &region
			}
		}
		return users
	}
	partlyRead := &result.Root{Common: result.Common{Unread: []string{"module.m"}}}
	for name, c := range map[string]struct {
		provider result.Provider
		want     map[Place]int
	}{
		"no settings": {result.Provider{Source: "hashicorp/random", Users: in("")}, nil},
		"none shown":  {result.Provider{Source: "fastly/fastly", Users: in("")}, map[Place]int{{"fastly", "", ""}: 1}},
		"no region":   {result.Provider{Source: "hashicorp/azurerm", Users: in("")}, map[Place]int{{"azurerm", "?", ""}: 1}},
		"unused":      {result.Provider{Source: "hashicorp/aws", Settings: settings(`{"profile": "dev"}`)}, map[Place]int{{"aws", "profile dev", "?"}: 0}},
		"a role that is not known outweighs a profile": {
			result.Provider{Source: "hashicorp/aws", Settings: settings(`{"profile": "dev", "assume_role.role_arn": null}`)}, map[Place]int{{"aws", "?", "?"}: 0},
		},
		"the last of a chain of roles, and regions of their own": {
			result.Provider{
				Source: "hashicorp/aws", Users: in("a", "a", "b", ""),
				Settings: settings(`{"region": "a", "assume_role.role_arn": ["arn:aws:iam::1:role/x", "arn:aws:iam::2:role/y"]}`),
			},
			map[Place]int{{"aws", "2", "a"}: 2, {"aws", "2", "b"}: 1, {"aws", "2", "?"}: 1},
		},
		"for_each": {
			result.Provider{Source: "hashicorp/aws", Users: in("a", ""), Instances: []result.ProviderInstance{
				{Settings: settings(`{"region": "a"}`)}, {Settings: settings(`{"region": "b"}`)},
			}},
			map[Place]int{{"aws", "?", "a"}: 2, {"aws", "?", "b"}: 1},
		},
	} {
		if diff := cmp.Diff(c.want, deploysTo(partlyRead, &c.provider)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
	if got := deploysTo(&result.Root{}, &result.Provider{Source: "hashicorp/aws"}); len(got) > 0 {
		t.Errorf("a provider that nothing uses deploys to %v", got)
	}
}

func TestProvidersAreCutWithACount(t *testing.T) {
	all := Providers{{Provider: "aws", Known: []string{"eu-west-1", "us-east-1"}}, {Provider: "fastly"}, {Provider: "github"}}
	for width, want := range map[int]string{
		40: "aws eu-west-1 us-east-1, fastly, github", 30: "aws 2 regions, fastly, github", 24: "aws 2 regions, fastly +1",
		16: "aws 2 regions +2", 9: "aws +2", 3: "+3",
	} {
		if got := all.Within(width); got != want {
			t.Errorf("in %d columns: got %q, want %q", width, got, want)
		}
	}
}

func TestAKnownRegionDoesNotStandForThoseThatAreNot(t *testing.T) {
	aws := &result.Provider{Source: "hashicorp/aws", Users: []*result.Binding{{Region: new("us-east-1")}, {}}}
	stage := result.Planned{Root: &result.Root{}, Wiring: &result.Wiring{Providers: []*result.Provider{aws}}}
	if got := providersOf(stage).Within(40); got != "aws us-east-1 and ?" {
		t.Error(got)
	}
}
