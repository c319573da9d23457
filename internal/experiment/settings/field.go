package settings

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"siglab/internal/round"
)

// codec turns a value of one type into text and back.
type codec[T any] struct {
	syntax string
	words  []string
	parse  func(text string) (T, error)
	format func(value T) string
}

// field is a codec that is bound to its place in Settings.
type field struct {
	syntax string
	words  []string
	parse  func(s *Settings, text string) error
	format func(s *Settings) string
	copy   func(to, from *Settings)
}

func (c codec[T]) at(place func(*Settings) *T) field {
	return field{
		syntax: c.syntax,
		words:  c.words,
		parse: func(s *Settings, text string) (err error) {
			*place(s), err = c.parse(text)
			return err
		},
		format: func(s *Settings) string { return c.format(*place(s)) },
		copy:   func(to, from *Settings) { *place(to) = *place(from) },
	}
}

// or adds a word that stands for a special value.
func or[T comparable](c codec[T], word string, special T) codec[T] {
	return codec[T]{
		syntax: c.syntax + "|" + word,
		words:  c.words,
		parse: func(text string) (T, error) {
			if strings.EqualFold(text, word) {
				return special, nil
			}
			value, err := c.parse(text)
			if err != nil {
				err = fmt.Errorf("%w, or %s", err, word)
			}
			return value, err
		},
		format: func(value T) string {
			if value == special {
				return word
			}
			return c.format(value)
		},
	}
}

// enum spells the values 0, 1, 2... of a type as the given words.
func enum[T ~uint8](words ...string) codec[T] {
	return codec[T]{
		syntax: strings.Join(words, "|"),
		words:  words,
		parse: func(text string) (T, error) {
			at := slices.Index(words, strings.ToLower(text))
			if at < 0 {
				return 0, fmt.Errorf("want one of %s", strings.Join(words, ", "))
			}
			return T(at), nil
		},
		format: func(value T) string { return words[value] },
	}
}

func onOff() codec[bool] {
	return codec[bool]{
		syntax: "on|off",
		words:  []string{"off", "on"},
		parse: func(text string) (bool, error) {
			switch strings.ToLower(text) {
			case "on", "true":
				return true, nil
			case "off", "false":
				return false, nil
			}
			return false, errors.New("want on or off")
		},
		format: func(on bool) string {
			if on {
				return "on"
			}
			return "off"
		},
	}
}

func whole[T ~int](least, most T) codec[T] {
	return codec[T]{
		syntax: "N",
		parse: func(text string) (T, error) {
			n, err := strconv.Atoi(text)
			if err != nil || T(n) < least || T(n) > most {
				return 0, fmt.Errorf("want a whole number from %d to %d", least, most)
			}
			return T(n), nil
		},
		format: func(n T) string { return strconv.Itoa(int(n)) },
	}
}

// between takes numbers strictly between low and high.
func between(low, high float64) codec[float64] {
	return codec[float64]{
		syntax: "N",
		parse: func(text string) (float64, error) {
			x, err := strconv.ParseFloat(text, 64)
			if err != nil || !(x > low && x < high) {
				return 0, fmt.Errorf("want a number above %s and below %s", Number(low), Number(high))
			}
			return x, nil
		},
		format: Number,
	}
}

// Number writes x briefly, so that it reads back exactly.
func Number(x float64) string {
	if size := math.Abs(x); size == 0 || (size >= 0.01 && size < 1e6) {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return round.Scientific(x, -1)
}

func text(syntax string) codec[string] {
	return codec[string]{
		syntax: syntax,
		parse:  func(text string) (string, error) { return text, nil },
		format: func(text string) string { return text },
	}
}

// list is a list of values with a separator between them.
func list[T any](syntax, separator string, item codec[T]) codec[[]T] {
	return codec[[]T]{
		syntax: syntax,
		parse: func(text string) (values []T, err error) {
			for part := range strings.SplitSeq(text, separator) {
				if part = strings.TrimSpace(part); part != "" {
					value, err := item.parse(part)
					if err != nil {
						return nil, err
					}
					values = append(values, value)
				}
			}
			return values, nil
		},
		format: func(values []T) string {
			parts := make([]string, len(values))
			for i, value := range values {
				parts[i] = item.format(value)
			}
			return strings.Join(parts, separator)
		},
	}
}
