package work

import (
	"context"
	"sync/atomic"
)

type progressKey struct{}

// WithProgress returns a context under which long loops call report with the share that is done,
// from 0 to 1. Calls come from any goroutine. A nil report silences the loops.
func WithProgress(ctx context.Context, report func(share float64)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// Meter counts the finished units of one loop and reports them.
type Meter struct {
	report func(share float64)
	total  int
	done   atomic.Int64
}

// NewMeter starts a count of total units. The context that it returns is for the loop's body:
// under it, inner loops keep quiet.
func NewMeter(ctx context.Context, total int) (context.Context, *Meter) {
	report, _ := ctx.Value(progressKey{}).(func(float64))
	if report != nil {
		ctx = WithProgress(ctx, nil)
	}
	return ctx, &Meter{report: report, total: total}
}

// Add counts more units as finished.
func (m *Meter) Add(units int) {
	if m.report != nil && m.total > 0 {
		m.report(float64(m.done.Add(int64(units))) / float64(m.total))
	}
}
