package experiment

import (
	"cmp"
	"math"
	"time"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
	"siglab/sigcore/design"
	"siglab/sigcore/kernel"
	"siglab/sigcore/path"
	"siglab/sigcore/regress"
)

// Work is predicted from sizes alone, in seconds on two idle cores. These are its unit prices.
const (
	perProduct = 0.025e-9 // one multiplication and addition in a matrix product
	perEigen   = 0.08e-9  // times the cube of the order
	perTerm    = 0.03e-9  // one term of a signature, for one step
	perValue   = 2.5e-9   // one feature or output of one case, copied and summed
	perPattern = 1e-9     // one random feature of one point
	perMedian  = 3e-3
	// sharedSteps is what a window of a series costs where it shares work with its neighbours.
	sharedSteps = 40
	perTrial    = 1e-3
)

// The shares of the budget for the first trial, for any one trial, for the search for a past,
// for the finalists' round, and for the final fit.
const (
	firstShare   = 1.0 / 120
	trialShare   = 1.0 / 30
	pastShare    = 0.3
	confirmShare = 0.3
	finalShare   = 0.25
	// caution is how much longer than predicted the last steps may take.
	caution = 1.4
)

// clock turns work into time. With a fixed number of trials it never looks at the time.
type clock struct {
	started time.Time
	budget  float64
	timed   bool
	// reading is the seconds that the data took to read. Another past reads it again.
	reading float64
	// work and seconds sum the trials so far, the recent ones counting most.
	work, seconds float64
}

func newClock(o TuneOptions) clock {
	c := clock{started: time.Now(), budget: cmp.Or(o.Budget, DefaultBudget).Seconds(), timed: o.Trials == 0, work: 0.05, seconds: 0.05}
	if !c.timed {
		c.budget = DefaultBudget.Seconds()
	}
	return c
}

func (c *clock) learn(work float64, took time.Duration) {
	if c.timed {
		fading := math.Exp(-4 * took.Seconds() / c.budget)
		c.work, c.seconds = fading*c.work+work, fading*c.seconds+took.Seconds()
	}
}

// allows is the work that fits in a share of the budget.
func (c *clock) allows(share float64) float64 { return share * c.budget * c.work / c.seconds }

func (c *clock) spent() float64 { return time.Since(c.started).Seconds() / c.budget }

// work predicts a trial on a share of the cases.
func (a *arena) work(s *settings.Settings, share float64) float64 {
	work := a.fitWork(s, share, 0)
	if share < 1 {
		// Scattered cases share no preparation, and miss the processor's caches.
		work += share * float64(a.all.scored) * float64(5*a.points*a.all.track(0).x.Channels+16*a.outputs.width()) * perValue
	}
	return work
}

// fullWork predicts a model's part in the final fit.
func (a *arena) fullWork(s *settings.Settings) float64 {
	channels := a.all.track(0).x.Channels
	if needed, allowed := reshapedBytes(a.all.scored+a.testCases, a.longest, channels, s); s.Reshapes() && needed > allowed {
		return math.Inf(1)
	}
	return a.fitWork(s, 1, a.pricedTests) * float64(1+s.Backtest)
}

func (a *arena) fitWork(s *settings.Settings, share float64, tested int) float64 {
	c, recipe := a.all, xRecipe(s)
	options := designOptions(c, s)
	options.Train, options.Scored = max(1, int(share*float64(c.train))), max(1, int(share*float64(c.scored)))
	n, all, k := float64(options.Scored), float64(options.Scored+tested), float64(a.outputs.width())
	// One case of the mean length stands for them all.
	channels, shape, rows := c.track(0).x.Channels, reshaping(s), 0.0
	past := design.Cases{Batch: path.Batch{Spans: []path.Span{{Len: int32(shape.Len(a.points))}}, Channels: shape.Channels(channels)}}
	if s.Reshapes() {
		needed, _ := reshapedBytes(int(all), a.points, channels, s)
		delayed := float64(channels * (s.Delays + 1))
		past.Extra.Cols = s.Lags * channels
		rows = float64(needed)/8*perValue + all*float64(a.points)*(delayed*perValue+float64(shape.Patterns)*(perPattern+delayed*perProduct))
	}
	if s.Lift == settings.RBF {
		recipe.Bandwidth = 1 // It may still be automatic, and any width costs the same.
	}
	if s.Lift != settings.NoLift {
		rows += perMedian
	}
	plan, err := design.NewPlan(past, recipe, options)
	if err != nil {
		return math.Inf(1)
	}
	order := n
	if plan.Landmarks > 0 {
		order = float64(plan.Landmarks)
		rows += all*order*(order+plan.Features)*perProduct + order*order*order*perEigen
	} else if plan.Space == regress.FeatureSpace {
		order = plan.Features
	}
	if plan.Kernel {
		pairs := all * order
		if plan.Landmarks == 0 {
			pairs -= n * n / 2
		}
		rows += pairs * kernel.Cost(past.Batch, recipe) * 0.5e-9
	} else {
		terms := recipe.Features(past.Channels) / float64(recipe.Windows.Count())
		steps := recipe.Augment.Points(shape.Len(a.points))
		if c.shape.Kind == datasets.Series && share == 1 && !s.Reshapes() {
			steps = min(steps, sharedSteps)
		}
		rows += all * (float64(steps)*terms*perTerm + plan.Features*perValue)
	}
	// Rows that are too many to keep are computed for each pass.
	if plan.Space == regress.FeatureSpace && 64*n*order > options.Memory {
		rows *= 2
	}
	moments := n*order*(max(order, plan.Features)/2+2*k)*perProduct + all*k*6*perValue
	solving := order*order*(order+200)*perEigen + n*order*(order+30*k)*perProduct
	if c.folds != nil || s.Filter != regress.Ridge {
		solving = 6 * order * order * ((order+200)*perEigen + 2*(order+2*k)*perProduct)
	}
	if s.KeepAnchor == settings.AutoSwitch {
		return perTrial + 2*(rows+moments+solving)
	}
	return perTrial + rows + moments + solving
}

// reportWork predicts what the final fit takes besides its models: bands, baselines and diagnostics.
func (s *search) reportWork() float64 {
	a := s.arena
	work := float64((a.all.scored+a.testCases)*(a.outputs.width()+4)) * 10 * perValue
	if linear, err := linearSettings(a.all, &s.setup.used); err == nil {
		work += a.fitWork(&linear, 1, a.testCases)
	}
	return work * float64(1+s.setup.used.Backtest)
}

// fewestSearched is the fewest cases that a search thins to.
const fewestSearched = 600

// searchShare halves the cases until a trial is quick, or halving no longer helps.
func (s *search) searchShare(a *arena, used *settings.Settings) float64 {
	share := 1.0
	for share*float64(a.all.scored) >= 2*fewestSearched {
		if work := a.work(used, share); work <= s.clock.allows(firstShare) || a.work(used, share/8) > 0.6*work {
			break
		}
		share /= 2
	}
	return share
}

// affordableCases is the training cases that the budget has time for, or 0 where it has for all.
func (s *search) affordableCases() int {
	over := (s.arena.start.fullWork + s.reportWork()) / s.clock.allows(1.5*finalShare)
	most := max(fewestSearched, int(float64(s.arena.all.train)/over/2))
	if !s.clock.timed || s.setup.request.Choices.Has(settings.MaxTrain) || over <= 1 || math.IsInf(over, 0) || most >= s.arena.all.train {
		return 0
	}
	return most
}

// finalWork is the most work for the winner's models. The request's own is always allowed.
func (s *search) finalWork() float64 {
	return max(s.clock.allows(finalShare), 1.2*s.arena.start.fullWork)
}

func (s *search) affordable(c *candidate) bool {
	return c.work <= max(s.clock.allows(trialShare), 2*s.arena.start.work) && c.fullWork <= s.finalWork() &&
		s.goesOn(c.work+max(0, c.fullWork-s.winner.fullWork()))
}

// spare is the work that there is still time for, before the final fit.
func (s *search) spare() float64 {
	c := &s.clock
	left := 0.98 - c.spent()
	if len(s.arena.changes) > 0 {
		left -= c.reading / c.budget
	}
	return c.allows(left)/caution - s.lastWork()
}

// lastWork predicts the final fit.
func (s *search) lastWork() float64 {
	return max(s.winner.fullWork(), s.arena.blend.fullWork()) + s.reportWork()
}

func (s *search) hasTime(work float64) bool { return !s.clock.timed || work <= s.spare() }

// timeLimit ends a trial that takes far longer than predicted, or that would delay the final fit.
func (s *search) timeLimit(c *candidate) time.Duration {
	work := min(max(5*c.work, s.clock.allows(trialShare)), caution*s.spare())
	return time.Duration(work / s.clock.allows(1) * s.clock.budget * float64(time.Second))
}

// goesOn reports whether the search may take on some more work before its finalists' round.
func (s *search) goesOn(work float64) bool {
	share, trials := s.confirmShare(), len(s.state.Trials)
	if share > 0 {
		trials += len(s.finalists())
	}
	return !s.stopped() && (s.clock.timed || trials < s.options.Trials) && s.hasTime(work+s.confirmWork(share))
}

func (s *search) mayProbe() bool { return s.goesOn(0) && s.progress() < pastShare }

func (s *search) progress() float64 {
	if s.clock.timed {
		return min(0.99, s.clock.spent())
	}
	return min(0.99, float64(len(s.state.Trials))/float64(s.options.Trials))
}

// confirmShare is the share of the cases for the finalists' round, or 0 where there is none.
func (s *search) confirmShare() float64 {
	for share := 1.0; share >= 2*s.arena.share && len(s.arena.ranked) > 1; share /= 2 {
		if s.confirmWork(share) <= confirmShare*(s.clock.allows(1)-caution*s.lastWork()) {
			return share
		}
	}
	return 0
}

func (s *search) confirmWork(share float64) (work float64) {
	if share == 0 {
		return 0
	}
	for _, c := range s.finalists() {
		work += s.arena.work(&c.settings, share)
	}
	return work
}
