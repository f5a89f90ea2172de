package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/address"
	"github.com/tfknot/tfknot/internal/result"
)

// Extent says how much of a graph is drawn.
type Extent string

// The extents. Without one, a sketch is the fullest that stays readable.
const (
	// AllView has a box for every block and value.
	AllView Extent = "all"
	// ModulesView has a box for each module.
	ModulesView Extent = "modules"
	// CyclesView has the members of cycles, and of a large cycle its loops.
	CyclesView Extent = "cycles"
)

// SketchOptions choose what a sketch holds.
type SketchOptions struct {
	View Extent
	// Focus narrows the drawing to the neighbours of an address.
	Focus string
	// Depth is the most arrows between a box and the focus, or with no focus the levels of modules in ModulesView.
	// 0 is the default.
	Depth int
	// Hide folds the nodes of some kinds into the arrows, except for those in a cycle.
	Hide []graph.NodeKind
}

const (
	// readableBoxes and readableArrows are about what one picture holds before it needs a magnifier.
	readableBoxes  = 50
	readableArrows = 45
	// readableRoots is fewer, since roots are joined more loosely, and so need more room.
	readableRoots = 30
	// readableMembers is the largest cycle that is drawn whole. Its members have far more arrows than most.
	readableMembers = 20
	// mostNotes is for how many cycles a sketch says that they are not.
	mostNotes = 6
)

// Sketch is a picture that stands alone, and what the reader should know of what it leaves out.
type Sketch struct {
	Picture
	Atlas *Atlas
	// Centre is the box in focus. It may be nil.
	Centre *Box
	Notes  []string
	// Lists gives, for a box that only lists others, those others. They have no arrow.
	Lists map[*Box][]*Box
	// OfRoots is true for an estate, whose modules are folders.
	OfRoots bool
	hide    []graph.NodeKind
	// narrowed is set when a view was picked because everything would have been too much.
	narrowed Extent
	// shrunk says how a focus was made to fit, if it was.
	shrunk string
}

// EveryModule opens all modules.
func EveryModule(*Module) bool { return true }

// NewSketch chooses what to draw of a root.
func NewSketch(part result.Part, opts SketchOptions) (*Sketch, error) {
	s, root := &Sketch{Atlas: New(part), hide: opts.Hide}, part.Shared()
	if estate, isEstate := part.(*result.Estate); isEstate {
		s.startRoots(estate)
	} else if len(opts.Hide) > 0 {
		s.Notes = append(s.Notes, "Hidden blocks are folded into the arrows.")
	}
	switch {
	case opts.Focus != "":
		return s, s.focus(root, opts)
	case opts.View == AllView:
		s.whole(s.view(Options{Open: EveryModule, Values: true}))
		return s, nil
	case opts.View == CyclesView:
		s.cycles(root)
	case s.OfRoots && opts.View == ModulesView:
		s.roots(max(opts.Depth, 1))
	case s.OfRoots:
		s.roots(opts.Depth)
	case opts.View == ModulesView || opts.Depth > 0:
		s.modules(max(opts.Depth, 1))
	default:
		s.fullest(root)
	}
	s.thin()
	return s, nil
}

func (s *Sketch) view(opts Options) *View {
	opts.Hide = s.hide
	return s.Atlas.View(opts)
}

func (s *Sketch) whole(shown *View) { s.Picture = shown.Picture(shown.Boxes, nil) }

func (s *Sketch) thin() {
	if len(s.Arrows) > readableArrows || (s.OfRoots && len(s.Arrows) > readableRoots) {
		s.Thin()
	}
	if s.Thinned > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("%s left out, where a longer path leads to the same box.", result.Plural(s.Thinned, "arrow is", "arrows are")))
	}
}

const valuesNote = "Variables, locals and outputs are folded into the arrows."

func (s *Sketch) fullest(root *result.Common) {
	if len(root.Graph.All()) <= readableBoxes/2 {
		s.whole(s.view(Options{Open: EveryModule, Values: true}))
		return
	}
	onLoops := slices.DeleteFunc(slices.Clone(root.Graph.All()), func(n *graph.Node) bool { return !s.Atlas.OnLoop(n) })
	switch shown := s.view(Options{Open: EveryModule, Keep: onLoops}); {
	case len(shown.Boxes) <= readableBoxes:
		s.whole(shown)
		s.Notes = append(s.Notes, valuesNote)
	case len(root.Cycles) > 0:
		s.narrowed = CyclesView
		s.cycles(root)
	default:
		s.narrowed = ModulesView
		s.modules(1)
	}
}

func (s *Sketch) cycles(root *result.Common) {
	drawn := func(n *graph.Node) bool {
		number := s.Atlas.CycleOf(n)
		return number > 0 && (s.Atlas.OnLoop(n) || len(root.Cycles[number-1].Members) <= readableMembers)
	}
	members := slices.DeleteFunc(slices.Clone(root.Graph.All()), func(n *graph.Node) bool { return !drawn(n) })
	s.whole(s.view(Options{Open: EveryModule, Only: drawn, Keep: members}))
	for i, c := range root.Cycles {
		if len(c.Members) > readableMembers && i < mostNotes {
			s.Notes = append(s.Notes, fmt.Sprintf("Cycle %d has %d members. Only its shortest loops are drawn.", i+1, len(c.Members)))
		}
	}
}

func (s *Sketch) modules(levels int) {
	opts := Options{Open: func(m *Module) bool { return len(address.Calls(m.Path)) < levels && len(m.Children) > 0 }}
	shown := s.view(opts)
	s.Notes = append(s.Notes, valuesNote)
	if opts.ByFile = len(shown.Boxes) > readableBoxes; opts.ByFile {
		shown = s.view(opts)
		s.Notes = append(s.Notes, "The blocks of one file share a box.")
	}
	s.whole(shown)
	if slices.ContainsFunc(s.Boxes, func(b *Box) bool { return b.Node == nil }) {
		s.Notes = append(s.Notes, "A loop of thin arrows between folded boxes is not a cycle.")
	}
}

// A neighbourhood is a node or the contents of a module or a folder, and what lies within some arrows of it.
type neighbourhood struct {
	*View
	near []*Box
	home *Module
	// centre is nil for a module.
	centre *Box
	depth  int
}

func (s *Sketch) neighbourhood(nodes []*graph.Node, extent Extent, depth int) neighbourhood {
	home, isModule := s.Atlas.Home(nodes[0]), len(nodes) > 1
	for _, n := range nodes {
		for !home.Holds(s.Atlas.Home(n)) {
			home = home.Parent
		}
	}
	folding := Options{Open: EveryModule, Values: extent == AllView, Keep: nodes}
	n := neighbourhood{home: home, depth: cmp.Or(depth, 2)}
	if isModule {
		folding.Keep, n.depth = nil, cmp.Or(depth, 1)
	}
	if extent == ModulesView || (isModule && extent != AllView) {
		folding.Open = func(m *Module) bool { return m.Holds(home) }
	}
	if extent == CyclesView {
		folding.Only = func(n *graph.Node) bool { return s.Atlas.CycleOf(n) > 0 }
	}
	n.View = s.view(folding)
	centre := slices.DeleteFunc(slices.Clone(n.Boxes), func(b *Box) bool { return !home.Holds(b.Home) })
	if !isModule {
		n.centre = n.BoxOf(nodes[0])
		centre = []*Box{n.centre}
	}
	n.near = n.Around(centre, Reach{Directions: BothWays, Depth: n.depth})
	return n
}

// concerns leaves out what a module's neighbours have to do with each other, unless it closes a loop.
func (n neighbourhood) concerns(a *Arrow) bool {
	return n.centre != nil || a.Loop || n.home.Holds(a.From.Home) || n.home.Holds(a.To.Home)
}

func (s *Sketch) focus(root *result.Common, opts SketchOptions) error {
	nodes, err := address.Resolve(root.Graph, opts.Focus)
	if err != nil && s.OfRoots {
		nodes = s.Atlas.rootsIn(opts.Focus)
	}
	if len(nodes) == 0 {
		return err
	}
	n, values := s.neighbourhood(nodes, opts.View, opts.Depth), opts.View == AllView
	room := Room{Boxes: readableBoxes, ByFile: !s.OfRoots}
	if opts.View == AllView {
		// Values use up the depth, so with them the picture would lack the very boxes that AllView was asked to unfold.
		if usual := s.neighbourhood(nodes, "", opts.Depth); len(usual.near) > max(readableBoxes, len(n.near)) {
			n, values = usual, false
		}
		room.Boxes = len(n.near)
	}
	room.Open, room.Keep = n.home, n.centre
	fitted := n.Fit(n.near, room)
	s.Picture, s.Centre = fitted.Picture(n.concerns), fitted.Centre
	s.Notes = append(s.Notes, fmt.Sprintf("Only what lies within %s of %s is drawn.", result.Count(n.depth, "arrow"), address.Bare(opts.Focus)))
	if len(s.Boxes) < len(n.near) {
		s.shrunk = fmt.Sprintf("%d boxes are too many for one picture, so %s. --view all draws them all.", len(n.near), s.shrinking())
		s.Notes = append(s.Notes, s.shrunk)
	}
	if !values && !s.OfRoots {
		s.Notes = append(s.Notes, valuesNote)
	}
	if opts.View != AllView {
		s.thin()
	}
	return nil
}

func (s *Sketch) shrinking() string {
	var ways []string
	if slices.ContainsFunc(s.Boxes, func(b *Box) bool { return b.Module != nil }) && s.Folded > 0 {
		ways = append(ways, map[bool]string{false: "modules are folded", true: "folders are folded"}[s.OfRoots])
	}
	if slices.ContainsFunc(s.Boxes, func(b *Box) bool { return b.File != "" }) {
		ways = append(ways, "the blocks of one file share a box")
	}
	if s.Hidden > 0 {
		ways = append(ways, fmt.Sprintf("the last %d are left out", s.Hidden))
	}
	return strings.Join(ways, ", and ")
}

// Hint says how to get another drawing, when this one is large or was narrowed unasked. It may be empty.
func (s *Sketch) Hint() string {
	switch {
	case s.shrunk != "":
		return s.shrunk
	case s.narrowed != "":
		return fmt.Sprintf("%d nodes are too many for one picture, so this is --view %s. Narrow it with --focus ADDRESS and --depth N, or draw everything with --view all.",
			len(s.Atlas.Graph.All()), s.narrowed)
	case len(s.Boxes) > 2*readableBoxes:
		return fmt.Sprintf("this drawing has %d boxes. Narrow it with --view modules, --view cycles, or --focus ADDRESS and --depth N.", len(s.Boxes))
	}
	return ""
}
