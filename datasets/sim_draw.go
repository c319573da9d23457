package datasets

import (
	"math"
	"math/rand/v2"
	"strconv"

	"siglab/sigcore/work"
)

// process is a simulator with its parameters chosen.
type process struct {
	// fill draws one record, whose Values are zeros of the right length.
	fill func(random *rand.Rand, r *Record)
	// law is nil for a process whose truth is never known.
	law   func(Question) Law
	start []Start
}

// seededProcess is the Simulation of every simulator.
type seededProcess struct {
	process
	seed uint64
	kind Kind
	// perCase counts the values in a path, or in one row of a series.
	perCase int
}

// drawBlockValues is about 50 µs of drawing: enough to be worth handing to another core.
const drawBlockValues = 8192

func (p *seededProcess) Draw(stream uint64, n int) []Record {
	size := p.perCase
	if p.kind == Series {
		n, size = 1, n*p.perCase
	}
	records, values := make([]Record, n), make([]float64, n*size)
	key := scramble(scramble(p.seed) + stream)
	block := 1 + drawBlockValues/(size+1)
	work.Must((n+block-1)/block, func(_, b int) {
		// The padding keeps two cores' generators off one cache line.
		var source struct {
			rand.PCG
			_ [48]byte
		}
		random := rand.New(&source.PCG)
		for i := b * block; i < min(n, (b+1)*block); i++ {
			source.Seed(key, scramble(key+uint64(i)))
			records[i] = Record{ID: strconv.Itoa(i + 1), Values: values[i*size : (i+1)*size : (i+1)*size], Number: math.NaN()}
			p.fill(random, &records[i])
		}
	})
	return records
}

func (p *seededProcess) Law(q Question) Law {
	if p.law == nil || !p.fits(q) {
		return nil
	}
	return p.law(q)
}

// fits says whether a question has something to predict. Each law checks the rest.
func (p *seededProcess) fits(q Question) bool {
	return p.kind == Labelled || len(q.Targets) > 0 && (q.Split == WholePath || q.Split >= 0 && q.Horizon > 0)
}

// scramble is SplitMix64's bijection, which gives neighbouring seeds unrelated generators.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func fillNormal(random *rand.Rand, dst []float64) {
	for i := range dst {
		dst[i] = random.NormFloat64()
	}
}
