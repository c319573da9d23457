package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"siglab/themes"
	"siglab/tui/plot"
)

// sheet is a page of text over the workbench.
type sheet struct {
	title string
	text  func(measure) []line
	top   int
	// bare text has no frame and runs to the window's edges, so that the mouse can select it.
	bare bool
}

func (m *model) drawSheet(c plot.Canvas) {
	s := m.sheet
	m.onScroll(c, func(direction int) { s.top += 3 * direction })
	var lines []line
	if s.bare {
		c.Fill(' ', themes.Plain)
		c.Text(0, 1, themes.Title, s.title)
		c = c.Part(0, 3, c.W, c.H)
		lines = s.text(measureOf(c))
	} else {
		lines = s.text(measure{m.glyphs, dialogWidth(c) - 4})
		c = m.dialog(c, s.title, len(lines))
	}
	s.top = clamp(s.top, len(lines)-c.H+1)
	if lines = lines[s.top:]; len(lines) > c.H && c.H > 1 {
		lines = append(lines[:c.H-1], line{styled(themes.Accent, "▾ more")})
	}
	drawLines(c, lines)
}

func heading(text string) []line { return []line{nil, {styled(themes.Title, text)}} }

func (m *model) openHelp() {
	m.sheet = &sheet{title: "Help", text: func(me measure) []line {
		lines := me.wrap(themes.Plain, "siglab learns to predict what follows a path from the path's signature. Change a setting on the left, and it fits again. "+
			"Every plot and score is of test cases that the fit never saw; a good fit beats the simple baselines under Held out. New here? Close this, and press L for ten short lessons.")
		groups := m.keyGroups()
		// The table starts with the keys of lists and pages, which matter least here.
		for _, group := range slices.Concat(groups[2:], groups[:2]) {
			lines = append(lines, heading(group.name)...)
			for _, b := range group.bindings {
				lines = append(lines, me.hang(span{role: themes.Accent, text: b.label, width: 10}, themes.Plain, b.help)...)
			}
		}
		lines = append(lines, heading("Mouse")...)
		return append(lines, me.wrap(themes.Plain, "Click a view, a setting, its arrows, a cell or a key in the footer. A click on a figure explains it. The wheel scrolls.")...)
	}}
}

// openExplanation explains whatever is in sight, starting with what the user last turned to.
func (m *model) openExplanation() {
	m.sheet = &sheet{title: "Explained", text: func(me measure) []line {
		setting, page := m.explainSetting(me), m.explainPanes(me)
		if m.topic != "" || !m.onPanel || m.stage != "" {
			setting, page = page, setting
		}
		lines := slices.Concat(m.explainLesson(me), setting, page, m.explainFit(me))
		if m.failure != nil {
			lines = slices.Concat(heading("Why there is no new fit"), me.wrap(themes.Bad, m.failure.Error()), lines)
		}
		return lines[min(1, len(lines)):]
	}}
}

func explained(me measure, title, help, formula string) []line {
	return slices.Concat(heading(title), me.wrap(themes.Plain, help), me.hang(plain("  "), themes.Accent, formula))
}

func (m *model) explainSetting(me measure) []line {
	row := m.selected()
	if row == nil {
		return nil
	}
	lines := explained(me, row.Label+" · --"+string(row.Key)+" "+row.Syntax(), row.Help, row.Formula)
	if why := m.idle(row); why != "" {
		lines = append(lines, me.wrap(themes.Warning, "It has no effect here: "+why+".")...)
	}
	return lines
}

func (m *model) explainPanes(me measure) (lines []line) {
	for _, p := range m.page() {
		lines = append(lines, explained(me, p.title, p.help, p.formula)...)
	}
	return lines
}

func (m *model) explainFit(me measure) []line {
	f := m.fit
	if f == nil {
		return nil
	}
	lines := slices.Concat(heading("This fit"), me.wrap(themes.Plain, f.Advice), me.wrap(themes.Muted, dotted(featureCount(f), f.Method)),
		me.bullets(themes.Plain, f.Notes), heading("Held out"))
	for _, s := range m.heldOut() {
		lines = append(lines, me.hang(span{role: themes.Accent, text: s.label, width: 12}, themes.Plain, s.help)...)
	}
	return append(lines, nil, line{muted("Numbers in brackets are equations of Schell and Alaifari.")})
}

func (m *model) copyCommand() {
	command := m.Request.Command("fit")
	m.effects = append(m.effects, tea.SetClipboard(command))
	m.sheet = &sheet{title: "Copied, if your terminal allows it. If not, select it here:", bare: true, text: func(me measure) (lines []line) {
		// Breaking only at the edge adds nothing to the command, and takes nothing from it.
		for row := range strings.SplitSeq(ansi.HardwrapWc(me.glyphs.Text(command), me.width, true), "\n") {
			lines = append(lines, line{plain(row)})
		}
		return lines
	}}
}
