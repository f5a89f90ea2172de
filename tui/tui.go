// Package tui is tfknot's terminal UI. It draws a result and decides nothing.
//
// The model routes keys and messages to a visit, which has the screens of one root. Each screen and pane is a type of its
// own, on a desk that they share, and draws on a canvas. Slow work runs in the background, and places
// are kept by address so that they outlive a reload.
package tui

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"github.com/tfknot/tfknot/internal/query"
	"github.com/tfknot/tfknot/internal/result"
	"github.com/tfknot/tfknot/tui/internal/noquery"
)

func init() { noquery.Restore() }

// Session says what to show. It names internal types, so it and Run are for the tfknot command alone.
type Session struct {
	// Load checks a root without its fixes, or gives the graph between the roots below a folder. It is called again
	// whenever a file is saved, and must be safe for concurrent use. It returns nil once its context has ended.
	Load func(context.Context, query.Request) *query.Subject
	// Dir is the root's folder. Inputs are further files whose change calls for a new load, such as a state.
	Dir    string
	Inputs []string
	// Color allows colours, and ASCII restricts the drawing to those characters.
	Color, ASCII bool
	// Warning, unless it is empty, is shown on the first screen.
	Warning string
	// Diagnosing is true if the user came with an engine's error. A repository then opens on its cycle.
	Diagnosing bool
}

// Run shows the UI until the user leaves or ctx ends. If the first load finds nothing to show, such as a folder
// with no configuration, Run ends at once and returns that result for the caller to report.
func Run(ctx context.Context, session Session) (unshown result.Part, err error) {
	profile := termenv.Ascii
	if session.Color {
		profile = min(termenv.NewOutput(os.Stdout, termenv.WithTTY(true)).ColorProfile(), termenv.ANSI)
	}
	ctx, cancel := signal.NotifyContext(ctx, syscall.SIGHUP) // bubbletea sees to the other signals
	defer cancel()
	m := newModel(ctx, session, profile)
	m.watcher = newWatcher(ctx, session.Dir, session.Inputs)
	_, err = tea.NewProgram(m, tea.WithContext(ctx), tea.WithAltScreen(), tea.WithMouseCellMotion()).Run()
	if errors.Is(err, tea.ErrInterrupted) || errors.Is(err, context.Canceled) {
		err = nil
	}
	return m.unshown, err
}
