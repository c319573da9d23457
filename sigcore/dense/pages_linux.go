package dense

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for a large matrix to be mapped in huge pages. The first touch of
// ordinary ones takes longer than computing the signatures that go into them.
func preferHugePages(values []float64) {
	const hugePage = 2 << 20
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 8*len(values))
	if len(bytes) < 2*hugePage {
		return
	}
	bytes = bytes[-uintptr(unsafe.Pointer(&bytes[0]))%hugePage:]
	// A refusal costs only time.
	_ = unix.Madvise(bytes[:len(bytes)/hugePage*hugePage], unix.MADV_HUGEPAGE)
}
