package main

import (
	"slices"

	"siglab/sigcore/kernel/internal/cell"
)

// latency is the number of operations that start while one is under way.
const latency = 4

// schedule orders the operations so that few wait for the one before. It takes the first that is
// ready among the next few, since looking further ahead would need more registers.
func schedule(p *cell.Program, ahead int) (order []cell.Value) {
	var waiting []cell.Value
	for v, op := range p.Ops {
		if op.Args != nil {
			waiting = append(waiting, cell.Value(v))
		}
	}
	blocked := func(v cell.Value) bool {
		op := p.Ops[v]
		return slices.ContainsFunc(waiting, func(u cell.Value) bool {
			return slices.Contains(op.Args, u) || op.Kind == cell.Store && slices.Contains(p.Ops[u].Args, op.Input)
		})
	}
	done := make([]int, len(p.Ops))
	for now := 0; len(waiting) > 0; {
		// A store frees a register, and takes no turn of the arithmetic units.
		best := slices.IndexFunc(waiting, func(v cell.Value) bool { return p.Ops[v].Kind == cell.Store && !blocked(v) })
		if best < 0 {
			start := 0
			for at, v := range waiting {
				if best >= 0 && at >= ahead {
					break
				}
				ready := now
				for _, arg := range p.Ops[v].Args {
					ready = max(ready, done[arg])
				}
				if (best < 0 || ready < start) && !blocked(v) {
					best, start = at, ready
				}
			}
			done[waiting[best]], now = start+latency, start+1
		}
		order = append(order, waiting[best])
		waiting = slices.Delete(waiting, best, best+1)
	}
	return order
}
