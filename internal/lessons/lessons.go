// Package lessons holds the built-in lessons, and reads the plain text files that lessons are written in.
package lessons

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
)

// Lesson is a list of steps through the workbench.
type Lesson struct {
	// Name is the name of a built-in lesson, or that of the file.
	Name, Title string
	// Number is the place of a built-in lesson, from 1, or 0.
	Number int
	Steps  []Step
}

// Step sets the workbench up, says what to look at, and waits for one change.
type Step struct {
	Line int
	// Request is the data and all the settings. With Keep, the student's own stay instead.
	Request experiment.Request
	Keep    bool
	View    View
	// Panes, where given, are all that is shown of the view. Watch lists the figures that come first under Held out.
	Panes, Watch []string
	Select       settings.Key
	// Case is the test case to show, from 1, or 0. Zoom draws only its prediction and what that should close on.
	Case int
	Zoom bool
	// Path is what the sketch pad starts with.
	Path [][2]float64

	// Say and Ask stand until the goal is met, and Then afterwards.
	Say, Ask, Then string
	Goal           Goal
	// Keys are one way to meet the goal.
	Keys []Key
	// Before holds when the step starts, and After once its keys have been pressed.
	Before, After []Check
}

// View is one of the workbench's views in lower case, or one of the three below.
type View string

// The views that take the whole window.
const (
	Sketch    View = "sketch"
	Past      View = "past"
	Animation View = "animation"
)

// The pad reaches this far from its middle.
const PadWidth, PadHeight = 4, 3

// Key is a key by its name, or text that is typed into an open line.
type Key struct{ Name, Text string }

// Fact is something about the workbench that a step can wait for: a setting's key, or one of these.
type Fact string

// The facts besides the settings.
const (
	DataFact   Fact = "data"
	ViewFact   Fact = "view"
	CaseFact   Fact = "case"
	SketchFact Fact = "sketch"
	PastFact   Fact = "past-pad"
	PlayFact   Fact = "animation"
)

// Goal is the change that a step asks for.
type Goal struct {
	Fact  Fact
	Value string
	// Other is met by any value but that one.
	Other bool
}

// MetBy reports whether a value of the goal's fact meets it.
func (g Goal) MetBy(value string) bool { return (value == g.Value) != g.Other }

//go:embed texts
var texts embed.FS

// Builtin lists the lessons that come with the program, in their order.
func Builtin() ([]Lesson, error) {
	files, err := texts.ReadDir("texts")
	if err != nil {
		return nil, err
	}
	all := make([]Lesson, len(files))
	for i, file := range files {
		text, err := texts.ReadFile("texts/" + file.Name())
		if err != nil {
			return nil, err
		}
		_, name, _ := strings.Cut(strings.TrimSuffix(file.Name(), ".txt"), "-")
		if all[i], err = Parse(name, string(text)); err != nil {
			return nil, err
		}
		all[i].Number = i + 1
	}
	return all, nil
}

// Find is the built-in lesson of a number or a name, or else the lesson in a file.
func Find(name string) (Lesson, error) {
	all, err := Builtin()
	if err != nil {
		return Lesson{}, err
	}
	for _, lesson := range all {
		if number, _ := strconv.Atoi(name); number == lesson.Number || strings.EqualFold(name, lesson.Name) {
			return lesson, nil
		}
	}
	lesson, err := read(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = settings.Usagef("%.200q is no file, and no lesson from 1 to %d; siglab learn --list names them", name, len(all))
	}
	return lesson, err
}

func read(name string) (Lesson, error) {
	// Opening a pipe or a device could wait for ever.
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return Lesson{}, fmt.Errorf("%s is not a plain file; name the lesson's text file", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return Lesson{}, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), MaxSize+1))
	if err != nil {
		return Lesson{}, err
	}
	return Parse(filepath.Clean(name), string(text))
}
