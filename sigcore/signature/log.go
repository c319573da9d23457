package signature

import (
	"sync"

	"siglab/sigcore/path"
)

// Log turns signatures into log-signatures: the coefficients of the standard Lyndon brackets, in
// the order of LyndonWords. It is safe for concurrent use.
type Log struct {
	channels, depth int
	// indices holds each Lyndon word's index in a signature.
	indices []int
	// later lists, for each bracket, the other Lyndon words in its expansion, by their place in
	// the result. They all come after the bracket's own word, whose coefficient is 1.
	later   [][]monomial
	tensors sync.Pool
}

// monomial is a multiple of one word.
type monomial struct {
	word        int
	coefficient float64
}

// NewLog prepares the change of basis, in time of at most 2^depth for each Lyndon word.
func NewLog(channels int, depth path.Depth) *Log {
	l := &Log{channels: channels, depth: int(depth)}
	words := LyndonWords(channels, depth)
	// place is one more than a word's place in the result, and 0 where it is no Lyndon word.
	place := make([]int32, LevelStart(channels, l.depth+1))
	for i, word := range words {
		l.indices = append(l.indices, wordIndex(channels, word))
		place[l.indices[i]] = int32(i + 1)
	}
	l.tensors.New = func() any { return new(make([]float64, len(place))) }

	l.later = make([][]monomial, len(words))
	expansions := make([][]monomial, len(words))
	expansionOf := func(word []int) []monomial { return expansions[place[wordIndex(channels, word)]-1] }
	sizeOf := func(word []int) int { return LevelStart(channels, len(word)+1) - LevelStart(channels, len(word)) }
	var buffer []monomial
	for i, word := range words {
		if len(word) == 1 {
			expansions[i] = []monomial{{word[0], 1}}
			continue
		}
		left, right := factors(word)
		buffer = commutator(buffer[:0], expansionOf(left), expansionOf(right), sizeOf(left), sizeOf(right))
		if len(word) < l.depth {
			expansions[i] = append(expansions[i], buffer...)
		}
		places := levelOf(place, channels, len(word))
		for _, m := range buffer[1:] {
			if at := places[m.word]; at > 0 {
				l.later[i] = append(l.later[i], monomial{int(at - 1), m.coefficient})
			}
		}
	}
	return l
}

// commutator appends ab − ba to dst. Words are numbered within their level, which has sizeA words
// for a and sizeB for b, and each list is sorted.
func commutator(dst, a, b []monomial, sizeA, sizeB int) []monomial {
	// Both products come out sorted, so they merge. i and j run over ba.
	i, j := 0, 0
	takeUpTo := func(word int) (atWord float64) {
		for i < len(b) {
			m := monomial{b[i].word*sizeA + a[j].word, -b[i].coefficient * a[j].coefficient}
			if m.word > word {
				break
			}
			if j++; j == len(a) {
				i, j = i+1, 0
			}
			if m.word == word {
				return m.coefficient
			}
			dst = append(dst, m)
		}
		return 0
	}
	for _, x := range a {
		for _, y := range b {
			word := x.word*sizeB + y.word
			if sum := x.coefficient*y.coefficient + takeUpTo(word); sum != 0 {
				dst = append(dst, monomial{word, sum})
			}
		}
	}
	takeUpTo(sizeA * sizeB)
	return dst
}

// Width is the number of coefficients.
func (l *Log) Width() int { return len(l.indices) }

// Apply writes the log-signature of a signature, whose level 0 is taken to be 1, to dst.
func (l *Log) Apply(signature, dst []float64) {
	pooled := l.tensors.Get().(*[]float64)
	defer l.tensors.Put(pooled)
	// With x = S − 1, log S = x (1 − x (1/2 − x (1/3 − …))). The bracket that starts with 1/n is
	// needed up to level depth − n only.
	sum := *pooled
	for n := l.depth; n >= 1; n-- {
		sum[0] = float64(n%2*2-1) / float64(n)
		for level := l.depth - n + 1; level >= 1; level-- {
			terms := levelOf(sum, l.channels, level)
			clear(terms)
			for left := range level {
				addOuter(terms, levelOf(sum, l.channels, left), levelOf(signature, l.channels, level-left))
			}
		}
	}
	for i, index := range l.indices {
		dst[i] = sum[index]
	}
	for i, later := range l.later {
		for _, m := range later {
			dst[m.word] -= m.coefficient * dst[i]
		}
	}
}
