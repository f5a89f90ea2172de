//go:build ignore

// Picture runs a program in a pseudo-terminal and writes its screen to stdout as SVG. scripts/pictures.sh uses it.
//
//	go run picture.go -size 120x36 -keys 'KEY KEY' PROGRAM ARG...
package main

import (
	"flag"
	"fmt"
	"html"
	"image/color"
	"log"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/vt"

	"github.com/tfknot/tfknot/tui/internal/termtest"
)

// The cell is that of DejaVu Sans Mono at 15 pixels, in which its lines join.
const cellWidth, cellHeight, margin = 9, 17, 12

func main() {
	size := flag.String("size", "120x36", "columns and rows")
	await := flag.String("await", "? help", "text to wait for before typing")
	keys := flag.String("keys", "", `keys to type, parted by spaces, with Go's escapes such as \r`)
	light := flag.Bool("light", false, "draw a light terminal")
	flag.Parse()
	var w, h uint16
	if _, err := fmt.Sscanf(*size, "%dx%d", &w, &h); err != nil || flag.NArg() == 0 {
		log.Fatal("usage: picture [flags] PROGRAM ARG...")
	}
	cmd := exec.Command(flag.Arg(0), flag.Args()[1:]...)
	cmd.Env = []string{"TERM=xterm-256color", "PATH=" + os.Getenv("PATH")}
	terminal, err := termtest.Start(cmd, w, h)
	if err != nil {
		log.Fatal(err)
	}
	defer terminal.Close()
	if err := terminal.Await(func(screen string) bool { return strings.Contains(screen, *await) }); err != nil {
		log.Panic(err)
	}
	for key := range strings.FieldsSeq(*keys) {
		typed, err := strconv.Unquote(`"` + key + `"`)
		if err == nil {
			err = terminal.Type(typed)
		}
		if err != nil {
			log.Panic(err)
		}
		time.Sleep(150 * time.Millisecond)
	}
	time.Sleep(400 * time.Millisecond)
	paper, ink := "#16181d", "#d8dee9"
	if *light {
		paper, ink = "#ffffff", "#1f2328"
	}
	terminal.Inspect(func(e *vt.Emulator) { writeSVG(e, paper, ink) })
}

func writeSVG(e *vt.Emulator, paper, ink string) {
	fmt.Printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="DejaVu Sans Mono" font-size="15">`,
		e.Width()*cellWidth+2*margin, e.Height()*cellHeight+2*margin)
	fmt.Printf(`<rect width="100%%" height="100%%" fill="%s"/>`+"\n", paper)
	var text strings.Builder
	for row := range e.Height() {
		for column := range e.Width() {
			cell, x, y := e.CellAt(column, row), margin+column*cellWidth, margin+row*cellHeight
			if cell.Style.Bg != nil {
				fmt.Printf(`<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, x, y, cellWidth, cellHeight, hex(cell.Style.Bg, paper))
			}
			fill, weight := hex(cell.Style.Fg, ink), "normal"
			// The bold face has no line-drawing characters of its own.
			if bold := cell.Style.Attrs&1 != 0; bold && cell.Content < "─" {
				weight = "bold"
			}
			if cell.Style.Underline != 0 {
				fmt.Fprintf(&text, `<rect x="%d" y="%d" width="%d" height="1" fill="%s"/>`, x, y+cellHeight-1, cellWidth, fill)
			}
			if strings.TrimSpace(cell.Content) != "" {
				fmt.Fprintf(&text, `<text x="%d" y="%d" fill="%s" font-weight="%s">%s</text>`, x, y+13, fill, weight, html.EscapeString(cell.Content))
			}
		}
	}
	fmt.Println(text.String() + "</svg>")
}

func hex(c color.Color, fallback string) string {
	if c == nil {
		return fallback
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
