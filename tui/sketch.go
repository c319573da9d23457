package tui

import (
	"context"
	"math"
	"slices"

	gonum "gonum.org/v1/gonum/floats"

	"siglab/internal/lessons"
	"siglab/sigcore"
	"siglab/sigcore/path"
	"siglab/sigcore/signature"
)

// drawing is a path on the sketch pad. It is never changed in place.
type drawing struct {
	points [][2]float64
	// joint is the point at which path A ends and path B starts, or 0 for a single path.
	joint int
	pace  pace
	// made is what was last done to it, in the words of a lesson's goal.
	made string
}

// pace is how the pen's time is spread along the path.
type pace uint8

const (
	steady pace = iota
	slowStart
	fastStart
	paceCount
)

func (p pace) String() string { return [...]string{"steady pace", "slow start", "fast start"}[p] }

// power raises the share of the path that is covered to the share of the time that has passed.
func (p pace) power() float64 { return [...]float64{1, 0.5, 2}[p] }

// sketchPad holds the drawing, and those before it, oldest first.
type sketchPad struct {
	drawing
	earlier []drawing
}

const (
	// penStep is how far a key moves the pen.
	penStep     = 0.5
	sketchDepth = 4
	mostEarlier = 500
)

func newSketchPad(points [][2]float64) sketchPad {
	if points == nil {
		points = [][2]float64{{0, 0}, {2, 0}, {2, 2}}
	}
	return sketchPad{drawing: drawing{points: points}}
}

func (d drawing) pen() [2]float64 { return d.points[len(d.points)-1] }

// remember keeps the drawing, to compare with and for undo.
func (s *sketchPad) remember(next string) {
	s.earlier, s.made = append(s.earlier[max(len(s.earlier)-mostEarlier, 0):], s.drawing), next
}

// onPad is the nearest point of the pad.
func onPad(p [2]float64) [2]float64 {
	return [2]float64{min(max(p[0], -lessons.PadWidth), lessons.PadWidth), min(max(p[1], -lessons.PadHeight), lessons.PadHeight)}
}

// drawTo adds a straight line. Lines that are dragged count as one with the line before.
func (m *model) drawTo(to [2]float64, dragged bool) {
	s := &m.sketch
	switch to = onPad(to); {
	case to == s.pen():
		return
	case len(s.points) >= lessons.MaxPoints:
		m.complain("The pad holds " + count(lessons.MaxPoints) + " points. Press n for a new path.")
		return
	case !dragged:
		s.remember("")
	}
	s.points, s.made = append(slices.Clip(s.points), to), "drawn"
	if s.joint > 0 {
		s.made = "joined"
	} else if to == s.points[0] {
		s.made = "closed"
	}
}

// movePen takes the place of a key in: down, up, down, up, right, left, right, left.
func (m *model) movePen(place int) {
	to := m.sketch.pen()
	if step := penStep * float64(1-2*(place%2)); place < 4 {
		to[1] -= step
	} else {
		to[0] += step
	}
	m.drawTo(to, false)
}

func (s *sketchPad) reverse() {
	s.remember("reversed")
	s.points = slices.Clone(s.points)
	if slices.Reverse(s.points); s.joint > 0 {
		s.joint = len(s.points) - 1 - s.joint
	}
}

func (s *sketchPad) retime() {
	s.remember("retimed")
	s.pace = (s.pace + 1) % paceCount
}

// resizeSketch doubles or halves the path about the middle of the pad.
func (m *model) resizeSketch(direction int) {
	points, factor := slices.Clone(m.sketch.points), math.Pow(2, float64(direction))
	for i, p := range points {
		if points[i] = [2]float64{factor * p[0], factor * p[1]}; points[i] != onPad(points[i]) {
			m.complain("Twice this path would not fit on the pad.")
			return
		}
	}
	m.sketch.remember(map[int]string{1: "doubled", -1: "halved"}[direction])
	m.sketch.points = points
}

// join ends path A at the pen, or makes one path of the two again.
func (s *sketchPad) join() {
	if s.remember(""); s.joint > 0 {
		s.joint = 0
	} else {
		s.joint = len(s.points) - 1
	}
}

func (s *sketchPad) clear() {
	s.remember("")
	s.drawing = drawing{points: [][2]float64{{0, 0}}}
}

func (s *sketchPad) undo() {
	if last := len(s.earlier) - 1; last >= 0 {
		s.drawing, s.earlier = s.earlier[last], s.earlier[:last]
	}
}

// covered is the share of the path's length at each point, and that length.
func (d drawing) covered() (shares []float64, length float64) {
	shares = make([]float64, len(d.points))
	for i := 1; i < len(shares); i++ {
		shares[i] = shares[i-1] + math.Hypot(d.points[i][0]-d.points[i-1][0], d.points[i][1]-d.points[i-1][1])
	}
	length = shares[len(shares)-1]
	gonum.Scale(1/max(length, 1e-300), shares)
	return shares, length
}

// The channels of a timed drawing.
const (
	alongT = iota
	alongX
	alongY
	timedChannels
)

// timedTerms is levels 0 to 2 of the signature of (t, x, y).
type timedTerms []float64

// timed is the signature from one point to another, on the clock of the whole path.
func (d drawing) timed(first, last int) timedTerms {
	// Time bends within a straight line too, so each line is cut into pieces.
	pieces := max(256/len(d.points), 1)
	shares, _ := d.covered()
	p := path.Path{Channels: timedChannels}
	for k := first * pieces; k <= last*pieces; k++ {
		i, within := k/pieces, float64(k%pieces)/float64(pieces)
		j := min(i+1, last)
		p.Values = append(p.Values, math.Pow(between(shares[i], shares[j], within), d.pace.power()),
			between(d.points[i][0], d.points[j][0], within), between(d.points[i][1], d.points[j][1], within))
	}
	return padSignature(p, path.Recipe{Depth: 2})
}

func between(from, to, share float64) float64 { return from + share*(to-from) }

func padSignature(p path.Path, recipe path.Recipe) []float64 {
	features, err := sigcore.Features(context.Background(), []path.Path{p}, recipe)
	if err != nil {
		// The pad's paths are finite and small. A row of blanks would show it if they were not.
		return slices.Repeat([]float64{math.NaN()}, int(path.Terms(p.Channels, recipe.Depth)))
	}
	return features.RawRowView(0)
}

func (t timedTerms) single(i int) float64 { return t[1+i] }
func (t timedTerms) pair(i, j int) float64 {
	return t[signature.LevelStart(timedChannels, 2)+i*timedChannels+j]
}
func (t timedTerms) area() float64 { return (t.pair(alongX, alongY) - t.pair(alongY, alongX)) / 2 }

// levelNorms is the size of each level of the signature of (x, y), from level 0.
func (d drawing) levelNorms(norm path.Norm) (norms []float64) {
	p := path.Path{Channels: 2}
	for _, point := range d.points {
		p.Values = append(p.Values, point[:]...)
	}
	terms := padSignature(p, path.Recipe{Depth: sketchDepth, Norm: norm})
	for level := range sketchDepth + 1 {
		norms = append(norms, roundedOff(gonum.Norm(terms[signature.LevelStart(2, level):signature.LevelStart(2, level+1)], 2)))
	}
	return norms
}

// roundedOff shows as 0 what is only rounding error.
func roundedOff(value float64) float64 { return math.Round(value*1e9)/1e9 + 0 }

// windings counts, for places along a level line, how often the path and its chord go round each
// anticlockwise. The signed area is the integral of that count.
func (d drawing) windings(y float64, xs []float64) []int {
	turns := make([]int, len(xs))
	for i, a := range d.points {
		b := d.points[(i+1)%len(d.points)]
		if (a[1] <= y) == (b[1] <= y) {
			continue
		}
		left, _ := slices.BinarySearch(xs, between(a[0], b[0], (y-a[1])/(b[1]-a[1])))
		for k := range left {
			turns[k] += int(math.Copysign(1, b[1]-a[1]))
		}
	}
	return turns
}
