package work

import (
	"context"
	"errors"
	"slices"
	"testing"
)

func TestOrderedCommitsInOrder(t *testing.T) {
	var seen []int
	err := Ordered(t.Context(), 500, func(_, _ int) error { return nil }, func(_, i int) { seen = append(seen, i) })
	if err != nil || len(seen) != 500 || !slices.IsSorted(seen) {
		t.Fatalf("got %d commits, sorted %v, error %v", len(seen), slices.IsSorted(seen), err)
	}
}

func TestPanicBecomesError(t *testing.T) {
	err := Ordered(t.Context(), 100, func(_, i int) error {
		if i == 7 {
			panic("broken")
		}
		return nil
	}, func(_, _ int) {})
	if _, ok := errors.AsType[*PanicError](err); !ok {
		t.Fatalf("got %v", err)
	}
}

func TestCancelStopsTheLoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	commits := 0
	err := Ordered(ctx, 1000, func(_, _ int) error { return nil }, func(_, i int) {
		if commits++; i == 3 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) || commits > 4+Workers() {
		t.Fatalf("got %v after %d commits", err, commits)
	}
}
