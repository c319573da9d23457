package datasets

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// monday is 1 January 2024.
const monday = 1704067200

func noted(d *Dataset, part string) bool { return strings.Contains(strings.Join(d.Notes, "\n"), part) }

func regular(t *testing.T, d *Dataset, step string) *Dataset {
	t.Helper()
	d, err := Regular(d, span(t, step))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func holes(d *Dataset) (n int) {
	for _, r := range d.Records {
		_, _, known := extent(r.Values, math.NaN(), math.NaN())
		n += len(r.Values) - known
	}
	return n
}

func TestClosedTimes(t *testing.T) {
	days := func(open string) func(time.Time) bool {
		return func(at time.Time) bool { return among(at.Format("Mon"), open) }
	}
	hours := func(open, from, to string) func(time.Time) bool {
		return func(at time.Time) bool { return days(open)(at) && at.Format("1504") >= from && at.Format("1504") < to }
	}
	const weekdays = "Mon Tue Wed Thu Fri"
	market := hours(weekdays, "0930", "1600")
	for _, c := range []struct {
		name          string
		every, days   float64
		open          func(time.Time) bool
		step          string
		period, holes int
		next, note    string
	}{
		{"Sundays", day, 70, days(weekdays + " Sat"), "", 6, 0, "1d Mon 00:00", "on a Sunday,"},
		{"two Sundays", day, 20, days(weekdays + " Sat"), "", 6, 0, "1d Mon 00:00", "on a Sunday,"},
		{"one Sunday", day, 13, days(weekdays + " Sat"), "", 7, 1, "1d Sun 00:00", "Absent"},
		{"Fridays and Saturdays", day, 68, days("Sun Mon Tue Wed Thu"), "", 5, 0, "1d Sun 00:00", "Friday or Saturday"},
		{"Mondays", day, 70, days("Tue Wed Thu Fri Sat Sun"), "", 6, 0, "1d Tue 00:00", "on a Monday,"},
		{"three days a week", day, 70, days("Mon Wed Fri"), "", 3, 0, "1d Mon 00:00", "Tuesday or Thursday"},
		{"a market", 5 * minute, 28, market, "", 78, 0, "5min Mon 09:30", "210 of the 288"},
		{"three days of it", 5 * minute, 3, market, "", 78, 0, "5min Thu 09:30", "open time"},
		{"on a grid", 5 * minute, 28, market, "30min", 14, 0, "30min Mon 09:30", "open time"},
		{"a holiday and a lost value", 30 * minute, 28, func(at time.Time) bool {
			return market(at) && at.Day() != 15 && at.Format("02 1504") != "10 1200"
		}, "", 13, 1, "30min Mon 09:30", "Saturday or Sunday"},
		{"lunch", hour, 28, func(at time.Time) bool { return hours(weekdays, "08", "18")(at) && at.Hour() != 12 }, "", 9, 0, "1h Mon 08:00", "15 of the 24"},
		{"short Saturdays", hour, 33, func(at time.Time) bool {
			return hours(weekdays, "08", "18")(at) || hours("Sat", "10", "13")(at)
		}, "", 53, 0, "1h Sat 10:00", "own hours"},
		{"an outage", hour, 3, func(at time.Time) bool { return at.Day() != 2 }, "", 24, 24, "1h Thu 00:00", "Absent"},
	} {
		var times []float64
		for at := float64(monday); at < monday+c.days*day; at += c.every {
			if c.open(date(at)) {
				times = append(times, at)
			}
		}
		d := regular(t, &Dataset{Channels: []string{"v"}, Clock: Clock{Dates: true}, Records: []Record{{Values: times, Times: times}}}, c.step)
		r := d.Records[0]
		last := r.Times[len(r.Times)-1]
		next := d.Clock.After(last, 1)
		if got := d.Clock.Step().String() + date(next).Format(" Mon 15:04"); got != c.next || d.Clock.After(next, -1) != last ||
			d.Clock.Period() != c.period || holes(d) != c.holes || !noted(d, c.note) || !slices.IsSorted(r.Times) {
			t.Errorf("%s: next %s, period %d, %d holes, %q", c.name, got, d.Clock.Period(), holes(d), d.Notes)
		}
		for row, v := range r.Values {
			if v > r.Times[row] || v <= r.Times[row]-d.Clock.Step().size {
				t.Fatalf("%s: the row at %v holds %v", c.name, date(r.Times[row]), date(v))
			}
		}
	}
}

func TestOpenHoursFollowSummerTime(t *testing.T) {
	for zones, next := range map[[2]string]string{{"-05:00", "-04:00"}: "2024-01-29T13:00:00Z", {"-04:00", "-05:00"}: "2024-01-29T14:00:00Z"} {
		text := "time,v\n"
		for i := range 28 * 24 {
			if at := float64(monday + i*hour); !weekend(at) && i%24 >= 9 && i%24 < 17 {
				text += date(at).Format("2006-01-02T15:04:05") + zones[i/(21*24)] + ",1\n"
			}
		}
		d := regular(t, mustRead(t, text, Options{}), "")
		if got := d.Clock.Format(d.Clock.After(d.Records[0].Time(d.Rows(0)-1), 1)); got != next || d.Rows(0) != 160 || d.Clock.Period() != 8 {
			t.Errorf("%v: %d rows, period %d, then %s", zones, d.Rows(0), d.Clock.Period(), got)
		}
	}
}

// sensors writes two quantities in long form, with the stamps that next gives.
func sensors(column string, rows int, next func(kind, i int, last float64) float64) string {
	var lines []string
	for kind, name := range []string{"temp", "hum"} {
		at := float64(monday)
		for i := range rows {
			at = math.Round(next(kind, i, at))
			lines = append(lines, fmt.Sprintf("%s,%s,%d\n", date(at).Format(time.DateTime), name, 20+35*kind+i%5))
		}
	}
	slices.Sort(lines)
	return "time," + column + ",value\n" + strings.Join(lines, "")
}

func TestSensorsInLongForm(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	drifts := func(_, _ int, last float64) float64 { return last + 240 + 120*random.Float64() }
	for _, c := range []struct {
		name, text, step string
	}{
		{"drifting", sensors("metric", 1000, drifts), "6min"},
		{"short", sensors("metric", 100, drifts), "6min"},
		{"jittered", sensors("metric", 1000, func(_, i int, _ float64) float64 { return monday + 300*float64(i) - 25 + 50*random.Float64() }), "6min"},
		{"in turns", sensors("metric", 1000, func(kind, i int, _ float64) float64 { return float64(monday + 10 + 300*i + 150*kind) }), "5min"},
		{"each morning", sensors("metric", 100, func(_, i int, _ float64) float64 { return monday + day*float64(i) + hour*(6+5*random.Float64()) }), "1d"},
	} {
		d := regular(t, mustRead(t, c.text, Options{}), "")
		// One channel may end a little before the other.
		if len(d.Channels) != 2 || d.Clock.Step().String() != c.step || holes(d) > 6 {
			t.Errorf("%s: %v by %s, with %d holes", c.name, d.Channels, d.Clock.Step(), holes(d))
		}
	}
	if d := mustRead(t, sensors("metric", 50, drifts), Options{ChannelColumn: none}); len(d.Records) != 2 {
		t.Errorf("with no channel column there are %d records", len(d.Records))
	}
	unnamed := sensors("what", 50, drifts)
	check(t, []example{{name: "any name", text: unnamed, want: `!--channel-column "what"`}})
	mustRead(t, unnamed, Options{Ignore: []string{"what"}})
	weekdays := "date,name,sales\n"
	for i := range 70 {
		weekdays += date(float64(monday+i*day)).Format("2006-01-02,Mon,") + fmt.Sprintln(10+i%7)
	}
	if d := mustRead(t, weekdays, Options{}); len(d.Channels) != 1 || len(d.Records) != 1 {
		t.Errorf("weekdays split the series: %q", d.Notes)
	}
}

func TestALabelKeepsTheGuesses(t *testing.T) {
	rows := ""
	for i := range 18 {
		rows += fmt.Sprintf("%d,%d,%d.5,%d.25,%s\n", i/3, i%3*20, i*i%7, i%5, []string{"circle", "swipe"}[i/3%2])
	}
	for _, header := range []string{"recording,ms,ax,ay,gesture\n", "recording,ms,x1,x2,gesture\n"} {
		want := show(mustRead(t, header+rows, Options{ID: "recording", Time: "ms", Label: "gesture"}))
		check(t, []example{
			{name: "by label", text: header + rows, o: Options{Label: "gesture"}, want: want},
			{name: "by kind", text: header + rows, o: Options{Kind: Labelled}, want: want},
		})
		if d := mustRead(t, header+rows, Options{}); !noted(d, `one value of "gesture"; --label`) {
			t.Errorf("no hint in %q", d.Notes)
		}
	}
	check(t, []example{{name: "no paths", text: "height,weight,sort\n1.5,60.5,a\n1.7,80.5,b\n1.6,70.5,a\n", o: Options{Label: "sort"}, want: "!--kind labelled"}})
}

func TestASheetOfNoWorkbookIsNoted(t *testing.T) {
	if d := mustRead(t, "v\n1\n2\n", Options{Sheet: "Data"}); !noted(d, "no workbook") {
		t.Errorf("got %q", d.Notes)
	}
}
