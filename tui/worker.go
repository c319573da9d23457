package tui

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"siglab/internal/experiment"
)

const (
	// patience is how long work runs before its progress is shown.
	patience      = 200 * time.Millisecond
	progressEvery = 150 * time.Millisecond
)

// work does one job, and may report parts of its outcome on the way.
type work func(ctx context.Context, part func(outcome)) outcome

// The worker's messages carry the ticket of their work, so that late ones can be dropped.
type (
	outcomeMsg struct {
		ticket  int
		outcome outcome
	}
	progressMsg struct {
		ticket   int
		progress experiment.Progress
	}
)

// worker does one job at a time, and holds only the latest one that waits.
type worker struct {
	ctx     context.Context
	send    func(tea.Msg)
	waiting chan func()
	// stopped is closed once ctx has ended, and the last work with it.
	stopped chan struct{}
	// ticket and cancel belong to the latest work.
	ticket int
	cancel context.CancelFunc
}

func startWorker(ctx context.Context, send func(tea.Msg)) *worker {
	w := &worker{ctx: ctx, send: send, waiting: make(chan func(), 1), stopped: make(chan struct{}), cancel: func() {}}
	go func() {
		defer close(w.stopped)
		for {
			select {
			case do := <-w.waiting:
				do()
			case <-ctx.Done():
				return
			}
		}
	}()
	return w
}

// drop gives up the work that runs or waits.
func (w *worker) drop() {
	w.cancel()
	w.ticket++
	select {
	case <-w.waiting:
	default:
	}
}

// submit puts do in the place of all earlier work. It never waits.
func (w *worker) submit(do work) {
	w.drop()
	ctx, cancel := context.WithCancel(w.ctx)
	ticket := w.ticket
	w.cancel = cancel

	var latest atomic.Pointer[experiment.Progress]
	latest.Store(&experiment.Progress{Stage: "starting"})
	go func() {
		for wait := patience; ; wait = progressEvery {
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
				w.send(progressMsg{ticket, *latest.Load()})
			}
		}
	}()
	w.waiting <- func() {
		var end outcome
		defer func() {
			// A panic here would leave the terminal raw.
			if fault := recover(); fault != nil {
				end = outcome{err: fmt.Errorf("internal error: %v", fault)}
			}
			cancel()
			end.done = true
			w.send(outcomeMsg{ticket, end})
		}()
		watched := experiment.WithProgress(ctx, func(p experiment.Progress) { latest.Store(&p) })
		end = do(watched, func(part outcome) { w.send(outcomeMsg{ticket, part}) })
	}
}
