package cell

import "fmt"

// On a cell whose two steps have the inner product ρ, the kernel solves ∂²k/∂s∂t = ρk. The column
// carries u = ∂k/∂s across the cell and the row carries v = ∂k/∂t, both as Legendre series. With
// W the coefficients of ∂²k/∂s∂t, k₀ the value at the first corner, e the constant 1, and A
// integration from 0,
//
//	W = ρ (k₀ eeᵀ + Au eᵀ + e (Av)ᵀ + A W Aᵀ),   u′ = u + We,   v′ = v + Wᵀe.
//
// The polynomials are scaled so that (Aw)ₙ = wₙ₋₁ − wₙ₊₁/(4(2n+1)(2n+3)), with w₀/2 for w₋₁.
// Keeping n terms amounts to replacing each step's exponential with its Padé approximant [n/n],
// which is exact up to level 2n: twice as far as n terms of a Taylor series reach.
//
// A row's state starts with the kernel of the two paths so far, less its level 0.

// integral is term n of Aw, plus addend.
func (p *Program) integral(w []Value, n int, addend Value) Value {
	term := func(n int) Value {
		if n < len(w) {
			return w[n]
		}
		return zero
	}
	if n == 0 {
		addend = p.axpy(0.5, term(0), addend)
	} else {
		addend = p.add(term(n-1), addend)
	}
	return p.axpy(-1/float64(4*(2*n+1)*(2*n+3)), term(n+1), addend)
}

// Truncated gives each of the levels 1..depth exactly. Level l of k gives level l+1 of W, and
// needs no more terms than it has, nor than can reach term 0 in the levels that remain.
func Truncated(depth int) *Program {
	terms := func(level int) int { return min(level, depth-level+1) }
	total := 0
	for level := 1; level <= depth; level++ {
		total += terms(level)
	}
	return build(fmt.Sprint("depth", depth), depth+total-1, total, func(p *Program, rho Value, row, column []Value) Value {
		below := [][]Value{{one}} // k on the cell, one level down
		corners, row := row[:depth], row[depth:]
		for level := 1; level < depth; level++ {
			n := terms(level)
			u, v := column[:n], row[:n]
			column, row = column[n:], row[n:]
			w := grid(n, n, func(i, j int) Value { return p.mul(rho, below[i][j]) })
			// The corner is kept at the row's far edge, v₀ above k₀.
			edge := func(j int) Value { return p.integral(v, j, zero) }
			half := grid(terms(level+1), n, func(j, i int) Value {
				if j == 0 {
					return p.integral(w[i], j, u[i])
				}
				return p.integral(w[i], j, zero)
			})
			below = grid(len(half), len(half), func(i, j int) Value {
				switch {
				case i > 0:
					return p.integral(half[j], i, zero)
				case j > 0:
					return p.integral(half[j], i, edge(j))
				}
				return p.integral(half[j], i, p.integral(v, j, p.sub(corners[level-1], v[0])))
			})
			for i := range n {
				u[i], v[i] = p.add(u[i], w[i][0]), p.add(v[i], w[0][i])
			}
			corners[level-1] = p.add(corners[level-1], u[0])
		}
		column[0] = p.mulAdd(rho, below[0][0], column[0])
		corners[depth-1] = p.add(corners[depth-1], column[0])
		return rho
	})
}

func grid(rows, cols int, at func(i, j int) Value) [][]Value {
	values := make([][]Value, rows)
	for i := range values {
		for j := range cols {
			values[i] = append(values[i], at(i, j))
		}
	}
	return values
}

// Untruncated keeps three terms over all levels. W is eliminated down to its first row and column,
// and each factor that remains is a power series in ρ, cut where it falls below the error of the
// approximant. That is z⁷/100800 of the signature's norm for a step of length z.
// The states hold term 2 divided by 60.
func Untruncated() *Program {
	return build("untruncated", 4, 3, func(p *Program, rho Value, row, u []Value) Value {
		v := row[1:]
		ru, rv, sum1 := p.sub(u[0], u[2]), p.sub(v[0], v[2]), p.add(u[1], v[1])
		mean := p.axpy(0.5, p.sub(u[0], v[0]), p.axpy(-1.0/12, sum1, p.add(row[0], one)))
		slope := p.mulAdd(p.polynomial(rho, 0, -1.0/180, 1.0/4320), sum1, p.add(ru, rv))
		// half is W₀₀/2. Its first factor is (I₀(2√ρ) − 1)/2.
		half := p.mul(p.polynomial(rho, 0, 1.0/2, 1.0/8, 1.0/72, 1.0/1152, 1.0/28800, 1.0/1036800),
			p.mulAdd(p.polynomial(rho, 0, -1.0/24, 1.0/288, -1.0/4320, 11.0/1036800), slope, mean))

		// W₂₀ is ρ(zu + W₁₀/2), and W₁₀ is own·xu + other·xv. Likewise for W₀₂ and W₀₁.
		small, square := p.axpy(-1.0/120, rho, zero), p.mul(rho, rho)
		own, other := p.mulAdd(square, p.axpy(1.0/240, rho, zero), rho), p.polynomial(square, 0, -1.0/12, -1.0/7200)
		inner := p.mul(p.axpy(-1.0/6, rho, zero), half)
		zu, zv := p.add(u[1], inner), p.add(v[1], inner)
		xu, xv := p.mulAdd(small, zu, p.add(ru, half)), p.mulAdd(small, zv, p.add(rv, half))
		whole, gap, both := p.add(half, half), p.sub(own, other), p.mul(other, p.add(xu, xv))
		advance := func(edge []Value, x, z Value) {
			first := p.mulAdd(gap, x, both)
			edge[0], edge[1] = p.add(edge[0], whole), p.add(edge[1], first)
			edge[2] = p.sub(edge[2], p.mul(small, p.add(p.add(z, z), first)))
		}
		advance(u, xu, zu)
		advance(v, xv, zv)
		row[0] = p.add(row[0], u[0])
		return rho
	})
}
