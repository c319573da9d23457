package tui

import (
	"slices"
	"testing"
)

func TestAnimationPlaysOnceAndThenRests(t *testing.T) {
	w := openBench(t, "oscillator cases=200 algorithm=2 m=2", 80, 24)
	w.keys("a")
	stills, _ := w.growth()
	for _, n := range []string{"10", "20", "40", "80"} {
		if w.shows("N = "+n+" ", "bound", "Space pause"); !w.animation.waiting {
			t.Fatalf("no timer is set at N = %s", n)
		}
		w.send(beatMsg{})
	}
	w.shows("N = 160", "Space play")
	frame := w.frame
	if _, effect := w.Update(frameMsg{}); effect != nil || w.animation.waiting || w.job.kind != noJob || w.frame != frame {
		t.Error("it goes on after its last still")
	}
	first, last := stills[0], stills[len(stills)-1]
	if !slices.Equal(first.shown.Traces[0].Truth, last.shown.Traces[0].Truth) || !(last.test.OracleError < first.test.OracleError/2) || last.test.Error != w.fit.Test.Error {
		t.Errorf("the stills do not close on one truth and end at the fit: %+v, then %+v", first.test, last.test)
	}

	// A beat that was under way when it stopped changes nothing, and sets no other.
	for _, stop := range []string{"space", "esc"} {
		w.keys("space", stop)
		at := w.animation.at
		if _, effect := w.Update(beatMsg{}); effect != nil || w.animation.at != at || w.animation.waiting {
			t.Errorf("it goes on after %s", stop)
		}
	}
}
