package tui

import (
	"testing"
	"time"
)

const tunable = "sunspots past=12 horizon=2"

func TestTuningAdoptsTheWinnerOrATrial(t *testing.T) {
	w := openBench(t, tunable, 100, 30)
	w.tuner.options.Trials = 12
	w.keys("t")
	w.shows("Of 12 trials", "best", "std MSE", "Held as you set them")
	winner := w.tuner.base.Choices.Under(w.tuner.Changes).String()
	if len(w.tuner.Changes) == 0 {
		t.Fatalf("nothing beat the defaults:\n%s", w.screen())
	}
	w.fittedWith(winner)

	w.keys("j", "j", "j")
	trial := w.tuner.base.Choices.Under(w.tuner.Trials[w.tuner.at-1].Changes).String()
	w.keys("enter")
	w.hides("Of 12 trials")
	w.fittedWith(trial)
	w.keys("u")
	w.fittedWith(winner)
	w.keys("u")
	w.fittedWith("past=12 horizon=2")
}

func TestEscStopsTuningAndKeepsTheBest(t *testing.T) {
	w := openBench(t, tunable, 80, 24)
	w.tuner.options.Budget = time.Hour
	for w.send(keyNamed("t")); len(w.tuner.Trials) == 0; {
		w.send(<-w.inbox)
	}
	w.shows("so far", "Esc stop")
	for _, size := range [][2]int{{20, 6}, {40, 9}, {200, 60}, {80, 24}} {
		w.resize(size[0], size[1])
	}
	w.keys("esc")
	w.shows("Stopped early")
	w.fittedWith(w.tuner.base.Choices.Under(w.tuner.Changes).String())
	w.keys("esc")
	w.hides("Stopped early")

	// What the first search put in is open to the second.
	w.tuner.options.Trials = 2
	w.keys("t")
	if got := w.tuner.base.Choices.String(); got != "past=12 horizon=2" {
		t.Errorf("the second search holds %q", got)
	}
}
