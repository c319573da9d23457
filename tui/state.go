package tui

import (
	"maps"
	"slices"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/internal/session"
)

// state is what the user has chosen and tried. It holds no results.
type state struct {
	Request experiment.Request
	Tab     viewID
	// Selected is the row of the settings panel that has the cursor.
	Selected panelRow
	// Case is the test case on show, or −1 until a fit has chosen its median one.
	Case    int
	Channel int
	// Runs is oldest first, and is never changed in place. Pinned is the number of one of them, or 0.
	Runs   []run
	Pinned int
}

type run = session.Run

// maxRuns bounds the history. The oldest run that is not pinned makes way.
const maxRuns = 1000

func newState(request experiment.Request) state {
	return state{Request: request, Selected: panelRow{Key: settings.M}, Case: -1}
}

func sameRequest(a, b experiment.Request) bool {
	return a.Data == b.Data && maps.Equal(a.Choices, b.Choices)
}

// record adds a fit to the runs, or renews the run of the same request and files. It returns the run's number.
func (s *state) record(summary experiment.Summary, stamps session.Stamps) int {
	last := 0
	s.Runs = slices.Clone(s.Runs)
	for i, old := range s.Runs {
		if sameRequest(old.Summary.Request, summary.Request) && maps.Equal(old.Stamps, stamps) {
			s.Runs[i].Summary = summary
			return old.Number
		}
		last = old.Number
	}
	if len(s.Runs) >= maxRuns {
		oldest := slices.IndexFunc(s.Runs, func(r run) bool { return r.Number != s.Pinned })
		s.Runs = slices.Delete(s.Runs, oldest, oldest+1)
	}
	s.Runs = append(s.Runs, run{Number: last + 1, Summary: summary, Stamps: stamps})
	return last + 1
}

func (s *state) run(number int) (run, bool) {
	at := slices.IndexFunc(s.Runs, func(r run) bool { return r.Number == number })
	if at < 0 {
		return run{}, false
	}
	return s.Runs[at], true
}
