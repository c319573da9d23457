package tui

import (
	"image"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"siglab/tui/plot"
)

// answerFilter drops the rest of a terminal's answer that a pause cut in two, which Bubble Tea
// would hand over as keys.
type answerFilter struct {
	// within is the byte after ESC of the open sequence, ESC itself before that byte, or 0.
	within byte
	since  time.Time
}

const (
	escape = 0x1b
	// longestPause is how long the rest of an answer is waited for.
	longestPause = 3 * time.Second
)

func (f *answerFilter) swallows(msg tea.Msg) bool {
	if start, cut := msg.(uv.UnknownEvent); cut && len(start) > 1 && start[0] == escape {
		*f = answerFilter{start[1], time.Now()}
		return true
	}
	press, isKey := msg.(tea.KeyPressMsg)
	if !isKey {
		return false
	}
	key, within := press.String(), f.within
	if f.within = 0; time.Since(f.since) > longestPause {
		within = 0
	}
	oneOf := func(set string) bool { return len(key) == 1 && strings.Contains(set, key) }
	switch {
	case key == "esc":
		*f = answerFilter{escape, time.Now()}
		return within == ']'
	case key == "alt+[" || key == "alt+]" || (within == escape && oneOf("[]")):
		*f = answerFilter{key[len(key)-1], time.Now()}
	case within == '[' && oneOf("0123456789;:?<=>$"), within == ']' && oneOf("0123456789abcdefABCDEF;:/rg"):
		f.within = within
	default:
		// These end an answer.
		return (within == '[' && oneOf("cnuyRMm")) || (within == escape && key == `\`)
	}
	return true
}

// pacer spaces out the frames while a key is held, so that they do not queue up on a thin link.
type pacer struct {
	key       string
	pressedAt time.Time
	held      bool
	// next is when the link has carried the last frame. waiting says that a frameMsg will come.
	next    time.Time
	waiting bool
}

// frameMsg asks for the frame that was put off.
type frameMsg struct{}

const (
	// repeatWithin is slower than any key repeats, and faster than a finger.
	repeatWithin = 90 * time.Millisecond
	// cellTime is a changed cell's share of a link of 256 kbit/s, at about 6 bytes a cell.
	cellTime   = 200 * time.Microsecond
	longestGap = 200 * time.Millisecond
)

func (p *pacer) pressed(key string) {
	p.held = key == p.key && time.Since(p.pressedAt) < repeatWithin
	p.key, p.pressedAt = key, time.Now()
}

// due reports whether a frame may be sent now. If not, wake asks for it later.
func (p *pacer) due() (due bool, wake tea.Cmd) {
	wait := time.Until(p.next)
	if !p.held || wait <= 0 || time.Since(p.pressedAt) > repeatWithin {
		return true, nil
	}
	if !p.waiting {
		p.waiting = true
		wake = tea.Tick(min(wait, repeatWithin), func(time.Time) tea.Msg { return frameMsg{} })
	}
	return false, wake
}

func (p *pacer) sent(cells int) {
	p.next = time.Now().Add(min(time.Duration(cells)*cellTime, longestGap))
}

// zone is a part of the last frame that answers the mouse. Any of its functions may be nil.
type zone struct {
	area   image.Rectangle
	click  func()
	scroll func(direction int)
	pen    func(at image.Point, dragged bool)
}

func (m *model) onClick(c plot.Canvas, click func()) {
	m.zones = append(m.zones, zone{area: c.Bounds(), click: click})
}

func (m *model) onScroll(c plot.Canvas, scroll func(direction int)) {
	m.zones = append(m.zones, zone{area: c.Bounds(), scroll: scroll})
}

// under is the topmost zone under the mouse that passes a test.
func (m *model) under(mouse tea.Mouse, test func(zone) bool) (zone, bool) {
	if m.pace.waiting {
		// The zones are those of a frame that is out of date.
		m.paint()
	}
	for i := len(m.zones) - 1; i >= 0; i-- {
		if z := m.zones[i]; image.Pt(mouse.X, mouse.Y).In(z.area) && test(z) {
			return z, true
		}
	}
	return zone{}, false
}

func (m *model) click(mouse tea.Mouse) {
	if z, found := m.under(mouse, func(z zone) bool { return z.click != nil }); found && mouse.Button == tea.MouseLeft {
		m.notice, m.pace.held = span{}, false
		z.click()
	}
}

func (m *model) wheel(mouse tea.Mouse) {
	direction := map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}[mouse.Button]
	if z, found := m.under(mouse, func(z zone) bool { return z.scroll != nil }); found && direction != 0 {
		z.scroll(direction)
	}
}
