package tui

import (
	"maps"
	"slices"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
)

// state is all that it takes to bring a workbench back. It holds no results, and encodes as JSON.
type state struct {
	Request experiment.Request `json:"request"`
	Tab     viewID             `json:"view"`
	// Selected is the row of the settings panel that has the cursor.
	Selected panelRow `json:"selected"`
	// Case is the test case on show, or −1 until a fit has chosen its median one.
	Case    int `json:"case"`
	Channel int `json:"channel"`
	// Runs is oldest first. Pinned is the number of one of them, or 0.
	Runs   []run `json:"runs"`
	Pinned int   `json:"pinned"`
}

// run is one fit that has been made.
type run struct {
	Number  int                `json:"number"`
	Summary experiment.Summary `json:"summary"`
}

// maxRuns bounds the history. The oldest run that is not pinned makes way.
const maxRuns = 1000

func newState(request experiment.Request) state {
	return state{Request: request, Selected: panelRow{Key: settings.M}, Case: -1}
}

func sameRequest(a, b experiment.Request) bool {
	return a.Data == b.Data && maps.Equal(a.Choices, b.Choices)
}

// record adds a fit to the runs, or renews the run of the same request. It returns the run's number.
func (s *state) record(summary experiment.Summary) int {
	last := 0
	for i, old := range s.Runs {
		if sameRequest(old.Summary.Request, summary.Request) {
			s.Runs[i].Summary = summary
			return old.Number
		}
		last = old.Number
	}
	if len(s.Runs) >= maxRuns {
		oldest := slices.IndexFunc(s.Runs, func(r run) bool { return r.Number != s.Pinned })
		s.Runs = slices.Delete(s.Runs, oldest, oldest+1)
	}
	s.Runs = append(s.Runs, run{last + 1, summary})
	return last + 1
}

func (s *state) run(number int) (run, bool) {
	at := slices.IndexFunc(s.Runs, func(r run) bool { return r.Number == number })
	if at < 0 {
		return run{}, false
	}
	return s.Runs[at], true
}
