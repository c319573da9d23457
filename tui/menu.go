package tui

import (
	"cmp"
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"siglab/themes"
	"siglab/tui/plot"
)

// menu is a line to type in, over a list that follows what is typed.
type menu struct {
	title, help string
	list        func(typed string) []item
	input       textinput.Model
	items       []item
	cursor      int
	// problem is why the last choice was not taken.
	problem error
	// opening says that the choice is data, which is being read or could not be.
	opening bool
}

type item struct {
	label, detail string
	// text is what Tab puts in the line. Where it is empty, the label is.
	text string
	// choose closes the menu, unless it has reason not to.
	choose func() error
}

const longestInput = 4096

func (m *model) openMenu(title, help, typed string, list func(typed string) []item) {
	m.menu = &menu{title: title, help: help, list: list, input: textinput.New()}
	m.menu.input.CharLimit = longestInput
	m.menu.input.SetVirtualCursor(false)
	m.menu.input.KeyMap.Paste.SetEnabled(false)
	m.menu.input.Focus()
	m.menu.fill(typed)
}

func (m *model) closeMenu() {
	if m.menu.opening {
		m.revert()
	}
	m.menu = nil
}

// closing makes a choice close the menu where it succeeds.
func (m *model) closing(choose func() error) func() error {
	return func() error {
		err := choose()
		if err == nil {
			m.menu = nil
		}
		return err
	}
}

func (u *menu) fill(text string) {
	u.input.SetValue(text)
	u.input.CursorEnd()
	u.refresh()
}

func (u *menu) refresh() { u.items, u.cursor = u.list(strings.TrimSpace(u.input.Value())), 0 }

func (u *menu) edit(msg tea.Msg) {
	before := u.input.Value()
	if u.input, _ = u.input.Update(msg); u.input.Value() != before {
		u.problem = nil
		u.refresh()
	}
}

func (u *menu) move(direction int) { u.cursor = clamp(u.cursor+direction, len(u.items)) }

func (u *menu) accept() {
	if len(u.items) > 0 {
		u.problem = u.items[u.cursor].choose()
	}
}

func (u *menu) complete() {
	if len(u.items) > 0 {
		u.fill(cmp.Or(u.items[u.cursor].text, u.items[u.cursor].label))
	}
}

// startAt puts the cursor on the item that passes a test, if there is one.
func (u *menu) startAt(test func(item) bool) { u.cursor = max(slices.IndexFunc(u.items, test), 0) }

// matching keeps the items that hold the typed text: first those whose label starts with it, then
// those that have it in the label, then those that have it in the rest.
func matching(items []item, typed string) []item {
	typed = strings.ToLower(typed)
	var ranks [3][]item
	for _, it := range items {
		switch at := strings.Index(strings.ToLower(it.label), typed); {
		case at >= 0:
			ranks[min(at, 1)] = append(ranks[min(at, 1)], it)
		case strings.Contains(strings.ToLower(it.detail), typed):
			ranks[2] = append(ranks[2], it)
		}
	}
	return slices.Concat(ranks[:]...)
}

// dialog frames a box near the top of c, and returns the inside.
func (m *model) dialog(c plot.Canvas, title string, rows int) plot.Canvas {
	width, height := dialogWidth(c), min(rows+2, c.H)
	box := c.Part((c.W-width)/2, min((c.H-height)/2, c.H/8), width, height)
	m.onClick(box, func() {})
	inside := box.Box(title, themes.Accent)
	return inside.Part(1, 0, inside.W-2, inside.H)
}

// dialogWidth leaves the workbench in sight on both sides, or not at all.
func dialogWidth(c plot.Canvas) int {
	if c.W < 112 {
		return c.W
	}
	return 104
}

func (m *model) drawMenu(c plot.Canvas) {
	u, me := m.menu, measure{m.glyphs, dialogWidth(c) - 4}
	notes := me.wrap(themes.Muted, u.help)
	if u.problem != nil {
		notes = me.hang(styled(themes.Bad, "✗ "), themes.Bad, u.problem.Error())
	} else if u.opening && m.fitting {
		notes = me.wrap(themes.Accent, "Reading "+m.Request.Data+"…")
	}
	notes = cut(notes, c.H/3)
	c = m.dialog(c, u.title, len(notes)+2+min(max(len(u.items), 1), 24))
	drawLines(c, notes)
	u.drawInput(c.Row(len(notes)))
	c.Row(len(notes)+1).Fill('─', themes.Border)
	list := c.Part(0, len(notes)+2, c.W, c.H)
	m.onScroll(c, u.move)
	if len(u.items) == 0 {
		list.Text(2, 0, themes.Muted, "nothing matches")
	}
	first := window(u.cursor, list.H, len(u.items))
	shown, labels := u.items[first:min(first+list.H, len(u.items))], 0
	if len(shown) < len(u.items) {
		c.Right(c.W, len(notes)+1, themes.Muted, " "+count(u.cursor+1)+" of "+count(len(u.items)))
	}
	for _, it := range shown {
		if it.detail != "" {
			labels = max(labels, min(plot.Width(m.glyphs, it.label), list.W/3))
		}
	}
	for y, it := range shown {
		row := list.Row(y)
		row.Text(max(row.Text(2, 0, themes.Plain, it.label), labels+2)+2, 0, themes.Muted, it.detail)
		if first+y == u.cursor {
			drawCursor(row, true)
		}
		m.onClick(row, func() { u.cursor = first + y; u.accept() })
	}
}

// drawInput scrolls the line so that its cursor is in sight.
func (u *menu) drawInput(c plot.Canvas) {
	text, at := []rune(u.input.Value()+" "), u.input.Position()
	start := max(at-c.W, 0)
	for start < at && plot.Width(c.Glyphs(), string(text[start:at+1])) > c.W-3 {
		start++
	}
	line{styled(themes.Accent, "> "), plain(string(text[start:at])), styled(themes.Selected, string(text[at])), plain(string(text[at+1:]))}.draw(c)
}
