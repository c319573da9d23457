package tui

import (
	"slices"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
)

// ask makes a request the current one, and has it fitted.
func (m *model) ask(request experiment.Request) {
	if request.Data != m.Request.Data {
		m.data = nil
	}
	m.Request, m.failure, m.fitting = request, nil, true
	m.requests++
	m.resolve()
}

// resolve fills in the defaults. A choice that is not valid also fails the fit, which reports it.
func (m *model) resolve() { m.asked, _ = m.Request.Choices.Resolve(m.data) }

// change is ask, with a way back.
func (m *model) change(request experiment.Request) {
	if !sameRequest(request, m.Request) {
		m.undo = append(m.undo, m.Request)
	}
	m.ask(request)
}

func (m *model) choose(choices settings.Choices) {
	m.change(experiment.Request{Data: m.Request.Data, Choices: choices})
}

// set gives one setting a value, as it was typed.
func (m *model) set(key settings.Key, value string) error {
	choices, err := m.Request.Choices.With(key, value)
	if err == nil {
		m.choose(choices)
	}
	return err
}

// idle says why a setting has no effect. Until the data is read, that is not known.
func (m *model) idle(row *settings.Setting) string {
	if m.data == nil {
		return ""
	}
	return row.Idle(&m.asked)
}

// values gives a setting as it was asked for, and as the fit used it where that was left to the data.
func (m *model) values(row *settings.Setting) (asked, used string) {
	asked = row.Text(&m.asked)
	if m.fit != nil && m.fit.Request.Data == m.Request.Data && row.Text(&m.fit.Asked) == asked {
		return asked, row.Text(&m.fit.Used)
	}
	return asked, asked
}

// step moves a setting along its ladder.
func (m *model) step(row *settings.Setting, direction int) {
	if why := m.idle(row); why != "" {
		m.complain(row.Label + " has no effect here: " + why + ".")
		return
	}
	if len(row.Ladder) == 0 {
		m.openEditor(row)
		return
	}
	current, used := m.values(row)
	if !slices.Contains(row.Ladder, current) {
		current = used
	}
	next, moved := row.Step(current, direction)
	if !moved {
		m.complain(row.Label + " goes no further this way. Enter types any value, and r resets it.")
	} else if err := m.set(row.Key, next); err != nil {
		m.complain(err.Error())
	}
}

func (m *model) reset(row *settings.Setting) {
	if !m.Request.Choices.Has(row.Key) {
		m.complain(row.Label + " is at its default.")
		return
	}
	m.choose(m.Request.Choices.Without(row.Key))
}

func (m *model) undoChange() {
	last := len(m.undo) - 1
	if last < 0 {
		m.complain("There is nothing to undo.")
		return
	}
	m.ask(m.undo[last])
	m.undo = m.undo[:last]
}

// unsettled reports whether the fit on show is not that of the request.
func (m *model) unsettled() bool { return m.fit != nil && (m.fitting || m.failure != nil) }

// wayBack names revert in the footer. It stays out during a quick fit, which would make the footer blink.
func (m *model) wayBack() string {
	if m.failure == nil && m.progress == nil {
		return ""
	}
	return "back"
}

// revert gives up a request that is under way or has failed, and returns to the last good fit.
func (m *model) revert() {
	if !m.unsettled() {
		return
	}
	m.Request, m.data, m.failure, m.fitting = m.fit.Request, m.fit.Data, nil, false
	m.undo = m.undo[:min(len(m.undo), m.undoAtFit)]
	m.resolve()
}

// receiveFit takes in the data, and later the fit or the reason why there is none.
func (m *model) receiveFit(o outcome) {
	switch {
	case !o.done:
		m.data = o.data
		m.resolve()
		if m.menu != nil && m.menu.opening {
			m.menu = nil
		}
	case o.err != nil:
		m.fitting, m.failure = false, o.err
		if m.data == nil {
			m.failedToOpen()
		} else if m.fit == nil || m.fit.Request.Data != m.Request.Data {
			m.show(dataView)
		}
	default:
		m.adopt(o.fit)
	}
}

// adopt puts a new fit on show.
func (m *model) adopt(f *fit) {
	f.run = m.record(f.Summary(), m.keeper.seen(f))
	old := m.fit
	switch {
	case old == nil:
	case old.Request.Data != f.Request.Data:
		m.previous, m.Case, m.Channel, m.pageAt, m.paths = nil, -1, 0, [viewCount]int{}, pathsState{}
	case old.run != f.run:
		m.previous = old
		// Only its cases are needed from now on.
		clear(old.more)
	}
	if old == nil || !alike(old, f) {
		clear(m.standIns)
	}
	if m.Case < 0 || m.Case >= f.Cases.Test {
		m.Case = f.median
	}
	m.fit, m.fitting, m.undoAtFit = f, false, len(m.undo)
	m.adviceFirst, m.sweep, m.runs.at = true, sweepCursor{}, f.run
}

// alike reports whether two fits predict the same thing, so that they can be compared.
func alike(a, b *fit) bool {
	return a != nil && b != nil && a.Request.Data == b.Request.Data && a.Task == b.Task && slices.Equal(a.Outputs, b.Outputs) &&
		a.Used.Seed == b.Used.Seed && slices.Equal(a.Used.Params, b.Used.Params)
}

// pin keeps a run to compare with, or lets it go.
func (m *model) pin(number int) {
	if m.pinned = nil; m.Pinned == number {
		m.Pinned = 0
		m.say("Nothing is pinned now.")
		return
	}
	if m.Pinned = number; m.shownRun() == number {
		m.pinned = m.fit
	}
	m.say("Pinned. Other fits of the same data are now shown beside this one.")
}
