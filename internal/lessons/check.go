package lessons

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Check is a claim about the screen: that it shows a text, or how two figures compare.
type Check struct {
	Line int
	text string

	shows       string
	left, right product
	relation    string
}

type product []factor

// factor is a figure of the screen or, with no label, a constant.
type factor struct {
	constant float64
	label    string
	// column counts the numbers after the label, from 0.
	column int
	// old reads the screen as it was when the step started.
	old bool
}

func parseCheck(line int, text string) (Check, error) {
	c, words := Check{Line: line, text: text}, tokens(text)
	valid := false
	if at := slices.IndexFunc(words, func(word string) bool { return word == "<" || word == ">" || word == "=" }); at >= 0 {
		c.relation = words[at]
		valid = c.left.parse(words[:at]) && c.right.parse(words[at+1:]) &&
			slices.ContainsFunc(slices.Concat(c.left, c.right), func(f factor) bool { return f.label != "" })
	} else if len(words) == 2 && words[0] == "shows" {
		c.shows, valid = quoted(words[1])
	}
	if !valid {
		return c, errors.New(`want check shows "text", or a comparison by <, > or =, such as check "model" < 0.9 * old "model"`)
	}
	return c, nil
}

func (p *product) parse(words []string) (valid bool) {
	for {
		end := slices.Index(words, "*")
		if end < 0 {
			end = len(words)
		}
		var f factor
		valid = f.parse(words[:end])
		if *p = append(*p, f); !valid || end == len(words) {
			return valid
		}
		words = words[end+1:]
	}
}

func (f *factor) parse(words []string) (valid bool) {
	if len(words) == 1 && words[0][0] != '"' {
		f.constant, valid = number(words[0])
		return valid
	}
	if f.old = len(words) == 2 && words[0] == "old"; f.old {
		words = words[1:]
	}
	if len(words) != 1 {
		return false
	}
	label := words[0]
	if end := len(label) - 2; end > 0 && label[end] == ':' && label[end+1] >= '1' && label[end+1] <= '9' {
		label, f.column = label[:end], int(label[end+1]-'1')
	}
	f.label, valid = quoted(label)
	return valid
}

// number reads a figure as the screen writes it. 32% is 32.
func number(word string) (float64, bool) {
	value, err := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSuffix(word, "%"), ",", ""), 64)
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

func (p product) read(old, now string) (float64, error) {
	all := 1.0
	for _, f := range p {
		value, err := f.read(old, now)
		if err != nil {
			return 0, err
		}
		all *= value
	}
	return all, nil
}

// read finds the first row of a box that starts with the label, and goes on with a number.
func (f factor) read(old, now string) (float64, error) {
	if f.label == "" {
		return f.constant, nil
	}
	if f.old {
		now = old
	}
	label := strings.Fields(f.label)
	for _, row := range strings.FieldsFunc(now, func(r rune) bool { return r == '\n' || r == '│' }) {
		words := strings.FieldsFunc(row, func(r rune) bool { return strings.ContainsRune(" ▸◂–", r) })
		if len(words) <= len(label)+f.column || !slices.Equal(words[:len(label)], label) {
			continue
		}
		_, follows := number(words[len(label)])
		if value, found := number(words[len(label)+f.column]); follows && found {
			return value, nil
		}
	}
	return 0, fmt.Errorf("the screen has no row that starts with %q and has a number in place %d after it", f.label, f.column+1)
}

// Verify says how the claim fails. old is the screen at the start of the step, and now the present one.
func (c Check) Verify(old, now string) error {
	if c.shows != "" {
		if !strings.Contains(strings.Join(strings.Fields(now), " "), c.shows) {
			return fmt.Errorf("the screen does not show %q", c.shows)
		}
		return nil
	}
	left, err := c.left.read(old, now)
	if err != nil {
		return err
	}
	right, err := c.right.read(old, now)
	if err != nil {
		return err
	}
	equal := math.Abs(left-right) <= 1e-12*math.Abs(left)
	if holds := map[string]bool{"=": equal, "<": !equal && left < right, ">": !equal && left > right}[c.relation]; !holds {
		return fmt.Errorf("%s fails: the two sides are %.4g and %.4g", c.text, left, right)
	}
	return nil
}
