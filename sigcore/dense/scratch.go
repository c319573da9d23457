package dense

import (
	"math/bits"
	"sync"
	"unsafe"
)

// scratch is borrowed storage that starts on a cache line and holds arbitrary values.
type scratch struct {
	values []float64
	pool   *sync.Pool
}

// pools[i] holds scratch of between 2ⁱ⁻¹ and 2ⁱ values.
var pools [bits.UintSize]sync.Pool

// borrow gives room for at least n values.
func borrow(n int) *scratch {
	class := bits.Len(uint(n))
	if s, ok := pools[class].Get().(*scratch); ok && len(s.values) >= n {
		return s
	}
	values := make([]float64, n+line)
	skip := -uintptr(unsafe.Pointer(&values[0])) / 8 % line
	return &scratch{values[skip:], &pools[class]}
}

func (s *scratch) release() { s.pool.Put(s) }

func ceilDiv(n, unit int) int { return (n + unit - 1) / unit }

func roundUp(n, unit int) int { return ceilDiv(n, unit) * unit }

// evenly is the size, a multiple of unit, that cuts n ≥ 1 into the fewest like parts of about limit or less.
func evenly(n, limit, unit int) int { return roundUp(ceilDiv(n, ceilDiv(n, limit)), unit) }
