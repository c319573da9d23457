package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/themes"
)

// bench is a rehearsal that a test drives.
type bench struct {
	*rehearsal
	t testing.TB
}

// openBench starts on "DATA key=value ...", and waits for the fit.
func openBench(t testing.TB, words string, width, height int) *bench {
	t.Helper()
	fields := strings.Fields(words)
	request := experiment.Request{Data: fields[0], Choices: settings.Choices{}}
	for _, pair := range fields[1:] {
		key, value, _ := strings.Cut(pair, "=")
		request.Choices[settings.Key(key)] = value
	}
	theme, err := themes.Named("")
	if err != nil {
		t.Fatal(err)
	}
	w := &bench{newRehearsal(t.Context(), Options{Engine: experiment.NewEngine(nil), Request: request, Theme: theme}, width, height), t}
	w.settle()
	return w
}

func (w *bench) resize(width, height int) { w.send(tea.WindowSizeMsg{Width: width, Height: height}) }

// settle hands over the worker's messages until it has nothing left to do.
func (w *bench) settle() {
	w.t.Helper()
	for w.job.kind != noJob {
		select {
		case msg := <-w.inbox:
			w.send(msg)
		case <-time.After(2 * time.Minute):
			w.t.Fatalf("job %+v never ended", w.job)
		}
	}
}

// keys presses each key, and waits for what it starts.
func (w *bench) keys(names ...string) {
	w.t.Helper()
	for _, name := range names {
		w.send(keyNamed(name))
		w.settle()
	}
}

// enter types a line into the open menu.
func (w *bench) enter(text string) {
	w.t.Helper()
	w.send(tea.PasteMsg{Content: text})
	w.keys("enter")
}

func (w *bench) screen() string { return w.canvas.String() }

func (w *bench) shows(texts ...string) {
	w.t.Helper()
	for _, text := range texts {
		if !strings.Contains(w.screen(), text) {
			w.t.Fatalf("%q is not on the screen:\n%s", text, w.screen())
		}
	}
}

func (w *bench) hides(text string) {
	w.t.Helper()
	if strings.Contains(w.screen(), text) {
		w.t.Fatalf("%q is on the screen:\n%s", text, w.screen())
	}
}

func (w *bench) fittedWith(choices string) {
	w.t.Helper()
	if got := w.fit.Request.Choices.String(); got != choices || w.unsettled() {
		w.t.Fatalf("the fit has %q, want %q:\n%s", got, choices, w.screen())
	}
}

// clickOn clicks the first place where a text stands.
func (w *bench) clickOn(text string) {
	w.t.Helper()
	w.shows(text)
	for y, row := range strings.Split(w.screen(), "\n") {
		if before, _, found := strings.Cut(row, text); found {
			w.send(tea.MouseClickMsg{X: len([]rune(before)), Y: y, Button: tea.MouseLeft})
			w.settle()
			return
		}
	}
}

func writeFile(t testing.TB, name, text string) string {
	t.Helper()
	name = filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}
