package experiment

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"siglab/internal/experiment/settings"
	"siglab/sigcore/work"
)

// Engine runs the pipeline, and caches each stage by the settings that it depends on.
// Its methods take turns, stop soon after their context ends, and never panic.
type Engine struct {
	stdin []byte

	mu      sync.Mutex
	entries []*entry
	// round counts the fits, so that the cache knows what the present one uses.
	round int
}

// NewEngine makes an engine, with stdin as the content of the data named "-".
func NewEngine(stdin []byte) *Engine { return &Engine{stdin: stdin} }

// sized is a cached value.
type sized interface{ Bytes() int64 }

// entry is one cached stage. Its key contains the keys of the stages that it was built on.
type entry struct {
	key   string
	value sized
	round int
}

// maxEntries bounds the time of a look-up where all entries are small.
const maxEntries = 200

// cached is the stage with the given key, computed if the cache lacks it.
func cached[T sized](r *run, key string, compute func() (T, error)) (T, error) {
	for _, found := range r.entries {
		if found.key == key {
			found.round = r.round
			return found.value.(T), nil
		}
	}
	value, err := compute()
	if err == nil {
		r.entries = append(r.entries, &entry{key, value, r.round})
	}
	return value, err
}

// stageKey joins the keys and settings that a stage depends on.
func stageKey(name string, parts ...string) string {
	return name + "(" + strings.Join(parts, "|") + ")"
}

// trim ends a round. It drops the stages that have lain unused longest, each with those that hold
// on to it, until the rest fit in half the memory. What this round used always stays.
func (e *Engine) trim(memory settings.Bytes) {
	for len(e.entries) > 0 {
		total := 0.0
		for _, entry := range e.entries {
			total += float64(entry.value.Bytes())
		}
		oldest := slices.MinFunc(e.entries, func(a, b *entry) int { return a.round - b.round })
		if oldest.round == e.round || (total <= float64(memory)/2 && len(e.entries) <= maxEntries) {
			break
		}
		e.entries = slices.DeleteFunc(e.entries, func(entry *entry) bool {
			return entry.round != e.round && strings.Contains(entry.key, oldest.key)
		})
	}
	e.round++
}

// Seconds is wall time by stage.
type Seconds struct {
	Read        float64 `json:"read"`
	Signature   float64 `json:"signature"`
	Gram        float64 `json:"gram"`
	Solve       float64 `json:"solve"`
	Predict     float64 `json:"predict"`
	Diagnostics float64 `json:"diagnostics"`
	Write       float64 `json:"write"`
	Total       float64 `json:"total"`
}

// phase is what the time is being spent on.
type phase uint8

const (
	reading phase = iota
	signing
	summing
	solving
	predicting
	diagnosing
)

func (p phase) String() string {
	return [...]string{"reading", "signatures", "moments", "solving", "predicting", "bounds and baselines"}[p]
}

// Progress says how far a stage has come, from 0 to 1.
type Progress struct {
	Stage string
	Share float64
}

type progressKey struct{}

// WithProgress returns a context under which the engine calls report, often and from any goroutine.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// run is one call of the engine.
type run struct {
	*Engine
	// ctx reports progress under the name of the present phase; caller is the context of the call.
	ctx, caller context.Context
	seconds     Seconds
	phase       phase
	since       time.Time
	// aside is set while a fit serves another, and its time counts to the present phase.
	aside bool
}

// do runs a call when it is its turn.
func do[T any](ctx context.Context, e *Engine, call func(r *run) (T, error)) (value T, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer work.Recover(&err)
	return call(&run{Engine: e, ctx: ctx, caller: ctx, since: time.Now()})
}

// enter books the time so far, and starts a phase.
func (r *run) enter(next phase) {
	if r.aside {
		return
	}
	now, s := time.Now(), &r.seconds
	spent := now.Sub(r.since).Seconds()
	*[...]*float64{&s.Read, &s.Signature, &s.Gram, &s.Solve, &s.Predict, &s.Diagnostics}[r.phase] += spent
	s.Total += spent
	r.phase, r.since = next, now
	if report, ok := r.caller.Value(progressKey{}).(func(Progress)); ok {
		report(Progress{Stage: next.String()})
		r.ctx = work.WithProgress(r.caller, func(share float64) { report(Progress{next.String(), share}) })
	}
}

// stepAside books all time to the present phase, until the function that it returns is called.
func (r *run) stepAside() (back func()) {
	was := r.aside
	r.aside = true
	return func() { r.aside = was }
}

// scratch is a run aside, for work whose stages no later fit will want. It reads no file twice.
func (r *run) scratch() *run {
	scratch := &run{Engine: NewEngine(r.stdin), ctx: r.ctx, caller: r.caller, aside: true}
	for _, found := range r.entries {
		if _, file := found.value.(loaded); file {
			scratch.entries = append(scratch.entries, new(*found))
		}
	}
	return scratch
}
