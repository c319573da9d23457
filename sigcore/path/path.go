// Package path describes piecewise linear paths, batches of them, and the recipe that turns
// one into features. The signature and kernel packages both follow that recipe.
package path

// Path is the piecewise linear path through a list of points.
type Path struct {
	// Values holds the points one after another, Channels numbers each.
	Values []float64
	// Times holds a stamp for each point, never falling. Nil means evenly spaced.
	Times    []float64
	Channels int
}

// Len is the number of points.
func (p Path) Len() int { return len(p.Values) / p.Channels }

// Point is a view of point i.
func (p Path) Point(i int) []float64 { return p.Values[i*p.Channels : (i+1)*p.Channels] }

// Slice is a view of points lo..hi-1.
func (p Path) Slice(lo, hi int) Path {
	p.Values = p.Values[lo*p.Channels : hi*p.Channels]
	if p.Times != nil {
		p.Times = p.Times[lo:hi]
	}
	return p
}

// Span is Len consecutive points of one path of a batch, from point First on.
type Span struct{ Path, First, Len int32 }

// Batch is a list of cases, each a span of a shared path, so that the overlapping windows of a
// series cost no copy. Channel c of case i is (value − Origin(i)[c]) × Gain[c].
type Batch struct {
	Paths    []Path
	Spans    []Span
	Channels int
	// Origins holds Channels numbers for each case. Nil means zero.
	Origins []float64
	// Gain holds a factor for each channel. Nil means one.
	Gain []float64
}

// Whole makes each path one case, as it stands. The paths must have the same channels.
func Whole(paths []Path) Batch {
	b := Batch{Paths: paths, Spans: make([]Span, len(paths))}
	for i, p := range paths {
		b.Channels = p.Channels
		b.Spans[i] = Span{Path: int32(i), Len: int32(p.Len())}
	}
	return b
}

// Len is the number of cases.
func (b Batch) Len() int { return len(b.Spans) }

// Raw is a view of case i, before its origin and the gain are applied.
func (b Batch) Raw(i int) Path {
	s := b.Spans[i]
	return b.Paths[s.Path].Slice(int(s.First), int(s.First+s.Len))
}

// Origin is what is subtracted from every point of case i, or nil for zero.
func (b *Batch) Origin(i int) []float64 {
	if b.Origins == nil {
		return nil
	}
	return b.Origins[i*b.Channels : (i+1)*b.Channels]
}

// Values is the points of Raw(i) alone, which is cheaper.
func (b *Batch) Values(i int) []float64 {
	s := b.Spans[i]
	return b.Paths[s.Path].Values[int(s.First)*b.Channels : int(s.First+s.Len)*b.Channels]
}

// Case is case i with its origin and the gain applied. Its values reuse buffer where that is
// large enough.
func (b Batch) Case(i int, buffer []float64) Path {
	p := b.Raw(i)
	p.Values = append(buffer[:0], p.Values...)
	b.place(i, p.Values, p.Values)
	return p
}

// Lags writes the last len(dst)/Channels points of case i, with origin and gain applied. A case
// with fewer points repeats its first.
func (b *Batch) Lags(i int, dst []float64) {
	values := b.Values(i)
	for ; len(dst) > len(values); dst = dst[b.Channels:] {
		b.place(i, dst, values[:b.Channels])
	}
	b.place(i, dst, values[len(values)-len(dst):])
}

// place writes points to dst with case i's origin and the gain applied.
func (b *Batch) place(i int, dst, points []float64) {
	dst, channels := dst[:len(points)], b.Channels
	for c := range channels {
		origin, gain := 0.0, 1.0
		if b.Origins != nil {
			origin = b.Origins[i*channels+c]
		}
		if b.Gain != nil {
			gain = b.Gain[c]
		}
		// The unsigned index lets the compiler drop the bounds checks.
		for at := uint(c); at < uint(len(points)); at += uint(channels) {
			dst[at] = (points[at] - origin) * gain
		}
	}
}

// Slice is a view of cases lo..hi-1.
func (b Batch) Slice(lo, hi int) Batch {
	b.Spans = b.Spans[lo:hi]
	if b.Origins != nil {
		b.Origins = b.Origins[lo*b.Channels : hi*b.Channels]
	}
	return b
}

// Pick is the batch of the listed cases, over the same paths.
func (b Batch) Pick(cases []int) Batch {
	picked := Batch{Paths: b.Paths, Channels: b.Channels, Gain: b.Gain}
	for _, i := range cases {
		picked.Spans = append(picked.Spans, b.Spans[i])
		picked.Origins = append(picked.Origins, b.Origin(i)...)
	}
	return picked
}
