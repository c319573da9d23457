package export

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
)

// fitted fits data with pairs of a setting and its value.
func fitted(t testing.TB, data string, pairs ...string) (*experiment.Engine, *experiment.Result) {
	t.Helper()
	engine, q := experiment.NewEngine(nil), experiment.Request{Data: data, Choices: settings.Choices{}}
	for pair := range slices.Chunk(pairs, 2) {
		q.Choices[settings.Key(pair[0])] = pair[1]
	}
	result, err := engine.Fit(t.Context(), q)
	must(t, err)
	return engine, result
}

func exported(t testing.TB, engine *experiment.Engine, result *experiment.Result, flag, name string) (string, []string) {
	t.Helper()
	format := Formats()[slices.IndexFunc(Formats(), func(f *Format) bool { return f.Flag == flag })]
	must(t, format.CheckName(name))
	content, err := format.Prepare(t.Context(), engine, result, name)
	must(t, err)
	var file strings.Builder
	must(t, content.Write(&file))
	return file.String(), content.Notes
}

// daily is a file of one series a name, with a row a day from 2020.
func daily(t testing.TB, days int, value func(day, column int) float64, names ...string) string {
	var file strings.Builder
	file.WriteString("date")
	for _, name := range names {
		file.WriteString(`,"` + strings.ReplaceAll(name, `"`, `""`) + `"`)
	}
	for day := range days {
		file.WriteString(time.Date(2020, 1, 1+day, 0, 0, 0, 0, time.UTC).Format("\n2006-01-02"))
		for column := range names {
			fmt.Fprint(&file, ",", value(day, column))
		}
	}
	return saved(t, "daily.csv", file.String())
}

func wave(day, column int) float64 {
	return math.Sin(float64(day+column)/3) + math.Sin(float64(day*day))/9
}

// pageText is what a reader sees. It fails on anything that could run or be fetched.
func pageText(t *testing.T, page string) string {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	must(t, err)
	var text []string
	for node := range root.Descendants() {
		if node.Type == html.TextNode && node.Parent.Data != "style" {
			text = append(text, strings.Fields(node.Data)...)
		}
		if node.Type == html.ElementNode && slices.Contains([]string{"script", "img", "link"}, node.Data) {
			t.Errorf("the page has a %s element", node.Data)
		}
		for _, a := range node.Attr {
			if a.Key == "src" || a.Key == "href" || strings.HasPrefix(a.Key, "on") || strings.Contains(a.Val, "NaN") {
				t.Errorf("a %s element has %s=%.60q", node.Data, a.Key, a.Val)
			}
		}
	}
	return strings.Join(text, " ")
}

// svgText fails on a file that is not XML.
func svgText(t *testing.T, file string) string {
	t.Helper()
	for decoder := xml.NewDecoder(strings.NewReader(file)); ; {
		if _, err := decoder.Token(); err == io.EOF {
			return pageText(t, file)
		} else {
			must(t, err)
		}
	}
}

func wantIn(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing", want)
		}
	}
	for _, bad := range []string{"NaN", "Inf", "%!", "\x1b"} {
		if strings.Contains(text, bad) {
			t.Errorf("%q is shown", bad)
		}
	}
}

func TestEveryTaskIsDrawnAndReported(t *testing.T) {
	many := daily(t, 100, wave, strings.Fields("a b c d e f g h i j")...)
	for name, c := range map[string]struct {
		data, pairs    string
		plot, onlyPage []string
	}{
		"paths":   {"ou", "cases 60 algorithm 1", []string{"worst:", "best possible prediction", "predicted step", "Residuals"}, []string{"readout misfit", "--actual"}},
		"unequal": {"filter", "cases 60", []string{"median:", "past"}, nil},
		"series": {"sunspots", "horizon 3 backtest 2", []string{"Forecast beyond", "3 steps ahead", "National Geophysical"},
			[]string{"2011", "Backtest", "nominal", "the cases are not independent", "Planner"}},
		"many series":      {many, "horizon 2", []string{"the first 8 of 10", "standardised"}, []string{"By series", "j 2020-04-11"}},
		"number":           {"area", "cases 60", []string{"Against the baselines", "Realised against predicted"}, nil},
		"number of series": {"sunspots", "f max(y)", []string{"forecast beyond the last row"}, nil},
		"event":            {"sunspots", "horizon 2 f max(y)>60", []string{"max(y)>60", "Reliability", "true"}, []string{"base rate"}},
		"classes":          {"loops", "cases 60", []string{"Confusion matrix", "clockwise"}, []string{"By class"}},
	} {
		t.Run(name, func(t *testing.T) {
			engine, r := fitted(t, c.data, strings.Fields(c.pairs+" m 2")...)
			file, _ := exported(t, engine, r, "plot", "a.SVG")
			wantIn(t, svgText(t, file), append(c.plot, Digits(r.Test.Error))...)
			page, _ := exported(t, engine, r, "report", "a.html")
			text := pageText(t, page)
			wantIn(t, text, slices.Concat(c.plot, c.onlyPage, r.Data.Notes, []string{r.Request.Command("report")})...)
			for _, b := range r.Baselines {
				wantIn(t, text, b.Kind.String()+" "+Digits(b.Error), b.Verdict.String())
			}
			if strings.Contains(text, "guaranteed") {
				t.Error("a bound is called guaranteed, though λ came from the data")
			}
		})
	}
}

func TestBoundsAreGuaranteedWhereTheAssumptionsHold(t *testing.T) {
	engine, r := fitted(t, "ou", "cases", "60", "m", "2", "scale", "raw", "lambda2", "0.01")
	page, _ := exported(t, engine, r, "report", "a.html")
	text := pageText(t, page)
	if wantIn(t, text, "term guaranteed printed estimated actual", Digits(r.Bounds.Estimation)); strings.Contains(text, "nominal") {
		t.Errorf("the bounds are called nominal, with %v unmet", r.Bounds.Unmet)
	}
}

func TestNamesStayText(t *testing.T) {
	const markup = `</text><script>x</script>"&`
	engine, r := fitted(t, daily(t, 100, wave, markup, "λ 温 🙂 \x01)\\"), "m", "2")
	page, _ := exported(t, engine, r, "report", "a.html")
	wantIn(t, pageText(t, page), markup, "λ 温 🙂")
	file, notes := exported(t, engine, r, "plot", "a.svg")
	if wantIn(t, svgText(t, file), markup, "λ 温 🙂"); len(notes) > 0 {
		t.Errorf("an SVG file has the notes %q", notes)
	}
	file, notes = exported(t, engine, r, "plot", "a.png")
	wantIn(t, strings.Join(notes, ""), "温")
	_, err := png.Decode(bytes.NewBufferString(file))
	must(t, err)
	file, _ = exported(t, engine, r, "plot", "a.pdf")
	if again, _ := exported(t, engine, r, "plot", "a.pdf"); again != file || !strings.HasPrefix(file, "%PDF-") {
		t.Error("want the same PDF file each time")
	}
}

func TestNoLineBridgesWindowsThatWereLeftOut(t *testing.T) {
	_, r := fitted(t, daily(t, 400, func(day, _ int) float64 {
		if day >= 340 && day < 360 {
			return math.NaN()
		}
		return wave(day, 0)
	}, "y"), "m", "2", "past", "8", "horizon", "1")
	whole := r.Stretch(0, 1)[0]
	line := shown{Result: r}.broken(whole).Predicted
	if len(line) != len(whole.Predicted)+1 || !slices.ContainsFunc(line, math.IsNaN) {
		t.Errorf("%d predictions became %d points, want one gap more", len(whole.Predicted), len(line))
	}
}

// BenchmarkFiles leaves out the fit and the refit, which the engine has cached.
func BenchmarkFiles(b *testing.B) {
	for _, days := range []int{300, 1_000_000} {
		engine, r := fitted(b, daily(b, days, wave, "y"), "m", "2")
		for _, file := range [][2]string{{"plot", "a.svg"}, {"plot", "a.png"}, {"plot", "a.pdf"}, {"report", "a.html"}} {
			text, _ := exported(b, engine, r, file[0], file[1])
			b.Run(fmt.Sprint(days, "/", file[1]), func(b *testing.B) {
				for b.Loop() {
					exported(b, engine, r, file[0], file[1])
				}
				b.ReportMetric(float64(len(text))/1e3, "kB")
			})
		}
	}
}
