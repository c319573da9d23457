//go:build !amd64 || purego

package kernel

import "siglab/sigcore/internal/simd"

func loopsFor(simd.Level) *loops { return portableLoops() }
