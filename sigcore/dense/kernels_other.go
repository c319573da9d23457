//go:build !amd64 || purego

package dense

import "siglab/sigcore/internal/simd"

func kernelsFor(simd.Level) *kernels { return &portable }
