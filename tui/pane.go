package tui

import (
	"fmt"
	"image"
	"slices"

	"siglab/themes"
	"siglab/tui/plot"
)

type viewID uint8

const (
	pathsView viewID = iota
	scoresView
	boundsView
	sweepView
	signatureView
	spectrumView
	dataView
	runsView
	viewCount
)

type view struct {
	name  string
	panes func(*model) []pane
	// hasCursor views take the cursor keys, and roomy ones the settings' place in a narrow window.
	hasCursor, roomy bool
}

func views() [viewCount]view {
	return [...]view{
		{name: "Paths", panes: (*model).pathsPanes},
		{name: "Scores", panes: (*model).scoresPanes},
		{name: "Bounds", panes: (*model).boundsPanes},
		{name: "Sweep", panes: (*model).sweepPanes, hasCursor: true},
		{name: "Signature", panes: (*model).signaturePanes},
		{name: "Spectrum", panes: (*model).spectrumPanes},
		{name: "Data", panes: (*model).dataPanes, hasCursor: true, roomy: true},
		{name: "Runs", panes: (*model).runsPanes, hasCursor: true, roomy: true},
	}
}

// pane is one box of a view. It has text, a chart or a drawing.
type pane struct {
	// name is the pane in a word or two, for the key that turns to its page.
	name, title   string
	help, formula string
	// wide panes never share their row. rows is the least height of a chart or a drawing.
	wide bool
	rows int
	// snug drawings have no use for more than their rows.
	snug bool
	// needs is the job whose outcome the pane shows. likes is one that only adds to it.
	needs, likes job

	text  func(measure, outcome) []line
	chart func(outcome) plot.Chart
	draw  func(plot.Canvas, outcome)
}

// placed is a pane on a page.
type placed struct {
	pane
	area image.Rectangle
	// ready is false while there is nothing to draw but lines that say so.
	ready, stale bool
	outcome      outcome
	lines        []line
}

func (p placed) stretches() bool { return p.text == nil && !p.snug }

func (p placed) height() int {
	if p.text == nil {
		return p.rows + 2
	}
	return len(p.lines) + 2
}

func (m *model) show(view viewID) {
	m.Tab, m.stage, m.onPanel, m.topic, m.adviceFirst = view, "", !views()[view].hasCursor, "", false
	m.explainPage()
}

func (m *model) nextView(direction int) { m.show(viewID(cycle(int(m.Tab)+direction, int(viewCount)))) }

func (m *model) turnPage(direction int) {
	m.pageAt[m.Tab] = cycle(m.pageIndex()+direction, len(m.pages))
	m.explainPage()
}

func (m *model) scrollPage(direction int) {
	m.pageAt[m.Tab] = clamp(m.pageIndex()+direction, len(m.pages))
	m.explainPage()
}

// explainPage has the help line say what the page shows.
func (m *model) explainPage() {
	if m.layOut(); len(m.page()) > 0 {
		m.topic, m.adviceFirst = m.page()[0].help, false
	}
}

func (m *model) pageIndex() int { return clamp(m.pageAt[m.Tab], len(m.pages)) }

func (m *model) page() []placed {
	if len(m.pages) == 0 {
		return nil
	}
	return m.pages[m.pageIndex()]
}

func (m *model) nextPageName() string {
	if len(m.pages) == 0 {
		return ""
	}
	return m.pages[cycle(m.pageIndex()+1, len(m.pages))][0].name
}

func (m *model) panes() []pane {
	if m.Tab == dataView && m.data != nil || m.Tab == runsView && len(m.Runs) > 0 || m.Tab != dataView && m.fit != nil {
		return m.lessonPanes(views()[m.Tab].panes(m))
	}
	return nil
}

// pairWidth is the least width at which two panes stand side by side.
const pairWidth = 96

// layOut puts the view's panes in rows, and the rows on pages.
func (m *model) layOut() {
	size := m.regions().main.Size()
	m.pages = nil
	if size.X < 6 || size.Y < 3 {
		return
	}
	if m.stage != "" {
		if page := m.stagePage(size); page != nil {
			m.pages = [][]placed{page}
		}
		return
	}
	var rows [][]placed
	for panes := m.panes(); len(panes) > 0; {
		across := 1
		if size.X >= pairWidth && len(panes) > 1 && !panes[0].wide && !panes[1].wide {
			across = 2
		}
		var row []placed
		for i, p := range panes[:across] {
			row = append(row, m.place(p, i*size.X/across, (i+1)*size.X/across))
		}
		panes = panes[across:]
		for len(row) > 0 {
			rest := overflow(row, size.Y-2)
			rows, row = append(rows, row), rest
		}
	}
	for len(rows) > 0 {
		taken, used := 1, rowHeight(rows[0])
		for ; taken < len(rows) && used+rowHeight(rows[taken]) <= size.Y; taken++ {
			used += rowHeight(rows[taken])
		}
		m.pages, rows = append(m.pages, stack(rows[:taken], size.Y-used)), rows[taken:]
	}
}

func (m *model) place(p pane, left, right int) placed {
	at := placed{pane: p, area: image.Rect(left, 0, right, 0), ready: true}
	if p.needs.kind != noJob {
		at.outcome, at.ready, at.stale = m.outcomeOf(p.needs)
	}
	switch me := (measure{m.glyphs, right - left - 4}); {
	case at.outcome.err != nil:
		at.ready, at.lines = false, me.wrap(themes.Warning, at.outcome.err.Error())
	case !at.ready:
		at.lines = me.wrap(themes.Muted, "working…")
	case p.text != nil:
		at.lines = p.text(me, at.outcome)
	}
	return at
}

// overflow cuts the text of a row to a page, and returns the row that goes on with the rest.
func overflow(row []placed, most int) (rest []placed) {
	for i, p := range row {
		if len(p.lines) > most && p.text != nil {
			row[i].lines, p.lines = p.lines[:most], p.lines[most:]
			rest = append(rest, p)
		}
	}
	return rest
}

func rowHeight(row []placed) (height int) {
	for _, p := range row {
		height = max(height, p.height())
	}
	return height
}

// stack shares the spare height among the rows that can use it. With none, the last row takes it.
func stack(rows [][]placed, spare int) (page []placed) {
	stretches := func(row []placed) bool { return slices.ContainsFunc(row, placed.stretches) }
	weight := 0
	for _, row := range rows {
		if stretches(row) {
			weight += rowHeight(row)
		}
	}
	y := 0
	for i, row := range rows {
		height, extra := rowHeight(row), 0
		if stretches(row) {
			extra = spare * height / weight
			weight -= height
		} else if weight == 0 && i == len(rows)-1 {
			extra = spare
		}
		for _, p := range row {
			p.area.Min.Y, p.area.Max.Y = y, y+height+extra
			page = append(page, p)
		}
		y, spare = y+height+extra, spare-extra
	}
	return page
}

func part(c plot.Canvas, r image.Rectangle) plot.Canvas {
	return c.Part(r.Min.X, r.Min.Y, r.Dx(), r.Dy())
}

func (m *model) drawPage(c plot.Canvas) {
	m.onScroll(c, m.scrollPage)
	if len(m.pages) == 0 {
		inside := c.Box(views()[m.Tab].name, themes.Border)
		waiting := "Reading and fitting " + m.Request.Data + "…"
		if !m.fitting {
			waiting = "There is no fit yet. Change a setting, check the data (7), or open other data (o)."
		}
		inside = inside.Part(1, 0, inside.W-2, inside.H)
		drawLines(inside, measureOf(inside).wrap(themes.Muted, waiting))
	}
	for i, p := range m.page() {
		m.drawPane(part(c, p.area), p, i == 0)
	}
}

func (m *model) drawPane(c plot.Canvas, p placed, first bool) {
	m.onClick(c, func() { m.topic, m.adviceFirst = p.help, false })
	frame := themes.Border
	if first && !m.onPanel && m.pageIndex() == 0 {
		frame = themes.Accent
	}
	inside := c.Box("", frame)
	padded := inside.Part(1, 0, inside.W-2, inside.H)
	switch {
	case !p.ready || p.text != nil:
		drawLines(padded, p.lines)
	case p.chart != nil:
		chart := p.chart(p.outcome)
		chart.Draw(inside.Part(0, 0, inside.W-1, inside.H))
		chart.Legend(c.Part(1, c.H-1, c.W-2, 1))
	default:
		p.draw(padded, p.outcome)
	}

	end := c.W - 1
	if first && len(m.pages) > 1 {
		start := c.Right(end, 0, themes.Accent, fmt.Sprintf(" %d/%d ", m.pageIndex()+1, len(m.pages)))
		m.onClick(c.Part(start, 0, end-start, 1), func() { m.turnPage(1) })
		end = start
	}
	if stale := p.stale || (m.unsettled() && m.Tab != dataView && m.Tab != runsView); stale {
		end = c.Right(end, 0, themes.Warning, " stale ")
		// Dimming at once would make every quick fit blink.
		if m.progress != nil {
			inside.Tint(themes.Muted)
		}
	}
	c.Part(1, 0, end-1, 1).Text(0, 0, themes.Title, " "+p.title+" ")
}
