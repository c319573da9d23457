// Command _asm writes the kernel's inner loops for AVX2, AVX-512 and portable Go.
package main

import (
	"flag"

	"siglab/sigcore/internal/avogen"
	"siglab/sigcore/kernel/internal/cell"
)

var portable = flag.String("portable", "", "the file for the portable loops")

func main() {
	avogen.Generate(func(w avogen.Width) {
		for _, f := range fills {
			f.emit(w)
		}
		for _, p := range programs(w.Suffix) {
			emitSweep(w, p)
		}
		emitExecute(w)
	})
	writeGo(*portable)
}

// programs lists the sweeps, with the truncated ones last. Short ones are unrolled over rows.
// The lift has to cover all the rows of the sweep that follows it.
func programs(suffix string) []*cell.Program {
	untruncated := cell.Untruncated()
	if suffix != portableSuffix { // Go would spill most of a second row
		untruncated = untruncated.Unroll(2)
	}
	list := []*cell.Program{cell.Lift().Unroll(cell.BlockRows), cell.Spread().Unroll(cell.BlockRows), untruncated}
	for depth := 1; depth <= cell.CompiledDepths; depth++ {
		p := cell.Truncated(depth)
		if depth <= 3 {
			p = p.Unroll(2)
		}
		list = append(list, p)
	}
	return list
}
