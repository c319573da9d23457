package signature

// A step Δ multiplies the signature S by exp(Δ). For a word w of k letters that ends in a, and
// each level n ≥ k, Horner's scheme has the partial sum
//
//	h(w, n) = S(w) + h(w without a, n) Δ(a) / (n − k + 1),
//
// and h(w, k) is the new S(w). So a word needs only its prefixes. The words are walked as a tree,
// each taking a block of steps with its term in a register, and handing its children one stream
// of partial sums for each higher level.

const (
	// blockSteps is the most steps in a block: the streams in use then stay in the first cache.
	blockSteps = 32
	// streamSteps is the distance between streams. The extra step is for a basepoint.
	streamSteps = blockSteps + 1

	maxRows    = 4
	maxColumns = 12
)

// op is one loop over a block of steps. Where rows is 0 it is a branch: one word, which writes
// `columns` streams from target on. Otherwise it is a tile: `rows` sibling words just below the top
// level, with `columns` children each, the first of them the term target.
type op struct {
	columns, rows uint8
	// stores is false where a later tile takes the same words through the same steps.
	stores bool
	// word is a term; parent, letter and column are streams. The first streams are the channels.
	word, target, parent, letter, column int32
}

// tree is the operations that take a signature through one block of steps.
type tree struct {
	ops                        []op
	channels, depth, registers int
	// lyndon keeps little more than the Lyndon words and their prefixes.
	lyndon bool
	// cost is about the number of cycles that a vector takes for one step.
	cost int
}

func newTree(channels, depth, registers int, lyndon bool) tree {
	t := tree{channels: channels, depth: depth, registers: registers, lyndon: lyndon}
	t.grow(make([]int, 0, depth), 0)
	return t
}

// streamOf is the first of the streams that a word of the given level hands to its children.
func (t *tree) streamOf(level int) int { return t.channels + level*t.depth - level*(level-1)/2 }

// grow adds the words below a prefix. A prefix of a Lyndon word repeats its first period letters,
// and stays one when the next letter is at least the one that the repetition calls for.
func (t *tree) grow(prefix []int, period int) {
	level, lowest := len(prefix), 0
	if t.lyndon && level > 0 {
		lowest = prefix[level-period]
	}
	if level == t.depth-2 {
		t.growTop(prefix, lowest)
		return
	}
	for letter := lowest; letter < t.channels; letter++ {
		word := append(prefix, letter)
		switch {
		case t.depth == 1 || t.lyndon && word[0] == t.channels-1:
			t.addBranch(word, 0)
		case level > 0 && letter == lowest:
			t.addBranch(word, t.depth-level-1)
			t.grow(word, period)
		default:
			t.addBranch(word, t.depth-level-1)
			t.grow(word, level+1)
		}
	}
}

// growTop adds the two top levels. A Lyndon word's last letter is above its first.
func (t *tree) growTop(prefix []int, lowest int) {
	switch {
	case !t.lyndon:
		t.addTiles(prefix, 0, t.channels, 0)
	case len(prefix) > 0:
		t.addTiles(prefix, lowest, t.channels, prefix[0]+1)
	default:
		for first := 0; first < t.channels-1; first += 2 {
			t.addTiles(prefix, first, min(first+2, t.channels-1), first+1)
		}
		t.addBranch([]int{t.channels - 1}, 0)
	}
}

func (t *tree) addBranch(word []int, outputs int) {
	level := len(word)
	t.cost += max(4, 2*outputs)
	t.ops = append(t.ops, op{
		columns: uint8(outputs), word: int32(wordIndex(t.channels, word)), letter: int32(word[level-1]),
		parent: int32(t.streamOf(level - 1)), target: int32(t.streamOf(level)),
	})
}

// addTiles covers the words prefix·a·b, for a in lo..hi-1 and b from firstColumn on, with tiles
// of even size that fit the registers.
func (t *tree) addTiles(prefix []int, lo, hi, firstColumn int) {
	evenly := func(n, most int) int { return ceilDiv(n, ceilDiv(n, most)) }
	free := t.registers - 3
	width := evenly(t.channels-firstColumn, min(maxColumns, free-2))
	height := evenly(hi-lo, min(maxRows, free/(width+2)))
	for a := lo; a < hi; a += height {
		word := wordIndex(t.channels, prefix)*t.channels + 1 + a
		for b := firstColumn; b < t.channels; b += width {
			rows, columns := min(height, hi-a), min(width, t.channels-b)
			t.cost += max(4, rows*(columns+2))
			t.ops = append(t.ops, op{
				columns: uint8(columns), rows: uint8(rows), stores: b+columns == t.channels,
				word: int32(word), target: int32(word*t.channels + 1 + b),
				parent: int32(t.streamOf(len(prefix))), letter: int32(a), column: int32(b),
			})
		}
	}
}

// newStreams is room for the streams of one vector, with the empty word's filled in.
func (t *tree) newStreams(lanes int) []float64 {
	size := streamSteps * lanes
	streams := aligned(t.streamOf(t.depth) * size)
	for i := range t.depth {
		fill(streams[(t.channels+i)*size:][:size], 1/float64(i+1))
	}
	return streams
}

// horner takes the first vector of state through the steps in the channels' streams. If fresh,
// it starts from the empty path. The vector kernels also fetch memory: one address of the unnamed
// list for each operation, and the last for all that remain.
func horner(ops []op, state tensor, streams []float64, _ []*float64, channels, steps int, fresh bool) {
	stream := func(i int32) []float64 { return streams[int(i)*streamSteps:][:steps] }
	var before, partials [streamSteps]float64
	if fresh {
		for _, o := range ops {
			o.clear(state, channels)
		}
	}
	for _, o := range ops {
		if o.rows == 0 {
			term, step := &state.data[int(o.word)*state.pitch], stream(o.letter)
			*term = accumulate(*term, before[:], stream(o.parent), step)
			for n := range int32(o.columns) {
				partialSums(stream(o.target+n), before[:], stream(o.parent+n+1), step, 1/float64(n+1))
			}
			continue
		}
		for i := range int32(o.rows) {
			term := &state.data[int(o.word+i)*state.pitch]
			if after := advanceWord(*term, partials[:steps], stream(o.parent), stream(o.parent+1), stream(o.letter+i)); o.stores {
				*term = after
			}
			leaves := state.from((int(o.target) + int(i)*channels) * state.pitch)
			advanceLeaves(leaves, int(o.columns), partials[:steps], streams[int(o.column)*streamSteps:])
		}
	}
}

// clear zeroes the terms that an operation advances.
func (o op) clear(state tensor, channels int) {
	state.data[int(o.word)*state.pitch] = 0
	for i := range int(o.rows) {
		state.data[(int(o.word)+i)*state.pitch] = 0
		for j := range int(o.columns) {
			state.data[(int(o.target)+i*channels+j)*state.pitch] = 0
		}
	}
}

// accumulate adds parent × step to a term, and records its value before each step.
func accumulate(term float64, before, parent, step []float64) float64 {
	before, parent = before[:len(step)], parent[:len(step)]
	for t, delta := range step {
		before[t] = term
		term += parent[t] * delta
	}
	return term
}

func partialSums(dst, before, parent, step []float64, scale float64) {
	dst, before, parent = dst[:len(step)], before[:len(step)], parent[:len(step)]
	for t, delta := range step {
		dst[t] = (before[t] + parent[t]*delta) * scale
	}
}

// advanceWord is accumulate and partialSums in one pass, for a word with a single stream.
func advanceWord(term float64, partials, own, above, step []float64) float64 {
	own, above, step = own[:len(partials)], above[:len(partials)], step[:len(partials)]
	for t, delta := range step {
		partials[t] = term + above[t]*delta
		term += own[t] * delta
	}
	return term
}

// advanceLeaves adds to each leaf the inner product of partials and its column's stream.
func advanceLeaves(leaves tensor, columns int, partials, streams []float64) {
	if len(partials) > streamSteps {
		panic("signature: block too long")
	}
	at, pitch := 0, leaves.pitch
	for ; columns >= 4; columns, at, streams = columns-4, at+4*pitch, streams[4*streamSteps:] {
		steps := (*[4 * streamSteps]float64)(streams)
		a, b, c, d := leaves.data[at], leaves.data[at+pitch], leaves.data[at+2*pitch], leaves.data[at+3*pitch]
		for t, partial := range partials {
			a += partial * steps[t]
			b += partial * steps[t+streamSteps]
			c += partial * steps[t+2*streamSteps]
			d += partial * steps[t+3*streamSteps]
		}
		leaves.data[at], leaves.data[at+pitch], leaves.data[at+2*pitch], leaves.data[at+3*pitch] = a, b, c, d
	}
	if columns >= 2 {
		steps := (*[2 * streamSteps]float64)(streams)
		a, b := leaves.data[at], leaves.data[at+pitch]
		for t, partial := range partials {
			a += partial * steps[t]
			b += partial * steps[t+streamSteps]
		}
		leaves.data[at], leaves.data[at+pitch] = a, b
		columns, at, streams = columns-2, at+2*pitch, streams[2*streamSteps:]
	}
	if columns == 1 {
		steps, a := (*[streamSteps]float64)(streams), leaves.data[at]
		for t, partial := range partials {
			a += partial * steps[t]
		}
		leaves.data[at] = a
	}
}
