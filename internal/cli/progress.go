package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"siglab/internal/experiment"
)

// progressDelay is how long work takes before its progress shows, and how often that is redrawn.
const progressDelay = 200 * time.Millisecond

// statusLine is one line on the terminal that is rewritten in place. Off a terminal it stays silent.
type statusLine struct {
	mu     sync.Mutex
	active bool
	next   time.Time
	shown  bool
}

func newStatusLine() *statusLine {
	return &statusLine{active: term.IsTerminal(os.Stderr.Fd()), next: time.Now().Add(progressDelay)}
}

func (s *statusLine) show(text func() string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if now := time.Now(); s.active && now.After(s.next) {
		s.next, s.shown = now.Add(progressDelay), true
		fmt.Fprint(os.Stderr, "\r", text(), ansi.EraseLineRight)
	}
}

func (s *statusLine) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.active = false; s.shown {
		fmt.Fprint(os.Stderr, "\r", ansi.EraseLineRight)
	}
}

// withProgress runs work under a progress bar.
func withProgress[T any](ctx context.Context, work func(context.Context) (T, error)) (T, error) {
	line := newStatusLine()
	defer line.clear()
	return work(experiment.WithProgress(ctx, func(p experiment.Progress) {
		line.show(func() string { return bar(p.Share, p.Stage) })
	}))
}

func bar(share float64, text string) string {
	const cells = 20
	return fmt.Sprintf("[%-*s] %s", cells, strings.Repeat("#", int(min(1, share)*cells)), text)
}
