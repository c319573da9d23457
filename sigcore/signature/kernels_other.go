//go:build !amd64 || purego

package signature

import "siglab/sigcore/internal/simd"

func kernelsFor(simd.Level) kernels { return portableKernels() }
