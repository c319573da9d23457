package signature

import (
	"math"
	"sync"

	"siglab/sigcore/internal/simd"
	"siglab/sigcore/path"
)

const (
	// maxVectorValues is the size of the largest signature that is computed a vector at a time.
	// Above it, scratch space for a whole vector of them would be out of all proportion.
	maxVectorValues = 1 << 21
	// maxProgramPairs bounds the programs. Larger signatures are computed by Horner's scheme alone.
	maxProgramPairs = 1 << 21
	// maxLyndonDepth bounds the rounding error of the shuffle identities, which grows with depth.
	maxLyndonDepth = 8
	// minLyndonSteps is the size of batch that repays the listing of those identities.
	minLyndonSteps = 4096
	// cachedValues is what a tensor may hold and still leave room in the second cache.
	cachedValues = 1 << 15
)

// plan is how a batch's features are computed. Every choice in it follows from the recipe and the
// lengths of the cases, so a case has the same bits whichever call or thread computes it.
type plan struct {
	kernels
	batch  path.Batch
	recipe path.Recipe

	channels, depth, terms, windows int
	// width is the number of cases that are computed side by side.
	width int
	// steps is the total over the batch, and ragged says that the cases differ in length.
	steps  int
	ragged bool

	tree     tree
	shuffles shuffles
	// shares says that windows may be built from parts, by products.
	shares   bool
	products func() *products

	// levels holds each term's level. For each level, weights holds γ, and scales √(γ / windows).
	levels          []uint8
	weights, scales []float64

	workspaces sync.Pool
}

// words says which terms Horner's scheme computes.
type words uint8

const (
	fastestWords words = iota
	allWords
	lyndonWords
)

func newPlan(batch path.Batch, recipe path.Recipe, level simd.Level, choice words) *plan {
	p := &plan{batch: batch, recipe: recipe, depth: int(recipe.Depth), windows: recipe.Windows.Count()}
	p.channels = recipe.Augment.Channels(batch.Channels)
	p.terms = LevelStart(p.channels, p.depth+1)
	if p.terms > maxVectorValues {
		level = simd.Portable
	}
	p.kernels = kernelsFor(level)
	p.width = p.lanes
	if 4*p.lanes*p.terms <= cachedValues {
		p.width *= 4
	}
	for _, span := range batch.Spans {
		p.steps += int(span.Len) - 1
		p.ragged = p.ragged || span.Len != batch.Spans[0].Len
	}

	listable := p.terms*p.depth <= maxProgramPairs
	// With Diff, a window's first step differs from the same step of a longer window.
	p.shares = listable && !recipe.Augment.Has(path.Diff)
	lyndon := choice == lyndonWords || choice == fastestWords && listable && p.lyndonPays()
	p.tree = newTree(p.channels, p.depth, p.registers, lyndon)
	if lyndon {
		p.shuffles = newShuffles(p.channels, p.depth)
	}
	p.products = sync.OnceValue(func() *products {
		return newProducts(p.channels, p.depth, recipe.Augment.Has(path.Time), lyndon)
	})

	p.levels = make([]uint8, p.terms)
	for level := range p.depth + 1 {
		levels := levelOf(p.levels, p.channels, level)
		for i := range levels {
			levels[i] = uint8(level)
		}
		p.weights = append(p.weights, recipe.Weights.At(level))
		p.scales = append(p.scales, math.Sqrt(p.weights[level]/float64(p.windows)))
	}
	p.workspaces.New = func() any { return newWorkspace(p) }
	return p
}

// lyndonPays says whether the steps saved outweigh recovering the other words once for each window.
func (p *plan) lyndonPays() bool {
	steps := p.recipe.Augment.Points(p.steps)
	return p.depth > 1 && p.depth <= maxLyndonDepth && steps >= minLyndonSteps && steps >= 2*p.depth*p.batch.Len()
}
