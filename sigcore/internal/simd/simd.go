// Package simd chooses the vector instruction set at run time.
//
// GODEBUG=cpu.avx512f=off turns AVX-512 off, and adding cpu.avx2=off leaves the portable code.
package simd

import "golang.org/x/sys/cpu"

// Level is an instruction set. A machine that has one has all those below it.
type Level int

// The levels, slowest first.
const (
	Portable Level = iota
	AVX2           // with FMA
	AVX512         // F and DQ
)

func (l Level) String() string { return [...]string{"portable", "avx2", "avx512"}[l] }

// Lanes is the number of float64 values in one register.
func (l Level) Lanes() int { return [...]int{1, 4, 8}[l] }

// Best is the fastest level that this build can run on this machine.
func Best() Level {
	switch {
	case !assembly || !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return Portable
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ:
		return AVX512
	}
	return AVX2
}

// Available lists the levels from Portable to Best, so that one test can cover them all.
func Available() []Level { return []Level{Portable, AVX2, AVX512}[:Best()+1] }
