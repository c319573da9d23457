// Package themes holds the palettes and the glyph sets of the screen.
package themes

import (
	"fmt"
	"image/color"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"
)

// Background is what is known of the terminal's own background.
type Background uint8

// The backgrounds.
const (
	Unknown Background = iota
	Dark
	Light
)

// Depth is how many colours the terminal shows.
type Depth uint8

// The depths.
const (
	NoColour Depth = iota
	Sixteen
	Many
)

// Theme gives each role a look on each background. The zero Theme has no colour and no emphasis.
type Theme struct {
	on    [Light + 1]palette
	basic palette
}

// Names lists the built-in themes.
func Names() []string { return []string{"auto", "dark", "light", "contrast", "colourblind", "mono"} }

// Named is a built-in theme, or the one in a TOML file. The empty name is auto, which follows the
// terminal's background.
func Named(name string) (Theme, error) {
	if t, found := builtin(name); found {
		return t, nil
	}
	return readFile(name)
}

func builtin(name string) (Theme, bool) {
	t := Theme{on: [...]palette{column(eitherColumn), column(darkColumn), column(lightColumn)}, basic: column(basicColumn)}
	// A theme that is made for one background paints it, so that it can be read on any terminal.
	fix := func(which int, plain string) {
		p := column(which)
		p[Plain] = plain
		t.on = [...]palette{p, p, p}
	}
	switch strings.ToLower(name) {
	case "", "auto":
	case "dark":
		fix(darkColumn, "253 on 233")
	case "light":
		fix(lightColumn, "234 on 231")
	case "contrast":
		fix(contrastColumn, looks[Plain][contrastColumn])
		t.basic[Muted], t.basic[Border] = "", ""
	case "colourblind", "colorblind":
		// Blue against orange, never green against red.
		t.set(Good, "32", "75", "25", "12")
		t.set(Bad, "bold 166", "bold 208", "bold 166", "bold 5")
		t.set(Truth, "", "231", "16", "")
		t.set(Ghost, "244", "250", "242", "")
		t.set(Pinned, "169", "218", "132", "bold")
	case "mono":
		fix(monoColumn, "")
		t.basic = column(monoColumn)
	default:
		return t, false
	}
	return t, true
}

func (t *Theme) set(role Role, either, dark, light, basic string) {
	t.on[Unknown][role], t.on[Dark][role], t.on[Light][role], t.basic[role] = either, dark, light, basic
}

// Follows reports whether the theme's look depends on the terminal's background.
func (t Theme) Follows(depth Depth) bool { return depth == Many && t.on[Dark] != t.on[Light] }

// Styles holds the escape codes that start each role, off a band and on one.
type Styles struct{ off, on [roleCount]string }

// Start is the escape code that starts a role, after a reset.
func (s *Styles) Start(role Role, onBand bool) string {
	if onBand {
		return s.on[role]
	}
	return s.off[role]
}

// TintsBand reports whether a band has a background of its own.
func (s *Styles) TintsBand() bool { return s.on[Plain] != s.off[Plain] }

// Styles prepares the theme for one terminal.
func (t Theme) Styles(background Background, depth Depth) *Styles {
	p := [...]palette{NoColour: column(monoColumn), Sixteen: t.basic, Many: t.on[background]}[depth]
	start := func(style lipgloss.Style) string {
		code, _, _ := strings.Cut(style.Render("x"), "x")
		return code
	}
	// The looks of a file were checked when it was read.
	plain, _ := parseLook(p[Plain])
	band, _ := parseLook(p[Band])
	var s Styles
	for role, look := range p {
		style, _ := parseLook(look)
		s.off[role] = start(style.Inherit(plain))
		s.on[role] = start(style.Background(band.Inherit(plain).GetBackground()).Inherit(plain))
	}
	return &s
}

// parseLook reads words like "bold 208 on #202030".
func parseLook(look string) (lipgloss.Style, error) {
	style, behind := lipgloss.NewStyle(), false
	for word := range strings.FieldsSeq(strings.ToLower(look)) {
		switch colour := parseColour(word); {
		case word == "bold":
			style = style.Bold(true)
		case word == "faint":
			style = style.Faint(true)
		case word == "reverse":
			style = style.Reverse(true)
		case word == "on":
			behind = true
		case colour == nil:
			return style, fmt.Errorf("%.40q is not bold, faint, reverse, on, a colour from 0 to 255, or #rrggbb", word)
		case behind:
			style = style.Background(colour)
		default:
			style = style.Foreground(colour)
		}
	}
	return style, nil
}

// parseColour is nil for a word that is no colour.
func parseColour(word string) color.Color {
	_, err := strconv.ParseUint(word, 10, 8)
	if digits, hex := strings.CutPrefix(word, "#"); hex && len(digits) == 6 {
		_, err = strconv.ParseUint(digits, 16, 24)
	}
	if err != nil {
		return nil
	}
	return lipgloss.Color(word)
}
