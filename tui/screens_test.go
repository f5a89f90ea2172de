package tui

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/check"
	"github.com/tfknot/tfknot/internal/check/checktest"
	"github.com/tfknot/tfknot/internal/engineio"
	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/internal/testkit"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

func TestGoldenScreens(t *testing.T) {
	root := checktest.Open(example, check.Options{})
	for _, size := range [][2]int{{80, 24}, {160, 50}, {50, 14}} {
		var got strings.Builder
		for _, keys := range []string{
			"", "n", "n x", "n f", "n a", "2", "2 c", "2 down enter", "2 t down", "/ subnet", "/ eip enter w vpc enter", "3", "3 down", "2 ?",
		} {
			got.WriteString(drive(root, size[0], size[1], Session{}).snapshot(keys))
		}
		testkit.Golden(t, fmt.Sprintf("testdata/screens-%dx%d.golden", size[0], size[1]), got.String())
	}
}

func withError(t testing.TB, name string) *query.Subject {
	dir := filepath.Join(cases, "apply", name)
	log, err := engineio.ReadLogFile(nil, filepath.Join(dir, "terraform.error.txt"))
	testkit.Must(t, err)
	return checktest.Open(dir, check.Options{Stateful: check.Stateful{Log: log}})
}

// Whatever is pressed, clicked, resized or reloaded, the screen has exactly the terminal's size and holds no secret.
// The keys that write files, start programs or touch the clipboard are left to the tests in a terminal.
var harmlessKeys = strings.Fields("up down down down left right enter enter enter esc esc tab shift+tab space home end " +
	"pgup pgdown backspace 1 2 2 2 3 / ? ! [ ] + - a c d f g i m n N o p s t v w W x z H J K L")

func TestAnyInputAtAnySize(t *testing.T) {
	roots := []*query.Subject{
		checktest.Open(shop, check.Options{}),
		withError(t, "awkward-keys-cycle"),
		withError(t, "orphan-in-module-cycle"),
		checktest.Open(flat, check.Options{}),
		checktest.Open(configuration(t, ""), check.Options{}),
		checktest.Open(configuration(t, `resource "a" "b" { c = `), check.Options{}),
		checktest.Open(configuration(t, "locals {\n  日本語 = local.é # \x1b[2J\n  é = [local.日本語, local.gone]\n}\nmodule \"m\" {\n  source = \"a/b/c\"\n  x = module.m.y\n}\n"), check.Options{}),
	}
	for _, name := range []string{
		"rules/module-nested-cycle", "rules/module-depends-on-itself-cycle", "rules/self-reference-acyclic", "rules/json-syntax-cycle",
		"field/eks-kubernetes-provider", "providers/aliases-through-module", "providers/cluster-feeds-providers", "providers/for-each-shared",
	} {
		roots = append(roots, checktest.Open(filepath.Join(cases, name), check.Options{}))
	}
	sizes := []int{1, 1, 2, 3, 5, 8, 13, 24, 40, 61, 80, 150}
	steps := 600
	if os.Getenv("LONG") != "" {
		steps = 30000
	}
	for seed, root := range roots {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		d := drive(root, 80, 24, Session{ASCII: seed%2 == 1})
		for range steps {
			switch roll := random.IntN(100); {
			case roll < 5:
				d.send(tea.WindowSizeMsg{Width: sizes[random.IntN(len(sizes))], Height: sizes[random.IntN(len(sizes)-3)]})
			case roll < 6:
				d.reload([]*query.Subject{root, roots[random.IntN(len(roots))]}[random.IntN(2)])
			case roll < 20 && d.height > 1:
				button := []tea.MouseButton{tea.MouseButtonLeft, tea.MouseButtonWheelUp, tea.MouseButtonWheelDown}[random.IntN(3)]
				d.send(tea.MouseMsg{X: random.IntN(d.width), Y: random.IntN(d.height - 1), Button: button, Action: tea.MouseAction(random.IntN(3))})
			default:
				d.send(keyMsg(harmlessKeys[random.IntN(len(harmlessKeys))]))
			}
			d.fillsWindow(t)
			if strings.Contains(d.View(), "hunter2") || strings.Contains(d.View(), "\x1b[2J") {
				t.Fatalf("root %d shows what it must not:\n%q", seed, d.View())
			}
		}
	}
}

func TestASCIIDrawsNothingElse(t *testing.T) {
	root := checktest.Open(shop, check.Options{})
	for _, keys := range []string{"", "x", "f", "f a", "end", "2", "2 enter", "2 enter enter", "2 ? end", "2 ?", "3", "w"} {
		if screen := drive(root, 70, 24, Session{ASCII: true}).keys(keys).screen(); strings.ContainsFunc(screen, func(r rune) bool { return r > 127 }) {
			t.Errorf("after %q:\n%s", keys, screen)
		}
	}
}

func TestColoursReadOnLightAndDark(t *testing.T) {
	for _, c := range []canvas.Color{red, orange, gold, green, olive, teal, blue, purple, pink, grey} {
		r, g, b, _ := ansi.IndexedColor(c).RGBA()
		linear := func(v uint32) float64 { return math.Pow((float64(v)/0xffff+0.055)/1.055, 2.4) }
		luminance := 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b)
		if onWhite, onBlack := 1.05/(luminance+0.05), (luminance+0.05)/0.05; onWhite < 3 || onBlack < 4.5 {
			t.Errorf("colour %d has a contrast of %.1f on white and %.1f on black", c, onWhite, onBlack)
		}
	}
}

func TestOpensOnTheGraphWithoutACycle(t *testing.T) {
	// These modules feed each other on separate lanes, which folds into a loop that is no cycle.
	d := drive(checktest.Open(cases+"/rules/module-separate-lanes-acyclic", check.Options{}), 100, 30, Session{})
	d.shows(t, "[2 Graph]", "no cycles", "▲", "▼")
	if strings.ContainsAny(d.screen(), "①━") {
		t.Errorf("a loop of folded modules is drawn as a cycle:\n%s", d.screen())
	}
}

func TestSearchTakesANameFromAnError(t *testing.T) {
	root := checktest.Open(shop, check.Options{})
	for pasted, want := range map[string]string{
		"module.network.var.app_address (expand, input),": "module.network.var.app_address",
		`provider["registry.terraform.io/hashicorp/aws"]`: "provider.aws",
		"module.network (close)":                          "module.network",
		`module.app.aws_instance.web["a"] (destroy)`:      "module.app.aws_instance.web",
		"r53shop": "module.network.aws_route53_record.shop",
	} {
		d := drive(root, 80, 24, Session{})
		d.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(pasted), Paste: true})
		if d.keys("enter"); d.at.graph.selected != want || !d.graph.scene.shows(want) {
			t.Errorf("%s selected %q:\n%s", pasted, d.at.graph.selected, d.screen())
		}
	}
}

func TestWhatIfShowsTheLoopThatIsLeft(t *testing.T) {
	dir := configuration(t, "locals {\n  a = [local.b, local.c]\n  b = local.a\n  c = local.a\n}\n")
	d := drive(checktest.Open(dir, check.Options{}), 100, 60, Session{}).keys("x")
	d.shows(t, "2 of 3 members are still in a cycle", "What if")
	d.keys("down down x").shows(t, "Without 2 steps, the cycle is gone")
	if d.keys("esc"); strings.Contains(d.screen(), "What if") {
		t.Errorf("esc left the cuts:\n%s", d.screen())
	}
}

func TestFoldedStepsOpenAndMembersSayWhyTheyAreCaught(t *testing.T) {
	d := drive(checktest.Open(shop, check.Options{}), 100, 40, Session{})
	d.keys("m route53 enter").shows(t, "ends up waiting for itself", "closes the loop")

	d = drive(checktest.Open(cases+"/rules/module-nested-cycle", check.Options{}), 100, 60, Session{})
	var steps []result.Step
	for _, name := range strings.Split("abcdefgh", "") {
		steps = append(steps, result.Step{From: name, Subject: "var." + name, To: "z", Phrase: "is passed on", Relay: true})
	}
	d.doc.cycles[0].Loop = steps
	d.keys("home").shows(t, "enter unfold")
	d.keys("enter").shows(t, "var.d", "enter fold")
}

func TestBackAndForward(t *testing.T) {
	d := drive(checktest.Open(shop, check.Options{}), 80, 24, Session{}).keys("down")
	start := d.screen()
	d.keys("/ vpc enter").shows(t, "root › module.network")
	if d.keys("["); !strings.HasPrefix(d.screen(), start[:strings.LastIndexByte(start, '\n')]) {
		t.Errorf("back led to:\n%s", d.screen())
	}
	d.keys("]").shows(t, "root › module.network")
}

func TestTheMouse(t *testing.T) {
	d := drive(checktest.Open(shop, check.Options{}), 120, 40, Session{})
	d.clickOn(t, "2 Graph")
	d.clickOn(t, "module.network 3")
	d.clickOn(t, "module.network 3")
	d.shows(t, "root › module.network")
	d.clickOn(t, "aws_s3_bucket.logs")
	d.clickOn(t, "? help")
	if d.shows(t, "Everywhere"); d.at.graph.selected != "aws_s3_bucket.logs" {
		t.Errorf("selected %q", d.at.graph.selected)
	}
}

func TestArrowKeysReachEveryBox(t *testing.T) {
	d := drive(checktest.Open(shop, check.Options{}), 80, 24, Session{}).keys("2").as(asBoxes).keys("v space")
	s := d.boxes(t)
	reached := []int{0}
	for i := 0; i < len(reached); i++ {
		for _, way := range [][2]int{{0, 1}, {0, -1}, {1, 0}, {-1, 0}} {
			if next := s.toward(reached[i], way[0], way[1]); !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	if len(reached) != len(s.Boxes) || len(reached) < 8 {
		t.Errorf("reached %d of %d boxes", len(reached), len(s.Boxes))
	}
}

func TestALargeLevelSaysWhatIsHidden(t *testing.T) {
	var text strings.Builder
	for i := range 100 {
		fmt.Fprintf(&text, "resource \"a_b\" \"r%d\" {\n  c = a_b.r%d.id\n}\n", i+1, i)
	}
	d := drive(checktest.Open(configuration(t, text.String()), check.Options{}), 100, 30, Session{}).keys("/ r50 enter s")
	d.shows(t, "more are in the matrix", "▸a_b.r50")
	d.keys("enter d +").shows(t, "Upstream of a_b.r50 · depth 2")
	if boxes := d.boxes(t).Boxes; len(boxes) != 3 {
		t.Errorf("drew %d boxes", len(boxes))
	}
}

func TestDestroysAreDrawnApart(t *testing.T) {
	d := drive(withError(t, "reversed-dependency-cycle"), 120, 40, Session{})
	d.shows(t, "(destroy)", "Fix 1")
	d.keys("2").shows(t, "(destroy) ╏")
}

func TestEditorCommand(t *testing.T) {
	place := &graph.Range{File: "/my dir/main.tf", Line: 9, Column: 3}
	for editor, want := range map[string]string{
		"nvim":                    "nvim|+9|/my dir/main.tf",
		"code --wait":             "code|--wait|--goto|/my dir/main.tf:9:3",
		`"/my tools/subl" -w`:     "/my tools/subl|-w|/my dir/main.tf:9:3",
		"emacsclient -t -a 'x y'": "emacsclient|-t|-a|x y|+9|/my dir/main.tf",
	} {
		if got, err := editorCommand(editor, place); err != nil || strings.Join(got, "|") != want {
			t.Errorf("%s: got %q, %v", editor, got, err)
		}
	}
}

func TestAVeryLongLoopUnfoldsInStretches(t *testing.T) {
	var text strings.Builder
	for i := range 200 {
		fmt.Fprintf(&text, "resource \"a_b\" \"r%d\" {\n  c = a_b.r%d.id\n}\n", i, (i+1)%200)
	}
	d := drive(checktest.Open(configuration(t, text.String()), check.Options{}), 100, 40, Session{})
	d.keys(strings.Repeat("down ", stepsAtOnce)).shows(t, "155 more steps")
	d.keys("enter "+strings.Repeat("down ", stepsAtOnce)).shows(t, "115 more steps")
}

func TestAReloadKeepsThePlaceInACycleThatGainsAMember(t *testing.T) {
	const two = "locals {\n  a = local.b\n  b = local.a\n  x = local.y\n  y = %s\n  z = local.x\n}\n"
	d := drive(checktest.Open(configuration(t, fmt.Sprintf(two, "local.x")), check.Options{}), 100, 40, Session{}).keys("n")
	d.reload(checktest.Open(configuration(t, fmt.Sprintf(two, "local.z")), check.Options{}))
	d.shows(t, "Cycle 2 of 2", "local.z", "Reloaded.")
}

func TestStrayTypingCancelsTheQuestion(t *testing.T) {
	d := drive(checktest.Open(shop, check.Options{}), 80, 24, Session{}).keys("a")
	d.shows(t, "Apply this fix?", "-  depends_on = [module.network]")
	if d.keys("s"); d.dialog != nil {
		t.Errorf("the question stayed:\n%s", d.screen())
	}
}

func TestFromAResourceToItsProviderAndRoute(t *testing.T) {
	d := drive(checktest.Open(example, check.Options{}), 120, 30, Session{}).keys("/ replication enter p")
	d.shows(t, "[3 Providers]", "provider.aws.backup", `region = "eu-north-1"`, "module.database passed as aws.backup")
	if key := d.visit.screen().current().key; key != "module.database.aws_db_instance_automated_backups_replication.orders" {
		t.Errorf("the cursor is on %q", key)
	}
}

func TestFindingsOpenLikeCycles(t *testing.T) {
	d := drive(checktest.Open(cases+"/providers/cluster-feeds-providers", check.Options{}), 100, 50, Session{})
	d.shows(t, "[2 Graph]", "3 provider findings")
	d.keys("1").shows(t, "provider-from-resource", "╭── provider.helm", "What to do")
	d.keys("3 down enter down enter").shows(t, "[1 Cycles]", "╭── provider.helm")
}

func TestTheReasonForCareComesBeforeTheDiff(t *testing.T) {
	screen := drive(checktest.Open(platform, check.Options{}), 160, 50, Session{}).keys("f").screen()
	before, _, hasDiff := strings.Cut(screen, "-  depends_on")
	if !hasDiff || !strings.Contains(before, "no longer waits") {
		t.Error(screen)
	}
}

func TestTheFirstPageNamesTheKeyForMoreRisks(t *testing.T) {
	screen := drive(checktest.Open(platform, check.Options{}), 160, 50, Session{}).screen()
	if !strings.Contains(screen, "Press f to") || strings.Contains(screen, "tfknot fix") {
		t.Error(screen)
	}
}

func TestNamesInOneModuleDropItsPath(t *testing.T) {
	dir := testkit.Write(t, t.TempDir(), map[string]string{
		"main.tf":      `module "site" { source = "./site" }`,
		"site/main.tf": "resource \"aws_instance\" \"web\" {\n  depends_on = [aws_eip.web]\n}\nresource \"aws_eip\" \"web\" {\n  instance = aws_instance.web.id\n}",
	})
	d := drive(checktest.Open(dir, check.Options{}), 80, 24, Session{})
	d.shows(t, "in module.site, aws_eip.web and", "back to aws_eip.web", "the instance of aws_eip.web")
	d.keys("g").shows(t, "[2 Graph]", "module.site.aws_eip.web")
}
