package settings

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"siglab/datasets"
	"siglab/sigcore/path"
)

func names() codec[[]string] { return list("a,b", ",", text("")) }

func windows() codec[path.Windows] {
	kinds, levels := enum[path.WindowKind]("global", "suffix", "dyadic"), whole(1, path.MaxWindowLevels)
	return codec[path.Windows]{
		syntax: "global|suffix:K|dyadic:K",
		words:  strings.Fields("global suffix:2 suffix:3 suffix:4 suffix:5 suffix:6 dyadic:2 dyadic:3 dyadic:4 dyadic:5"),
		parse: func(text string) (w path.Windows, err error) {
			kind, count, counted := strings.Cut(text, ":")
			if w.Kind, err = kinds.parse(kind); err == nil && (counted || w.Kind != path.Global) {
				w.Levels, err = levels.parse(count)
			}
			if err != nil || (counted && w.Kind == path.Global) {
				return w, fmt.Errorf("want global, suffix:K or dyadic:K, with K from 1 to %d", path.MaxWindowLevels)
			}
			return w, nil
		},
		format: func(w path.Windows) string {
			if w.Kind == path.Global {
				return "global"
			}
			return kinds.format(w.Kind) + ":" + levels.format(w.Levels)
		},
	}
}

func augment() codec[path.Augment] {
	bits := list("time,basepoint,lead-lag,diff", ",", enum[uint8]("time", "basepoint", "lead-lag", "diff"))
	return or(codec[path.Augment]{
		syntax: bits.syntax,
		words:  strings.Fields("none time basepoint time,basepoint time,basepoint,diff time,basepoint,lead-lag"),
		parse: func(text string) (set path.Augment, err error) {
			listed, err := bits.parse(text)
			for _, bit := range listed {
				set |= 1 << bit
			}
			return set, err
		},
		format: func(set path.Augment) string {
			return bits.format(slices.DeleteFunc([]uint8{0, 1, 2, 3}, func(bit uint8) bool { return !set.Has(1 << bit) }))
		},
	}, "none", 0)
}

func levelWeights() codec[path.LevelWeights] {
	base := between(0, 1e6)
	geometric := codec[path.LevelWeights]{
		syntax: "G",
		words:  strings.Fields("0.25 0.5 none 2 4 8 factorial"),
		parse: func(text string) (w path.LevelWeights, err error) {
			w.Base, err = base.parse(text)
			return w, err
		},
		format: func(w path.LevelWeights) string { return base.format(w.Base) },
	}
	return or(or(geometric, "none", path.LevelWeights{}), "factorial", path.LevelWeights{Factorial: true})
}

func split() codec[Split] {
	part := or(between(0, 1e12), "0", 0)
	parts := list("a,b,c", ",", part)
	return or(codec[Split]{
		syntax: parts.syntax,
		parse: func(text string) (Split, error) {
			values, err := parts.parse(text)
			if err != nil || len(values) != 3 || values[0] == 0 {
				return Split{}, errors.New("want three shares or counts for training, validation and test, like 0.6,0.2,0.2")
			}
			s := Split(values)
			if s.Shares() && s[0]+s[1]+s[2] > 1+1e-9 {
				return s, errors.New("want shares that add up to at most 1")
			}
			if !s.Shares() && slices.ContainsFunc(values, func(n float64) bool { return n != math.Trunc(n) }) {
				return s, errors.New("want all shares or all whole counts")
			}
			return s, nil
		},
		format: func(s Split) string { return parts.format(s[:]) },
	}, "auto", Split{})
}

func span() codec[datasets.Span] {
	return or(codec[datasets.Span]{syntax: "SPAN", parse: datasets.ParseSpan, format: datasets.Span.String}, "auto", datasets.Span{})
}

func params() codec[[]datasets.Param] {
	return list("name=value", ",", codec[datasets.Param]{
		parse: func(text string) (datasets.Param, error) {
			name, number, _ := strings.Cut(text, "=")
			value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
			if err != nil || value-value != 0 {
				return datasets.Param{}, errors.New("want name=number")
			}
			return datasets.Param{Name: strings.TrimSpace(name), Value: value}, nil
		},
		format: func(p datasets.Param) string { return p.Name + "=" + Number(p.Value) },
	})
}

// memberStages are the stages in which the models of a blend may differ. They share their cases.
const memberStages = PrepareStage | ReshapeStage | XFeatureStage | YFeatureStage | FactorStage | ReadoutStage | SolveStage

// InMember reports whether the models of a blend may differ in this setting.
func (row *Setting) InMember() bool { return row.Stage&memberStages != 0 }

func blend() codec[[]Member] {
	weight := between(0, 1e6)
	return list("'WEIGHT key=value ...'", ";", codec[Member]{
		parse: func(text string) (m Member, err error) {
			words := strings.Fields(text)
			if m.Weight, err = weight.parse(words[0]); err != nil {
				return m, errors.New("want a positive weight and then key=value pairs, like '0.5 m=3 lags=8'")
			}
			for _, pair := range words[1:] {
				key, value, _ := strings.Cut(pair, "=")
				if row := Find(Key(key)); row == nil || !row.InMember() {
					return m, fmt.Errorf("the models of a blend cannot differ in %q", key)
				}
				if m.Choices, err = m.Choices.With(Key(key), value); err != nil {
					return m, err
				}
			}
			return m, nil
		},
		format: func(m Member) string { return strings.TrimSpace(weight.format(m.Weight) + " " + m.Choices.String()) },
	})
}

// Bytes is an amount of memory.
type Bytes float64

var byteUnits = [...]string{"B", "kB", "MB", "GB", "TB", "PB", "EB"}

// String gives the amount to three digits.
func (b Bytes) String() string {
	if b >= 9.995e20 {
		return fmt.Sprintf("%.3g bytes", float64(b))
	}
	unit := 0
	for ; b >= 999.5; unit++ {
		b /= 1000
	}
	return strconv.FormatFloat(float64(b), 'g', 3, 64) + byteUnits[unit]
}

func size() codec[Bytes] {
	return codec[Bytes]{
		syntax: "SIZE",
		words:  strings.Fields("250MB 500MB 1GB 2GB 4GB 8GB 16GB"),
		parse: func(text string) (Bytes, error) {
			upper := strings.ToUpper(text)
			digits := strings.TrimRight(upper, "KMGTIB ")
			unit := strings.TrimSuffix(strings.TrimSpace(upper[len(digits):]), "B")
			base := 1000.0
			if prefix, binary := strings.CutSuffix(unit, "I"); binary {
				unit, base = prefix, 1024
			}
			power := slices.Index([]string{"", "K", "M", "G", "T"}, unit)
			value, err := strconv.ParseFloat(digits, 64)
			if value *= math.Pow(base, float64(power)); err != nil || power < 0 || !(value >= 1e7 && value < 1e15) {
				return 0, errors.New("want a size of at least 10MB, like 500MB or 2GB")
			}
			return Bytes(math.Round(value)), nil
		},
		format: func(b Bytes) string {
			if rounded, err := size().parse(b.String()); err == nil && rounded == b {
				return b.String()
			}
			return strconv.FormatFloat(float64(b), 'f', 0, 64) + "B"
		},
	}
}
