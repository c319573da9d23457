package tui

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"siglab/internal/experiment"
	"siglab/sigcore/signature"
)

func TestSketchIdentities(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	near := func(what string, got, want, within float64) {
		t.Helper()
		if !(math.Abs(got-want) <= within) {
			t.Errorf("%s is %g, want %g", what, got, want)
		}
	}
	for range 20 {
		var s sketchPad
		for range 3 + random.IntN(8) {
			s.points = append(s.points, [2]float64{8*random.Float64() - 4, 6*random.Float64() - 3})
		}
		whole, shoelace, shaded := s.whole(), 0.0, 0.0
		for i, a := range s.points {
			b := s.points[(i+1)%len(s.points)]
			shoelace += (a[0]*b[1] - a[1]*b[0]) / 2
		}
		near("the area", whole.area(), shoelace, 1e-9)

		const cell = 0.02
		xs := make([]float64, 8/cell)
		for i := range xs {
			xs[i] = (float64(i)+0.5)*cell - 4
		}
		for y := cell/2 - 3; y < 3; y += cell {
			for _, turns := range s.windings(y, xs) {
				shaded += float64(turns) * cell * cell
			}
		}
		near("the shaded area", shaded, shoelace, 0.1)

		s.retime()
		near("the retimed area", s.whole().area(), shoelace, 1e-9)
		joint := 1 + random.IntN(len(s.points)-1)
		for i, term := range signature.Concat(s.timed(0, joint), s.timed(joint, len(s.points)-1), timedChannels, 2) {
			near("Chen's product", term, s.whole()[i], 1e-9)
		}
		s.reverse()
		near("the reversed area", s.whole().area(), -shoelace, 1e-9)
	}
}

// drag presses the mouse on the first cell, and moves it over the others.
func (w *bench) drag(cells ...[2]int) {
	w.send(tea.MouseClickMsg{X: cells[0][0], Y: cells[0][1], Button: tea.MouseLeft})
	for _, cell := range cells[1:] {
		w.send(tea.MouseMotionMsg{X: cell[0], Y: cell[1], Button: tea.MouseLeft})
	}
	w.settle()
}

func TestSketchingWithTheMouse(t *testing.T) {
	w := openBench(t, "ou cases=40 m=2", 80, 24)
	w.keys("d", "n")
	w.shows("Esc back")
	// Four columns and two rows make a unit.
	w.drag([2]int{10, 10}, [2]int{22, 10}, [2]int{22, 6}, [2]int{10, 6}, [2]int{10, 10})
	if area := w.sketch.whole().area(); math.Abs(area-6) > 1e-9 || w.sketch.made != "closed" {
		t.Fatalf("the area is %g:\n%s", area, w.screen())
	}
	w.shows("▒▒▒▒▒▒▒▒▒▒▒")
	w.keys("r")
	w.shows("×××××××××××")
	w.keys("u", "-")
	if area := w.sketch.whole().area(); math.Abs(area-1.5) > 1e-9 {
		t.Fatalf("half the path has the area %g", area)
	}
	w.keys("esc")
	w.shows("Settings")
}

// predictions is all that is predicted of a case.
func predictions(c experiment.Case) (values []float64) {
	if c.Answer != nil {
		return append([]float64{float64(c.Answer.Predicted)}, c.Answer.Probabilities...)
	}
	for _, trace := range c.Traces {
		values = append(values, trace.Predicted...)
	}
	return values
}

func TestADrawnPastGoesThroughTheFittedModel(t *testing.T) {
	all := tasks(t)
	all["separate"], all["joint"] = "macro m=2 channels=separate", "lorenz cases=300 m=2"
	for name, words := range all {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := openBench(t, words, 80, 24)
			same := func() bool {
				o := w.fit.more[job{kind: redrawJob, index: w.past.strokes}]
				if !o.done || o.err != nil {
					t.Fatalf("there is no prediction: %v\n%s", o.err, w.screen())
				}
				return slices.EqualFunc(predictions(o.redrawn), predictions(w.fit.Case(w.Case)),
					func(a, b float64) bool { return math.Abs(a-b) <= 1e-6*(1+math.Abs(b)) })
			}
			for _, keys := range []string{"d d", "c", "n", "k r"} {
				if w.keys(strings.Fields(keys)...); !same() {
					t.Fatalf("after %q, the case's own past gives another prediction:\n%s", keys, w.screen())
				}
			}
			if w.keys("k", "k", "h", "j"); same() {
				t.Fatalf("the drawing changes nothing:\n%s", w.screen())
			}
		})
	}
}

func TestDraggingDrawsAPast(t *testing.T) {
	w := openBench(t, "oscillator cases=40", 80, 24)
	w.keys("d", "d", "z")
	w.drag([2]int{3, 16}, [2]int{50, 3})
	p := w.past
	if last := len(p.values) - 1; !slices.IsSorted(p.values) || p.values[last]-p.values[0] < 0.7*(p.high-p.low) || p.pen != last {
		t.Fatalf("the past is %v:\n%s", p.values, w.screen())
	}
}
