package plot

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"siglab/themes"
)

func counting(n int) []float64 {
	xs := make([]float64, n)
	for i := range xs {
		xs[i] = float64(i)
	}
	return xs
}

func TestLineLiesOverBandAndDots(t *testing.T) {
	c, xs := New(9, 3, themes.Lines), counting(3)
	Chart{Series: []Series{
		{Stroke: Band, X: xs[1:], Y: []float64{0, 0}, Upper: []float64{2, 2}},
		{Stroke: Dots, X: xs, Y: []float64{0, 0, 0}},
		{Stroke: Line, X: xs, Y: []float64{0, 2, 2}},
	}}.Draw(c)
	if want := "   ╭─────\n ╭─╯░░░░░\n•╯··•···•"; c.String() != want {
		t.Errorf("got\n%s\nwant\n%s", c, want)
	}
}

func TestSpikesSurviveThinningAndDrawing(t *testing.T) {
	ys := make([]float64, 100_000)
	ys[31_337], ys[77_001] = 1, -1
	for _, glyphs := range []themes.Glyphs{themes.Lines, themes.Braille, themes.ASCII} {
		for _, stroke := range []Stroke{Line, Dots} {
			c := New(19, 9, glyphs)
			Chart{Series: []Series{Series{Stroke: stroke, X: counting(len(ys)), Y: ys}.Thin()}}.Draw(c)
			rows := strings.Split(c.String(), "\n")
			if top, bottom := Width(glyphs, rows[0]), Width(glyphs, rows[8]); top < 7 || top > 8 || bottom < 15 || bottom > 16 {
				t.Errorf("%v: the spikes end at columns %d and %d:\n%s", glyphs, top, bottom, c)
			}
		}
	}
}

func TestAnyValuesStayInside(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	odd := []float64{0, 1, -1, 1e12, 1e12 + 1, 1e-12, 5e-324, 1e308, -1e308, 1e299, math.NaN(), math.Inf(1), math.Inf(-1)}
	for range 3000 {
		n, kinds := random.IntN(6), 1+random.IntN(len(odd))
		values := func() (vs []float64) {
			for range n {
				vs = append(vs, odd[random.IntN(kinds)])
			}
			return vs
		}
		whole := New(44, 14, themes.Glyphs(random.IntN(3)))
		part := whole.Part(2, 2, random.IntN(40), random.IntN(10))
		s := Series{Stroke: Stroke(random.IntN(int(Band) + 1)), X: slices.Sorted(slices.Values(values())), Y: values(), Upper: values()}
		Chart{X: Axis{Scale: Scale(random.IntN(5))}, Y: Axis{Scale: Scale(random.IntN(3))}, Series: []Series{s}, Rules: []Tick{{odd[random.IntN(kinds)], "rule"}}}.Draw(part)
		if text := whole.String(); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
			t.Fatalf("%+v:\n%s", s, text)
		}
		if part.Fill(' ', themes.Plain); strings.TrimSpace(whole.String()) != "" {
			t.Fatalf("%+v was drawn outside its canvas:\n%s", s, whole)
		}
	}
}

func TestTickLabels(t *testing.T) {
	day := func(year, month, day int) float64 {
		return float64(time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Unix())
	}
	for want, s := range map[string]span{
		"-0.5 0 0.5 1.0":                     {Linear, -0.7, 1.2},
		"1e-12 2e-12 3e-12 4e-12":            {Linear, 0.5e-12, 4.4e-12},
		"1e12 1.00000000001e12":              {Linear, 1e12 - 9, 1e12 + 19},
		"1e-4 0.01 1 100":                    {Log, -5, 3},
		"-40 -20 now +20":                    {Offsets, -48, 24},
		"1750 1800 1850 1900":                {Dates, day(1720, 1, 1), day(1910, 1, 1)},
		"2023-10 2024-01 2024-04":            {Dates, day(2023, 8, 31), day(2024, 5, 31)},
		"Feb 28 12:00 Feb 29 12:00 Mar 1":    {Dates, day(2024, 2, 28), day(2024, 3, 1)},
		"1959-01 1959-07 1960-01 1960-07":    {Dates, day(1958, 12, 1), day(1960, 8, 1)},
		"100000 200000 300000 400000 500000": {Whole, 1e5, 5e5},
	} {
		var labels []string
		for _, tick := range s.ticks(4) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestWideAndHostileText(t *testing.T) {
	c := New(8, 3, themes.Lines)
	c.Text(0, 0, themes.Plain, "東京都庁舎")
	c.Text(0, 1, themes.Plain, "東京e\u0301")
	c.Set(1, 1, '│', themes.Plain)
	c.Text(0, 2, themes.Plain, "\x1b[2Ja\nb")
	if want := "東京都…\n │京e\u0301\n?[2Ja b"; c.String() != want {
		t.Errorf("got %q, want %q", c, want)
	}
}
