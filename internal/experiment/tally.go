package experiment

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"siglab/sigcore/dense"
	"siglab/sigcore/work"
)

// tally sums the errors of some test cases.
type tally struct {
	values, squares, absolute, standardised float64
	banded, inside                          float64
	// stepSquares sums the errors of the headline figure at each step, over stepValues values.
	stepSquares, stepValues []float64
}

func newTally(steps int) tally {
	return tally{stepSquares: make([]float64, steps), stepValues: make([]float64, steps)}
}

func (t *tally) add(other tally) {
	t.values, t.squares, t.absolute = t.values+other.values, t.squares+other.squares, t.absolute+other.absolute
	t.standardised, t.banded, t.inside = t.standardised+other.standardised, t.banded+other.banded, t.inside+other.inside
	floats.Add(t.stepSquares, other.stepSquares)
	floats.Add(t.stepValues, other.stepValues)
}

// addCase counts one case, and returns its standardised mean squared error.
// What was not realised is left out.
func (t *tally) addCase(predicted, realised, halfWidth, spread []float64) float64 {
	var values, squares, absolute, standardised float64
	for c, sd := range spread {
		weight := 1 / (sd * sd)
		for step, at := 0, c; at < len(realised); step, at = step+1, at+len(spread) {
			miss := math.Abs(predicted[at] - realised[at])
			if math.IsNaN(miss) {
				continue
			}
			values, squares, absolute, standardised = values+1, squares+miss*miss, absolute+miss, standardised+miss*miss*weight
			t.stepSquares[step] += miss * miss * weight
			t.stepValues[step]++
			if halfWidth != nil && halfWidth[at] >= 0 {
				t.banded++
				if miss <= halfWidth[at] {
					t.inside++
				}
			}
		}
	}
	t.values, t.squares, t.absolute, t.standardised = t.values+values, t.squares+squares, t.absolute+absolute, t.standardised+standardised
	return standardised / values
}

// marks is the errors of one predictor on some consecutive cases.
type marks struct {
	// byGroup has a tally for each series or separate channel, and all their sum.
	byGroup []tally
	all     tally
	// losses has each case's standardised mean squared error, or NaN.
	losses []float64
}

// mark compares predictions of the cases from first on with what was realised. The band may be nil.
func (o *outputs) mark(predicted dense.Matrix, first int, b *band) marks {
	c := o.cases
	m := marks{byGroup: make([]tally, c.groups()), all: newTally(o.steps), losses: make([]float64, predicted.Rows)}
	for group := range m.byGroup {
		m.byGroup[group] = newTally(o.steps)
	}
	chunks := make([]map[int]*tally, (predicted.Rows+chunkCases-1)/chunkCases)
	work.Must(len(chunks), func(_, chunk int) {
		chunks[chunk] = map[int]*tally{}
		var t *tally
		for i, group := chunk*chunkCases, -1; i < min(predicted.Rows, (chunk+1)*chunkCases); i++ {
			if next := c.group(c.x[first+i].Path); next != group {
				if group = next; chunks[chunk][group] == nil {
					chunks[chunk][group] = new(newTally(o.steps))
				}
				t = chunks[chunk][group]
			}
			m.losses[i] = t.addCase(predicted.Row(i), o.realised(first+i), b.halfWidth(i, group), o.unit(first+i).Spread)
		}
	})
	for _, chunk := range chunks {
		for group, t := range chunk {
			m.byGroup[group].add(*t)
		}
	}
	for _, t := range m.byGroup {
		m.all.add(t)
	}
	return m
}

// scores turns a tally into figures. total is the realised values' sum of squares about their means,
// and unit their standard deviation in training where they all share one, or else 0.
func (o *outputs) scores(t tally, total, unit float64) Scores {
	none := Undefined()
	mse := Figure(t.squares / t.values)
	s := Scores{
		MSE: mse, RMSE: root(mse), MAE: Figure(t.absolute / t.values), R2: Figure(1 - t.squares/total),
		MSEStandardised: Figure(t.standardised / t.values), Coverage: Figure(t.inside / t.banded),
		Accuracy: none, BalancedAccuracy: none, Brier: none, OracleError: none,
	}
	switch o.task {
	case ClassTask:
		s.Brier = mse * Figure(o.channels)
		s.MSE, s.RMSE, s.MAE, s.R2, s.MSEStandardised, s.Error = none, none, none, none, none, s.Brier
	case EventTask:
		s.Brier, s.Error, s.MSEStandardised = mse, mse, none
	default:
		if s.Error = s.RMSE; unit == 0 {
			s.Error, unit = root(s.MSEStandardised), 1
		}
	}
	for step := 0; o.task == PathTask && step < o.steps; step++ {
		s.ByStep = append(s.ByStep, Figure(unit*math.Sqrt(t.stepSquares[step]/t.stepValues[step])))
	}
	return s
}

func root(f Figure) Figure { return Figure(math.Sqrt(float64(f))) }

// likeliest is the class with the highest probability. An event is the classes false and true.
func (task Task) likeliest(probabilities []float64) int {
	if task == EventTask {
		return int(math.Round(probabilities[0]))
	}
	return floats.MaxIdx(probabilities)
}

// realisedClass is case i's class, or −1 where it is not known or training never saw it.
func (o *outputs) realisedClass(i int) int {
	row := o.values.Row(i)
	if o.task == ClassTask {
		return slices.Index(row, 1)
	}
	return slices.Index([]float64{0, 1}, row[0])
}

// reliabilityBins is the number of equal bins of predicted probability.
const reliabilityBins = 10

// classReport counts the test cases by class, and writes the accuracies into s.
func (o *outputs) classReport(predicted dense.Matrix, s *Scores) *ClassReport {
	c, report := o.cases, &ClassReport{Names: o.names, BaseRate: Undefined()}
	if o.task == EventTask {
		report.Names = []string{"false", "true"}
	}
	report.Train, report.Test = make([]int, len(report.Names)), make([]int, len(report.Names))
	for range report.Names {
		report.Confusion = append(report.Confusion, make([]int, len(report.Names)))
	}
	for i := range c.train {
		report.Train[o.realisedClass(i)]++
	}
	var bins [reliabilityBins]ReliabilityBin
	right, judged := 0, 0
	for i := range predicted.Rows {
		guess, class := o.task.likeliest(predicted.Row(i)), o.realisedClass(c.scored+i)
		if class < 0 && o.task == EventTask {
			continue
		}
		if judged++; class >= 0 {
			report.Test[class]++
			report.Confusion[class][guess]++
		}
		if guess == class {
			right++
		}
		probability, happened := predicted.At(i, 0), class == 1
		if o.task == ClassTask {
			probability, happened = predicted.At(i, guess), class == guess
		}
		bin := &bins[min(reliabilityBins-1, int(probability*reliabilityBins))]
		if bin.Count, bin.Predicted = bin.Count+1, bin.Predicted+probability; happened {
			bin.Observed++
		}
	}
	for _, bin := range bins {
		if n := float64(bin.Count); n > 0 {
			report.Reliability = append(report.Reliability, ReliabilityBin{bin.Predicted / n, bin.Observed / n, bin.Count})
		}
	}
	recall, present := 0.0, 0.0
	for class, n := range report.Test {
		if n > 0 {
			recall, present = recall+float64(report.Confusion[class][class])/float64(n), present+1
		}
	}
	if o.task == EventTask {
		report.BaseRate = Figure(report.Train[1]) / Figure(c.train)
	}
	s.Accuracy, s.BalancedAccuracy = Figure(right)/Figure(judged), Figure(recall/present)
	return report
}
