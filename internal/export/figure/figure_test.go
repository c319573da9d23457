package figure

import (
	"bytes"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func line(n int, value func(i int) float64) Layer {
	l := Layer{Style: Realised}
	for i := range n {
		l.X, l.Y = append(l.X, float64(i)), append(l.Y, value(i))
	}
	return l
}

func wave(i int) float64 { return math.Sin(float64(i)) }

func sheetOf(p Panel) Sheet {
	return Sheet{Figures: []Figure{{Panels: []Panel{p}, Columns: 1, Height: 200}}}
}

func TestSpikeSurvivesAMillionValues(t *testing.T) {
	l := line(1_000_000, wave)
	l.Y[654_321] = 9
	sheet := sheetOf(Panel{Layers: []Layer{l}})
	if size := len(sheet.SVG()); size > 40_000 {
		t.Errorf("the file has %d bytes", size)
	}
	var file bytes.Buffer
	if err := sheet.WritePNG(&file); err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	// Only the spike reaches a third of the way down, to the right of the axis.
	var dark []int
	size := picture.Bounds().Size()
	for x := size.X / 8; x < size.X; x++ {
		if red, _, _, _ := picture.At(x, size.Y/3).RGBA(); red < 0xc000 {
			dark = append(dark, x)
		}
	}
	if len(dark) == 0 || dark[0] < size.X*6/10 || dark[len(dark)-1] > size.X*7/10 {
		t.Errorf("the dark pixels are %v of %d", dark, size.X)
	}
}

func TestWildValueIsNamedAndDoesNotFlattenTheRest(t *testing.T) {
	p := Panel{Layers: []Layer{line(50, wave)}}
	p.Layers[0].Y[7] = -1e9
	if _, y := p.spans(); y.low < -1.2 || y.high > 1.2 {
		t.Errorf("the axis covers %v", y)
	}
	if !strings.Contains(sheetOf(p).SVG(), "as far as -1e+09") {
		t.Error("the wild value is not named")
	}
	rain := Panel{Layers: []Layer{line(200, func(i int) float64 { return float64(i / 199 * 30) })}}
	if _, y := rain.spans(); y.high < 30 {
		t.Errorf("the only shower is off the axis %v", y)
	}
}

func TestAnyValuesGetDistinctTicksAndAFiniteFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		level := rapid.SampledFrom([]float64{0, 7, -1e12, 1e-12, 1e250}).Draw(t, "level")
		spread := rapid.SampledFrom([]float64{0, 1e-12, 1e-3, 1, 1e12}).Draw(t, "spread")
		odd := rapid.SampledFrom([]float64{0, math.NaN(), math.Inf(1), 1e30}).Draw(t, "odd")
		l := line(rapid.IntRange(1, 30).Draw(t, "n"), func(i int) float64 { return level + spread*wave(i) })
		l.Y[0] += odd
		l.Style, l.Upper = rapid.SampledFrom([]Style{Past, Realised, Band, Dots}).Draw(t, "style"), l.Y
		p := Panel{Layers: []Layer{l}}
		_, y := p.spans()
		var labels []string
		for _, tick := range p.Y.ticks(y, 100, 22, false) {
			labels = append(labels, tick.Label)
		}
		if len(labels) < 2 || len(slices.Compact(slices.Clone(labels))) < len(labels) {
			t.Fatalf("%v has the ticks %q", y, labels)
		}
		if file := sheetOf(p).SVG(); strings.Contains(file, "NaN") || strings.Contains(file, "Inf") {
			t.Fatal("the file holds a number that is not finite")
		}
	})
}

func TestRounded(t *testing.T) {
	for want, c := range map[string][2]float64{
		"0": {-1e-17, 0.1}, "0.30": {0.1 + 0.2, 0.05}, "2010": {2010, 10}, "-250,000": {-250000, 50000},
		"2.5e12": {2.5e12, 5e11}, "-4e-12": {-4e-12, 2e-12}, "1,000,000,000,000.5": {1e12 + 0.5, 0.5},
	} {
		if got := Rounded(c[0], c[1]); got != want {
			t.Errorf("Rounded(%v, %v) = %q, want %q", c[0], c[1], got, want)
		}
	}
}

func TestDateTicks(t *testing.T) {
	start := float64(time.Date(1969, 12, 31, 10, 0, 0, 0, time.UTC).Unix())
	for days, want := range map[float64]string{
		1:    "12:00 31 Dec 1969|18:00|00:00 1 Jan 1970|06:00",
		8:    "1 Jan 1970|3 Jan|5 Jan|7 Jan",
		340:  "Jan 1970|Apr|Jul|Oct",
		7000: "1970|1975|1980|1985",
	} {
		var labels []string
		for _, tick := range dateTicks(span{start, start + days*86400}, days*86400/4) {
			labels = append(labels, strings.Join(strings.Fields(tick.Label), " "))
		}
		if got := strings.Join(labels, "|"); got != want {
			t.Errorf("%v days: got %s, want %s", days, got, want)
		}
	}
}
