package experiment

import (
	"math"
	"slices"

	"siglab/sigcore/dense"
	"siglab/sigcore/regress"
)

func measureOf(task Task) string {
	return [...]string{PathTask: "std MSE", NumberTask: "std MSE", EventTask: "Brier", ClassTask: "log loss"}[task]
}

// The most outputs of one case of a path, and of all cases, that score a trial.
const (
	sampledOutputs = 8
	sampledValues  = 1 << 17
)

// sample is the outputs that trials are scored on. It bounds the memory and the time that
// comparing them takes, for any number of cases.
type sample struct {
	outputs *outputs
	cases   []int
	// width counts a case's sampled outputs. columns has their places, case by case.
	width   int
	columns []int32
	// classes has each case's class, in a classification.
	classes []int
	slots   []int
	overlap int
}

func newSample(o *outputs) *sample {
	c, s := o.cases, &sample{outputs: o, width: o.width()}
	if o.task == PathTask {
		s.width = min(s.width, sampledOutputs)
	}
	// The cases of the lowest lots are the same ones for every past.
	highest := 0.0
	for i := range c.x {
		highest = max(highest, c.lot(i))
	}
	limit, slots := highest*max(500, sampledValues/float64(s.width))/float64(c.scored), c.slots(0, c.scored)
	// A fold has no fit where every other window overlaps it.
	fitted := uint8(0)
	for _, fold := range c.folds {
		fitted |= regress.Apart().Near &^ (fold.Near | 1<<fold.Index)
	}
	for i := range c.x {
		lot := c.lot(i)
		if lot > limit || (c.folds != nil && fitted&(1<<c.folds[i].Index) == 0) {
			continue
		}
		s.cases, s.slots = append(s.cases, i), append(s.slots, slots[i])
		_, offset := math.Modf(lot * 1e6)
		for j := range s.width {
			s.columns = append(s.columns, int32((j*o.width()+int(offset*float64(o.width())))/s.width))
		}
		if o.task == ClassTask {
			s.classes = append(s.classes, o.realisedClass(i))
		}
	}
	// Thinning leaves fewer slots within one overlap.
	s.overlap = max(1, int(math.Ceil(float64(c.overlap())*min(1, highest*float64(c.scored)/float64(slices.Max(slots)+1)))))
	return s
}

// take keeps the sampled predictions: the scores of classes as they are, and otherwise the
// standardised residuals. Both are linear, so a blend's are the weighted sum of its models'.
func (s *sample) take(predicted dense.Matrix) []float32 {
	taken := make([]float32, len(s.columns))
	for k, i := range s.cases {
		row, realised, spread := predicted.Row(i), s.outputs.realised(i), s.outputs.unit(i).Spread
		for at := k * s.width; at < (k+1)*s.width; at++ {
			j := int(s.columns[at])
			if taken[at] = float32(row[j]); s.classes == nil {
				taken[at] = float32((row[j] - realised[j]) / spread[j%len(spread)])
			}
		}
	}
	return taken
}

// score is the mean loss. Where losses is not nil, it gets each case's.
func (s *sample) score(taken []float32, losses []float64) float64 {
	if s.classes != nil {
		return s.logLoss(taken, losses)
	}
	total := 0.0
	for k := range s.cases {
		sum := 0.0
		for _, residual := range taken[k*s.width:][:s.width] {
			sum += float64(residual) * float64(residual)
		}
		if total += sum; losses != nil {
			losses[k] = sum / float64(s.width)
		}
	}
	return total / float64(len(taken))
}

func (s *sample) losses(taken []float32) []float64 {
	losses := make([]float64, len(s.cases))
	s.score(taken, losses)
	return losses
}

// logLoss is the cross-entropy of softmax(t · scores), at the best t ≥ 0. Unlike the squared
// error it does not mind scores that are right but timid, and unlike accuracy it has no ties.
// One case's worth of each label is spread over all classes, which keeps t finite.
func (s *sample) logLoss(scores []float32, losses []float64) (mean float64) {
	n, t := float64(len(s.cases)), 4.0
	for range 20 {
		var slope, curvature float64
		mean = 0
		for k, class := range s.classes {
			row := scores[k*s.width:][:s.width]
			top := float64(slices.Max(row))
			var plain, sum, first, second float64
			for _, score := range row {
				d := float64(score) - top
				e := math.Exp(t * d)
				plain, sum, first, second = plain+d, sum+e, first+e*d, second+e*d*d
			}
			aim := (1-1/n)*(float64(row[class])-top) + plain/float64(s.width)/n
			loss := math.Log(sum) - t*aim
			if mean += loss / n; losses != nil {
				losses[k] = loss
			}
			slope, curvature = slope+first/sum-aim, curvature+second/sum-first*first/(sum*sum)
		}
		// Newton's step, held within a factor of 4.
		next := min(max(t-slope/curvature, t/4), 4*t)
		if !(math.Abs((next-t)*slope) > 1e-4*mean*n) {
			break
		}
		t = next
	}
	return mean
}

func (s *sample) accuracy(scores []float32) Figure {
	right := 0
	for k, class := range s.classes {
		if row := scores[k*s.width:][:s.width]; row[class] == slices.Max(row) {
			right++
		}
	}
	return Figure(right) / Figure(len(s.classes))
}

// lead is the share by which some losses lie below a rival's, and its paired standard error.
func (s *sample) lead(losses, rival []float64) (lead, noise Figure) {
	lead, noise, _ = compare(losses, rival, s.slots, s.overlap)
	return lead, noise
}
