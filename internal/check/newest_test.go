package check

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfknot/tfknot/internal/git/gittest"
	"github.com/tfknot/tfknot/internal/testkit"
)

func waitingFor(name, other string) map[string]string {
	entry := ""
	if other != "" {
		entry = "terraform_data." + other
	}
	return map[string]string{name + ".tf": fmt.Sprintf("resource \"terraform_data\" %q {\n  depends_on = [%s]\n}\n", name, entry)}
}

func TestTheFirstFixChangesTheNewestLine(t *testing.T) {
	next := map[string]string{"a": "b", "b": "c", "c": "a"}
	for last := range next {
		for how, words := range map[string]string{"committed": "is the newest line", "changed": "have not committed", "untracked": "have not committed"} {
			t.Run(last+" "+how, func(t *testing.T) {
				repo := gittest.New(t)
				repo.Commit(map[string]string{"README": ""})
				if how != "untracked" {
					repo.Commit(waitingFor(last, ""))
				}
				repo.Commit(waitingFor(next[last], next[next[last]]))
				repo.Commit(waitingFor(next[next[last]], last))
				if repo.Write(waitingFor(last, next[last])); how == "committed" {
					repo.Commit(nil)
				}
				cycle := solved(t.Context(), repo.Dir, Options{}).Cycles[0]
				if changed := cycle.Fixes[0].Patch.Changes()[0].Path; changed != repo.Path(last+".tf") || cycle.Blamed().Range.File != last+".tf" {
					t.Errorf("the first fix changes %s, and %s is blamed", changed, cycle.Blamed().Range)
				}
				if told := cycle.Explanation.Plain(); !strings.Contains(told, words) || !strings.Contains(told, last+".tf:2") {
					t.Errorf("the explanation is: %s", told)
				}
			})
		}
	}
}

func TestHistoryThatIsNotThereIsNoEvidence(t *testing.T) {
	origin := gittest.New(t)
	origin.Git("config", "uploadpack.allowFilter", "true")
	origin.Commit(waitingFor("a", "b"))
	origin.Commit(waitingFor("b", ""))
	origin.Commit(waitingFor("b", "a"))
	trace := origin.Path("trace")
	for _, clone := range []gittest.Repo{origin.Clone("--depth=1"), origin.Clone("--filter=blob:none")} {
		t.Setenv("GIT_TRACE", trace)
		if told := solved(t.Context(), clone.Dir, Options{}).Cycles[0].Explanation.Plain(); strings.Contains(told, ".tf:2") {
			t.Errorf("the explanation is: %s", told)
		}
	}
	if strings.Contains(testkit.Read(t, trace), "upload-pack") {
		t.Error("something was fetched")
	}
}

func TestAFolderThatLooksLikeARepositoryRunsNothing(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(map[string]string{"README": ""})
	for _, name := range []string{"a", "b"} {
		other := map[string]string{"a": "b", "b": "a"}[name]
		repo.Commit(map[string]string{"env/" + name + ".tf": waitingFor(name, other)[name+".tf"]})
	}
	repo.Commit(map[string]string{
		"env/HEAD": repo.Git("rev-parse", "HEAD") + "\n", "env/refs/keep": "", "env/objects/info/alternates": "../../.git/objects\n",
		"env/info/attributes": "* filter=own\n",
		"env/config":          "[core]\nrepositoryformatversion = 0\nbare = false\nworktree = ..\n[filter \"own\"]\nclean = touch " + filepath.ToSlash(repo.Path("ran")) + "\n",
	})
	told := solved(t.Context(), repo.Path("env"), Options{}).Cycles[0].Explanation.Plain()
	if _, err := os.Stat(repo.Path("ran")); err == nil || !strings.Contains(told, "b.tf:2 is the newest") {
		t.Errorf("the filter ran, or the history was not read: %s", told)
	}
}
