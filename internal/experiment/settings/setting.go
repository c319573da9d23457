package settings

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Key names a setting. It is the flag without its dashes.
type Key string

// Group is a heading in the panel and the help.
type Group uint8

// The groups, in the order that they are shown.
const (
	Estimator Group = iota
	Features
	Normalisation
	Data
	Reading
	Uncertainty
	Running
)

func (g Group) String() string {
	return [...]string{"estimator", "features", "normalisation", "data", "reading", "uncertainty", "running"}[g]
}

// Stage is a set of stages of the pipeline. A change of a setting repeats its stage, and those
// that are built on it.
type Stage uint16

// The stages.
const (
	ReadStage Stage = 1 << iota
	CasesStage
	PrepareStage
	ReshapeStage
	XFeatureStage
	YFeatureStage
	OutputStage
	FactorStage
	ReadoutStage
	SolveStage
	ReportStage
)

// Setting is one row of the table.
type Setting struct {
	Key Key
	// Label is the short name in the panel. Where the table gives none, it is the key.
	Label string
	Group Group
	Stage Stage
	// Main settings are shown first in the panel.
	Main bool
	// Default holds for every kind of data, except where kindDefaults says otherwise.
	Default string
	// Help is one plain line. Formula states the mathematics, with the paper's equation number.
	Help, Formula string
	// Ladder lists the values that h and l step through, and that a sweep tries.
	// Where the table gives none, it is the setting's words.
	Ladder []string
	// Bare is true for a flag that takes no value.
	Bare bool
	// Joiner, where not empty, lets the flag be repeated, and joins its values.
	Joiner string
	// Names says what the value refers to, for completion.
	Names Referent

	field field
	idle  func(*Settings) string
}

// Referent is the kind of thing that a setting's value names.
type Referent uint8

// The referents.
const (
	Nothing Referent = iota
	File
	Columns
)

var (
	table     []*Setting
	tableOnce sync.Once
)

// Table lists every setting.
func Table() []*Setting {
	tableOnce.Do(func() {
		table = slices.Concat(estimatorRows(), featureRows(), normRows(), dataRows(), readingRows(), reportRows())
		for _, row := range table {
			row.Label = cmp.Or(row.Label, string(row.Key))
			if row.Ladder == nil {
				row.Ladder = row.field.words
			}
		}
	})
	return table
}

// Find is the row of a key, or nil.
func Find(key Key) *Setting {
	for _, row := range Table() {
		if row.Key == key {
			return row
		}
	}
	return nil
}

// Syntax describes the values that the setting takes.
func (row *Setting) Syntax() string { return row.field.syntax }

// Text is the setting's value, as it is typed.
func (row *Setting) Text(s *Settings) string { return row.field.format(s) }

// Brief is Text with a number rounded to three digits, to show.
func (row *Setting) Brief(s *Settings) string { return Rounded(row.Text(s)) }

// Rounded cuts a value that is a fraction to three digits, and leaves any other as it is.
func Rounded(text string) string {
	if value, err := strconv.ParseFloat(text, 64); err == nil && value != math.Trunc(value) {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', 2, 64), 64)
		return Number(value)
	}
	return text
}

// Copy carries the setting's value from one Settings to another.
func (row *Setting) Copy(to, from *Settings) { row.field.copy(to, from) }

// Idle says why the setting has no effect under s, or is empty where it has one.
func (row *Setting) Idle(s *Settings) string {
	if len(s.Blend) > 0 && !slices.ContainsFunc(s.Blend, func(m Member) bool { return !m.Choices.Has(row.Key) }) {
		return "the blend sets this for each of its models"
	}
	if row.idle == nil {
		return ""
	}
	return row.idle(s)
}

// UsageError is a setting that cannot be used as it was given.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

// Usagef makes a *UsageError.
func Usagef(format string, args ...any) error { return &UsageError{fmt.Sprintf(format, args...)} }

func (row *Setting) set(s *Settings, text string) error {
	if err := row.field.parse(s, strings.TrimSpace(text)); err != nil {
		return Usagef("--%s %.60q: %v", row.Key, text, err)
	}
	return nil
}

// Step is the value one rung up (+1) or down (−1) the ladder from current. A number that is not
// on the ladder goes to the nearest rung on that side. It reports false at the ladder's end.
func (row *Setting) Step(current string, direction int) (string, bool) {
	if at := slices.Index(row.Ladder, current); at >= 0 {
		if at += direction; at >= 0 && at < len(row.Ladder) {
			return row.Ladder[at], true
		}
		return current, false
	}
	value, err := strconv.ParseFloat(current, 64)
	next, nearest := current, math.Inf(1)
	for _, rung := range row.Ladder {
		if err != nil {
			return rung, true
		}
		if number, err := strconv.ParseFloat(rung, 64); err == nil {
			if gap := (number - value) * float64(direction); gap > 1e-9*math.Abs(value) && gap < nearest {
				next, nearest = rung, gap
			}
		}
	}
	return next, next != current
}

// Fingerprint is a cache key: the values of the settings that the given stages read.
func (s *Settings) Fingerprint(stages Stage) string {
	var b strings.Builder
	for _, row := range Table() {
		if row.Stage&stages != 0 {
			b.WriteString(row.Text(s))
			b.WriteByte(0)
		}
	}
	return b.String()
}
