package canvas

import "strings"

// Sides is the set of a cell's sides that a line touches.
type Sides uint8

// The sides of a cell.
const (
	Up Sides = 1 << iota
	Down
	Left
	Right
)

// Pen holds the glyph for each set of sides.
type Pen [16]string

func newPen(glyphs string) Pen { return Pen(strings.Split(glyphs, "")) }

// The pens. Those for ASCII keep the differences that matter: heavy, double and dashed.
var (
	Square      = newPen(" │││─┘┐┤─└┌├─┴┬┼")
	Round       = newPen(" │││─╯╮┤─╰╭├─┴┬┼")
	Dashed      = newPen(" ╎╎╎╌╯╮┤╌╰╭├╌┴┬┼")
	Double      = newPen(" ║║║═╝╗╢═╚╔╟═╧╤┼")
	Heavy       = newPen(" ┃┃┃━┛┓┫━┗┏┣━┻┳╋")
	HeavyDashed = newPen(" ╏╏╏╍┛┓┫╍┗┏┣╍┻┳╋")
	// HeavyToLight is for where a light line leaves a heavy border.
	HeavyToLight = newPen(" ┃┃┃━┛┓┨━┗┏┠━┷┯╋")

	SquareASCII      = newPen(" |||-+++-+++-+++")
	RoundASCII       = newPen(" |||-'.+-'.+-+++")
	DashedASCII      = newPen(" :::.:.+.:.+.+++")
	DoubleASCII      = newPen(" |||=+++=+++=+++")
	HeavyASCII       = newPen(" ###############")
	HeavyDashedASCII = newPen(" XXXxXXXxXXXxXXX")
)

// Box draws a border. The rectangle may reach outside the area.
func (a Area) Box(x, y, w, h int, pen *Pen, style Style) {
	right, bottom := x+w-1, y+h-1
	for i := max(x+1, 0); i < min(right, a.W); i++ {
		a.Set(i, y, pen[Left|Right], style)
		a.Set(i, bottom, pen[Left|Right], style)
	}
	for i := max(y+1, 0); i < min(bottom, a.H); i++ {
		a.Set(x, i, pen[Up|Down], style)
		a.Set(right, i, pen[Up|Down], style)
	}
	a.Set(x, y, pen[Down|Right], style)
	a.Set(right, y, pen[Down|Left], style)
	a.Set(x, bottom, pen[Up|Right], style)
	a.Set(right, bottom, pen[Up|Left], style)
}

// Wires draws lines that join where one of them turns, and pass over each other where they only cross. So a
// junction on the screen is always a real one.
type Wires struct {
	area  Area
	cells []wire
}

type wire struct {
	sides Sides
	turns bool
}

// NewWires returns an empty set of lines on an area.
func NewWires(a Area) Wires { return Wires{a, make([]wire, a.W*a.H)} }

// Add draws a line's way through one cell. Of two lines that cross, the later lies on top.
func (w Wires) Add(x, y int, sides Sides, pen *Pen, style Style) {
	if x < 0 || x >= w.area.W || y < 0 || y >= w.area.H {
		return
	}
	c := &w.cells[y*w.area.W+x]
	c.sides |= sides
	if c.turns = c.turns || (sides != Up|Down && sides != Left|Right); c.turns {
		sides = c.sides
	}
	w.area.Set(x, y, pen[sides], style)
}
