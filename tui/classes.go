package tui

import (
	"cmp"
	"slices"
	"strconv"

	"siglab/internal/experiment"
	"siglab/themes"
	"siglab/tui/plot"
)

func confusionPane(report *experiment.ClassReport) pane {
	return pane{
		name: "confusion", title: "realised (rows) against predicted",
		help: "Test cases counted by their class and by the likeliest predicted class. Those on the diagonal are right; many classes are listed instead, worst first.",
		text: func(me measure, _ outcome) []line {
			lines, fits := confusionMatrix(me, report)
			if !fits {
				lines = confusionList(me, report)
			}
			if report.BaseRate.Known() {
				lines = append(lines, me.wrap(themes.Muted, "The event happened in "+percent(report.BaseRate)+" of the training cases. Here it counts as predicted from 50% up.")...)
			}
			return lines
		},
	}
}

// confusionMatrix heads its columns with the classes' names, or where those are long their numbers.
func confusionMatrix(me measure, report *experiment.ClassReport) (lines []line, fits bool) {
	const names = 12
	classes, digits, longest := len(report.Names), 1, 0
	for i, name := range report.Names {
		digits, longest = max(digits, len(strconv.Itoa(max(report.Test[i], classes)))), max(longest, plot.Width(me.glyphs, name))
	}
	if names+classes*(digits+1) > me.width {
		return nil, false
	}
	numbered := longest+classes*(max(longest, digits)+2) > me.width
	columns := []column{{kind: words}}
	var rows []line
	for i, name := range report.Names {
		heading := name
		if numbered {
			heading = strconv.Itoa(i + 1)
			name = heading + " " + name
		}
		columns = append(columns, column{name: heading})
		row := line{plain(name)}
		for j, n := range report.Confusion[i] {
			switch {
			case n == 0:
				row = append(row, styled(themes.Border, "."))
			case i == j:
				row = append(row, styled(themes.Good, strconv.Itoa(n)))
			default:
				row = append(row, styled(themes.Bad, strconv.Itoa(n)))
			}
		}
		rows = append(rows, append(row, muted(count(report.Test[i])), muted(count(report.Train[i]))))
	}
	return me.table(append(columns, column{name: "test", spare: true}, column{name: "train", spare: true}), rows), true
}

// confusionList stands in for a matrix that is too wide: the classes that fare worst come first.
func confusionList(me measure, report *experiment.ClassReport) []line {
	const most = 100
	var order []int
	for i, n := range report.Test {
		if n > 0 {
			order = append(order, i)
		}
	}
	right := func(i int) float64 { return float64(report.Confusion[i][i]) / float64(report.Test[i]) }
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(right(i), right(j)) })
	var rows []line
	for _, i := range order[:min(len(order), most)] {
		misses, mistaken := slices.Clone(report.Confusion[i]), span{}
		if misses[i] = 0; slices.Max(misses) > 0 {
			mistaken = plain(report.Names[slices.Index(misses, slices.Max(misses))] + " (" + count(slices.Max(misses)) + ")")
		}
		rows = append(rows, line{plain(report.Names[i]), muted(count(report.Test[i])), plain(percent(experiment.Figure(right(i)))), mistaken})
	}
	return me.table([]column{{name: "class", kind: words}, {name: "test"}, {name: "right"}, {name: "most taken for", kind: words}}, rows)
}

func reliabilityPane(f *fit) pane {
	title := "reliability: how often the event happened"
	if f.Task == experiment.ClassTask {
		title = "reliability: how often the class was right"
	}
	return pane{
		name: "reliability", title: title, rows: 10,
		help: "Test cases grouped by their predicted probability. On the diagonal, what is given 70% comes true 70% of the time.",
		chart: func(outcome) plot.Chart {
			const few = 10
			unit := []float64{0, 1}
			large := plot.Series{Name: "10 cases or more", Stroke: plot.Diamonds, Role: themes.Realised}
			small := plot.Series{Name: "fewer", Stroke: plot.Crosses, Role: themes.Realised}
			for _, bin := range f.Classes.Reliability {
				s := &large
				if bin.Count < few {
					s = &small
				}
				if bin.Count > 0 {
					s.X, s.Y = append(s.X, bin.Predicted), append(s.Y, bin.Observed)
				}
			}
			return plot.Chart{X: plot.Axis{Name: "predicted"},
				Series: []plot.Series{{Name: "ideal", Stroke: plot.Dashes, Role: themes.Predicted, X: unit, Y: unit}, small, large}}
		},
	}
}
