package datasets

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func span(t *testing.T, text string) Span {
	t.Helper()
	s, err := ParseSpan(text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// clocked reads stamps with the values 1, 2 and so on. A stamp that ends in ? has no value.
func clocked(t *testing.T, stamps string) *Dataset {
	text := "t,v\n"
	for i, s := range strings.Fields(stamps) {
		if s, empty := strings.CutSuffix(s, "?"); empty {
			text += s + ",\n"
		} else {
			text += fmt.Sprintf("%s,%d\n", s, i+1)
		}
	}
	return mustRead(t, text, Options{})
}

func TestRegular(t *testing.T) {
	for _, c := range []struct{ stamps, step, rows, next string }{
		{"1 2 4", "", "1[1] 2[2] 3[NaN] 4[3]", "5 6 7"},
		{"0.1 0.2 0.3 0.5", "", "0.1[1] 0.2[2] 0.3[3] 0.4[NaN] 0.5[4]", "0.6 0.7 0.8"},
		{"0 2 3 6 8 10", "", "0[1] 2[2] 4[3] 6[4] 8[5] 10[6]", "12 14 16"},
		{"0 60 121 180", "", "0[1] 60[2] 121[3] 180[4]", "240 300 360"},
		{"0 1 2 3 4", "2", "0[1] 2[3] 4[5]", "6 8 10"},
		{"2023-09-30 2023-10-31 2023-12-31", "", "2023-09-30[1] 2023-10-31[2] 2023-11-30[NaN] 2023-12-31[3]", "2024-01-31 2024-02-29 2024-03-31"},
		{"2023-08-31 2023-09-29 2023-10-31 2023-11-30", "", "2023-08-31[1] 2023-09-29[2] 2023-10-31[3] 2023-11-30[4]", "2023-12-29 2024-01-31 2024-02-29"},
		{"2023-01-15 2023-04-15", "", "2023-01-15[1] 2023-04-15[2]", "2023-07-15 2023-10-15 2024-01-15"},
		{"2023-01-20 2023-02-17 2023-03-17", "", "2023-01-20[1] 2023-02-17[2] 2023-03-17[3]", "2023-04-14 2023-05-12 2023-06-09"},
		{"2024-01-04 2024-01-05 2024-01-08? 2024-01-09 2024-01-11", "", "2024-01-04[1] 2024-01-05[2] 2024-01-09[4] 2024-01-11[5]", "2024-01-12 2024-01-15 2024-01-16"},
		{"2024-01-05 2024-01-06 2024-01-08", "", "2024-01-05[1] 2024-01-06[2] 2024-01-07[NaN] 2024-01-08[3]", "2024-01-09 2024-01-10 2024-01-11"},
		{"2024-01-30 2024-01-31 2024-02-01", "1mo", "2024-01-31[2] 2024-02-29[3]", "2024-03-31 2024-04-30 2024-05-31"},
		{"2024-01-01T00:10 2024-01-01T00:50 2024-01-01T02:00", "1h", "2024-01-01T01:00:00[2] 2024-01-01T02:00:00[3]", "2024-01-01T03:00:00 2024-01-01T04:00:00 2024-01-01T05:00:00"},
	} {
		d, err := Regular(clocked(t, c.stamps), span(t, c.step))
		if err != nil {
			t.Fatal(err)
		}
		var next []string
		for step := range 3 {
			next = append(next, d.Clock.Format(d.Clock.After(d.Records[0].Time(d.Rows(0)-1), step+1)))
		}
		if got := strings.TrimPrefix(show(d), "series v | 0 "); got != c.rows || strings.Join(next, " ") != c.next {
			t.Errorf("%s:\n got %s, then %v\nwant %s, then %s", c.stamps, got, next, c.rows, c.next)
		}
	}
}

func TestAClosedMonthIsAGap(t *testing.T) {
	d, _ := Regular(clocked(t, "2024-01-03 2024-01-04 2024-01-05 2024-02-05 2024-02-06"), Span{})
	if d.Rows(0) != 25 || !d.Clock.Weekdays {
		t.Errorf("got %s", show(d))
	}
}

func TestRegularSharesAndRefuses(t *testing.T) {
	d := clocked(t, "1 2 3")
	if even, _ := Regular(d, Span{}); &even.Records[0].Values[0] != &d.Records[0].Values[0] {
		t.Error("an even series was copied")
	}
	for stamps, step := range map[string]string{"0 1 2 1e12": "", "0 1 2": "1h", "2000-01-01 2024-01-01": "1s", "0 1e300": "1e-300"} {
		if _, err := Regular(clocked(t, stamps), span(t, step)); err == nil || !strings.Contains(err.Error(), "--step") {
			t.Errorf("%s by %q: %v", stamps, step, err)
		}
	}
}

func TestAGridNeverHoldsALaterValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		// Each value is its own stamp.
		times := []float64{1.6e9 + math.Floor(1e7*random.Float64())}
		for range 30 {
			times = append(times, times[len(times)-1]+1+math.Floor(5*day*random.ExpFloat64()))
		}
		d := &Dataset{Channels: []string{"v"}, Clock: Clock{Dates: true}, Records: []Record{{Values: times, Times: times}}}
		grid, err := Regular(d, span(t, []string{"", "1d", "7h", "1w", "1mo", "1q", "3"}[random.IntN(7)]))
		if err != nil {
			t.Fatal(err)
		}
		r := grid.Records[0]
		for row, v := range r.Values {
			if v > r.Times[row]+1e-3 || row > 0 && (v <= r.Times[row-1] || math.Abs(grid.Clock.After(r.Times[row-1], 1)-r.Times[row]) > 1e-3) {
				t.Fatalf("by %s, row %d at %v holds %v", grid.Clock.Step(), row, r.Times[row], v)
			}
		}
		if r.Values[len(r.Values)-1] != times[30] {
			t.Fatalf("by %s, the last value is lost", grid.Clock.Step())
		}
	}
}

func TestSpans(t *testing.T) {
	for text, want := range map[string]string{"": "auto", "5": "5", "0.25": "0.25", "90 MIN": "90min", "120min": "2h", "1.5h": "90min", "7d": "1w", "3mo": "1q", "year": "1y", "0.5s": "500ms"} {
		if s := span(t, text); s.String() != want || span(t, want) != s {
			t.Errorf("%q is %s, want %s", text, s, want)
		}
	}
	for _, text := range []string{"0", "-1", "1m", "0.5mo", "nan", "inf", "1e99y", "1h30"} {
		if s, err := ParseSpan(text); err == nil {
			t.Errorf("%q is read as %s", text, s)
		}
	}
}

func TestClock(t *testing.T) {
	every := func(step string) Clock { return Clock{Dates: true, Every: span(t, step)} }
	trading, _ := cadence(clocked(t, "2024-01-04 2024-01-05 2024-01-08"))
	for c, want := range map[Clock]int{every("1h"): 24, every("15min"): 96, every("7h"): 0, every("1d"): 7, trading: 5, every("1w"): 52, every("1mo"): 12, every("1q"): 4, every("1y"): 0, {}: 0} {
		if c.Period() != want {
			t.Errorf("the period of %s is %d, want %d", c.Step(), c.Period(), want)
		}
	}
	for _, c := range []struct {
		clock Clock
		span  string
		want  int
	}{{every("1h"), "1d", 24}, {every("1h"), "5", 5}, {every("1q"), "2y", 8}, {trading, "2w", 10}, {Clock{Every: span(t, "0.1")}, "0.3", 3}} {
		if got, err := c.clock.Steps(span(t, c.span)); got != c.want || err != nil {
			t.Errorf("%s in steps of %s is %d, %v", c.span, c.clock.Step(), got, err)
		}
	}
	if _, err := (Clock{}).Steps(span(t, "1h")); err == nil {
		t.Error("hours are counted on a clock of plain numbers")
	}
}
