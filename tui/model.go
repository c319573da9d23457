package tui

import (
	tea "charm.land/bubbletea/v2"

	"siglab/datasets"
	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/internal/lessons"
	"siglab/themes"
	"siglab/tui/plot"
)

type model struct {
	state
	engine *experiment.Engine
	worker *worker

	// requests counts the requests made, and fitting says that the latest has no answer yet.
	requests int
	fitting  bool
	// failure is why the latest request has no fit.
	failure error
	// asked is the request with its defaults, and data its dataset, once that is read.
	asked settings.Settings
	data  *datasets.Dataset
	// undo holds the earlier requests. undoAtFit is how many there were at the last good fit.
	undo      []experiment.Request
	undoAtFit int

	// fit is the last good fit, and previous the one before it. Any of these may be nil.
	fit, previous, pinned *fit
	job                   job
	// progress is nil until the job has tried the user's patience.
	progress *experiment.Progress
	standIns map[jobKind]outcome
	// exporting writes a file, and quitting says that the user is waiting only for that.
	exporting work
	quitting  bool

	// onPanel says that the cursor keys move in the settings, not in the view.
	onPanel  bool
	unfolded map[settings.Group]bool
	pageAt   [viewCount]int
	paths    pathsState
	sweep    sweepCursor
	terms    termsState
	dataRow  int
	runs     runsState
	keeper   keeper
	tuner    tuner
	// stage, where it is set, takes the place of the settings and the view. lesson may be nil.
	stage     lessons.View
	sketch    sketchPad
	past      pastPad
	animation animation
	lesson    *lesson
	// At most one of menu, sheet and the tuner's table lies over the workbench, and takes the keys.
	menu  *menu
	sheet *sheet

	// notice lasts until the next key, and topic stands in for the help of the selected setting.
	notice span
	topic  string
	// adviceFirst gives the advice the room, and otherwise the help has it.
	adviceFirst bool

	theme         themes.Theme
	depth         themes.Depth
	styles        *themes.Styles
	glyphs        themes.Glyphs
	width, height int
	pages         [][]placed
	zones         []zone
	canvas        plot.Canvas
	frame         string

	answers answerFilter
	pace    pacer
	// effects are for Bubble Tea to carry out when the message has been handled.
	effects []tea.Cmd
}

func newModel(o Options, depth themes.Depth, w *worker) *model {
	m := &model{
		state: newState(o.Request), engine: o.Engine, worker: w, onPanel: true,
		standIns: map[jobKind]outcome{}, unfolded: map[settings.Group]bool{},
		theme: o.Theme, depth: depth, styles: o.Theme.Styles(themes.Unknown, depth), glyphs: o.Glyphs,
	}
	m.ask(o.Request)
	m.startLearning(o)
	m.startKeeping(o)
	return m
}

// Init starts the first fit. The background is asked for, and never waited for.
func (m *model) Init() tea.Cmd {
	m.schedule()
	if m.theme.Follows(m.depth) {
		return tea.RequestBackgroundColor
	}
	return nil
}

// Update handles one message, and draws the frame that follows from it.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if m.answers.swallows(msg) || !m.handle(msg) {
		return m, nil
	}
	m.followLesson()
	m.layOut()
	m.schedule()
	m.animate()
	m.keep(msg)
	if due, wake := m.pace.due(); due {
		m.paint()
	} else {
		m.effects = append(m.effects, wake)
	}
	effects := m.effects
	m.effects = nil
	return m, tea.Batch(effects...)
}

// handle reports whether the message may have changed the screen.
func (m *model) handle(msg tea.Msg) bool {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height, m.pace = msg.Width, msg.Height, pacer{}
	case tea.BackgroundColorMsg:
		if msg.Color == nil {
			return false
		}
		background := themes.Light
		if msg.IsDark() {
			background = themes.Dark
		}
		m.styles = m.theme.Styles(background, m.depth)
	case tea.KeyPressMsg:
		m.pace.pressed(msg.String())
		m.press(msg)
	case tea.PasteMsg:
		if m.menu == nil {
			m.say("Pasted text is not taken as keys. Press o, f or Enter first, and paste there.")
		} else {
			m.menu.edit(msg)
		}
	case tea.MouseClickMsg:
		if !m.usePen(msg.Mouse(), false) {
			m.click(msg.Mouse())
		}
	case tea.MouseMotionMsg:
		return m.usePen(msg.Mouse(), true)
	case beatMsg:
		return m.beat()
	case tea.MouseWheelMsg:
		m.pace.pressed(msg.String())
		m.wheel(msg.Mouse())
	case outcomeMsg:
		if msg.ticket != m.worker.ticket || m.job.kind == noJob {
			return false
		}
		m.receive(msg.outcome)
	case progressMsg:
		if msg.ticket != m.worker.ticket || m.job.kind == noJob {
			return false
		}
		m.progress = &msg.progress
	case savingMsg:
		m.saving(msg.err)
	case sessionsMsg:
		m.openSessions(msg)
	case *Resumed:
		m.resume(msg, nil)
	case frameMsg:
		m.pace.waiting = false
	default:
		return false
	}
	return true
}

func (m *model) paint() {
	c := plot.New(m.width, m.height, m.glyphs)
	m.zones = m.zones[:0]
	m.draw(c)
	m.pace.sent(c.Changes(m.canvas))
	m.canvas, m.frame = c, c.Render(m.styles)
}

// View hands over the frame that Update drew.
func (m *model) View() tea.View {
	return tea.View{Content: m.frame, AltScreen: true, MouseMode: tea.MouseModeCellMotion}
}

// quit waits for a file that is being written, unless it is asked twice.
func (m *model) quit() {
	if m.exporting != nil && !m.quitting {
		m.quitting = true
		m.say("Quitting once the file is written. Press q again to give it up.")
		return
	}
	m.effects = append(m.effects, tea.Quit)
}

func (m *model) say(text string)      { m.notice = span{role: themes.Accent, text: text} }
func (m *model) complain(text string) { m.notice = span{role: themes.Warning, text: text} }

// clamp is i, brought within 0..n−1. It is 0 where n is.
func clamp(i, n int) int { return max(min(i, n-1), 0) }

// cycle is i, taken round 0..n−1.
func cycle(i, n int) int {
	n = max(n, 1)
	return (i%n + n) % n
}

// window is the first of `rows` rows out of n that keep the cursor near their middle.
func window(cursor, rows, n int) int { return max(min(cursor-rows/2, n-rows), 0) }
