package cell

// The lift's grid has a row and a column for each point. Its tile holds squared distances, in
// units that make the Gaussian kernel 2⁻ᵈ, and is left holding ρ for the steps that end at those
// points. The first row and column end no step.

// Lift takes the double difference of the Gaussian kernel.
func Lift() *Program {
	return build("lift", 1, 1, (*Program).doubleDifference)
}

// Gain and Hold are places in both states of Spread, which the caller fills.
const Gain, Hold = 2, 3

// Spread is Lift for steps that are scaled, and cut into pieces in feature space. A step's end
// point is repeated for each piece. The first has the piece's share as its Gain, and the others
// have a Hold of 1, which repeats the ρ before them.
func Spread() *Program {
	return build("spread", Hold+1, Hold+1, func(p *Program, distance Value, row, column []Value) Value {
		rho := p.doubleDifference(distance, row, column)
		row[1] = p.mulAdd(column[Gain], rho, p.mul(column[Hold], row[1]))
		column[1] = p.mulAdd(row[Gain], row[1], p.mul(row[Hold], column[1]))
		return column[1]
	})
}

func (p *Program) doubleDifference(distance Value, row, column []Value) Value {
	gaussian := p.halvings(distance)
	rise := p.sub(gaussian, column[0])
	rho := p.sub(rise, row[0])
	row[0], column[0] = rise, gaussian
	return rho
}

// halvings is 2⁻ˣ for x ≥ 0, to 4e-14. It stops at 2⁻⁶⁰, since subnormal powers of ρ are slow.
func (p *Program) halvings(x Value) Value {
	x = p.apply(Min, x, p.number(60))
	// Adding 1.5·2⁵² rounds to an integer, and leaves it in the low bits.
	shift := p.number(0x1.8p52)
	exponent := p.sub(shift, x)
	fraction := p.add(x, p.sub(exponent, shift))
	// The Chebyshev series of (2⁻ˣ − 1)/x on [−½, ½], so that 0 gives exactly 1.
	return p.apply(Scale, p.polynomial(fraction, 1, -0.6931471805599461, 0.2402265069581297, -0.05550410866465165,
		0.009618129159408056, -0.0013333558200798775, 0.00015403455848056106, -1.5252672922171316e-05,
		1.3255225883886346e-06, -1.0205905949661048e-07), exponent)
}
