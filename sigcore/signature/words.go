package signature

import "siglab/sigcore/path"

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
func wordIndex(channels int, word []int) int {
	index := 0
	for _, letter := range word {
		index = index*channels + letter + 1
	}
	return index
}

// levelOf is a view of one level of a tensor.
func levelOf[T any](tensor []T, channels, level int) []T {
	start := LevelStart(channels, level)
	return tensor[start : start*channels+1]
}

// Concat is the truncated tensor product a ⊗ b. By Chen's identity, that of two signatures is
// the signature of a's path followed by b's.
func Concat(a, b []float64, channels int, depth path.Depth) []float64 {
	product := make([]float64, LevelStart(channels, int(depth)+1))
	for level := range int(depth) + 1 {
		for left := range level + 1 {
			addOuter(levelOf(product, channels, level), levelOf(a, channels, left), levelOf(b, channels, level-left))
		}
	}
	return product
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
