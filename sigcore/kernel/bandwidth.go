package kernel

import (
	"math"
	"slices"

	"siglab/sigcore/path"
)

// bandwidthSample is the number of points that Bandwidth looks at.
const bandwidthSample = 256

// Bandwidth is the median distance between two different augmented points of the batch, from a
// sample that is spread evenly over the cases and along them. It is 1 where all points are equal.
func Bandwidth(batch path.Batch, recipe path.Recipe) float64 {
	if batch.Len() == 0 {
		return 1
	}
	var (
		points         [][]float64
		squares        []float64
		raw, augmented path.Path
	)
	for k, held := 0, -1; k < bandwidthSample; k++ {
		if i := k * batch.Len() / bandwidthSample; i != held {
			held, raw = i, batch.Case(i, raw.Values)
			augmented = recipe.Augment.Apply(raw, augmented.Values)
		}
		// Multiples of the golden ratio fill [0,1) evenly, and follow no period of the data.
		_, along := math.Modf(float64(k) * math.Phi)
		point := slices.Clone(augmented.Point(int(along * float64(augmented.Len()))))
		for _, other := range points {
			if squared := squaredDistance(point, other); squared > 0 && finite(squared) {
				squares = append(squares, squared)
			}
		}
		points = append(points, point)
	}
	if len(squares) == 0 {
		return 1
	}
	slices.Sort(squares)
	return math.Sqrt(squares[len(squares)/2])
}
