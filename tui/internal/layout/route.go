package layout

import (
	"cmp"
	"slices"
)

// A net is one shared line between two layers. Each of its sources has an arrow to each of its targets.
type net struct {
	sources, targets []*pin
	// runs holds the net's sideways stretch. It has none if it is straight, and two if it must step aside.
	runs []*run
}

// A run is a sideways stretch, with the columns at which lines join it from above and leave it downwards.
type run struct {
	net          *net
	above, below []int
	track, y     int
}

func (r *run) span() (left, right int) {
	return min(slices.Min(r.above), slices.Min(r.below)), max(slices.Max(r.above), slices.Max(r.below))
}

// mustPrecede reports whether r has to lie above other: a line comes down to r in a column where one goes down
// from other, and the two would overlap.
func (r *run) mustPrecede(other *run) bool {
	if r.net == other.net {
		return r != other && r == r.net.runs[0]
	}
	return slices.ContainsFunc(r.above, func(x int) bool { return slices.Contains(other.below, x) })
}

// route gives nodes and runs their y, and returns the size of the part.
func (p *part) route() Point {
	y, width := 0, 0
	for i, layer := range p.layers {
		height := 0
		for _, n := range layer {
			n.y, height, width = y, max(height, n.h), max(width, n.x+n.w)
		}
		y += height
		if i == len(p.layers)-1 {
			break
		}
		// Going across, tracks are columns, and need a blank one between them to be told apart.
		step, lead := 1, 0
		if p.across {
			step, lead = 2, 1
		}
		if slices.ContainsFunc(p.nets[i], func(t *net) bool { return t.sources[0].links[0].class.turned }) {
			lead++ // for the heads of arrows that point back
		}
		tracks := 0
		for _, r := range stack(p.nets[i]) {
			_, right := r.span()
			r.y, tracks, width = y+lead+r.track*step, max(tracks, r.track+1), max(width, right+1)
		}
		y += max(lead+tracks*step, step) + 1
	}
	return p.turn(width, y)
}

// stack puts the runs between two layers on tracks, so that no two lines lie on each other.
func stack(nets []*net) []*run {
	var waiting, placed []*run
	taken := map[int]bool{}
	for _, t := range nets {
		r := &run{net: t}
		for _, q := range t.sources {
			r.above, taken[q.x()] = append(r.above, q.x()), true
		}
		for _, q := range t.targets {
			r.below, taken[q.x()] = append(r.below, q.x()), true
		}
		if left, right := r.span(); left != right {
			t.runs, waiting = []*run{r}, append(waiting, r)
		}
	}
	// Of two runs that lead the same way, the one that starts further along that way goes first; then they do not cross.
	lean := func(r *run) int {
		if r.below[0] > r.above[0] {
			return -r.above[0]
		}
		return r.above[0]
	}
	slices.SortStableFunc(waiting, func(a, b *run) int { return cmp.Compare(lean(a), lean(b)) })
	for len(waiting) > 0 {
		at := slices.IndexFunc(waiting, func(r *run) bool {
			return !slices.ContainsFunc(waiting, func(o *run) bool { return o.mustPrecede(r) })
		})
		var r *run
		if at >= 0 {
			r = waiting[at]
			waiting = slices.Delete(waiting, at, at+1)
		} else {
			r = stepAside(waiting, taken)
		}
		left, right := r.span()
		for _, o := range placed {
			if l, h := o.span(); l <= right+1 && left <= h+1 {
				r.track = max(r.track, o.track+1)
			}
		}
		placed = append(placed, r)
	}
	return placed
}

// stepAside ends a deadlock of runs that must each lie above the next. One of them first moves to a free
// column, by a new run that can go above them all.
func stepAside(waiting []*run, taken map[int]bool) *run {
	r := waiting[slices.IndexFunc(waiting, func(r *run) bool {
		return slices.ContainsFunc(waiting, r.mustPrecede)
	})]
	free := r.above[0]
	for taken[free] {
		free++
	}
	taken[free] = true
	first := &run{net: r.net, above: r.above, below: []int{free}}
	r.above, r.net.runs = []int{free}, []*run{first, r}
	return first
}

// path returns the edge's corners, downwards.
func (e *edge) path() []Point {
	x := e.links[0].from.x()
	points := []Point{{x, e.upper.y + e.upper.h - 1}}
	for _, l := range e.links {
		for i, r := range l.net.runs {
			next := r.below[0]
			if i == len(l.net.runs)-1 {
				next = l.to.x()
			}
			if next != x {
				points, x = append(points, Point{x, r.y}, Point{next, r.y}), next
			}
		}
	}
	return append(points, Point{x, e.lower.y})
}
