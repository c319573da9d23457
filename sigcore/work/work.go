// Package work spreads loops over the cores, and carries progress reports in a context.
//
// Loops nest freely: one that finds every core taken runs on its caller's goroutine.
// The number of cores is GOMAXPROCS.
package work

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// helpers counts the goroutines that all running loops have added to their callers.
var helpers atomic.Int32

// Workers is an upper bound on the worker numbers that a loop hands out, for sizing scratch space.
func Workers() int { return runtime.GOMAXPROCS(0) }

// PanicError is a panic inside a loop. Left on its own goroutine it would end the process
// before the caller could restore the terminal.
type PanicError struct {
	Cause string
	Stack []byte
}

func (e *PanicError) Error() string { return "internal error: " + e.Cause }

// Recover turns a panic into a *PanicError in *err. Defer it directly.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = &PanicError{Cause: fmt.Sprint(cause), Stack: debug.Stack()}
	}
}

// Each calls do for i = 0..n-1, handing the indices out in order. No two calls with the same
// worker overlap. It stops early when ctx ends or a call fails, and returns the error of the
// lowest index that failed.
func Each(ctx context.Context, n int, do func(worker, i int) error) error {
	var (
		next     atomic.Int64
		group    sync.WaitGroup
		mu       sync.Mutex
		failure  error
		failedAt = n
	)
	call := func(worker, i int) (err error) {
		defer Recover(&err)
		if err := ctx.Err(); err != nil {
			return err
		}
		return do(worker, i)
	}
	run := func(worker int) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			if err := call(worker, i); err != nil {
				next.Store(int64(n))
				mu.Lock()
				if i < failedAt {
					failure, failedAt = err, i
				}
				mu.Unlock()
				return
			}
		}
	}
	if n > 1 {
		cores := Workers()
		for worker := 1; worker < min(n, cores); worker++ {
			if int(helpers.Add(1)) >= cores {
				helpers.Add(-1)
				break
			}
			group.Go(func() {
				defer helpers.Add(-1)
				run(worker)
			})
		}
	}
	run(0)
	group.Wait()
	return failure
}

// Must is Each for a loop that can neither fail nor be stopped. A panic reaches the caller.
func Must(n int, do func(worker, i int)) {
	err := Each(context.Background(), n, func(worker, i int) error { do(worker, i); return nil })
	if err != nil {
		panic(err)
	}
}

// Ordered is Each with a second step, commit, which runs on the same worker after do and in
// the order of i. Sums made in commit are therefore the same on any number of cores.
func Ordered(ctx context.Context, n int, do func(worker, i int) error, commit func(worker, i int)) error {
	var (
		mu     sync.Mutex
		moved  = sync.NewCond(&mu)
		turn   int
		broken bool
	)
	// Each must not skip an index that a later one waits for, so ctx is checked in here.
	return Each(context.WithoutCancel(ctx), n, func(worker, i int) error {
		done := false
		defer func() {
			mu.Lock()
			if done {
				turn++
			} else {
				broken = true
			}
			mu.Unlock()
			moved.Broadcast()
		}()
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := do(worker, i); err != nil {
			return err
		}
		mu.Lock()
		for turn != i && !broken {
			moved.Wait()
		}
		done = !broken
		mu.Unlock()
		if done {
			commit(worker, i)
		}
		return nil
	})
}
