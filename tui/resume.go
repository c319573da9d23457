package tui

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/internal/session"
	"siglab/themes"
)

// keeper saves the workbench as it changes.
type keeper struct {
	store session.Store
	// writer is nil where nothing is saved. closing waits for those of sessions that were left.
	writer  *session.Writer
	closing sync.WaitGroup
	// last is what the writer was last given, and used the time of the last key.
	last session.State
	used time.Time
	// touched says that the user has done more than quit. Until then an unasked workbench is not saved.
	touched, unasked bool
	failure          error
	// stamps has the files as they were last seen, and standard input.
	stamps session.Stamps
}

type (
	// savingMsg says that writes have begun to fail, or work again.
	savingMsg struct{ err error }
	// sessionsMsg brings the sessions that can be resumed.
	sessionsMsg struct {
		saved []*session.Saved
		notes []string
	}
)

// keptUndo is how many changes can be taken back after a resume.
const keptUndo = 50

// snapshot shares its slices and maps with the model, which makes it cheap to take and to compare.
func (m *model) snapshot() session.State {
	s := session.State{
		Request: m.Request, Undo: slices.Clone(m.undo[max(len(m.undo)-keptUndo, 0):]), Runs: m.Runs, Pinned: m.Pinned, Untouched: !m.keeper.touched,
		View: session.View{Name: views()[m.Tab].name, Page: m.pageAt[m.Tab], Setting: m.Selected.Key, OnPanel: m.onPanel,
			Case: m.Case, Channel: m.Channel, WholePast: m.paths.wholePast, ByError: m.runs.byError},
	}
	if m.failure != nil && m.fit != nil {
		s.Request = m.fit.Request
	}
	if t := &m.tuner; t.base.Data != "" {
		s.Tune = &session.Tune{Base: t.base, Best: t.adopted, Trials: len(t.Trials), Running: t.running()}
		if t.running() {
			s.Tune.Best = experiment.Request{Data: t.base.Data, Choices: t.base.Choices.Under(t.Changes)}
		}
	}
	return s
}

// keep has the state saved, if a message has changed it.
func (m *model) keep(msg tea.Msg) {
	k := &m.keeper
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		k.used, k.touched = time.Now(), k.touched || (msg.String() != "q" && msg.String() != "ctrl+c")
	case tea.MouseMsg:
		k.used, k.touched = time.Now(), true
	}
	// Work that a hang-up has cut short ends in a failure, which is not to be remembered.
	if k.writer == nil || (k.unasked && !k.touched) || m.worker.ctx.Err() != nil {
		return
	}
	if now := m.snapshot(); !reflect.DeepEqual(now, k.last) {
		k.last = now
		k.writer.Save(now, k.used)
	}
}

// seen notes the files of a new fit, and gives their stamps.
func (k *keeper) seen(f *fit) session.Stamps {
	if f.Request.ReadsStdin() {
		f.stamps["-"] = k.stamps["-"]
	}
	maps.Copy(k.stamps, f.stamps)
	return f.stamps
}

// outdated reports whether a file has changed since a run read it.
func (k *keeper) outdated(r run) bool {
	for name, stamp := range r.Stamps {
		if now, found := k.stamps[name]; found && now != stamp {
			return true
		}
	}
	return false
}

// startKeeping opens on a resumed session, or begins a new one.
func (m *model) startKeeping(o Options) {
	m.keeper.stamps = session.Stamps{}
	if o.Piped != nil {
		m.keeper.stamps["-"] = session.Checksum(o.Piped)
	}
	if o.Store == nil {
		return
	}
	if m.keeper.store, m.keeper.unasked = *o.Store, o.Unasked; o.Resumed != nil {
		m.resume(o.Resumed, o.Notes)
		return
	}
	m.announce("", o.Notes)
	m.beginSession(nil)
}

// beginSession saves to a new file from now on.
func (m *model) beginSession(continues *session.Saved) {
	k, send := &m.keeper, m.worker.send
	if left := k.writer; left != nil {
		k.closing.Go(func() { _ = left.Close() })
	}
	k.last, k.used, k.failure = session.State{}, time.Now(), nil
	k.writer = k.store.Begin(continues, func(err error) { go send(savingMsg{err}) })
}

// close reports whether the last state is on disk. Of several workbenches, the last to be quit is
// the one to resume, but one that hangs up stays where its last key put it.
func (k *keeper) close(quit bool) error {
	if k.writer == nil {
		return nil
	}
	if quit && k.last.Request.Data != "" {
		k.writer.Save(k.last, k.used)
	}
	defer k.closing.Wait()
	return k.writer.Close()
}

func (m *model) saving(err error) {
	if m.keeper.failure = err; err != nil {
		m.complain(strings.TrimSpace(m.notice.text + " This session is not being saved: " + err.Error() + ". Set XDG_STATE_HOME to a folder of yours."))
	} else {
		m.say("This session is being saved again.")
	}
}

// Resumed is a saved session that is about to go on.
type Resumed struct {
	saved *session.Saved
	state session.State
	// Request is the one to open on. Where the caller changes it, the saved one is a step back.
	Request experiment.Request
	// stamps has the session's files as they are now.
	stamps session.Stamps
}

// Resume looks at the files of a saved session, which may take a while.
func Resume(saved *session.Saved) *Resumed {
	state := saved.State()
	return &Resumed{saved, state, reached(state), session.Stamp(slices.Collect(maps.Keys(state.Stamps())))}
}

// reached is the request of a session, or the best of a tune that was cut off in it.
func reached(s session.State) experiment.Request {
	if t := s.Tune; t != nil && t.Running && !sameRequest(t.Best, t.Base) {
		return t.Best
	}
	return s.Request
}

// resume puts a saved session in the place of the present one.
func (m *model) resume(r *Resumed, notes []string) {
	s, shown := r.state, r.state.View
	m.state = state{Request: s.Request, Selected: m.Selected, Case: shown.Case, Channel: shown.Channel, Runs: s.Runs, Pinned: s.Pinned}
	m.fit, m.previous, m.pinned, m.data, m.undo = nil, nil, nil, nil, s.Undo
	m.Tab = viewID(max(slices.IndexFunc(new(views())[:], func(v view) bool { return v.name == shown.Name }), 0))
	m.onPanel, m.pageAt = shown.OnPanel || !views()[m.Tab].hasCursor, [viewCount]int{}
	m.pageAt[m.Tab], m.paths, m.runs = shown.Page, pathsState{wholePast: shown.WholePast}, runsState{byError: shown.ByError}
	if settings.Find(shown.Setting) != nil {
		m.selectRow(panelRow{Key: shown.Setting})
	}
	m.tuner, m.lesson, m.stage = tuner{options: m.tuner.options}, nil, ""
	m.change(reached(s))
	m.change(r.Request)
	news := "Resumed " + filepath.Base(m.Request.Data) + " with " + counted(len(s.Runs), "run") + ". "
	if t := s.Tune; t != nil {
		m.tuner.base, m.tuner.adopted = t.Base, t.Best
		if cut := "A tune was cut off after " + counted(t.Trials, "trial"); !sameRequest(reached(s), s.Request) {
			news += cut + ". This is its best so far; u takes that back, and t tunes anew. "
		} else if t.Running {
			news += cut + ", with nothing better so far. "
		}
	}

	if piped, found := m.keeper.stamps["-"]; found {
		r.stamps["-"] = piped
	}
	m.keeper.stamps, m.keeper.touched = r.stamps, true
	m.announce(news+"R lists the other sessions.", append(m.checkFiles(s.Stamps()), notes...))
	m.beginSession(r.saved)
}

// checkFiles names the files that are not as the session knew them, and holds back a fit that needs one that has gone.
func (m *model) checkFiles(known session.Stamps) (notes []string) {
	for _, name := range slices.Sorted(maps.Keys(known)) {
		now, found := m.keeper.stamps[name]
		what, missing := name, name+" has gone, or cannot be read. If it has moved, run siglab --resume with its new name."
		if name == "-" {
			what, missing = "The data on standard input", "The data came on standard input, and was not kept. Pipe it in again, to siglab --resume."
		}
		switch needed := slices.Contains(session.Inputs(m.Request), name); {
		case !found && needed:
			m.fitting, m.failure = false, errors.New(missing)
		case !found && name != "-":
			notes = append(notes, name+", of earlier runs, has gone.")
		case found && known[name] != "" && now != known[name]:
			notes = append(notes, what+` has changed since; its earlier runs are marked "old".`)
		}
	}
	return notes
}

// announce shows news with its warnings: under the view where they fit, and otherwise on a page of their own.
func (m *model) announce(news string, warnings []string) {
	const room = 200
	if m.failure != nil {
		news, warnings = "", slices.Insert(warnings, 0, m.failure.Error())
	}
	switch text := strings.TrimSpace(strings.Join(append(slices.Clip(warnings), news), " ")); {
	case len(warnings) == 0:
		m.say(news)
	case len(text) <= room:
		m.complain(text)
	default:
		m.sheet = &sheet{title: "Resuming", text: func(me measure) []line {
			return slices.Concat(me.bullets(themes.Warning, warnings), me.wrap(themes.Plain, news))
		}}
	}
}

func (m *model) listSessions() {
	store := m.keeper.store
	m.effects = append(m.effects, func() tea.Msg {
		saved, notes := store.List()
		return sessionsMsg{saved, notes}
	})
}

// openSessions offers the other sessions, unless the user has gone on to something else meanwhile.
func (m *model) openSessions(found sessionsMsg) {
	if !slices.ContainsFunc(m.working(), func(b binding) bool { return b.keys == "R" }) {
		return
	}
	var offers []item
	for _, saved := range slices.DeleteFunc(found.saved, m.keeper.writer.Owns) {
		folder, _ := filepath.Split(saved.Data())
		offers = append(offers, item{
			label:  saved.Used().Local().Format(time.DateTime),
			detail: fmt.Sprintf("%9s  %s", counted(saved.Runs(), "run"), dotted(filepath.Base(saved.Data()), saved.Choices().String(), folder)),
			choose: m.closing(func() error {
				m.effects = append(m.effects, func() tea.Msg { return Resume(saved) })
				return nil
			}),
		})
	}
	if len(offers) == 0 {
		m.complain(cmp.Or(strings.Join(found.notes, " "), "There is no other session."))
		return
	}
	help := strings.Join(append(found.notes, "Choose a session to go on with. This one stays in the list."), " ")
	m.openMenu("Sessions", help, "", func(typed string) []item { return matching(offers, typed) })
}
