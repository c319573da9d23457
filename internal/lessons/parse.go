package lessons

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"siglab/datasets"
	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
)

const (
	// MaxSize is the most bytes that a lesson may have.
	MaxSize = 64 << 10
	// MaxPoints is the most points of a sketch.
	MaxPoints   = 2000
	versionLine = "siglab lesson 1"
)

// statement is a line with those that continue it.
type statement struct {
	line       int
	word, rest string
}

func statements(text string) (all []statement) {
	var rests [][]string
	number := 0
	for line := range strings.Lines(text) {
		number++
		words := strings.Fields(line)
		switch {
		case len(words) == 0 || line[0] == '#':
		case (line[0] == ' ' || line[0] == '\t') && len(all) > 0:
			rests[len(all)-1] = append(rests[len(all)-1], words...)
		default:
			all, rests = append(all, statement{line: number, word: words[0]}), append(rests, words[1:])
		}
	}
	for i, rest := range rests {
		all[i].rest = strings.Join(rest, " ")
	}
	return all
}

// Parse reads a lesson. Its errors start with name, and its files are looked for in name's folder.
func Parse(name, text string) (Lesson, error) {
	fail := func(line int, err error) (Lesson, error) {
		return Lesson{}, fmt.Errorf("%s, line %d: %v", name, line, err)
	}
	if len(text) > MaxSize {
		return Lesson{}, fmt.Errorf("%s is over %d KiB, the most that a lesson may have; split it", name, MaxSize>>10)
	}
	all := statements(text)
	if len(all) == 0 {
		all = []statement{{line: 1}}
	}
	if first := all[0]; first.word+" "+first.rest != versionLine {
		return fail(first.line, fmt.Errorf("this siglab reads lessons that start with the line %q", versionLine))
	}
	p := parser{Lesson: Lesson{Name: name}, folder: filepath.Dir(name)}
	for _, s := range all[1:] {
		if err := p.take(s); err != nil {
			return fail(s.line, err)
		}
	}
	if p.Title == "" || len(p.Steps) == 0 {
		return fail(all[len(all)-1].line, errors.New("a lesson needs a title line, and at least one step"))
	}
	for _, step := range p.Steps {
		if lacking := step.lacks(); lacking != "" {
			return fail(step.Line, fmt.Errorf("this step has no %s line; a line that starts with a space continues the one above", lacking))
		}
	}
	return p.Lesson, nil
}

func (s Step) lacks() string {
	switch {
	case s.Request.Data == "":
		return "data"
	case s.Say == "":
		return "say"
	case s.Ask == "":
		return "ask"
	case s.Goal.Fact == "":
		return "until"
	}
	return ""
}

type parser struct {
	Lesson
	folder string
	// seen lists the words of the present step.
	seen []string
}

func (p *parser) take(s statement) (err error) {
	switch bare := s.word == "step" || s.word == "keep" || s.word == "zoom"; {
	case !utf8.ValidString(s.word + " " + s.rest):
		return errors.New("this is not UTF-8 text; save the file as UTF-8")
	case bare && s.rest != "":
		return fmt.Errorf("%s stands alone, and the lines after it are not indented", s.word)
	case s.word == "step":
		p.startStep(s.line)
		return nil
	case s.word == "title" && p.Title == "":
		p.Title = s.rest
		return nil
	case len(p.Steps) == 0:
		return fmt.Errorf("want one title line and then step, not %.40q", s.word)
	case slices.Contains(p.seen, s.word) && s.word != "set" && s.word != "check":
		return fmt.Errorf("this step has a %s line already", s.word)
	case s.word == "data" && slices.Contains(p.seen, "set"):
		return errors.New("data resets the settings, so it goes above the set lines")
	}
	step := &p.Steps[len(p.Steps)-1]
	p.seen = append(p.seen, s.word)
	switch s.word {
	case "data":
		step.Request = experiment.Request{Choices: settings.Choices{}}
		step.Request.Data, err = p.dataName(s.rest)
	case "set":
		key, value, _ := strings.Cut(s.rest, " ")
		step.Request.Choices, err = p.with(step.Request.Choices, key, value)
	case "keep":
		step.Keep = true
	case "zoom":
		step.Zoom = true
	case "case":
		if step.Case, err = strconv.Atoi(s.rest); err != nil || step.Case < 1 {
			err = fmt.Errorf("%.40q is no test case; want its number, from 1", s.rest)
		}
	case "view":
		step.View, err = View(s.rest), oneOf(s.rest, valuesOf(ViewFact))
	case "panes":
		step.Panes = list(s.rest)
	case "watch":
		step.Watch = list(s.rest)
	case "select":
		if step.Select = settings.Key(s.rest); settings.Find(step.Select) == nil {
			err = fmt.Errorf("there is no setting %.60q", s.rest)
		}
	case "path":
		step.Path, err = parsePath(s.rest)
	case "say":
		step.Say = s.rest
	case "ask":
		step.Ask = s.rest
	case "then":
		step.Then = s.rest
	case "until":
		step.Goal, err = p.goal(s.rest)
	case "keys":
		step.Keys, err = parseKeys(s.rest)
	case "check":
		checks := &step.After
		if step.Goal.Fact == "" {
			checks = &step.Before
		}
		var c Check
		c, err = parseCheck(s.line, s.rest)
		*checks = append(*checks, c)
	default:
		err = fmt.Errorf("%.40q starts no line of a step; want data, set, keep, view, panes, case, zoom, watch, select, path, say, ask, until, keys, then or check", s.word)
	}
	return err
}

// startStep carries the data and settings over, with the change that the last step asked for.
func (p *parser) startStep(line int) {
	next := Step{Line: line, View: "paths"}
	if len(p.Steps) > 0 {
		last := p.Steps[len(p.Steps)-1]
		next.Request = last.Request
		if key := settings.Key(last.Goal.Fact); settings.Find(key) != nil && !last.Goal.Other {
			next.Request.Choices = next.Request.Choices.Under(settings.Choices{key: last.Goal.Value})
		}
	}
	p.Steps, p.seen = append(p.Steps, next), nil
}

func (p *parser) dataName(name string) (string, error) {
	switch {
	case name == "" || name == "-":
		return "", errors.New("want the name of built-in data or of a file")
	case slices.ContainsFunc(experiment.Builtins(), func(e datasets.Entry) bool { return e.Name == name }) || filepath.IsAbs(name):
		return name, nil
	}
	return filepath.Join(p.folder, name), nil
}

func (p *parser) with(choices settings.Choices, name, value string) (_ settings.Choices, err error) {
	key := settings.Key(name)
	if key == settings.Memory {
		return nil, errors.New("a lesson leaves memory to the student's machine")
	}
	if row := settings.Find(key); row != nil && row.Names == settings.File && value != "" {
		if value, err = p.dataName(value); err != nil {
			return nil, err
		}
	}
	return choices.With(key, value)
}

// valuesOf lists the values of a fact that has few.
func valuesOf(fact Fact) []string {
	return strings.Fields(map[Fact]string{
		ViewFact:   "paths scores bounds sweep signature spectrum data runs sketch past animation",
		CaseFact:   "best median worst",
		SketchFact: "drawn closed reversed retimed joined doubled halved",
		PastFact:   "drawn",
		PlayFact:   "ended",
	}[fact])
}

func oneOf(value string, values []string) error {
	if !slices.Contains(values, value) {
		return fmt.Errorf("%.40q is not one of: %s", value, strings.Join(values, ", "))
	}
	return nil
}

func (p *parser) goal(text string) (g Goal, err error) {
	name, rest, _ := strings.Cut(text, " ")
	relation, value, _ := strings.Cut(rest, " ")
	g = Goal{Fact(name), value, relation == "!="}
	switch {
	case relation != "=" && relation != "!=":
		err = errors.New("want until NAME = VALUE or until NAME != VALUE, with the spaces")
	case g.Fact == DataFact:
		g.Value, err = p.dataName(value)
	case len(valuesOf(g.Fact)) > 0:
		err = oneOf(value, valuesOf(g.Fact))
	default:
		var usual settings.Choices
		usual, err = p.with(nil, name, value)
		g.Value = usual[settings.Key(name)]
	}
	return g, err
}

func list(text string) []string {
	items := strings.Split(text, ",")
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
	return items
}

func parsePath(text string) (path [][2]float64, _ error) {
	for point := range strings.FieldsSeq(text) {
		left, right, _ := strings.Cut(point, ",")
		x, errX := strconv.ParseFloat(left, 64)
		y, errY := strconv.ParseFloat(right, 64)
		if errX != nil || errY != nil || !(math.Abs(x) <= PadWidth && math.Abs(y) <= PadHeight) {
			return nil, fmt.Errorf("%.40q is no point of the pad; want x,y with x within ±%d and y within ±%d", point, PadWidth, PadHeight)
		}
		path = append(path, [2]float64{x, y})
	}
	if len(path) == 0 || len(path) > MaxPoints {
		return nil, fmt.Errorf("a path has from 1 to %d points", MaxPoints)
	}
	return path, nil
}

// tokens splits at spaces, except within double quotes.
func tokens(text string) []string {
	return regexp.MustCompile(`"[^"]*"\S*|\S+`).FindAllString(text, -1)
}

func quoted(token string) (text string, is bool) {
	if len(token) < 3 || token[0] != '"' || token[len(token)-1] != '"' {
		return "", false
	}
	return token[1 : len(token)-1], true
}

func parseKeys(text string) (keys []Key, _ error) {
	for _, token := range tokens(text) {
		typed, isText := quoted(token)
		switch {
		case isText:
			keys = append(keys, Key{Text: typed})
		case token == "e":
			return nil, errors.New("e exports, and checking a lesson must write no file")
		case len(token) == 1 || oneOf(token, strings.Fields("enter esc tab space up down backspace")) == nil:
			keys = append(keys, Key{Name: token})
		default:
			return nil, fmt.Errorf(`%.40q is no key; want one character, enter, esc, tab, space, up, down, backspace, or "text to type"`, token)
		}
	}
	return keys, nil
}
