package tui

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"siglab/internal/experiment/settings"
	"siglab/themes"
)

const small = "oscillator algorithm=1 cases=200"

// weather is a daily table with an escape code in a column's name.
func weather(rows int) string {
	var b strings.Builder
	b.WriteString("date,heat,\x1b[31m雨\n")
	for i := range rows {
		day := time.Date(2023, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		fmt.Fprintf(&b, "%s,%.3f,%.3f\n", day, 10+math.Sin(float64(i)/3)+math.Sin(float64(i*i))/5, math.Cos(float64(i)/5))
	}
	return b.String()
}

func TestChangeGhostUndoAndPin(t *testing.T) {
	w := openBench(t, small, 140, 40)
	w.shows("predicted", "realised", "linear", "◂ 2 ▸")
	w.hides("previous")
	before := w.fit.Test.Error

	w.send(keyNamed("l"))
	w.shows("stale", "◂ 3 ▸")
	w.settle()
	w.hides("stale")
	w.shows("┄ previous", "▼")
	if w.fit.Test.Error >= before {
		t.Errorf("m = 3 has error %v, and m = 2 had %v", w.fit.Test.Error, before)
	}

	w.keys("space", "u")
	w.fittedWith("algorithm=1 cases=200")
	w.shows("═ pinned")
	w.keys("8", "k")
	w.shows("2 runs", "pinned")
	w.keys("enter")
	w.fittedWith("algorithm=1 m=3 cases=200")
	w.keys("j", "space", "1")
	if w.pinned == nil || w.pinned.Test.Error != before {
		t.Errorf("run 1 was not fitted again for its pin:\n%s", w.screen())
	}
}

func TestLateResultIsDropped(t *testing.T) {
	w := openBench(t, small, 80, 24)
	w.send(keyNamed("l"))
	var late []tea.Msg
	for done := false; !done; {
		msg := <-w.inbox
		end, isOutcome := msg.(outcomeMsg)
		late, done = append(late, msg), isOutcome && end.outcome.done
	}
	w.send(keyNamed("l"))
	for _, msg := range late {
		w.send(msg)
	}
	w.settle()
	w.fittedWith("algorithm=1 m=4 cases=200")
}

func TestWorkerKeepsTheLatestAndSurvivesPanics(t *testing.T) {
	inbox, release, started := make(chan tea.Msg, 16), make(chan bool), make(chan int, 16)
	w := startWorker(t.Context(), func(msg tea.Msg) { inbox <- msg })
	w.submit(func(context.Context, func(outcome)) outcome { started <- 0; <-release; return outcome{} })
	<-started
	for i := range 5 {
		w.submit(func(context.Context, func(outcome)) outcome { started <- i; panic("broken") })
	}
	// The work that waits reports progress too, so the screen is never silent.
	for waiting := false; !waiting; {
		progress, _ := (<-inbox).(progressMsg)
		waiting = progress.ticket == w.ticket
	}
	close(release)
	for msg := range inbox {
		if end, found := msg.(outcomeMsg); found && end.ticket == w.ticket {
			if first := <-started; first != 4 || end.outcome.err == nil {
				t.Errorf("work %d ran, and ended with %v", first, end.outcome.err)
			}
			return
		}
	}
}

func TestErrorKeepsTheLastGoodFit(t *testing.T) {
	w := openBench(t, small, 80, 24)
	w.keys("enter")
	w.enter("99")
	w.shows("want a whole number")
	w.keys("esc", "f")
	w.enter("max(y")
	w.shows("not fitted", "stale", "predicted", "max(y")
	w.keys("esc")
	w.fittedWith("algorithm=1 cases=200")
	w.keys("f")
	w.enter("last(y) > y0")
	w.shows("base rate", "Brier")
}

func TestIdleSettingSaysWhy(t *testing.T) {
	w := openBench(t, "ou cases=100", 80, 24)
	w.keys("j", "l")
	w.shows("λ₁ has no effect here")
	w.fittedWith("cases=100")
}

func TestPickerAndDataView(t *testing.T) {
	w := openBench(t, small, 80, 24)
	w.keys("o")
	w.enter(writeFile(t, "empty.csv", ""))
	w.shows("Open", "✗", "empty")
	w.keys("esc")
	w.fittedWith("algorithm=1 cases=200")

	w.keys("o")
	w.enter(writeFile(t, "short.csv", weather(3)))
	w.shows("[7 Data]", "short.csv has 3 rows", "heat")

	w.keys("o")
	w.enter(writeFile(t, "weather.csv", weather(200)))
	w.clickOn("heat")
	w.keys("enter")
	w.enter("only target")
	w.fittedWith("target=heat")
	w.keys("j", "l")
	w.enter("ignored")
	w.shows("ignored")
	if !slices.Equal(w.fit.Data.Channels, []string{"heat"}) {
		t.Errorf("the channels are %q", w.fit.Data.Channels)
	}
	w.keys("k", "k", "k", "l")
	if w.fit.Used.Horizon != 12 {
		t.Errorf("the horizon went from 10 to %d", w.fit.Used.Horizon)
	}
	w.keys("1", "v")
	w.shows("forecast", "Jul 2")
	w.keys("v", "v")
	w.shows("2023-07-20", "2023-07-31")
}

func TestSweepAdoptsTheCellUnderTheCursor(t *testing.T) {
	w := openBench(t, small, 80, 24)
	w.keys("4", "j", "l", "l")
	grid := w.fit.more[w.sweepJob()].grid
	row, col := w.sweepCell(grid)
	w.keys("enter")
	w.fittedWith("algorithm=1 m=3 lambda2=" + settings.Number(grid.Lambdas[1]) + " cases=200")
	if promised := cellError(grid, row, col); math.Abs(float64(w.fit.Validation/promised-1)) > 1e-4 {
		t.Errorf("the cell said %v, and the fit has %v", promised, w.fit.Validation)
	}
}

func TestExport(t *testing.T) {
	data := writeFile(t, "weather.csv", weather(200))
	t.Chdir(filepath.Dir(data))
	w := openBench(t, data, 80, 24)
	w.keys("e")
	w.enter("forecast")
	w.send(keyNamed("enter"))
	w.keys("l")
	if text, err := os.ReadFile("weather-forecast.csv"); err != nil || !strings.Contains(string(text), "2023-07-20") {
		t.Fatalf("wrote %q, %v", text, err)
	}

	w.keys("e", "enter")
	w.menu.fill("weather.csv")
	w.keys("enter")
	w.shows("is an input")
	w.menu.fill("weather-forecast.csv")
	w.keys("enter")
	w.shows("The file exists")
	w.keys("down", "enter")
	w.shows("Wrote weather-forecast.csv")
	if text, _ := os.ReadFile("weather-forecast.csv"); strings.Contains(string(text), "2023-07-20") {
		t.Error("the predictions did not replace the forecast")
	}
}

func TestMouse(t *testing.T) {
	w := openBench(t, small, 80, 24)
	w.clickOn("▸    ")
	w.fittedWith("algorithm=1 m=3 cases=200")
	w.clickOn("Scores")
	w.shows("[2 Scores]", " 1/")
	w.send(tea.MouseWheelMsg{X: 50, Y: 10, Button: tea.MouseWheelDown})
	w.shows(" 2/")
	w.clickOn("linear")
	w.shows("ridge regression")
	w.clickOn("+ estimator")
	w.shows("preset")
	w.clickOn("? help")
	w.shows("Help")
}

func TestASCIISpellsEverySetting(t *testing.T) {
	for _, row := range settings.Table() {
		if text := themes.ASCII.Text(row.Label + row.Help + row.Formula); strings.Contains(text, "?") {
			t.Errorf("%s: %s", row.Key, text)
		}
	}
}

func TestCasePlot(t *testing.T) {
	w := openBench(t, "gbm cases=100 f=max(y)", 80, 24)
	text := CasePlot(w.fit.Result, w.fit.Case(0), 60, 16, themes.ASCII)
	if strings.Count(text, "\n") != 15 || !strings.Contains(text, precise(w.fit.Case(0).Answer.Predicted)) || strings.ContainsFunc(text, notASCII) {
		t.Errorf("got\n%s", text)
	}
}

func notASCII(r rune) bool { return r > '~' || (r < ' ' && r != '\n') }
