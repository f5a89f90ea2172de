package tui

import (
	"path"

	"github.com/tfknot/tfknot/graph"
	"github.com/tfknot/tfknot/internal/view"
	"github.com/tfknot/tfknot/tui/internal/canvas"
)

func (t *theme) abridge(name string, width int, others ...string) string {
	return view.Abridge(name, width, t.ellipsis, others...)
}

// wheres returns the ways to name a place, the fullest first. Each says if the code is not the user's.
func (s *sheet) wheres(place *graph.Range) []canvas.Text {
	if place == nil {
		return nil
	}
	at := s.doc.Sources.Locate(place)
	names := view.Paths(at.String(), s.theme.ellipsis)
	ways := make([]canvas.Text, len(names))
	for i, name := range names {
		if ways[i] = faint.Text(name); s.doc.Sources.Call(at) != nil {
			ways[i] = faint.Text(installed + " " + name)
		}
	}
	return ways
}

// whereFitting returns the fullest way to name a place within a width, or nil.
func (s *sheet) whereFitting(place *graph.Range, width int) canvas.Text {
	for _, where := range s.wheres(place) {
		if where.Width() <= width {
			return where
		}
	}
	return nil
}

// installed marks code that is not the user's.
const installed = "installed"

// whereIn names a place as fully as a width allows. The last folder goes before the word on whose code it is.
func (s *sheet) whereIn(place *graph.Range, width int) (text canvas.Text) {
	for _, text = range s.wheres(place) {
		if text.Width() <= width {
			return text
		}
	}
	if folder, file := path.Split(text.String()); folder != "" {
		if text = faint.Text(s.theme.ellipsis + "/" + file); s.doc.Sources.Call(s.doc.Sources.Locate(place)) != nil {
			return faint.Text(installed+" ").Join(text.Shorten(width-len(installed)-1, s.theme.ellipsis)).Fit(width, s.theme.ellipsis)
		}
	}
	return text.Shorten(width, s.theme.ellipsis)
}
