package cell

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestNumber(t *testing.T) {
	type reading struct {
		value float64
		form  Form
	}
	for text, want := range map[string]reading{
		"12": {12, 0}, "-.5": {-0.5, Point}, "0.123": {0.123, Point}, "1.234": {1.234, PointOrGroup}, "-1,234": {-1.234, CommaOrGroup},
		"1234,567": {1234.567, Comma}, "1,234.5": {1234.5, Point}, "1.234,5": {1234.5, Comma}, "1.234.567": {1234567, Comma},
		"12,34,567": {1234567, Point}, "1 234,5": {1234.5, Comma}, "1,234E3": {1234, Comma}, "1.5D+02": {150, Point},
		"-$5": {-5, Signed}, "5 €": {5, Signed}, "(5)": {-5, 0}, "5-": {-5, 0}, "−5 %": {-5, Signed}, "1.25M": {1.25e6, Point | Scaled},
	} {
		if value, form := Number(text); (reading{value, form}) != want {
			t.Errorf("%q is %v, %b", text, value, form)
		}
	}
	for _, text := range strings.Fields("1,2,3 1.2.3 1,23.5 0x10 1_000 1e1_0 --5 5kg 3M 1e 10.03.2004 2024-01 12:30 <5 1,") {
		if _, form := Number(text); form != Text {
			t.Errorf("%q is not text", text)
		}
	}
	for _, text := range []string{"", "NA", "#DIV/0!", ".", "-Inf", "1e999"} {
		if value, form := Number(text); form&Missing == 0 || !math.IsNaN(value) {
			t.Errorf("%q is not missing", text)
		}
	}
}

func TestLongDecimalsRoundAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		digits := strconv.FormatUint(random.Uint64N(1e19)>>random.IntN(14), 10)
		point := random.IntN(len(digits) + 1)
		text := digits[:point] + "." + digits[point:]
		want, _ := strconv.ParseFloat(text, 64)
		if got, _ := Number(text); got != want {
			t.Fatalf("%s is %v, want %v", text, got, want)
		}
	}
}

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"0.1", "-9007199254740993", "5.827000141143799", "1e-320", "($1,234.50)", "1 234,5e3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, form := Number(text)
		if form.IsNumber() == math.IsNaN(got-got) {
			t.Fatalf("%q is %v, %b", text, got, form)
		}
		want, err := strconv.ParseFloat(text, 64)
		if err == nil && strings.Trim(text, "0123456789.-eE") == "" && got != want {
			t.Fatalf("%q is %v, want %v", text, got, want)
		}
	})
}
