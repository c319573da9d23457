package tui

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"siglab/themes"
)

// tasks has one of each kind of fit.
func tasks(t *testing.T) map[string]string {
	return map[string]string{
		"path":     "oscillator algorithm=1 cases=40",
		"number":   "gbm cases=40 m=2 f=max(y)",
		"event":    "ou cases=60 m=2 f=last(y)>0",
		"classes":  "loops cases=40 m=2 windows=global",
		"labelled": "area cases=40 m=2 windows=global",
		"filter":   "filter cases=40 m=2",
		"kernel":   "ou cases=20 x-depth=inf windows=global",
		"series":   writeFile(t, "weather.csv", weather(150)) + " m=2 backtest=2",
		"chance":   "sunspots m=2 f=max(y)>80",
	}
}

var notANumber = regexp.MustCompile(`NaN|\bInf\b|%!|internal error`)

// check fails unless the frame fills the window exactly, with nothing in it that should never be shown.
func (w *bench) check() {
	w.t.Helper()
	rows, screen := strings.Split(w.frame, "\n"), w.screen()
	for _, row := range rows {
		if ansi.StringWidthWc(row) != w.width || len(rows) != w.height {
			w.t.Fatalf("the frame does not fit %d × %d:\n%s", w.width, w.height, screen)
		}
	}
	if strings.Contains(screen, "\x1b") || notANumber.MatchString(screen) || (w.glyphs == themes.ASCII && strings.ContainsFunc(screen, notASCII)) {
		w.t.Fatalf("the frame has what it should not:\n%s", screen)
	}
}

func TestEveryPageAtEverySize(t *testing.T) {
	for name, words := range tasks(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := openBench(t, words, 80, 24)
			if w.failure != nil {
				t.Fatal(w.failure)
			}
			for i, size := range [][2]int{{10, 3}, {20, 6}, {41, 12}, {80, 24}, {140, 40}, {300, 80}} {
				w.glyphs = themes.Glyphs(i % 3)
				w.resize(size[0], size[1])
				for _, key := range strings.Fields("d c k d k a h esc") {
					w.keys(key)
					w.check()
				}
				for view := range viewCount {
					w.keys(string(rune('1' + view)))
					w.check()
					for range min(len(w.pages), 8) - 1 {
						w.keys("v")
						w.check()
						w.hides("working")
					}
				}
			}
		})
	}
}

func TestRandomKeysAndResizes(t *testing.T) {
	keys := strings.Fields("j j j k h l l enter esc esc tab space up down backspace 1 2 3 4 5 6 7 8 v V s n p N b m w c C z + - u i f / y g ? r o e x d d a L . , 東")
	for name, words := range tasks(t) {
		t.Run(name, func(t *testing.T) {
			// The keys can export a file.
			t.Chdir(t.TempDir())
			w, random := openBench(t, words+" memory=20MB", 80, 24), rand.New(rand.NewPCG(uint64(len(name)), uint64(name[0])))
			for range 400 {
				x, y := random.IntN(w.width), random.IntN(w.height)
				switch random.IntN(12) {
				case 0:
					w.resize(1+random.IntN(150), 1+random.IntN(45))
				case 1:
					w.send(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft})
				case 2:
					w.send(tea.MouseWheelMsg{X: x, Y: y, Button: tea.MouseWheelDown})
				case 5:
					w.send(tea.MouseMotionMsg{X: x, Y: y, Button: tea.MouseLeft})
					w.send(beatMsg{})
				case 3, 4:
					if w.job.kind != noJob {
						w.send(<-w.inbox)
					}
				default:
					w.send(keyNamed(keys[random.IntN(len(keys))]))
				}
				w.check()
			}
		})
	}
}
