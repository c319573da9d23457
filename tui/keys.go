package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"siglab/datasets"
)

// binding is one row of the table that drives dispatch, the footer and the help.
type binding struct {
	// keys lists the keys, with spaces between. do gets the place of the one that was pressed.
	keys string
	// label is how the keys are written, and hint their word in the footer, if they have one.
	label, hint string
	help        string
	// when says whether the keys work now. Nil is always.
	when func() bool
	do   func(place int)
}

// keyGroup is a set of bindings with a heading in the help.
type keyGroup struct {
	name     string
	active   bool
	bindings []binding
}

const down, right = "j k down up", "l h right left"

// paired is for keys that are listed as forward, back, forward, back.
func paired(move func(direction int)) func(int) {
	return func(place int) { move(1 - 2*(place%2)) }
}

func just(do func()) func(int) { return func(int) { do() } }

func (m *model) effect(cmd tea.Cmd) func(int) {
	return func(int) { m.effects = append(m.effects, cmd) }
}

// keyGroups is the table of keys. Of those that work now, the first wins.
func (m *model) keyGroups() []keyGroup {
	open := m.menu == nil && m.sheet == nil && !m.tuner.shown
	viewing := open && m.stage == ""
	in := func(view viewID) bool { return viewing && m.Tab == view && !m.onPanel }
	fitted := func() bool { return m.fit != nil }
	plotted := func() bool { return fitted() && m.Tab == pathsView }
	worded := func() bool { return fitted() && m.Tab == signatureView }
	cased := func() bool { return plotted() || worded() }
	onSetting := func() bool { return m.selected() != nil }

	return []keyGroup{
		{"In a list", m.menu != nil, []binding{
			{"down up ctrl+n ctrl+p", "↑/↓", "select", "move through the list; typing narrows it", nil, paired(func(d int) { m.menu.move(d) })},
			{"enter", "Enter", "choose", "take what is selected", nil, just(func() { m.menu.accept() })},
			{"tab", "Tab", "complete", "copy what is selected into the line, to edit it", nil, just(func() { m.menu.complete() })},
			{"esc", "Esc", "cancel", "close the list", nil, just(m.closeMenu)},
		}},
		{"In a page of text", m.sheet != nil, []binding{
			{down, "j/k", "scroll", "scroll by a line", nil, paired(func(d int) { m.sheet.top += d })},
			{"pgdown pgup space b", "Space/b", "page", "scroll by a page", nil, paired(func(d int) { m.sheet.top += d * max(m.height-4, 1) })},
			{"esc q enter ? i y", "Esc", "close", "close it", nil, just(func() { m.sheet = nil })},
		}},
		{"Tuning", m.tuner.shown, []binding{
			{down, "j/k", "select", "select a trial", nil, paired(m.moveTrial)},
			{"enter", "Enter", "adopt", "fit with the settings of that trial; u takes that back", nil, just(m.adoptTrial)},
			{"esc q", "Esc", "stop", "stop the search, and keep the best so far", m.tuner.running, just(m.tuner.halt)},
			{"u", "u", "undo", "go back to the settings before the search", func() bool { return !m.tuner.running() }, just(func() { m.tuner.shown = false; m.undoTuning() })},
			{"esc q", "Esc", "close", "close the table", nil, just(func() { m.tuner.shown = false })},
		}},
		m.lessonKeys(open),
		{"Settings", viewing && m.onPanel, []binding{
			{down, "j/k", "select", "select a setting; the arrows do the same", nil, paired(m.moveSelection)},
			{right, "h/l", "change", "change it and refit; fold or unfold a group", nil, paired(m.turnSelection)},
			{"enter", "Enter", "", "type a value", nil, just(m.enterSelection)},
			{"r backspace", "r", "", "reset it to its default", onSetting, just(func() { m.reset(m.selected()) })},
		}},
		{"Sweep", in(sweepView) && fitted(), []binding{
			{down + " " + right, "hjkl", "move", "move over the heat map", nil, m.moveSweep},
			{"enter", "Enter", "adopt", "fit with the settings of that cell", nil, just(m.adoptCell)},
			{"n p", "n/p", "setting", "sweep the next or the previous setting", nil, paired(m.sweepAnother)},
		}},
		{"Data", in(dataView) && m.data != nil, []binding{
			{down, "j/k", "select", "select a length or a column", nil, paired(m.moveDataRow)},
			{right, "h/l", "change", "change the length, or the column's role", nil, paired(m.turnDataRow)},
			{"enter", "Enter", "", "type the length, or choose the role", nil, just(m.enterDataRow)},
		}},
		{"Runs", in(runsView) && len(m.Runs) > 0, []binding{
			{down, "j/k", "select", "select a run", nil, paired(m.moveRun)},
			{"enter", "Enter", "restore", "go back to its data and settings", nil, just(m.restoreRun)},
			{"space", "Space", "pin", "pin it, or let it go", nil, just(m.pinRun)},
			{"L", "L", "learn", "lessons that drive this workbench", nil, just(m.openLessons)},
			{"d", "d", "draw", "the sketch pad: draw a path and see its signature, or a past and see its future", nil, just(m.openSketch)},
			{"a", "a", "animate", "watch the prediction close on the truth as the training cases grow", fitted, just(m.openAnimation)},
			{"e", "e", "export", "write the table of runs, or the fit on show, to a file", fitted, just(m.openExport)},
			{"r", "r", "sort", "sort by time or by validation error", nil, just(func() { m.runs.byError = !m.runs.byError })},
		}},
		{"Views", viewing, []binding{
			{"1 2 3 4 5 6 7 8", "1–8", "", "go to a view", nil, func(place int) { m.show(viewID(place)) }},
			{"tab shift+tab", "Tab", "", "next view; with Shift, the one before", nil, paired(m.nextView)},
			{"v V pgdown pgup", "v", m.nextPageName(), "next page of this view; V goes back", func() bool { return len(m.pages) > 1 }, paired(m.turnPage)},
			{"s", "s", m.otherFocus(), "in Sweep, Data and Runs: move between the view and the settings",
				func() bool { return views()[m.Tab].hasCursor }, just(func() { m.onPanel = !m.onPanel })},
			{"n p", "n/p", "case", "next or previous test case", cased, paired(m.moveCase)},
			{"N P", "N/P", "", "jump a twentieth of the test cases", cased, paired(func(d int) { m.moveCase(d * max(m.fit.Cases.Test/len(m.fit.tracks)/20, 1)) })},
			{"b m w", "b/m/w", "", "the best, the median or the worst case", cased, func(place int) { m.goToCase([]int{m.fit.best, m.fit.median, m.fit.worst}[place]) }},
			{"c C", "c", "channel", "next channel or series; C goes back", func() bool { return plotted() && m.hasChannels() }, paired(m.moveChannel)},
			{"z", "z", "", "show all of the past, or its end", plotted, just(func() { m.paths.wholePast = !m.paths.wholePast })},
			{"+ - = _", "+/-", "", "how far ahead the test stretch of a series is predicted",
				func() bool { return plotted() && m.fit.Data.Kind == datasets.Series }, paired(m.moveAhead)},
			{"c C", "c", "window", "in Signature: the next window of the past", worded, paired(func(d int) { m.terms.window += d })},
			{"+ - = _", "+/-", "words", "in Signature: later or earlier words", worded, paired(func(d int) { m.terms.skipped += 10 * d })},
		}},
		m.sketchKeys(open), m.pastKeys(open), m.animationKeys(open),
		{"Anywhere", open, []binding{
			{"esc", "Esc", m.wayBack(), "give up a slow or failed change, and keep the last good fit", m.unsettled, just(m.revert)},
			{"o", "o", "open", "open built-in data or a file", nil, just(m.openPicker)},
			{"t", "t", "tune", "search the settings that you have not set, for 30 s", func() bool { return fitted() && !m.unsettled() }, just(m.startTuning)},
			{"u", "u", "undo", "undo the last change", nil, just(m.undoChange)},
			{"i", "i", "explain", "explain the selected setting and this view, with the formulas", nil, just(m.openExplanation)},
			{"f", "f", "predict", "choose or type what to predict", fitted, just(m.openFunctionals)},
			{"space", "Space", "pin", "pin this fit to compare others with", fitted, just(func() { m.pin(m.fit.run) })},
			{"/", "/", "find", "find a setting by its name or its help", nil, just(m.openFinder)},
			{"L", "L", "learn", "lessons that drive this workbench", nil, just(m.openLessons)},
			{"d", "d", "draw", "the sketch pad: draw a path and see its signature, or a past and see its future", nil, just(m.openSketch)},
			{"a", "a", "animate", "watch the prediction close on the truth as the training cases grow", fitted, just(m.openAnimation)},
			{"e", "e", "export", "write the fit on show to a file", fitted, just(m.openExport)},
			{"y", "y", "copy", "copy the command that repeats this fit, and show it", nil, just(m.copyCommand)},
			{"R", "R", "", "resume another session", func() bool { return m.keeper.writer != nil }, just(m.listSessions)},
			{"g", "g", "", "glyphs: lines, braille or ASCII", nil, just(func() { m.glyphs = m.glyphs.Next(); m.say("Glyphs: " + m.glyphs.String()) })},
			{"?", "?", "help", "this help", nil, just(m.openHelp)},
			{"q", "q", "quit", "quit", nil, just(m.quit)},
		}},
		{"Terminal", true, []binding{
			{"ctrl+c", "Ctrl-C", "", "quit, even from a list", nil, m.effect(tea.Quit)},
			{"ctrl+z", "Ctrl-Z", "", "suspend; fg comes back", nil, m.effect(tea.Suspend)},
			{"ctrl+l", "Ctrl-L", "", "draw the screen afresh", nil, m.effect(tea.ClearScreen)},
		}},
	}
}

// working lists the bindings that work now, less those that an earlier one hides.
func (m *model) working() (found []binding) {
	for _, group := range m.keyGroups() {
		for _, b := range group.bindings {
			if group.active && (b.when == nil || b.when()) && !slices.ContainsFunc(found, func(earlier binding) bool { return earlier.keys == b.keys }) {
				found = append(found, b)
			}
		}
	}
	return found
}

func (m *model) press(key tea.KeyPressMsg) {
	m.notice = span{}
	for _, b := range m.working() {
		if place := slices.Index(strings.Fields(b.keys), key.String()); place >= 0 {
			b.do(place)
			return
		}
	}
	if m.menu != nil {
		m.menu.edit(key)
	}
}
