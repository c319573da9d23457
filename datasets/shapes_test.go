package datasets

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"
)

func TestTime(t *testing.T) {
	column := func(name string, cells ...string) string {
		text := name + ";v\n"
		for i, c := range cells {
			text += fmt.Sprintf("%s;%d\n", c, 3*i+5)
		}
		return text
	}
	times := func(stamps ...string) string {
		text := "series v | 0"
		for i, s := range stamps {
			text += fmt.Sprintf(" %s[%d]", s, 3*i+5)
		}
		return text
	}
	evening := times("2004-03-10T18:00:00", "2004-03-10T19:00:00")
	check(t, []example{
		{name: "the clocks go back", text: column("t", "2023-10-29 02:00+02:00", "2023-10-29 02:00+01:00"), want: times("2023-10-29T00:00:00Z", "2023-10-29T01:00:00Z")},
		{name: "local midnights", text: column("t", "2024-03-08 00:00:00-05:00", "2024-03-11 00:00:00-04:00"), want: times("2024-03-08T00:00:00", "2024-03-11T00:00:00")},
		{name: "one zone missing", text: column("t", "2024-03-08 01:00Z", "2024-03-08 02:00"), want: "!with and without a zone"},
		{name: "fractions", text: column("t", "2024-01-01T00:00:00.25", "2024-01-01T00:00:00.5"), want: times("2024-01-01T00:00:00.250", "2024-01-01T00:00:00.500")},
		{name: "AM and PM", text: column("t", "1/13/2024 12:30 AM", "1/13/2024 12:30 PM"), want: times("2024-01-13T00:30:00", "2024-01-13T12:30:00")},
		{name: "ambiguous", text: column("date", "01/02/2024", "02/02/2024"), want: `!line 2, column "date": "01/02/2024" could have the day or the month first, and no other date settles it; give --date-order`},
		{name: "told the order", text: column("date", "01/02/2024", "02/02/2024"), o: Options{DateOrder: MonthFirst}, want: times("2024-01-02", "2024-02-02")},
		{name: "told a wrong order", text: column("date", "01/02/2024", "13/02/2024"), o: Options{DateOrder: MonthFirst}, want: "!line 3"},
		{name: "firsts of months", text: column("date", "01/11/2023", "01/12/2023", "01/01/2024", "01/02/2024"), want: times("2023-11-01", "2023-12-01", "2024-01-01", "2024-02-01")},
		{name: "both orders", text: column("date", "13/01/2024", "01/14/2024"), want: "!line 3"},
		{name: "two layouts", text: column("date", "2024-01-13", "14/01/2024"), want: "!layout"},
		{name: "no such day", text: column("date", "2023-02-28", "2023-02-29"), want: "!not a day of the calendar"},
		{name: "a stray among dates", text: column("date", "2023-02-27", "2023-02-28", "soon"), want: `!"soon" is not a date`},
		{name: "quarters", text: column("period", "1974Q4", "Q1 1975"), want: times("1974-10", "1975-01")},
		{name: "months of the last century", text: column("Month", "Dec-49", "Jan-50"), want: times("1949-12", "1950-01")},
		{name: "over the century", text: column("Month", "Dec-99", "Jan-00"), want: times("1999-12", "2000-01")},
		{name: "months as digits", text: column("month", "202312", "202401"), want: times("2023-12", "2024-01")},
		{name: "weeks", text: column("week", "2020-W53", "2021-W01"), want: times("2020-12-28", "2021-01-04")},
		{name: "year and week", text: column("year;week", "2020;53", "2021;1"), want: times("2020-12-28", "2021-01-04")},
		{name: "years", text: column("Year", "1700", "1701"), want: times("1700", "1701")},
		{name: "epoch seconds", text: column("timestamp", "1078941600", "1078945200"), want: evening},
		{name: "epoch nanoseconds", text: column("open_time", "1078941600000000000", "1078945200000000000"), want: evening},
		{name: "date and time", text: column("Date;Time", "10.03.2004;18.00.00", "10.03.2004;19.00.00"), want: evening},
		{name: "time and date", text: column("Time;Date", "18:00;2004-03-10", "19:00;2004-03-10"), o: Options{Time: "time,date"}, want: evening},
		{name: "date and hour", text: column("dteday;hr", "2004-03-10;18", "2004-03-10;19"), want: evening},
		{name: "date and hhmm", text: column("date;time", "20040310;1800", "20040310;1900"), want: evening},
		{name: "buoy", text: "#YY MM DD hh mm v\n#yr mo dy hr mn m/s\n2004 03 10 18 00 5\n2004 03 10 19 00 8\n", want: evening},
		{name: "named parts", text: column("a;b;c;d", "2004;3;10;18", "2004;3;10;19"), o: Options{Time: "a,b,c,d"}, want: evening},
		{name: "spaces in the stamp", text: "time v\n2004-03-10 18:00:00 5\n2004-03-10 19:00:00 8\n", want: evening},
		{name: "month 13", text: column("year;month", "2004;12", "2004;13"), want: `!line 3, column "month": "13" does not fit the calendar`},
		{name: "over midnight", text: column("clock", "23:59:59", "00:00:01"), want: times("86399", "86401")},
		{name: "with a unit", text: column("Time (s)", "0.5", "0.75"), want: times("0.5", "0.75")},
		{name: "repeated", text: column("t", "1", "2", "2", "3"), want: "series v | 0 1[5] 2[11] 3[14]"},
		{name: "repeated, newest first", text: column("t", "3", "2", "2", "1"), want: "series v | 0 1[14] 2[8] 3[5]"},
	})
}

func TestShapes(t *testing.T) {
	const two = "paths x | a 0[1] 1[2] | b 0[3] 1[5]"
	check(t, []example{
		{name: "id", text: "id,t,x\na,0,1\na,1,2\nb,0,3\nb,1,5\n", want: two},
		{name: "any name, interleaved", text: "t,x,who\n0,1,a\n0,3,b\n1,2,a\n1,5,b\n", want: two},
		{name: "no time", text: "who,x\na,1\na,2\nb,3\nb,5\n", want: two},
		{name: "merged cells", text: "who,t,x\na,0,1\n,1,2\nb,0,3\n,1,5\n", want: two},
		{name: "a total under ids", text: "id,t,x\na,0,1\na,1,2\nb,0,3\nb,1,5\nTotal,2,11\n", want: two},
		{name: "numbered, on uneven clocks", text: "k,t,x\n7,0.1,1.5\n7,0.9,2.5\n4,0.2,3.5\n4,0.7,5.5\n", want: "paths x | 7 0.1[1.5] 0.9[2.5] | 4 0.2[3.5] 0.7[5.5]"},
		{name: "shuffled", text: "k,t,x\n7,1,2.5\n4,0,3.5\n7,0,1.5\n4,1,5.5\n", want: "paths x | 7 0[1.5] 1[2.5] | 4 0[3.5] 1[5.5]"},
		{name: "leading zeros", text: "id,x\n007,1\n007,2\n7,3\n7,5\n", want: "paths x | 007 0[1] 1[2] | 7 0[3] 1[5]"},
		{name: "told the kind", text: "id,t,x\na,0,1\na,1,2\nb,0,3\nb,1,5\n", o: Options{Kind: Series}, want: "series" + two[5:]},
		{name: "a regime is no id", text: "t,x,mood\n0,1,a\n1,2,a\n2,3,b\n3,5,b\n", want: "series x | 0 0[1] 1[2] 2[3] 3[5]"},
		{name: "two ids", text: "year,store,item,x\n2000,1,1,4\n2000,1,2,5\n2000,2,1,6\n2001,1,1,7\n2001,1,2,8\n2001,2,1,9\n",
			want: "series x | 1/1 2000[4] 2001[7] | 1/2 2000[5] 2001[8] | 2/1 2000[6] 2001[9]"},
		{name: "long", text: "t,variable,value\n0,u,1\n0,v,2\n1,v,4\n1,u,3\n2,u,5\n2,v,\n", want: "series u,v | 0 0[1 2] 1[3 4] 2[5 NaN]"},
		{name: "long, named", text: "id,t,what,n\na,0,u,1\na,0,v,2\nb,0,u,3\nb,1,v,4\n", o: Options{ChannelColumn: "WHAT"}, want: "paths u,v | a 0[1 2] | b 0[3 NaN] 1[NaN 4]"},
		{name: "long, no time", text: "what,n\nu,1\nu,3\nv,2\nv,4\n", o: Options{ChannelColumn: "what"}, want: "series u,v | 0 0[1 2] 1[3 4]"},
		{name: "long, two values", text: "t,what,m,n\n0,u,1,2\n", o: Options{ChannelColumn: "what"}, want: "!--ignore"},
		{name: "classes", text: "id,t,x,Label\na,0,1,up\na,1,2,up\nb,0,3,\nb,1,5,down\n", want: "labelled classes x | a=up 0[1] 1[2] | b=down 0[3] 1[5]"},
		{name: "numbers", text: "id,x,mass\na,1,2.50\na,2,2.50\nb,3,NA\nb,5,NA\n", o: Options{Label: "mass"}, want: "labelled numbers x | a=2.50 0[1] 1[2] | b 0[3] 1[5]"},
		{name: "a label set aside", text: "id,t,x,label\na,0,1,1\na,1,2,1\nb,0,3,2\nb,1,5,2\n", o: Options{Kind: Paths}, want: two},
		{name: "a label that changes", text: "id,x,c\na,1,up\na,2,down\n", o: Options{Label: "c"}, want: `!line 3, column "c": "down" differs`},
		{name: "words as numbers", text: "id,x,label\na,1,up\na,2,up\nb,1,no\nb,2,no\n", o: Options{Task: Numbers}, want: "!--task classes"},
		{name: "steps across", text: "id,t0,t1,t2,t3\na,1,2,3,4\nb,5,6,,\n", want: "paths x1 | a 0[1] 1[2] 2[3] 3[4] | b 0[5] 1[6]"},
		{name: "named label across", text: "p,q,c\n1,2,up\n4,3,no\n", o: Options{Kind: Labelled, Label: "c"}, want: "labelled classes x1 | 0=up 0[1] 1[2] | 1=no 0[4] 1[3]"},
		{name: "years across", text: "Country,Code,2000,2001,2002\nPeru,PE,,2,3\nChad,TD,4,5,7\nMali,ML,,,\n", want: "series x1 | Peru 2001[2] 2002[3] | Chad 2000[4] 2001[5] 2002[7]"},
		{name: "dates across", text: "Place,Lat,1/22/20,1/23/20,1/24/20\nA,1.5,1,2,4\n", want: "series x1 | A 2020-01-22[1] 2020-01-23[2] 2020-01-24[4]"},
		{name: "a row a year", text: "Year,Q1,Q2,Q3,Q4,Sum\n2000,1,2,3,4,10\n2001,5,6,,,\n", want: "series value | 0 2000-01[1] 2000-04[2] 2000-07[3] 2000-10[4] 2001-01[5] 2001-04[6]"},
	})
}

// waves is a table whose rows are smooth, or else whose columns are.
func waves(rows, columns int, alongRows bool, label func(row int) string) string {
	var text strings.Builder
	for row := range rows {
		text.WriteString(label(row))
		for column := range columns {
			slow, fast := row, column
			if alongRows {
				slow, fast = column, row
			}
			fmt.Fprintf(&text, " %.5f", math.Sin(0.1*float64(slow)+2*float64(fast)))
		}
		text.WriteString("\n")
	}
	return text.String()
}

func TestWhichWayTimeRuns(t *testing.T) {
	bare, class := func(int) string { return "" }, func(row int) string { return fmt.Sprint(row%3 + 1) }
	for _, c := range []struct {
		text string
		o    Options
		want string
	}{
		{waves(40, 30, false, bare), Options{}, "series 1 40 30"},
		{waves(40, 30, true, bare), Options{}, "paths 40 30 1"},
		{waves(40, 30, true, bare), Options{Kind: Series}, "series 1 40 30"},
		{waves(40, 30, false, bare), Options{Kind: Paths}, "paths 40 30 1"},
		{waves(40, 30, true, class), Options{}, "labelled 40 30 1"},
		{waves(40, 30, false, class), Options{}, "series 1 40 31"},
		{waves(40, 30, true, class), Options{Keep: []string{"x1"}}, "labelled 40 30 1"},
		{waves(1, 30, true, class), Options{Kind: Labelled}, "labelled 1 30 1"},
		{waves(40, 3, true, bare), Options{Kind: Paths}, "paths 1 40 3"},
	} {
		d := mustRead(t, c.text, c.o)
		if got := fmt.Sprint(d.Kind, len(d.Records), d.Rows(0), len(d.Channels)); got != c.want {
			t.Errorf("%+v: got %s, want %s", c.o, got, c.want)
		}
	}
}

func TestArchives(t *testing.T) {
	const tsf = "@relation r\n@attribute name string\n@attribute start date\n@frequency %s\n@horizon 4\n@data\nA:2020-01-31 00-00-00:1,?,3\n"
	check(t, []example{
		{name: "unequal", text: "# c\n@PROBLEMNAME p\n@ClassLabel TRUE a B\n@DATA\n1,2,3:4,?,6:a\n7,8:9:B\n",
			want: "labelled classes x1,x2 | 0=a 0[1 4] 1[2 NaN] 2[3 6] | 1=B 0[7 9] 1[8 NaN]"},
		{name: "targets", text: "@problemName p\n@targetLabel true\n@data\n1,2:3\n", want: "labelled numbers x1 | 0=3 0[1] 1[2]"},
		{name: "no labels", text: "@problemName p\n@classLabel false\n@data\n1:2\n", want: "paths x1,x2 | 0 0[1 2]"},
		{name: "stamps", text: "@problemName p\n@timeStamps true\n@classLabel true a\n@data\n(2020-01-01 00:10:00,1.5),(2020-01-01 00:30:00,2):(2020-01-01 00:30:00,3):a\n",
			want: "labelled classes x1,x2 | 0=a 2020-01-01T00:10:00[1.5 NaN] 2020-01-01T00:30:00[2 3]"},
		{name: "numbered stamps", text: "@problemName p\n@timeStamps true\n@data\n(5,1),(2,3)\n", want: "paths x1 | 0 2[3] 5[1]"},
		{name: "a bad stamp", text: "@problemName p\n@timeStamps true\n@data\n(5,1)\n(x,3)\n", want: `!line 5: "x"`},
		{name: "a channel short", text: "@problemName p\n@dimensions 2\n@data\n1,2\n", want: "!line 4: it has 1 channels"},
		{name: "unknown class", text: "@problemName p\n@classLabel true a\n@data\n1,2:3,4\n", want: `!the class "3,4"`},
		{name: "a bad value", text: "@problemName p\n@data\n1,x\n", want: `!line 3: "x" is not a number`},
		{name: "ten minutes", text: fmt.Sprintf(tsf, "10_minutes"), want: "series x1 | A 2020-01-31T00:00:00[1] 2020-01-31T00:10:00[NaN] 2020-01-31T00:20:00[3]"},
		{name: "month ends", text: fmt.Sprintf(tsf, "monthly"), want: "series x1 | A 2020-01-31[1] 2020-02-29[NaN] 2020-03-31[3]"},
		{name: "unknown frequency", text: fmt.Sprintf(tsf, "fortnightly"), want: `!line 4: the frequency "fortnightly"`},
	})
	if d := mustRead(t, fmt.Sprintf(tsf, "daily"), Options{}); d.Horizon != 4 {
		t.Errorf("the horizon is %d", d.Horizon)
	}
}

func TestWrittenDataReadsBack(t *testing.T) {
	all := []*Dataset{
		mustRead(t, "id,t,\"=a,b\"\n=1+1,0.1,1e-12\n=1+1,0.3,\n#2,0,1e300\n#2,7,0.1\n", Options{Kind: Series}),
		mustRead(t, "id,x,label\na,1,1\na,2,1\nb,3,2\nb,5,2\n", Options{Task: Numbers}),
		mustRead(t, "t,x\n2024-01-01T00:00:00.25Z,1\n2024-01-01T00:00:01Z,2\n", Options{Kind: Paths}),
	}
	for _, e := range Simulators() {
		d, err := Simulate(e.Name, 1, 12, nil)
		if err != nil {
			d, err = Simulate(e.Name, 1, 0, nil)
		}
		if err != nil {
			t.Fatal(err)
		}
		if d.TotalRows() < 2000 {
			all = append(all, d)
		}
	}
	macro, _ := OpenEmbedded("macro")
	for _, d := range append(all, macro) {
		var file bytes.Buffer
		if err := WriteCSV(&file, d); err != nil {
			t.Fatal(err)
		}
		if text := file.String(); strings.Contains(text, "\n=") || strings.Contains(text, `"=`) {
			t.Errorf("a spreadsheet would run a cell of %.80q", text)
		}
		if got, want := show(mustRead(t, file.String(), Options{})), show(d); got != want {
			t.Errorf("%s:\n got %.200s\nwant %.200s", d.Name, got, want)
		}
	}
}

func TestEmbedded(t *testing.T) {
	want := map[string]string{"sunspots": "309 1 1y 1700", "co2": "2284 1 1w 1958-03-29", "elnino": "732 1 1mo 1950-01", "macro": "203 12 1q 1959-01"}
	for _, e := range Embedded() {
		d, err := OpenEmbedded(e.Name)
		if err == nil {
			d, err = Regular(d, Span{})
		}
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("%d %d %s %s", d.TotalRows(), len(d.Channels), d.Clock.Step(), d.Clock.Format(d.Records[0].Time(0))); got != want[e.Name] || d.Credit == "" {
			t.Errorf("%s is %s, by %q", e.Name, got, d.Credit)
		}
	}
	if _, err := OpenEmbedded("other"); err == nil {
		t.Error("an unknown name opens")
	}
}
