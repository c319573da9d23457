package lessons

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"siglab/internal/experiment/settings"
)

const sample = `siglab lesson 1
title A sample

# A comment.
step
data ou
set m 2
say Look
  here.
check "model" < 1
ask Press l.
until lambda2 = 0.0010
keys enter "1e-3" enter
check shows "a b"

step
set f max(y) > 1
say More.
ask Press 2.
until view != paths
`

func TestStepsCarryTheirSettingsOver(t *testing.T) {
	l, err := Parse("sample", sample)
	if err != nil {
		t.Fatal(err)
	}
	first, second := l.Steps[0], l.Steps[1]
	if first.Say != "Look here." || len(first.Before) != 1 || len(first.After) != 1 || first.Keys[1].Text != "1e-3" || first.Request.Choices.String() != "m=2" {
		t.Errorf("the first step is %+v", first)
	}
	if got := second.Request.Choices.String(); second.Request.Data != "ou" || got != "m=2 lambda2=1e-3 f=max(y) > 1" {
		t.Errorf("the second step has %s with %s", second.Request.Data, got)
	}
	if !first.Goal.MetBy("1e-3") || second.Goal.MetBy("paths") || !second.Goal.MetBy("scores") {
		t.Errorf("the goals are %+v and %+v", first.Goal, second.Goal)
	}
}

func TestErrorsNameTheirLine(t *testing.T) {
	for _, c := range [][3]string{
		{"lesson 1", "lesson 2", `line 1: this siglab reads lessons that start with the line "siglab lesson 1"`},
		{"title A sample", "", "line 20: a lesson needs a title"},
		{"title A sample", "say Hello", "line 2: want one title line"},
		{"data ou", "", "line 5: this step has no data line"},
		{"data ou", "  data ou", "line 5: step stands alone"},
		{"data ou", "data -", "line 6: want the name"},
		{"set m 2", "set m many", "line 7: --m"},
		{"set m 2", "set mm 2", `line 7: there is no setting "mm"`},
		{"set m 2", "set memory 900GB", "line 7: a lesson leaves memory"},
		{"set m 2", "view plots", `line 7: "plots" is not one of: paths`},
		{"set m 2", "case 0", `line 7: "0" is no test case`},
		{"set m 2", "select all", `line 7: there is no setting "all"`},
		{"set m 2", "path 0,0 9,0", `line 7: "9,0" is no point`},
		{"set m 2", "path NaN,0", `line 7: "NaN,0" is no point`},
		{"set m 2", "tell them", `line 7: "tell" starts no line`},
		{"say More.", "data gbm", "line 18: data resets the settings"},
		{"Look", "Caf\xe9", "line 8: this is not UTF-8"},
		{"ask Press l.", "say Again.", "line 11: this step has a say line already"},
		{"ask Press 2.", "", "line 16: this step has no ask line"},
		{`"model" < 1`, "0 < 1", "line 10: want check"},
		{`"model" < 1`, `"model" * < 1`, "line 10: want check"},
		{"view != paths", "m=3", "line 20: want until NAME = VALUE"},
		{"keys enter", "keys Return", `line 13: "Return" is no key`},
		{"keys enter", "keys e", "line 13: e exports"},
		{"# A comment.", strings.Repeat("#", MaxSize), "over 64 KiB"},
	} {
		if _, err := Parse("sample", strings.Replace(sample, c[0], c[1], 1)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("with %.40q: got %v, want %q", c[1], err, c[2])
		}
	}
}

func TestChecksReadTheScreen(t *testing.T) {
	const old, now = "│ model  2 ││ x y  4 │", "│ model   0.5 ▼ 75% ││ x y  –  1,200  3 │\n│▸ m  ◂ 3 ▸ ││ x  -2 │\n│ off truth  32% │"
	for claim, holds := range map[string]bool{
		`"model" = 0.25 * old "model"`: true, `"model" < old "model"`: true, `"model" > old "model"`: false, `"model" < 0.5`: false,
		`"x" = -2`: true, `"x y" = 1200`: true, `"x y":2 = "m"`: true, `"x y":3 > 0`: false, `"x" * "x" = old "x y"`: true,
		`"off truth" = 32%`: true, `"truth" = 32`: false, `shows "off truth 32%"`: true, `shows "wins"`: false,
	} {
		c, err := parseCheck(1, claim)
		if err != nil {
			t.Fatalf("%s: %v", claim, err)
		}
		if err := c.Verify(old, now); (err == nil) != holds {
			t.Errorf("%s: got %v", claim, err)
		}
	}
}

func TestFind(t *testing.T) {
	for _, name := range []string{"4", "04", "Lambda"} {
		if l, err := Find(name); err != nil || l.Name != "lambda" || l.Number != 4 {
			t.Errorf("%s is %q, %v", name, l.Name, err)
		}
	}
	folder := t.TempDir()
	for _, name := range []string{"0", "11", folder} {
		if _, err := Find(name); err == nil {
			t.Errorf("%s is a lesson", name)
		}
	}
	text := strings.NewReplacer("\n", "\r\n", "data ou", "data my sales.csv", "set m 2", "set test later.csv").Replace(sample)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{text, "\ufeff" + text, wide} {
		name := filepath.Join(folder, "week2.txt")
		if err := os.WriteFile(name, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		l, err := Find(name)
		if err != nil {
			t.Fatal(err)
		}
		if q := l.Steps[0].Request; q.Data != filepath.Join(folder, "my sales.csv") || q.Choices[settings.Test] != filepath.Join(folder, "later.csv") {
			t.Errorf("the files are not beside the lesson: %+v", q)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	first, _ := texts.ReadFile("texts/01-signature.txt")
	f.Add(string(first))
	f.Fuzz(func(t *testing.T, text string) {
		l, err := Parse("fuzz", text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "fuzz, line ") && len(text) <= MaxSize {
				t.Errorf("no line is named: %v", err)
			}
			return
		}
		for _, step := range l.Steps {
			if lacking := step.lacks(); lacking != "" {
				t.Errorf("a step has no %s", lacking)
			}
			for _, check := range append(step.Before, step.After...) {
				_ = check.Verify(text, text)
			}
		}
	})
}
