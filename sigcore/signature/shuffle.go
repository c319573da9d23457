package signature

import "slices"

// shuffles recovers a whole signature from its Lyndon words, which are about one in depth of its
// terms. Cut any other word w between two of its Lyndon factors, as uv. Then S(u) S(v) is the sum of
// S over the shuffles of u and v, among which w comes last (Radford's theorem), so the words follow
// from each other in shortlex order. Shuffles keep the letters, so channels of very different
// sizes lose no digits to each other.
type shuffles struct {
	// all recovers every level, and lower all but the top one.
	all, lower program
}

func newShuffles(channels, depth int) shuffles {
	var (
		s        shuffles
		shuffled []int
	)
	for level := 2; level <= depth; level++ {
		s.lower = s.all
		for index, word := range wordsOf(channels, level) {
			cut := shortestCut(word)
			if cut == 0 {
				continue
			}
			shuffled = appendShuffles(shuffled[:0], channels, 0, word[:cut], word[cut:])
			slices.Sort(shuffled)
			others := shuffled[:slices.Index(shuffled, index)]
			s.all.assign(index, 1/float64(len(shuffled)-len(others)))
			for len(others) > 0 {
				repeats := 1
				for repeats < len(others) && others[repeats] == others[0] {
					repeats++
				}
				s.all.addMultiple(-repeats, others[0])
				others = others[repeats:]
			}
			s.all.addProduct(wordIndex(channels, word[:cut]), wordIndex(channels, word[cut:]))
		}
	}
	return s
}

// shortestCut is the boundary between Lyndon factors that lies nearest to an end of the word, and
// so has the fewest shuffles. It is 0 for a Lyndon word. A factor starts wherever the rest of the
// word is smaller than from any earlier place.
func shortestCut(word []int) int {
	best, start := 0, 0
	for at := 1; at < len(word); at++ {
		if slices.Compare(word[at:], word[start:]) < 0 {
			if start = at; best == 0 || len(word)-at < best {
				best = at
			}
		}
	}
	return best
}

// appendShuffles appends the index of each shuffle of u and v, after the word with index prefix.
func appendShuffles(dst []int, channels, prefix int, u, v []int) []int {
	if len(u) == 0 || len(v) == 0 {
		return append(dst, extend(channels, extend(channels, prefix, u), v))
	}
	dst = appendShuffles(dst, channels, prefix*channels+u[0]+1, u[1:], v)
	return appendShuffles(dst, channels, prefix*channels+v[0]+1, u, v[1:])
}
