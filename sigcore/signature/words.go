package signature

import (
	"iter"
	"slices"

	"gonum.org/v1/gonum/floats"

	"siglab/sigcore/path"
)

// LevelStart is the index in a signature of the first term of a level.
func LevelStart(channels, level int) int {
	start := 0
	for range level {
		start = start*channels + 1
	}
	return start
}

// Word lists the channels, counted from 0, of the term at an index of a signature.
func Word(channels, index int) []int {
	level := 0
	for LevelStart(channels, level+1) <= index {
		level++
	}
	word := make([]int, level)
	index -= LevelStart(channels, level)
	for at := level - 1; at >= 0; at-- {
		word[at], index = index%channels, index/channels
	}
	return word
}

// wordIndex is the inverse of Word.
func wordIndex(channels int, word []int) int { return extend(channels, 0, word) }

// extend is the index of the word that continues the one at index with more letters.
func extend(channels, index int, letters []int) int {
	for _, letter := range letters {
		index = index*channels + letter + 1
	}
	return index
}

// wordsOf yields the words of one level in order, with their indices. It reuses the slice.
func wordsOf(channels, level int) iter.Seq2[int, []int] {
	return func(yield func(int, []int) bool) {
		word := make([]int, level)
		for index, end := LevelStart(channels, level), LevelStart(channels, level+1); index < end && yield(index, word); index++ {
			for at := level - 1; at >= 0; at-- {
				if word[at]++; word[at] < channels {
					break
				}
				word[at] = 0
			}
		}
	}
}

// levelOf is a view of one level of a tensor.
func levelOf[T any](terms []T, channels, level int) []T {
	start := LevelStart(channels, level)
	return terms[start : start*channels+1]
}

// Concat is the truncated tensor product a ⊗ b. By Chen's identity, that of two signatures is
// the signature of a's path followed by b's.
func Concat(a, b []float64, channels int, depth path.Depth) []float64 {
	product := slices.Clone(a[:LevelStart(channels, int(depth)+1)])
	appendPath(product, b, channels, int(depth))
	return product
}

// appendPath replaces a by a ⊗ b, from the top level down.
func appendPath(a, b []float64, channels, depth int) {
	for level := depth; level >= 0; level-- {
		terms := levelOf(a, channels, level)
		floats.Scale(b[0], terms)
		for left := range level {
			addOuter(terms, levelOf(a, channels, left), levelOf(b, channels, level-left))
		}
	}
}

// addOuter adds the outer product of a and b to dst.
func addOuter(dst, a, b []float64) {
	for i, factor := range a {
		row := dst[i*len(b):][:len(b)]
		for j, value := range b {
			row[j] += factor * value
		}
	}
}
