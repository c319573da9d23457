// Command _asm writes the kernel's inner loops for AVX2, AVX-512 and portable Go.
package main

import (
	"flag"

	"siglab/sigcore/internal/avogen"
	"siglab/sigcore/kernel/internal/cell"
)

// compiledDepths is the largest depth that has a loop of its own. The code grows as its fourth power.
const compiledDepths = 6

var portable = flag.String("portable", "", "the file for the portable loops")

func main() {
	named := []*cell.Program{cell.Lift(), cell.Spread(), cell.Untruncated()}
	var truncated []*cell.Program
	for depth := 1; depth <= compiledDepths; depth++ {
		truncated = append(truncated, cell.Truncated(depth))
	}
	avogen.Generate(func(w avogen.Width) {
		for _, f := range fills {
			f.emit(w)
		}
		for _, p := range append(named, truncated...) {
			emitSweep(w, p)
		}
	})
	writeGo(*portable, named, truncated)
}
