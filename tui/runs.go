package tui

import (
	"cmp"
	"context"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/internal/export"
	"siglab/themes"
	"siglab/tui/plot"
)

type runsState struct {
	// at is the number of the run under the cursor.
	at      int
	byError bool
}

// listedRuns is newest first, or best first within each dataset, and gives the cursor's place.
func (m *model) listedRuns() (runs []run, cursor int) {
	runs = slices.Clone(m.Runs)
	slices.Reverse(runs)
	if m.runs.byError {
		errorOf := func(r run) float64 {
			if !r.Summary.Validation.Known() {
				return math.Inf(1)
			}
			return float64(r.Summary.Validation)
		}
		slices.SortStableFunc(runs, func(a, b run) int {
			return cmp.Or(cmp.Compare(a.Summary.Request.Data, b.Summary.Request.Data), cmp.Compare(errorOf(a), errorOf(b)))
		})
	}
	return runs, max(slices.IndexFunc(runs, func(r run) bool { return r.Number == m.runs.at }), 0)
}

func (m *model) moveRun(direction int) {
	runs, cursor := m.listedRuns()
	m.runs.at, m.topic = runs[clamp(cursor+direction, len(runs))].Number, ""
}

func (m *model) restoreRun() {
	runs, cursor := m.listedRuns()
	m.change(runs[cursor].Summary.Request)
}

func (m *model) pinRun() {
	runs, cursor := m.listedRuns()
	m.pin(runs[cursor].Number)
}

// shownRun is 0 while there is no fit.
func (m *model) shownRun() int {
	if m.fit == nil {
		return 0
	}
	return m.fit.run
}

// exportFormats adds the table of runs to the files of a fit. It comes first in the Runs view.
func (m *model) exportFormats() []*export.Format {
	runs, _ := m.listedRuns()
	write := func(w io.Writer) error {
		return export.Runs(w, func(yield func(int, experiment.Summary) bool) {
			for _, r := range runs {
				if !yield(r.Number, r.Summary) {
					return
				}
			}
		})
	}
	table := []*export.Format{{Flag: "runs", Help: "Write every run, with its scores and settings, to a CSV `FILE`.",
		Prepare: func(context.Context, *experiment.Engine, *experiment.Result, string) (export.Content, error) {
			return export.Content{Write: write}, nil
		}}}
	if m.Tab == runsView {
		return slices.Concat(table, export.Formats())
	}
	return slices.Concat(export.Formats(), table)
}

func (m *model) runsPanes() []pane {
	runs, cursor := m.listedRuns()
	selected, order := runs[cursor], "newest first"
	if m.runs.byError {
		order = "best validation first"
	}
	if m.keeper.failure != nil {
		order = dotted(order, "not being saved")
	}
	panes := []pane{{
		name: "runs", title: dotted(counted(len(runs), "run"), order), wide: true, rows: 6,
		help: "Every fit so far. Choose among them by the validation error: the test error is a fair check only while it chooses nothing.",
		draw: func(c plot.Canvas, _ outcome) { m.drawRuns(c, runs, cursor) },
	}}
	// Compare with the pinned run, or else the one on show, or else the one before.
	for _, number := range []int{m.Pinned, m.shownRun(), selected.Number - 1} {
		if other, found := m.run(number); found && number != selected.Number {
			return append(panes, pane{
				name: "comparison", title: "run " + count(selected.Number) + " against run " + count(number), wide: true,
				help: "The settings, as they were used, in which the selected run differs from the pinned one, or else from the one on show.",
				text: func(me measure, _ outcome) []line {
					// Half the view at least, so that the list keeps still as the cursor moves.
					lines := comparison(me, selected, other)
					return append(lines, make([]line, max(m.regions().main.Dy()/2-2-len(lines), 0))...)
				},
			})
		}
	}
	return panes
}

func (m *model) drawRuns(c plot.Canvas, runs []run, cursor int) {
	m.onScroll(c, m.moveRun)
	first := window(cursor, c.H-1, len(runs))
	runs = runs[first:min(first+max(c.H-1, 0), len(runs))]
	var rows []line
	for _, r := range runs {
		s, mark := r.Summary, span{}
		if r.Number == m.Pinned {
			mark = styled(themes.Pinned, "pinned")
		} else if r.Number == m.shownRun() {
			mark = styled(themes.Accent, "shown")
		}
		if m.keeper.outdated(r) {
			mark = styled(themes.Warning, strings.TrimSpace(mark.text+" old"))
		}
		rows = append(rows, line{plain(strconv.Itoa(r.Number)), mark, plain(filepath.Base(s.Request.Data)), styled(themes.Title, precise(s.Validation)),
			plain(figure(s.Error) + " " + s.Headline), plain(cmp.Or(s.Request.Choices.String(), "defaults"))})
	}
	lines := measure{m.glyphs, c.W - 2}.table([]column{{name: "run"}, {kind: words}, {name: "data", kind: words}, {name: "validation"}, {name: "test"}, {name: "chosen", kind: words}}, rows)
	drawLines(c.Part(2, 0, c.W, c.H), lines)
	for i, r := range runs {
		if first+i == cursor {
			drawCursor(c.Row(i+1), !m.onPanel)
		}
		m.onClick(c.Row(i+1), func() { m.onPanel, m.runs.at = false, r.Number })
	}
}

func comparison(me measure, a, b run) []line {
	var rows []line
	differ := func(name span, mine, theirs string) {
		if mine != theirs {
			rows = append(rows, line{name, plain(cmp.Or(mine, "–")), plain(cmp.Or(theirs, "–"))})
		}
	}
	score := func(name string, format func(experiment.Figure) string, of func(experiment.Summary) experiment.Figure) {
		differ(muted(name), format(of(a.Summary)), format(of(b.Summary)))
	}
	differ(styled(themes.Accent, "data"), a.Summary.Request.Data, b.Summary.Request.Data)
	for _, row := range settings.Table() {
		differ(styled(themes.Accent, row.Label), settings.Rounded(a.Summary.Used[row.Key]), settings.Rounded(b.Summary.Used[row.Key]))
	}
	score("validation", precise, func(s experiment.Summary) experiment.Figure { return s.Validation })
	score("test error", precise, func(s experiment.Summary) experiment.Figure { return s.Error })
	score("accuracy", percent, func(s experiment.Summary) experiment.Figure { return s.Accuracy })
	score("in band", percent, func(s experiment.Summary) experiment.Figure { return s.Coverage })
	if len(rows) == 0 {
		return me.wrap(themes.Muted, "They used the same settings.")
	}
	return me.table([]column{{kind: words}, {name: "run " + count(a.Number), kind: words}, {name: "run " + count(b.Number), kind: words}}, rows)
}
