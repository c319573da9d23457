package path

import "math/bits"

// WindowKind is a way to cut a path into windows.
type WindowKind uint8

const (
	// Global is the whole path.
	Global WindowKind = iota
	// Suffix is the whole path, its last half, its last quarter, and so on.
	Suffix
	// Dyadic is the whole path, both halves, four quarters, and so on.
	Dyadic
)

// MaxWindowLevels keeps dyadic windows, which double with each level, to about a thousand.
const MaxWindowLevels = 10

// Windows says which stretches of a path get a signature each.
type Windows struct {
	Kind WindowKind
	// Levels is the number of lengths, each half the one before. Global ignores it.
	Levels int
}

// Count is the number of windows.
func (w Windows) Count() int {
	switch w.Kind {
	case Suffix:
		return w.Levels
	case Dyadic:
		return 1<<w.Levels - 1
	}
	return 1
}

// Cut gives the first and last point of window i on a path of the given number of steps.
// A window has at least one step, where the path has one.
func (w Windows) Cut(i, steps int) (first, last int) {
	switch {
	case w.Kind == Global || steps == 0:
		return 0, steps
	case w.Kind == Suffix:
		return steps - max(1, steps>>i), steps
	}
	halvings := bits.Len(uint(i+1)) - 1
	part := i + 1 - 1<<halvings
	first = part * steps >> halvings
	return first, max(first+1, (part+1)*steps>>halvings)
}
