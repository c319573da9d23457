// Package tui is the workbench's screen.
//
// Keys change the State. After every message the model works out which job the screen now lacks,
// a fit or what a visible pane needs, and hands it to the one worker. A view is a list of panes,
// which are laid out on as many pages as the window requires.
package tui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"siglab/internal/experiment"
	"siglab/internal/lessons"
	"siglab/internal/session"
	"siglab/themes"
)

// Options says what the workbench opens on, and how it looks.
type Options struct {
	Engine  *experiment.Engine
	Request experiment.Request
	Theme   themes.Theme
	Glyphs  themes.Glyphs
	// FromStdin says that the data came on standard input, so keys come from the terminal device.
	FromStdin bool
	// Piped is that data.
	Piped []byte
	// Store, where given, saves the session. An Unasked request is the default one, which is not worth saving by itself.
	Store   *session.Store
	Unasked bool
	// Resumed, where given, is the session to go on with, and Notes are shown at the start.
	Resumed *Resumed
	Notes   []string
	// Lesson, where given, is started at once. Otherwise ListLessons offers them all.
	Lesson      *lessons.Lesson
	ListLessons bool
}

// framesPerSecond is the most that Bubble Tea allows. A frame is sent only when something changed.
const framesPerSecond = 120

// Run shows the workbench until the user quits, the terminal hangs up or ctx ends.
func Run(ctx context.Context, o Options) error {
	if os.Getenv("TERM") == "dumb" {
		return errors.New("the workbench needs a terminal that can move its cursor, and TERM is dumb; try siglab fit")
	}
	// Bubble Tea does not handle a hang-up by itself.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()

	profile, depth := colours()
	options := []tea.ProgramOption{tea.WithContext(ctx), tea.WithColorProfile(profile), tea.WithFPS(framesPerSecond)}
	if o.FromStdin {
		keys, screen, err := tea.OpenTTY()
		if err != nil {
			return fmt.Errorf("the data came on standard input, and there is no terminal for the keys; try siglab fit: %w", err)
		}
		defer keys.Close()
		defer screen.Close()
		options = append(options, tea.WithInput(keys))
	}
	var program *tea.Program
	m := newModel(o, depth, startWorker(ctx, func(msg tea.Msg) { program.Send(msg) }))
	program = tea.NewProgram(m, options...)
	_, err := program.Run()
	if unsaved := m.keeper.close(err == nil); unsaved != nil {
		fmt.Fprintln(os.Stderr, o.Glyphs.Text("note: this session was not saved: "+unsaved.Error()))
	}
	if ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted) {
		err = nil
	}
	if stop(); m.exporting != nil {
		// Give a file that was cut short the time to remove its temporary copy.
		select {
		case <-m.worker.stopped:
		case <-time.After(time.Second):
		}
	}
	return err
}

// colours reads the environment alone: asking tmux or the terminal would cost the first frame time.
func colours() (colorprofile.Profile, themes.Depth) {
	profile := colorprofile.Env(os.Environ())
	switch {
	case os.Getenv("NO_COLOR") != "" || themes.Antique(os.Getenv("TERM")) || profile < colorprofile.ANSI:
		return colorprofile.ASCII, themes.NoColour
	case profile == colorprofile.ANSI:
		return profile, themes.Sixteen
	}
	return profile, themes.Many
}
