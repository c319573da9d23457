package signature

import (
	"slices"
	"strconv"

	"siglab/sigcore/path"
)

// LyndonWords lists the words of up to depth letters that come before all of their rotations,
// by length and then in lexicographic order. Letters are channels, counted from 0.
func LyndonWords(channels int, depth path.Depth) [][]int {
	if channels < 1 || depth < 1 {
		return nil
	}
	byLength := make([][][]int, depth+1)
	// Duval's step: repeat the word to full length, drop the largest letters from its end, and
	// raise the last that remains.
	for word := []int{0}; len(word) > 0; {
		period := len(word)
		byLength[period] = append(byLength[period], slices.Clone(word))
		for len(word) < int(depth) {
			word = append(word, word[len(word)-period])
		}
		for len(word) > 0 && word[len(word)-1] == channels-1 {
			word = word[:len(word)-1]
		}
		if len(word) > 0 {
			word[len(word)-1]++
		}
	}
	return slices.Concat(byLength...)
}

// factors is the standard factorisation of a Lyndon word: right is its smallest proper suffix.
func factors(word []int) (left, right []int) {
	cut := 1
	for at := 2; at < len(word); at++ {
		if slices.Compare(word[at:], word[cut:]) < 0 {
			cut = at
		}
	}
	return word[:cut], word[cut:]
}

// Bracket writes the standard bracketing of a Lyndon word, such as [[1,3],2] for the word 0, 2, 1.
// Where names is nil, the channels are numbered from 1.
func Bracket(word []int, names []string) string {
	switch {
	case len(word) > 1:
		left, right := factors(word)
		return "[" + Bracket(left, names) + "," + Bracket(right, names) + "]"
	case names == nil:
		return strconv.Itoa(word[0] + 1)
	}
	return names[word[0]]
}
