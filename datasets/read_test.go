package datasets

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// show writes a whole dataset on one line: kind, channels, and each record's id, label and rows.
func show(d *Dataset) string {
	text := d.Kind.String() + [...]string{Classes: " classes", Numbers: " numbers"}[d.Task] + " " + strings.Join(d.Channels, ",")
	for i, r := range d.Records {
		if text += " | " + r.ID; r.Label != "" {
			text += "=" + r.Label
		}
		for row := range d.Rows(i) {
			text += fmt.Sprintf(" %s%v", d.Clock.Format(r.Time(row)), d.row(i, row))
		}
	}
	return text
}

func readString(text string, o Options) (*Dataset, error) {
	return Read(context.Background(), "f.csv", strings.NewReader(text), o)
}

func mustRead(t testing.TB, text string, o Options) *Dataset {
	t.Helper()
	d, err := readString(text, o)
	if err != nil {
		t.Fatalf("%v\n%.300s", err, text)
	}
	return d
}

// example is a file, and what it reads as. A want that starts with ! is a part of the error.
type example struct {
	name, text, want string
	o                Options
}

func check(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		d, err := readString(e.text, e.o)
		part, fails := strings.CutPrefix(e.want, "!")
		switch {
		case err != nil && (!fails || !strings.Contains(err.Error(), part)):
			t.Errorf("%s: error %v\nwant %s", e.name, err, e.want)
		case err == nil && show(d) != e.want:
			t.Errorf("%s:\n got %s\nwant %s\n%q", e.name, show(d), e.want, d.Notes)
		}
	}
}

func packed(data []byte) []byte {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	w.Write(data)
	w.Close()
	return out.Bytes()
}

func TestOneTableSavedInManyWays(t *testing.T) {
	const (
		head  = "date,a,b\n"
		rows  = "2024-01-30,1.5,1200\n2024-01-31,-2.25,980\n2024-02-01,3,12345\n"
		clean = head + rows
		want  = "series a,b | 0 2024-01-30[1.5 1200] 2024-01-31[-2.25 980] 2024-02-01[3 12345]"
	)
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	dates := func(a, b, c string) string { return swap("2024-01-30", a, "2024-01-31", b, "2024-02-01", c) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(swap(",", "\t", "\n", "\r\n"))
	latin, _ := charmap.Windows1252.NewEncoder().String(swap("1.5", "1.5 €", "12345", "12\u00a0345"))
	for name, text := range map[string]string{
		"clean": clean, "CRLF": swap("\n", "\r\n"), "CR": swap("\n", "\r"), "no last line end": strings.TrimSpace(clean),
		"byte-order mark": "\ufeff" + clean, "UTF-16": utf16, "Windows-1252": latin, "gzip": string(packed([]byte(clean))),
		"late UTF-8":         strings.Repeat("# padding\n", 150) + swap("-2.25", "−2.25"),
		"tabs":               swap(",", "\t"),
		"spaces":             swap(",", "   "),
		"bars":               swap(",", " | "),
		"decimal commas":     swap(",", ";", ".", ","),
		"German thousands":   swap(",", ";", ".", ",", "1200", "1.200", "12345", "12.345"),
		"English thousands":  swap("1200", `"1,200"`, "12345", `"12,345"`),
		"Swiss thousands":    swap("1200", "1'200", "12345", "12'345"),
		"quoted commas":      swap("1.5", `"1,5"`, "-2.25", `"-2,25"`),
		"money":              swap("1.5", "$1.50", "-2.25", "($2.25)", "1200", "1200%"),
		"exponents":          swap("1.5", "15E-1", "1200", "+1.2e+03", "12345", "12.345K"),
		"all quoted":         `"` + strings.TrimSuffix(swap(",", `", "`, "\n", "\"\n\""), `"`),
		"title":              "Sales, by day\n\n" + clean,
		"padded title":       "Sales,,\n,,\n" + clean,
		"details":            "Station,52.5,\nHeight,38,\n" + clean,
		"a table of details": "lat,lon,height\n52.5,13.4,38\n\n" + clean,
		"separator line":     "sep=,\n" + clean,
		"commented header":   "# made by hand\n# " + clean,
		"units":              head + ",kg,m/s\n" + rows,
		"groups of names":    ",Values,\n" + clean,
		"ticker rows":        "Price,a,b\nTicker,SPY,SPY\nDate,,\n" + rows,
		"empty rows":         swap("980\n", "980\n\n,,\n") + ",,\n,,\n",
		"empty columns":      "," + strings.TrimSuffix(swap("\n", ",,\n,"), ","),
		"total":              clean + "Total,2.25,14525\n",
		"footnote":           clean + "\nSource: the office\n",
		"header again":       swap("980\n", "980\n"+head),
		"row twice":          clean + "2024-02-01,3,12345\n",
		"text column":        swap("b\n", "b,note\n", "1200\n", "1200,\"a \"\"b\"\",\nc\"\n", "980\n", "980,5\" disk\n", "12345\n", "12345\n"),
		"pandas index":       swap("date", ",date", "2024-01-30", "7,2024-01-30", "2024-01-31", "3,2024-01-31", "2024-02-01", "9,2024-02-01"),
		"R row names":        swap(",", " ", "2024-01-30", `"1" 2024-01-30`, "2024-01-31", `"2" 2024-01-31`, "2024-02-01", `"3" 2024-02-01`),
		"newest first":       head + "2024-02-01,3,12345\n2024-01-31,-2.25,980\n2024-01-30,1.5,1200\n",
		"shuffled":           head + "2024-01-31,-2.25,980\n2024-02-01,3,12345\n2024-01-30,1.5,1200\n",
		"day first":          dates("30/01/2024", "31/01/2024", "01/02/2024"),
		"month first":        dates("1/30/24", "1/31/24", "2/1/24"),
		"short year first":   dates("24-01-30", "24-01-31", "24-02-01"),
		"month names":        dates(`"Jan 30, 2024"`, `"Wednesday, 31st January 2024"`, "01-Feb-2024"),
		"digits":             dates("20240130", "20240131", "20240201"),
		"serial days":        dates("45321", "45322", "45323"),
		"parts":              strings.Replace(dates("2024,Jan,30", "2024,Jan,31", "2024,Feb,1"), "date", "Year,Month,Day", 1),
		"day of the year":    strings.Replace(dates("2024,30", "2024,31", "2024,32"), "date", "YEAR,DOY", 1),
	} {
		check(t, []example{{name: name, text: text, want: want}})
		d, err := Read(context.Background(), "-", iotest.OneByteReader(strings.NewReader(text)), Options{})
		if err != nil || show(d) != want {
			t.Errorf("%s, a byte at a time: %v", name, err)
		}
	}
}

func TestSmallTables(t *testing.T) {
	check(t, []example{
		{name: "no header", text: "0,0\n1,0\n1,1\n", want: "series x1,x2 | 0 0[0 0] 1[1 0] 2[1 1]"},
		{name: "header", text: "x,y\n0,0\n1,0\n2,1\n", want: "series x,y | 0 0[0 0] 1[1 0] 2[2 1]"},
		{name: "counting rows", text: "0,1,2\n3,4,5\n", want: "series x1,x2,x3 | 0 0[0 1 2] 1[3 4 5]"},
		{name: "one row", text: "1 2 3", want: "series x1,x2,x3 | 0 0[1 2 3]"},
		{name: "hundreds", text: "100 200\n300 400\n", want: "series x1,x2 | 0 0[100 200] 1[300 400]"},
		{name: "one column", text: "Sales in units\n1\n\"\"\nNA\n3\n", want: "series Sales in units | 0 0[1] 1[NaN] 2[NaN] 3[3]"},
		{name: "one column with commas", text: "v\n1,5\n2\n2,25\n", want: "series v | 0 0[1.5] 1[2] 2[2.25]"},
		{name: "an empty step", text: "x,y\n1,2\n,\n3,4\n", want: "series x,y | 0 0[1 2] 1[NaN NaN] 2[3 4]"},
		{name: "equal names", text: "v,v\n1,2\n4,3\n", want: "series v,v_2 | 0 0[1 2] 1[4 3]"},
		{name: "names in two rows", text: "Price,Low,Low,High,High\nTicker,AA,BB,AA,BB\n2024-01-30,1,2,4,3\n", want: "series AA Low,BB Low,AA High,BB High | 0 2024-01-30[1 2 4 3]"},
		{name: "escape codes", text: "id,\"a\x1b[31m\"\n\"p\x07\nq\",1\n\"p\x07\nq\",2\n", want: "series a\ufffd[31m | p\ufffd q 0[1] 1[2]"},
		{name: "T is a temperature", text: "T,p\n5,1\n3,2\n4,7\n", want: "series T,p | 0 0[5 1] 1[3 2] 2[4 7]"},
		{name: "an hour that wraps", text: "hour,v\n0,1\n1,2\n0,3\n1,4\n", want: "series hour,v | 0 0[0 1] 1[1 2] 2[0 3] 3[1 4]"},
		{name: "truth", text: "x,open\n5,TRUE\n3,false\n", want: "series x,open | 0 0[5 1] 1[3 0]"},
		{name: "ignore and keep", text: "No,t,x\n1,5,3\n2,6,4\n", o: Options{Ignore: []string{"X"}, Keep: []string{"no", "other"}}, want: "series No | 0 5[1] 6[2]"},
		{name: "no time", text: "t,x\n5,3\n6,4\n", o: Options{Time: "none"}, want: "series t,x | 0 0[5 3] 1[6 4]"},
		{name: "time by position", text: "5,3\n6,4\n", o: Options{Time: "1"}, want: "series x2 | 0 5[3] 6[4]"},
		{name: "own missing word", text: "x,y\n1,2\nlost,-1.0\n3,4\n", o: Options{Missing: "LOST"}, want: "series x,y | 0 0[1 2] 1[NaN -1] 2[3 4]"},
		{name: "own missing number", text: "x\n1\n-1.0\n", o: Options{Missing: "-1"}, want: "series x | 0 0[1] 1[NaN]"},
		{name: "sentinels", text: "x\n1\n-999\n2\n9999\n3\n4\n", want: "series x | 0 0[1] 1[NaN] 2[2] 3[NaN] 4[3] 5[4]"},
		{name: "sentinels kept", text: "x\n1\n-999\n2\n3\n4\n", o: Options{Missing: "none"}, want: "series x | 0 0[1] 1[-999] 2[2] 3[3] 4[4]"},
		{name: "no sentinel among its like", text: "x\n-150\n-200\n80\n-200\n3\n4\n", want: "series x | 0 0[-150] 1[-200] 2[80] 3[-200] 4[3] 5[4]"},
		{name: "a wild value", text: "x\n1\n2\n1e9\n3\n4\n", want: "series x | 0 0[1] 1[2] 2[1e+09] 3[3] 4[4]"},
		{name: "named mark", text: "x\ty\n1,234\t1\n2,345\t5\n", o: Options{Decimal: DecimalComma}, want: "series x,y | 0 0[1.234 1] 1[2.345 5]"},
		{name: "named encoding", text: "\xe4\n1\n", o: Options{Encoding: "windows-1251"}, want: "series д | 0 0[1]"},
	})
}

func TestRefusals(t *testing.T) {
	gz := string(packed([]byte("x\n" + strings.Repeat("1\n", 999))))
	check(t, []example{
		{name: "empty", text: "\n \n", want: "!f.csv: the file is empty"},
		{name: "only names", text: "a,b\n", want: "!no rows of numbers"},
		{name: "stray", text: "t,x\n1,2\n\n2,abc\n3,4\n", want: `!f.csv: line 4, column "x": "abc" is not a number; mend it, give --missing`},
		{name: "stray on the first row", text: "t,x\n1,abc\n2,3\n3,4\n", want: `!line 2, column "x": "abc"`},
		{name: "stray on the last row", text: "x\n1\n2\n3x\n", want: `!line 4, column "x": "3x"`},
		{name: "stray with no header", text: "abc,7,5\n1,2,3\n4,5,6\n", want: `!line 1, column "x1": "abc"`},
		{name: "late stray", text: "x,y\n" + strings.Repeat("1.5,2\n", 60_000) + "1.5,2x\n", want: `!line 60002, column "y": "2x"`},
		{name: "short row", text: "a,b,c\n1,2,3\n4,5\n7,8,9\n", want: "!line 3 has 2 cells"},
		{name: "long row", text: "a,b\n1,2\n4,5,6\n7,8\n", want: "!line 3 has 3 cells"},
		{name: "bare decimal commas", text: "date,x\n2024-01-30,1,5\n2024-01-31,2,5\n", want: "!line 1 has 2 names, but the rows have 3 cells"},
		{name: "open quote", text: "x,note\n1,\"a\n2,b\n3,c\n", want: "!line 2: a quote is opened"},
		{name: "two marks", text: "x;y\n1,5;1\n2.5;2\n", want: `!line 3, column "x": "2.5" has another decimal mark`},
		{name: "doubtful mark", text: "x\ty\n1,234\t1\n2,345\t5\n", want: `!"1,234" could have a decimal mark or a thousands separator; give --decimal`},
		{name: "subtotal", text: "t,x\n1,2\nTotal,2\n2,3\n", want: `!line 3: "Total" stands among the rows`},
		{name: "no id", text: "t,x\n0,1\n1,2\n2,3\n0,4\n1,5\n2,6\n", want: "!--id"},
		{name: "unknown column", text: "a,b\n1,2\n", o: Options{Time: "c"}, want: `!--time: no column is called "c"; the columns are "a", "b"`},
		{name: "text as a channel", text: "a,b\n1,x\n", o: Options{Keep: []string{"b"}}, want: `!column "b" holds text`},
		{name: "unknown encoding", text: "1\n", o: Options{Encoding: "morse"}, want: "!--encoding"},
		{name: "UTF-16 with no mark", text: "1\x00\n\x002\x00\n\x00", want: "!--encoding utf-16le"},
		{name: "JSON", text: `{"x": [1, 2]}`, want: "!it is JSON"},
		{name: "cut .gz", text: gz[:len(gz)-9], want: "!the .gz file is damaged"},
		{name: "runaway .gz", text: string(packed(bytes.Repeat([]byte{' '}, 20<<20))), want: "!limit of 200 times its size"},
		{name: "too many columns", text: strings.Repeat("1,", 100_001), want: "!limit of 100000 columns"},
	})
}

// repeated is an endless stream of one text.
type repeated string

func (r repeated) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(r), len(p)/len(r))), nil
}

func TestEndlessInputEnds(t *testing.T) {
	if _, err := Read(context.Background(), "-", repeated("1"), Options{}); err == nil || !strings.Contains(err.Error(), "longer than the limit") {
		t.Errorf("an endless line: %v", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	stop := io.TeeReader(strings.NewReader("1\n"), writerFunc(cancel))
	if _, err := Read(ctx, "-", io.MultiReader(io.LimitReader(repeated("1\n"), 1<<20), stop, repeated("1\n")), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("endless rows, cancelled: %v", err)
	}
}

type writerFunc func()

func (f writerFunc) Write(p []byte) (int, error) { f(); return len(p), nil }

func TestFilesThatCannotBeOpened(t *testing.T) {
	folder := t.TempDir()
	if _, err := ReadFile(context.Background(), filepath.Join(folder, "a.csv"), Options{}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
	if _, err := ReadFile(context.Background(), folder, Options{}); err == nil || !strings.Contains(err.Error(), "folder") {
		t.Errorf("a folder: %v", err)
	}
}

func TestTableShowsEachRole(t *testing.T) {
	d := mustRead(t, "No,day,firm,sales,note\n1,2024-01-30,A,1,x\n2,2024-01-31,A,NA,y\n3,2024-01-30,B,3,z\n4,2024-01-31,B,4,\x1b\n", Options{})
	var got []string
	for _, c := range d.Table.Columns {
		got = append(got, fmt.Sprint(c.Name, ":", c.Role, ":", c.Missing))
	}
	if want := "[No:ignored:0 day:time:0 firm:id:0 sales:channel:1 note:ignored:0] [4 2024-01-31 B 4 \ufffd]"; fmt.Sprint(got, d.Table.Head[3]) != want {
		t.Errorf("got %v %v", got, d.Table.Head[3])
	}
	for _, name := range []string{`"No"`, `"day"`, `"firm"`, `"note"`} {
		if !strings.Contains(strings.Join(d.Notes, " "), name) {
			t.Errorf("no note tells of %s: %q", name, d.Notes)
		}
	}
}
