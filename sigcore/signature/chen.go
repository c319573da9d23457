package signature

// products is the programs that build a window's signature from those of its parts. They work on
// a set of words that holds every run of letters within its members, as Chen's identity needs:
// all words, or only what the Lyndon words call for.
type products struct {
	// chen makes dst = x ⊗ y.
	chen program
	// segment completes, in place, the signature of a straight step from its first level.
	segment program
	// powers does the same for a basepoint's step, in which no time passes. Where the time channel's
	// own term holds a factor τ, the term of k times that letter becomes τᵏ.
	powers program
	// retime makes dst the signature y with its clock running τ times as fast, for τᵏ in x.
	retime program
	// prepend puts the basepoint's step in x before the path of y, in place.
	prepend program
}

// newProducts takes timed to say that channel 0 is time.
func newProducts(channels, depth int, timed, lyndon bool) *products {
	p := &products{}
	kept := keptWords(channels, depth, lyndon)
	// timeless is the number of letters before the first that is time, and ticks the number that are.
	count := func(word []int) (timeless, ticks int) {
		for _, letter := range word {
			if timed && letter == 0 {
				ticks++
			} else if ticks == 0 {
				timeless++
			}
		}
		return timeless, ticks
	}
	for level := 2; level <= depth; level++ {
		for index, word := range wordsOf(channels, level) {
			parent, letter := (index-1)/channels, 1+word[level-1]
			_, ticks := count(word)
			if kept[index] {
				p.segment.assign(index, 1/float64(level))
				p.segment.addProduct(parent, letter)
			}
			if ticks == level {
				p.powers.assign(index, 1)
				p.powers.addProduct(parent, letter)
			} else if kept[index] && ticks == 0 {
				p.powers.assign(index, 1/float64(level))
				p.powers.addProduct(parent, letter)
			}
		}
	}
	// From the top level down, a product can overwrite either of its factors.
	for level := depth; level >= 1; level-- {
		for index, word := range wordsOf(channels, level) {
			if !kept[index] {
				continue
			}
			timeless, ticks := count(word)
			p.chen.addSplits(channels, word, level)
			if timeless > 0 {
				p.prepend.addSplits(channels, word, timeless)
			}
			p.retime.assign(index, 1)
			p.retime.addProduct(LevelStart(channels, ticks), index)
		}
	}
	return p
}

// addSplits assigns to a word the sum of x(u) y(v) over its splits uv with at most longest letters in u.
func (p *program) addSplits(channels int, word []int, longest int) {
	index := wordIndex(channels, word)
	p.assign(index, 1)
	p.addMultiple(1, index)
	for cut := 1; cut <= longest; cut++ {
		p.addProduct(wordIndex(channels, word[:cut]), wordIndex(channels, word[cut:]))
	}
}

// keptWords marks every word, or the Lyndon words and the runs of letters within them.
func keptWords(channels, depth int, lyndon bool) []bool {
	kept := make([]bool, LevelStart(channels, depth+1))
	for level := depth; level >= 1; level-- {
		for index, word := range wordsOf(channels, level) {
			if kept[index] || !lyndon || shortestCut(word) == 0 {
				kept[index], kept[wordIndex(channels, word[1:])], kept[(index-1)/channels] = true, true, true
			}
		}
	}
	return kept
}
