package tui

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"siglab/internal/lessons"
	"siglab/tui/plot"
)

// openStage gives the whole window to the sketch pad, the drawn past or the animation.
func (m *model) openStage(stage lessons.View) { m.stage, m.topic, m.adviceFirst = stage, "", false }

// stagePage has the stage's first pane on the left, and as many of the others as fit beside it.
func (m *model) stagePage(size image.Point) (page []placed) {
	var panes []pane
	side := 38
	switch {
	case m.stage == lessons.Sketch:
		panes, side = m.sketchPanes(), 42
	case m.fit == nil:
		return nil
	case m.stage == lessons.Animation:
		panes, side = m.animationPanes(), 34+max(size.X-80, 0)/4
	default:
		if panes = m.pastPanes(); m.fit.testCase(m.Case).Answer == nil {
			side = 27
		}
	}
	split := size.X - side
	if len(panes) == 1 || split < 20 {
		split, panes = size.X, panes[:1]
	}
	page = []placed{m.place(panes[0], 0, split)}
	page[0].area.Max.Y = size.Y
	top := 0
	for i, p := range panes[1:] {
		at := m.place(p, split, size.X)
		if i > 0 && top+min(at.height(), at.rows+5) > size.Y {
			break
		}
		at.area.Min.Y, at.area.Max.Y = top, top+at.height()
		page, top = append(page, at), top+at.height()
	}
	page[len(page)-1].area.Max.Y = size.Y
	return page
}

func (m *model) leaveStage() binding {
	return binding{"esc", "Esc", "back", "go back to the workbench", nil, just(func() { m.show(m.Tab) })}
}

func (m *model) sketchKeys(free bool) keyGroup {
	s := &m.sketch
	return keyGroup{"Sketch pad", free && m.stage == lessons.Sketch, []binding{
		{down + " " + right, "hjkl", "draw", "move the pen; the arrows do the same, and so does a click or a drag", nil, m.movePen},
		{"r", "r", "reverse", "run the path backwards", nil, just(s.reverse)},
		{"t", "t", "retime", "the same path at another pace", nil, just(s.retime)},
		{"c", "c", "join", "end path A here, and draw a path B on to it; again makes them one", nil, just(s.join)},
		{"n", "n", "new", "start a new path", nil, just(s.clear)},
		{"d", "d", "past", "draw a past for the fitted model instead", nil, just(m.openPastPad)},
		m.leaveStage(),
		{"+ - = _", "+/-", "size", "double or halve the path", nil, paired(m.resizeSketch)},
		{"u", "u", "undo", "undo the last change to the path", nil, just(s.undo)},
	}}
}

func (m *model) pastKeys(free bool) keyGroup {
	p := &m.past
	fitted := func() bool { return m.fit != nil }
	drawable := func() bool { return fitted() && len(p.values) > 0 }
	return keyGroup{"Drawing a past", free && m.stage == lessons.Past, []binding{
		{right, "h/l", "move", "move the pen along the past", drawable, paired(p.move)},
		{down, "j/k", "pull", "pull the past down or up at the pen; a click or a drag draws it", drawable, paired(p.pull)},
		{"z", "z", "flat", "start from a flat past", drawable, just(p.flatten)},
		{"r", "r", "reset", "go back to the case's own past", drawable, just(p.restore)},
		{"n p", "n/p", "case", "start from the next or the previous test case", fitted, paired(m.moveCase)},
		{"c C", "c", "", "draw on the next channel", func() bool { return fitted() && m.hasChannels() }, paired(m.moveChannel)},
		m.leaveStage(),
	}}
}

func (m *model) animationKeys(free bool) keyGroup {
	fitted := func() bool { return m.fit != nil }
	return keyGroup{"Animation", free && m.stage == lessons.Animation, []binding{
		{"space", "Space", m.playHint(), "play, pause, or play again", nil, just(m.playOrPause)},
		{right, "h/l", "step", "fewer or more training cases", nil, paired(func(d int) { m.animation.playing = false; m.stepStill(d) })},
		{"n p", "n/p", "case", "next or previous test case", fitted, paired(m.moveCase)},
		m.leaveStage(),
	}}
}

// onPen hands a part of the frame the cells that are clicked and dragged over.
func (m *model) onPen(c plot.Canvas, pen func(at image.Point, dragged bool)) {
	m.zones = append(m.zones, zone{area: c.Bounds(), pen: pen})
}

// usePen reports whether the mouse has drawn.
func (m *model) usePen(mouse tea.Mouse, dragged bool) bool {
	z, found := m.under(mouse, func(z zone) bool { return z.pen != nil })
	if found = found && mouse.Button == tea.MouseLeft; found {
		m.pace.pressed("pen")
		z.pen(image.Pt(mouse.X, mouse.Y).Sub(z.area.Min), dragged)
	}
	return found
}
