package tui

import (
	"fmt"
	"image"
	"slices"
	"strconv"

	"siglab/themes"
	"siglab/tui/plot"
)

// regions are the parts of the window. Those that do not fit are empty.
type regions struct {
	header, tabs, panel, main image.Rectangle
	// compact is one line that stands in for the panel.
	compact, messages, lesson, footer image.Rectangle
}

const leastWidth, leastHeight = 20, 6

func (m *model) regions() (r regions) {
	if m.width < leastWidth || m.height < leastHeight {
		return r
	}
	top, bottom := 0, m.height
	fromTop := func(rows int) image.Rectangle { top += rows; return image.Rect(0, top-rows, m.width, top) }
	fromBottom := func(rows int) image.Rectangle { bottom -= rows; return image.Rect(0, bottom, m.width, bottom+rows) }
	r.header, r.footer = fromTop(1), fromBottom(1)
	if m.height >= 12 && m.stage == "" {
		r.tabs = fromTop(1)
	}
	if m.lesson != nil {
		r.lesson = fromBottom(m.lessonRows())
	}
	switch {
	case m.lesson != nil:
	case m.height >= 30 && m.width < 120:
		r.messages = fromBottom(4)
	case m.height >= 22:
		r.messages = fromBottom(3)
	case m.height >= 10 || m.failure != nil:
		r.messages = fromBottom(1 + m.height/16)
	}
	panel := min(28+max(m.width-100, 0)/6, 38)
	switch {
	case m.stage != "", !m.onPanel && views()[m.Tab].roomy && m.width < 120:
		panel = 0
	case m.width < 68 || bottom-top < 11:
		if panel = 0; bottom-top > 3 {
			r.compact = fromTop(1)
		}
	}
	r.panel, r.main = image.Rect(0, top, panel, bottom), image.Rect(panel, top, m.width, bottom)
	return r
}

func (m *model) draw(c plot.Canvas) {
	r := m.regions()
	if r.main.Empty() {
		drawLines(c, measureOf(c).wrap(themes.Muted, "Too small.\nq quits."))
		return
	}
	m.drawHeader(part(c, r.header))
	m.drawTabs(part(c, r.tabs))
	m.drawPanel(part(c, r.panel))
	m.drawCompact(part(c, r.compact))
	m.drawPage(part(c, r.main))
	if m.menu == nil && !m.tuner.shown {
		m.drawMessages(part(c, r.messages))
	}
	m.drawLesson(part(c, r.lesson))
	over := c.Part(0, 1, c.W, c.H-2)
	if m.menu != nil && over.H-r.lesson.Dy() >= 10 {
		// The lesson may be saying what to type.
		over = over.Part(0, 0, over.W, over.H-r.lesson.Dy())
	}
	switch {
	case m.menu != nil:
		m.drawMenu(m.veil(over, m.closeMenu))
	case m.tuner.shown:
		m.drawTuning(m.veil(over, func() { m.tuner.shown = m.tuner.running() }))
	case m.sheet != nil:
		m.drawSheet(m.veil(over, func() { m.sheet = nil }))
	}
	m.drawFooter(part(c, r.footer))
}

// veil pushes the workbench into the background, where a click closes what lies over it.
func (m *model) veil(c plot.Canvas, dismiss func()) plot.Canvas {
	c.Tint(themes.Border)
	m.zones = m.zones[:0]
	m.onClick(c, dismiss)
	return c
}

func (m *model) drawHeader(c plot.Canvas) {
	end := m.drawStatus(c)
	c = c.Part(0, 0, end-1, 1)
	x := c.Text(1, 0, themes.Accent, "siglab") + 2
	m.onClick(c, m.openPicker)
	name := m.Request.Data
	if m.data != nil {
		name = m.data.Name
	}
	x = c.Text(x, 0, themes.Title, name)
	if f := m.fit; f != nil && f.Request.Data == m.Request.Data {
		facts := []string{f.Shape(), count(f.Cases.Train) + " train", count(f.Cases.Test) + " test", featureCount(f), f.Data.Title}
		for _, fact := range facts {
			if fact != "" && x+plot.Width(m.glyphs, fact)+3 <= c.W {
				x = c.Text(x, 0, themes.Muted, " · "+fact)
			}
		}
	}
}

func featureCount(f *fit) string {
	if f.Features == 0 {
		return ""
	}
	return counted(f.Features, "feature")
}

// drawStatus returns the column at which it starts.
func (m *model) drawStatus(c plot.Canvas) int {
	const barWidth = 10
	end := c.W - 1
	switch {
	case m.progress != nil:
		track := c.Part(end-barWidth, 0, barWidth, 1)
		track.Fill('░', themes.Border)
		track.Bar(m.progress.Share, themes.Accent)
		return c.Right(end-barWidth-1, 0, themes.Accent, m.progress.Stage)
	case m.fitting:
		return c.Right(end, 0, themes.Warning, "        fitting…")
	case m.failure != nil:
		return c.Right(end, 0, themes.Bad, "not fitted")
	case c.W < 50:
		return c.W
	}
	return c.Right(end, 0, themes.Muted, fmt.Sprintf("%16s", "fitted in "+duration(m.fit.Seconds.Total)))
}

func duration(seconds float64) string {
	if seconds < 1 {
		return fmt.Sprintf("%.0f ms", max(1000*seconds, 1))
	}
	return fmt.Sprintf("%.1f s", seconds)
}

func (m *model) drawTabs(c plot.Canvas) {
	m.onScroll(c, m.nextView)
	x := 0
	for id, v := range views() {
		label, role := " "+strconv.Itoa(id+1)+" ", themes.Muted
		if c.W >= 80 || viewID(id) == m.Tab {
			label += v.name + " "
		}
		if viewID(id) == m.Tab {
			label, role = "["+label[1:len(label)-1]+"]", themes.Selected
		}
		end := c.Text(x, 0, role, label)
		m.onClick(c.Part(x, 0, end-x, 1), func() { m.show(viewID(id)) })
		x = end
	}
}

// drawMessages shows what went wrong or what limits the fit, and then the help line.
func (m *model) drawMessages(c plot.Canvas) {
	c = c.Part(1, 0, c.W-2, c.H)
	m.onClick(c, m.openExplanation)
	me := measureOf(c)
	var news []line
	urgent := true
	switch {
	case m.notice.text != "":
		news = me.wrap(m.notice.role, m.notice.text)
	case m.failure != nil:
		news = me.hang(styled(themes.Bad, "✗ "), themes.Bad, m.failure.Error())
	case m.fit != nil && m.fit.Request.Data == m.Request.Data && m.stage == "":
		news, urgent = me.hang(styled(themes.Warning, "→ "), themes.Plain, m.fit.Advice), false
	}
	help := me.wrap(themes.Muted, m.helpLine())
	room := c.H
	if !urgent && m.adviceFirst {
		room = max(c.H-1, 1)
	} else if !urgent {
		room = c.H - min(len(help), max(c.H-1, 1))
	}
	news = cut(news, room)
	drawLines(c, slices.Concat(news, cut(help, c.H-len(news))))
}

// cut keeps the first lines of a paragraph, and ends the last of them so that it shows the cut.
func cut(lines []line, most int) []line {
	if most = max(most, 0); len(lines) > most && most > 0 {
		last := lines[most-1]
		last[len(last)-1].text += " " + lines[most][len(lines[most])-1].text + "…"
	}
	return lines[:min(len(lines), most)]
}

// drawFooter lists the keys that work here. The last two, help and quit, are never crowded out.
func (m *model) drawFooter(c plot.Canvas) {
	hinted := slices.DeleteFunc(m.working(), func(b binding) bool { return b.hint == "" })
	width := func(bindings ...binding) (cells int) {
		for _, b := range bindings {
			cells += plot.Width(m.glyphs, b.label+" "+b.hint) + 2
		}
		return cells
	}
	for len(hinted) > 2 && width(hinted...) > c.W+1 {
		hinted = slices.Delete(hinted, len(hinted)-3, len(hinted)-2)
	}
	x := 1
	for _, b := range hinted {
		end := c.Text(c.Text(x, 0, themes.Accent, b.label)+1, 0, themes.Muted, b.hint)
		m.onClick(c.Part(x, 0, end-x, 1), func() { b.do(0) })
		x = end + 2
	}
}
