// Package bounds holds the error bounds of Lemma 5.5 and Corollary 5.8, and conformal bands.
package bounds

import "math"

// Rate is a bound of the form Constant / (λ √(Nδ)) on an estimation error, which holds with
// probability 1 − δ.
type Rate struct{ Constant, Lambda float64 }

// Guaranteed bounds the L² distance between a ridge fit and its limit for infinitely many cases,
// where the features have squared norm at most c and the outputs root mean square norm z.
//
// The fit's error is (Ĉ+λ)⁻¹ applied to a mean of N centred terms, whose second moment is at most
// c z²/N. Chebyshev's inequality bounds that mean, the inverse has norm at most 1/λ, and an L² norm
// is at most √c times the kernel norm.
func Guaranteed(c, z, lambda float64) Rate { return Rate{c * z, lambda} }

// Printed is the same rate as (103) has it. It lacks the last factor √c, and can fail.
func Printed(c, z, lambda float64) Rate { return Rate{math.Sqrt(c) * z, lambda} }

// At is the bound for n cases.
func (r Rate) At(n int, delta float64) float64 {
	return r.Constant / (r.Lambda * math.Sqrt(float64(n)*delta))
}

// Cases is the least number of cases that brings the bound down to epsilon, as in (104) and (106).
func (r Rate) Cases(epsilon, delta float64) float64 {
	root := r.Constant / (r.Lambda * epsilon)
	return max(1, math.Ceil(root*root/delta))
}
