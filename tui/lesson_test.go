package tui

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"siglab/internal/experiment"
	"siglab/internal/lessons"
	"siglab/themes"
)

func builtinLessons(t *testing.T) []lessons.Lesson {
	t.Helper()
	all, err := lessons.Builtin()
	if err != nil || len(all) != 10 {
		t.Fatalf("there are %d lessons: %v", len(all), err)
	}
	return all
}

func TestEveryLessonPlaysAndItsClaimsHold(t *testing.T) {
	for _, l := range builtinLessons(t) {
		t.Run(l.Name, func(t *testing.T) {
			t.Parallel()
			for _, step := range l.Steps {
				if step.Then == "" || len(step.After) == 0 {
					t.Errorf("the step at line %d does not say and check what its change did", step.Line)
				}
			}
			if err := Rehearse(t.Context(), experiment.NewEngine(nil), l); err != nil {
				t.Error(err)
			}
		})
	}
}

const shortLesson = `siglab lesson 1
title Short
step
data area
set cases 60
set m 1
select m
say Look.
ask Raise m.
until m = 2
keys l
then It fell.
check "model" < old "model"
step
view sketch
say A path.
ask Reverse it.
until sketch = reversed
keys r
`

func TestRehearsalFindsWhatIsWrong(t *testing.T) {
	engine := experiment.NewEngine(nil)
	for _, c := range [][3]string{
		{"< old", "> old", `line 13: "model" > old "model" fails`},
		{`"model" < old "model"`, `shows "It fell."`, "line 13: the screen does not show"},
		{"keys r", "keys t", "line 14: this step's keys line"},
		{"keys l", "keys l l", "line 3: this step's keys line"},
		{"set m 1", "set m 2", "line 3: this step's until line holds before"},
		{"select m", "panes budget", `line 3: the view has no pane "budget"`},
		{"select m", "watch accuracy", `line 3: there is no figure "accuracy"`},
		{"data area", "data absent.csv", "line 3: "},
	} {
		l, err := lessons.Parse("short", strings.Replace(shortLesson, c[0], c[1], 1))
		if err != nil {
			t.Fatal(err)
		}
		if err := Rehearse(t.Context(), engine, l); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %q: got %v, want %q", c[1], err, c[2])
		}
	}
}

func TestALessonFollowsTheStudent(t *testing.T) {
	w := openBench(t, "ou cases=40 m=2", 80, 24)
	w.keys("L")
	w.shows("1 signature", "10 file", "sketch pad")
	w.enter(writeFile(t, "bad.txt", "siglab lesson 1\nstop\n"))
	w.shows("line 2")
	w.keys("esc", "L")
	w.enter(writeFile(t, "short.txt", shortLesson))
	w.shows("step 1 of 2", "Look.", "Raise m.", ". skip")

	w.send(keyNamed("l"))
	w.hides("It fell.")
	w.settle()
	w.shows("It fell.", ". next")
	w.hides("changed")
	w.keys("l")
	w.shows("changed")
	w.keys(",")
	w.fittedWith("m=1 cases=60")
	w.shows("Look.")

	w.keys(".")
	w.fittedWith("m=2 cases=60")
	w.shows("step 2 of 2", "its signature")
	w.keys(",")
	w.shows("step 1 of 2")
	w.keys("x")
	w.hides("Raise m.")
	w.keys("u")
	w.fittedWith("m=2 cases=40")
}

// Laying a step out takes no fit, so the worker's messages are left unread.
func TestEveryStepCanBeRead(t *testing.T) {
	w := openBench(t, "ou cases=40 m=2", 80, 24)
	for _, l := range builtinLessons(t) {
		w.startLesson(l)
		for at, step := range l.Steps {
			w.setUpStep(at)
			for _, text := range []string{step.Say + " → " + step.Ask, step.Then} {
				for _, glyphs := range []themes.Glyphs{themes.Lines, themes.ASCII} {
					w.glyphs, w.lesson.done = glyphs, text == step.Then
					w.resize(80, 24)
					w.check()
					shown := strings.Join(strings.Fields(w.screen()), "")
					if !strings.Contains(shown, strings.Join(strings.Fields(glyphs.Text(text)), "")) || w.regions().lesson.Dy() > 6 {
						t.Fatalf("lesson %s does not fit in its six rows:\n%s", l.Name, w.screen())
					}
				}
			}
			for _, size := range [][2]int{{10, 3}, {20, 6}, {41, 12}, {300, 80}} {
				w.send(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
				w.check()
			}
		}
	}
}
