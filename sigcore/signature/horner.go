package signature

import "unsafe"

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
	if fresh {
		for _, o := range ops {
			o.clear(state, channels)
		}
	}
	var scratch stream
	all := streamList(streams)
	for i := range ops {
		o := &ops[i]
		if o.rows == 0 {
			o.branch(&state.data[int(o.word)*state.pitch], all, &scratch, steps)
		}
		for row := range int32(o.rows) {
			leaves := tensor{state.data[(int(o.target)+int(row)*channels)*state.pitch:], state.pitch}
			o.tileRow(row, &state.data[int(o.word+row)*state.pitch], leaves, all, &scratch, steps)
		}
	}
}

// stream is one lane's values over a block. Its fixed size spares the loops their bounds checks.
type stream = [streamSteps]float64

// streamList views the streams of a single lane.
func streamList(streams []float64) []stream {
	return unsafe.Slice((*stream)(streams), len(streams)/streamSteps)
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

// branch advances a word. It has no streams to write or at least two, and the first two are made
// while the term's own chain of additions is under way.
func (o *op) branch(term *float64, streams []stream, before *stream, steps int) {
	value, deltas := *term, streams[o.letter][:steps]
	if o.columns == 0 {
		own := &streams[o.parent]
		for t, delta := range deltas {
			value += own[t] * delta
		}
		*term = value
		return
	}
	parent, target := (*[3]stream)(streams[o.parent:]), (*[2]stream)(streams[o.target:])
	for t, delta := range deltas {
		before[t] = value
		target[0][t] = value + parent[1][t]*delta
		target[1][t] = (value + parent[2][t]*delta) / 2
		value += parent[0][t] * delta
	}
	*term = value
	for n := int32(3); n <= int32(o.columns); n++ {
		parent, target, scale := &streams[o.parent+n], &streams[o.target+n-1], 1/float64(n)
		for t, delta := range deltas {
			target[t] = (before[t] + parent[t]*delta) * scale
		}
	}
}

// tileRow advances one word of a tile with three of its leaves, and the others four at a time.
// Sums beyond the last leaf are dropped: they cost nothing while the others wait on their additions.
func (o *op) tileRow(row int32, term *float64, leaves tensor, streams []stream, partials *stream, steps int) {
	var sums [maxColumns + 3]float64
	columns := int(o.columns)
	for j := range columns {
		sums[j] = leaves.data[j*leaves.pitch]
	}
	value, a, b, c := *term, sums[0], sums[1], sums[2]
	parent, deltas := (*[2]stream)(streams[o.parent:]), (*[3]stream)(streams[o.column:])
	for t, delta := range streams[o.letter+row][:steps] {
		partial := value + parent[1][t]*delta
		value += parent[0][t] * delta
		partials[t], a, b, c = partial, a+partial*deltas[0][t], b+partial*deltas[1][t], c+partial*deltas[2][t]
	}
	sums[0], sums[1], sums[2] = a, b, c
	for j := 3; j < columns; j += 4 {
		deltas, four := (*[4]stream)(streams[int(o.column)+j:]), (*[4]float64)(sums[j:])
		a, b, c, d := four[0], four[1], four[2], four[3]
		for t, partial := range partials[:steps] {
			a, b, c, d = a+partial*deltas[0][t], b+partial*deltas[1][t], c+partial*deltas[2][t], d+partial*deltas[3][t]
		}
		*four = [4]float64{a, b, c, d}
	}
	for j := range columns {
		leaves.data[j*leaves.pitch] = sums[j]
	}
	if o.stores {
		*term = value
	}
}
