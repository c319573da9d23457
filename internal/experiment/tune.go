package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"siglab/internal/experiment/settings"
)

// DefaultBudget is the time of a tuning that is given neither a budget nor a number of trials.
const DefaultBudget = 30 * time.Second

// TuneOptions says when a search ends.
type TuneOptions struct {
	// Budget is the time for the search and the final fit together.
	Budget time.Duration
	// Trials, where positive, replaces the budget, and then nothing depends on the clock.
	Trials int
	// Stop ends the search once it is closed. The best so far is still fitted.
	Stop <-chan struct{}
}

// Trial is one model that a search has scored out of sample. It holds no test score.
type Trial struct {
	Number int `json:"number"`
	// Changes is how it differs from the request.
	Changes settings.Choices `json:"changes"`
	// Score is in the search's Measure; lower is better. Accuracy is for classes.
	Score    Figure `json:"score,omitzero"`
	Accuracy Figure `json:"accuracy,omitzero"`
	// Round counts the sets of cases that the search has used. Only the scores of one round compare.
	Round   int    `json:"round"`
	Cases   int    `json:"cases"`
	Failure string `json:"failure,omitempty"`
}

// Effect is how much one setting of the best trial mattered.
type Effect struct {
	Key   settings.Key `json:"setting"`
	Value string       `json:"value"`
	// Gain is the share by which the best score lies below the best with this setting left alone.
	Gain Figure `json:"gain"`
}

// Tuning is the state of a search. It is never changed.
type Tuning struct {
	Measure string  `json:"measure"`
	Trials  []Trial `json:"trials"`
	// Changes is the winner so far, as it differs from the request, and Winners the numbers of its trials.
	Changes settings.Choices `json:"changes"`
	Winners []int            `json:"winners"`
	// Score is the winner's and Start the request's own, on the same cases. Score is the best of
	// many, and so flatters the winner.
	Score    Figure   `json:"score,omitzero"`
	Start    Figure   `json:"start,omitzero"`
	Mattered []Effect `json:"mattered"`
	Stopped  bool     `json:"stopped"`
	// Share is how far the search has come, and 1 during the final fit.
	Share float64 `json:"-"`
}

// Tune searches the settings that a request leaves open, and fits the winner. The search never
// sees a test case. update gets the state after each trial.
func (e *Engine) Tune(ctx context.Context, q Request, o TuneOptions, update func(Tuning)) (*Result, Tuning, error) {
	var state Tuning
	result, err := do(ctx, e, func(r *run) (*Result, error) {
		s, err := r.newSearch(q, o, update)
		if err == nil {
			err = s.run()
			state = s.state
		}
		if err != nil {
			return nil, err
		}
		return r.fit(Request{q.Data, q.Choices.Under(state.Changes)})
	})
	return result, state, err
}

// search is one tuning under way.
type search struct {
	// work has a cache of its own, and a context that ends with the search.
	work    *run
	options TuneOptions
	update  func(Tuning)
	report  func(Progress)
	setup   *setup
	clock   clock
	space   space
	rng     *rand.Rand

	// shared is what all the models of the winner have in common, since they share their cases.
	shared settings.Choices
	arena  *arena
	winner blend
	// pastEffect is the gain from another past, where one was chosen.
	pastEffect []Effect
	state      Tuning
}

func (r *run) newSearch(q Request, o TuneOptions, update func(Tuning)) (*search, error) {
	if q.Choices[settings.Blend] != "" {
		return nil, settings.Usagef("--blend fixes the models, and tuning is there to choose them; leave it out")
	}
	s := &search{options: o, update: update, clock: newClock(o)}
	var err error
	if s.setup, err = r.setUp(q); err != nil {
		return nil, err
	}
	r.enter(solving)
	s.clock.reading = r.seconds.Read
	s.work, s.rng = r.scratch(), rand.New(rand.NewPCG(uint64(s.setup.used.Seed), 0x7e57))
	s.work.ctx = r.caller
	s.report, _ = r.caller.Value(progressKey{}).(func(Progress))
	s.state.Measure = measureOf(s.setup.outputs.task)
	return s, nil
}

// run takes the search through its rounds: the past, the model, and the finalists on more cases.
func (s *search) run() error {
	// The first trial always runs to its end, so that there is something to keep.
	if err := s.open(); err != nil {
		return err
	}
	caller := s.work.ctx
	ctx, cancel := context.WithCancel(caller)
	defer cancel()
	go func() {
		select {
		case <-s.options.Stop:
			cancel()
		case <-ctx.Done():
		}
	}()
	s.work.ctx = ctx
	s.choosePast()
	s.explore()
	s.state.Mattered = append(s.pastEffect, s.mattered()...)
	s.confirm()
	s.state.Stopped, s.state.Share = s.stopped(), 1
	s.publish()
	return caller.Err()
}

func (s *search) stopped() bool {
	select {
	case <-s.options.Stop:
		return true
	default:
		return s.work.ctx.Err() != nil
	}
}

// open scores the request as it stands. Where that shows that a fit on all cases would leave no
// time to search, it starts again with fewer.
func (s *search) open() (err error) {
	if s.arena, err = s.newArena(nil); err != nil {
		return err
	}
	s.space = newSpace(s.setup, s.arena.all)
	c, err := s.candidate(s.arena, nil)
	if err != nil {
		return err
	}
	if err := s.try(s.arena, c); err != nil {
		return err
	}
	if most := s.affordableCases(); most > 0 && s.shared == nil {
		s.shared, s.state.Trials = settings.Choices{settings.MaxTrain: strconv.Itoa(int(rounded(float64(most))))}, nil
		return s.open()
	}
	s.choose()
	return nil
}

// try scores a candidate, and lists it among the trials.
func (s *search) try(a *arena, c *candidate) error {
	began := time.Now()
	a.tried[c.name] = true
	r := *s.work
	if s.clock.timed && s.winner.members != nil {
		var cancel context.CancelFunc
		r.ctx, cancel = context.WithTimeout(r.ctx, s.timeLimit(c))
		defer cancel()
	}
	err := a.score(&r, c)
	s.work.trim(c.settings.Memory / 4)
	if errors.Is(err, context.Canceled) {
		return err
	}
	c.number = len(s.state.Trials) + 1
	trial := Trial{
		Number: c.number, Changes: s.shared.Under(a.changes).Under(c.changes), Score: Undefined(), Accuracy: Undefined(),
		Round: a.round, Cases: a.outputs.cases.scored,
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		s.clock.learn(c.work, time.Since(began))
		trial.Failure = "it ran out of time"
	case err != nil:
		trial.Failure = err.Error()
	default:
		s.clock.learn(c.work, time.Since(began))
		trial.Score, trial.Accuracy = Figure(c.score), a.sample.accuracy(c.predicted)
		a.rank(c)
	}
	s.state.Trials = append(s.state.Trials, trial)
	s.state.Share = s.progress()
	if s.winner.members != nil {
		s.publish()
	}
	return err
}

func (s *search) publish() {
	if s.report != nil {
		s.report(Progress{"tuning", s.state.Share})
	}
	if s.update != nil {
		state := s.state
		state.Trials = slices.Clip(state.Trials)
		s.update(state)
	}
}

// choose settles the winner so far.
func (s *search) choose() {
	a := s.arena
	a.blend = a.bestBlend(s.finalWork())
	s.winner = a.winner()
	s.state.Score, s.state.Start = Figure(s.winner.score), Figure(a.start.score)
	s.state.Changes, s.state.Winners = s.shared.Under(a.changes).Under(s.winner.changes()), nil
	for _, c := range s.winner.members {
		s.state.Winners = append(s.state.Winners, c.number)
	}
	s.publish()
}

// finalists is the request's own model, the best blend's and the best few, without repeats.
func (s *search) finalists() []*candidate {
	a := s.arena
	var list []*candidate
	for _, c := range slices.Concat([]*candidate{a.start}, s.winner.members, a.blend.members, a.ranked[:min(2, len(a.ranked))]) {
		if !slices.Contains(list, c) {
			list = append(list, c)
		}
	}
	return list
}

// confirm scores the finalists again on more of the cases, where the search has used only a part.
func (s *search) confirm() {
	share := s.confirmShare()
	for share >= 2*s.arena.share && !s.hasTime(s.confirmWork(share)/caution) {
		share /= 2
	}
	if share < 2*s.arena.share || s.stopped() {
		return
	}
	finalists := s.finalists()
	a, err := s.arena.resized(s.work, share)
	if err != nil {
		return
	}
	a.round++
	for _, old := range finalists {
		c := *old
		if c.work = a.work(&c.settings, share); !s.hasTime(c.work) || s.stopped() || len(s.state.Trials) == s.options.Trials {
			break
		}
		if s.try(a, &c) != nil && a.start == nil {
			return
		}
	}
	// A round that was cut short after a model or two says too little.
	if len(a.ranked) >= min(len(finalists), 4) {
		s.arena = a
		s.choose()
	}
}

// mattered lists the changes of the best trial by how much they gained.
func (s *search) mattered() []Effect {
	var effects []Effect
	best := s.arena.ranked[0]
	if len(s.winner.changes()) == 0 {
		return nil
	}
	for _, row := range settings.Table() {
		alone := func(c *candidate) bool {
			return !c.changes.Has(row.Key) || row.Text(&c.settings) == row.Text(&s.arena.start.settings)
		}
		if alone(best) {
			continue
		}
		at := slices.IndexFunc(s.arena.ranked, alone)
		if gain := 1 - best.score/s.arena.ranked[at].score; gain >= 0.001 {
			effects = append(effects, Effect{row.Key, best.changes[row.Key], Figure(gain)})
		}
	}
	slices.SortStableFunc(effects, func(a, b Effect) int { return cmp.Compare(b.Gain, a.Gain) })
	return effects
}

// Summary says in a sentence or two what the search found.
func (t Tuning) Summary() []string {
	outcome := fmt.Sprintf("none beat the settings as given by more than noise (%s %.4g out of sample)", t.Measure, t.Start)
	// The first trial changes nothing, unless the budget has limited its cases.
	if !maps.Equal(t.Changes, t.Trials[0].Changes) {
		winner := fmt.Sprint("trial ", t.Winners[0])
		if len(t.Winners) > 1 {
			winner = fmt.Sprintf("a blend of %d", len(t.Winners))
		}
		outcome = fmt.Sprintf("%s won, with %s %.4g out of sample, from %.4g", winner, t.Measure, t.Score, t.Start)
	}
	lines := []string{fmt.Sprintf("Of %d trials, %s.", len(t.Trials), outcome)}
	if len(t.Trials) == 1 {
		lines[0] = "Only the settings as given were tried."
	}
	if t.Stopped {
		lines[0] = "Stopped early. " + lines[0]
	}
	if most := t.Trials[0].Changes[settings.MaxTrain]; most != "" {
		lines = append(lines, "The budget had time for only "+most+" training cases.")
	}
	var effects []string
	for _, e := range t.Mattered {
		effects = append(effects, fmt.Sprintf("%s %s (%.2g%%)", e.Key, e.Value, 100*e.Gain))
	}
	if len(effects) > 0 {
		lines = append(lines, "What mattered: "+strings.Join(effects, ", ")+".")
	}
	return lines
}
