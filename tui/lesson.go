package tui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/internal/lessons"
	"siglab/themes"
	"siglab/tui/plot"
)

// lesson is a lesson under way.
type lesson struct {
	lessons.Lesson
	at int
	// fitted says that the step's first fit has come, and done that its change has been made.
	fitted, done bool
	// start is the step's request as it was set up.
	start experiment.Request
	// before is the request that the lesson interrupted, and undos how many there were to undo.
	before experiment.Request
	undos  int
}

func (l *lesson) step() *lessons.Step { return &l.Steps[l.at] }

func (m *model) startLearning(o Options) {
	if o.Lesson != nil {
		m.startLesson(*o.Lesson)
	} else if o.ListLessons {
		m.openLessons()
	}
}

// openLessons lists the lessons, and takes the path of any other.
func (m *model) openLessons() {
	all, err := lessons.Builtin()
	if err != nil {
		m.complain(err.Error())
		return
	}
	opener := func(name string) func() error {
		return m.closing(func() error {
			found, err := lessons.Find(name)
			if err == nil {
				m.startLesson(found)
			}
			return err
		})
	}
	var offers []item
	for _, l := range all {
		offers = append(offers, item{label: strconv.Itoa(l.Number) + " " + l.Name, detail: l.Title, text: l.Name, choose: opener(l.Name)})
	}
	for _, stage := range []struct {
		name, detail string
		open         func()
	}{
		{"sketch pad", "Draw a path, and watch its signature (d)", m.openSketch},
		{"draw a past", "See what the fitted model makes of it (d, d)", m.openPastPad},
		{"animation", "The prediction closing on the truth as N grows (a)", m.openAnimation},
	} {
		offers = append(offers, item{label: stage.name, detail: stage.detail, choose: m.closing(func() error { stage.open(); return nil })})
	}
	m.openMenu("Learn", "Choose a lesson, or type the path of a lesson file.", "", func(typed string) []item {
		if found := matching(offers, typed); len(found) > 0 {
			return found
		}
		return []item{{label: typed, detail: "lesson file", choose: opener(filePath(typed))}}
	})
	if m.lesson != nil {
		m.menu.cursor = m.lesson.Number
	}
}

func (m *model) startLesson(text lessons.Lesson) {
	next := &lesson{Lesson: text, before: m.Request, undos: len(m.undo)}
	if m.lesson != nil {
		next.before, next.undos = m.lesson.before, m.lesson.undos
	}
	m.lesson = next
	m.setUpStep(0)
}

// leaveLesson keeps what is on show, and makes the whole lesson one change to undo.
func (m *model) leaveLesson() {
	l := m.lesson
	m.lesson, m.undo = nil, m.undo[:min(l.undos, len(m.undo))]
	if !sameRequest(l.before, m.Request) {
		m.undo = append(m.undo, l.before)
		m.say("u goes back to " + l.before.Data + " as you had it. L lists the lessons.")
	}
	m.undoAtFit = len(m.undo)
}

func (m *model) setUpStep(at int) {
	l := m.lesson
	l.at, l.fitted, l.done = at, false, false
	step := l.step()
	if request := step.Request; !step.Keep {
		if l.before.Choices.Has(settings.Memory) {
			request.Choices = request.Choices.Under(settings.Choices{settings.Memory: l.before.Choices[settings.Memory]})
		}
		if !sameRequest(request, m.Request) {
			m.change(request)
		}
	}
	l.start, m.pageAt, m.terms = m.Request, [viewCount]int{}, termsState{}
	if view := slices.IndexFunc(new(views())[:], func(v view) bool { return strings.EqualFold(v.name, string(step.View)) }); view >= 0 {
		m.show(viewID(view))
	} else {
		m.openStage(step.View)
		m.sketch, m.animation.at, m.animation.playing = newSketchPad(step.Path), 0, false
		m.past.restore()
	}
	if step.Select != "" {
		m.selectRow(panelRow{Key: step.Select})
	}
}

func (m *model) nextStep() {
	if l := m.lesson; l.at+1 < len(l.Steps) {
		m.setUpStep(l.at + 1)
		return
	}
	m.openLessons()
	m.leaveLesson()
}

// backStep sets the step up again or, where nothing has changed, the one before.
func (m *model) backStep() {
	if l := m.lesson; l.done || !sameRequest(l.start, m.Request) || (m.stage == lessons.Sketch && len(m.sketch.earlier) > 0) {
		m.setUpStep(l.at)
	} else {
		m.setUpStep(max(l.at-1, 0))
	}
}

// fact is the present value of something that a step waits for.
func (m *model) fact(fact lessons.Fact) string {
	only := func(holds bool, value string) string { return map[bool]string{true: value}[holds] }
	switch fact {
	case lessons.DataFact:
		return m.Request.Data
	case lessons.ViewFact:
		return cmp.Or(string(m.stage), strings.ToLower(views()[m.Tab].name))
	case lessons.CaseFact:
		return cmp.Or(only(m.Case == m.fit.worst, "worst"), only(m.Case == m.fit.best, "best"), only(m.Case == m.fit.median, "median"))
	case lessons.SketchFact:
		return m.sketch.made
	case lessons.PastFact:
		return only(m.past.drawn, "drawn")
	case lessons.PlayFact:
		return only(m.ended(), "ended")
	}
	return settings.Find(settings.Key(fact)).Text(&m.asked)
}

// goalMet waits for the fit, since the step's last words are about its figures.
func (m *model) goalMet() bool {
	goal := m.lesson.step().Goal
	return m.fit != nil && !m.unsettled() && goal.MetBy(m.fact(goal.Fact))
}

func (m *model) followLesson() {
	l := m.lesson
	if l == nil || l.done || m.fit == nil || m.unsettled() {
		return
	}
	switch step := l.step(); {
	case l.fitted:
	case step.Case > 0:
		m.Case = clamp(step.Case-1, m.fit.Cases.Test)
	case step.Goal.Fact == lessons.CaseFact:
		m.Case = m.fit.median
	}
	l.fitted, l.done = true, m.goalMet()
}

// strayed reports whether the screen is not the one that the step's words are about.
func (m *model) strayed() bool {
	l := m.lesson
	if l.done && !m.fitting && !m.goalMet() {
		return true
	}
	awaited := l.step().Goal.Fact
	if awaited == lessons.DataFact {
		return false
	}
	return m.Request.Data != l.start.Data || !maps.Equal(m.Request.Choices.Without(settings.Key(awaited)), l.start.Choices.Without(settings.Key(awaited)))
}

// lessonPanes keeps the panes that the step names, while its view is on show.
func (m *model) lessonPanes(panes []pane) []pane {
	if m.lesson == nil || m.fact(lessons.ViewFact) != string(m.lesson.step().View) {
		return panes
	}
	named := slices.DeleteFunc(slices.Clone(panes), func(p pane) bool { return !slices.Contains(m.lesson.step().Panes, p.name) })
	if len(named) == 0 {
		return panes
	}
	return named
}

// lessonTrace is the close-up of a trace, in a step that zooms.
func (m *model) lessonTrace(t experiment.Trace) experiment.Trace {
	if m.lesson != nil && m.lesson.step().Zoom && len(t.Predicted) > 0 {
		return closeUp(t)
	}
	return t
}

// lessonScores brings the figures that the step watches up under the model's.
func (m *model) lessonScores(scores []score) []score {
	if m.lesson != nil && len(scores) > 0 {
		watch := m.lesson.step().Watch
		rank := func(s score) uint { return uint(slices.Index(watch, s.label)) }
		slices.SortStableFunc(scores[1:], func(a, b score) int { return cmp.Compare(rank(a), rank(b)) })
	}
	return scores
}

func (m *model) lessonKeys(free bool) keyGroup {
	hint := "skip"
	if m.lesson != nil && m.lesson.done {
		hint = "next"
	}
	return keyGroup{"In a lesson", free && m.lesson != nil, []binding{
		{". >", ".", hint, "go on to the next step", nil, just(m.nextStep)},
		{", <", ",", "", "set this step up again; once more for the one before", nil, just(m.backStep)},
		{"x", "x", "leave", "leave the lesson, and keep what is on show", nil, just(m.leaveLesson)},
	}}
}

// longestLine keeps a lesson readable in a wide window.
const longestLine = 110

// lessonLines is the step's words, and under them what to do.
func (m *model) lessonLines(width int, done bool) (words, action []line) {
	me, step := measure{m.glyphs, min(width, longestLine)}, m.lesson.step()
	if !done {
		return me.wrap(themes.Plain, step.Say), me.hang(styled(themes.Accent, "→ "), themes.Accent, step.Ask)
	}
	next := "Done. Press . (full stop) to go on, or , (comma) to try it again."
	if m.lesson.at == len(m.lesson.Steps)-1 {
		next = "That ends the lesson. Press . for the list, or x to stay and explore."
	}
	return me.wrap(themes.Plain, cmp.Or(step.Then, step.Say)), me.hang(styled(themes.Good, "✓ "), themes.Accent, next)
}

// lessonRows is the same before and after the change, so that the plot stays where it is.
func (m *model) lessonRows() int {
	rows := 6
	for _, done := range []bool{false, true} {
		words, action := m.lessonLines(m.width-2, done)
		rows = max(rows, 1+len(words)+len(action))
	}
	return min(rows, (m.height-2)/2)
}

// drawLesson takes the place of the messages, so it gives way to a notice or a failure.
func (m *model) drawLesson(c plot.Canvas) {
	if c.H == 0 {
		return
	}
	l := m.lesson
	m.onClick(c, m.openExplanation)
	if c.H > 2 {
		c.Row(0).Fill('─', themes.Accent)
		place := fmt.Sprintf(" step %d of %d ", l.at+1, len(l.Steps))
		if m.strayed() {
			place = " changed: , sets it up again ·" + place
		}
		end := c.Right(c.W-1, 0, themes.Accent, place)
		c.Part(1, 0, end-1, 1).Text(0, 0, themes.Title, " "+l.Title+" ")
		c = c.Part(0, 1, c.W, c.H)
	}
	words, action := m.lessonLines(c.W-2, l.done)
	action = cut(action, c.H)
	room := c.H - len(action)
	if m.notice.text != "" || m.failure != nil {
		m.drawMessages(c.Part(0, 0, c.W, room))
	} else {
		drawLines(c.Part(1, 0, c.W-2, room), cut(words, room))
	}
	drawLines(c.Part(1, room, c.W-2, c.H), action)
}

// explainLesson has the step in full, for a window that cuts it short.
func (m *model) explainLesson(me measure) []line {
	if m.lesson == nil {
		return nil
	}
	words, action := m.lessonLines(me.width, m.lesson.done)
	return slices.Concat(heading(m.lesson.Title), words, action)
}
