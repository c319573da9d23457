package table

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"siglab/datasets/cell"
	"siglab/datasets/limit"
)

// blockBytes is how much text is held at a time, unless one line is longer.
const blockBytes = 256 << 10

var errOpenQuote = errors.New("a quote is opened and never closed; close it or remove it")

// splitter cuts text into rows of cells, which are slices of its blocks. Unlike encoding/csv it
// takes any line end, runs of spaces as one separator, and spaces and loose quotes in a cell.
type splitter struct {
	r io.Reader
	// separator is a space where any run of spaces and tabs separates, and 0 where nothing does.
	separator byte
	// rest is the text not yet cut, and ended says that no more follows it.
	rest   string
	ended  bool
	line   int
	buffer []byte
	stops  [256]bool
}

func (s *splitter) setSeparator(separator byte) {
	s.separator, s.stops = separator, [256]bool{'\n': true, '\r': true, '\t': separator == ' '}
	s.stops[separator] = separator != 0
}

// more appends a block to rest. It doubles a long line, so that cutting it again stays linear.
func (s *splitter) more() error {
	if len(s.rest) > limit.Line {
		if strings.ContainsAny(s.rest[:len(s.rest)-1], "\r\n") {
			return fmt.Errorf("line %d: %w", s.line+1, errOpenQuote)
		}
		return fmt.Errorf("line %d: %w", s.line+1, limit.ErrLine)
	}
	size := max(blockBytes, min(2*len(s.rest), limit.Line+1))
	if cap(s.buffer) < size {
		s.buffer = make([]byte, size)
	}
	n := copy(s.buffer[:size], s.rest)
	for n < size && !s.ended {
		read, err := s.r.Read(s.buffer[n:size])
		if n, s.ended = n+read, err == io.EOF; err != nil && !s.ended {
			return err
		}
	}
	s.rest = string(s.buffer[:n])
	return nil
}

// Next appends the cells of the next line that is not blank.
func (s *splitter) Next(cells []string) ([]string, int, error) {
	for s.rest != "" || !s.ended {
		row, used, breaks, err := s.cut(cells)
		if err == nil && used < 0 {
			if err := s.more(); err != nil {
				return cells, 0, err
			}
			continue
		}
		line := s.line + 1
		if err != nil {
			return cells, 0, fmt.Errorf("line %d: %w", line, err)
		}
		// A line of "" alone is a missing value in a table of one column.
		blank := len(row) == len(cells) || len(row) == len(cells)+1 && row[len(cells)] == "" && s.rest[0] != '"'
		if s.rest, s.line = s.rest[used:], line+breaks; !blank {
			return row, line, nil
		}
	}
	return cells, 0, io.EOF
}

// cut splits the first row of rest. It returns the bytes used, or -1 where the row may go on
// past the end of rest, and the line breaks inside quotes.
func (s *splitter) cut(cells []string) (row []string, used, breaks int, err error) {
	text, i, most := s.rest, 0, len(cells)+limit.Columns
	for ; ; i++ {
		for i < len(text) && (text[i] == ' ' || text[i] == '\t' && s.separator != '\t') {
			i++
		}
		start, value, quoted := i, "", i < len(text) && text[i] == '"'
		if quoted {
			if value, i = unquote(text, i); i < 0 && s.ended {
				return nil, 0, 0, errOpenQuote
			} else if i < 0 {
				return nil, -1, 0, nil
			}
			breaks += strings.Count(value, "\n")
		}
		closed := i
		for i < len(text) && !s.stops[text[i]] {
			i++
		}
		if i+1 >= len(text) && !s.ended {
			return nil, -1, 0, nil
		}
		if !quoted || cell.Trim(text[closed:i]) != "" {
			if quoted && strings.ContainsAny(value, "\r\n") {
				return nil, 0, 0, errOpenQuote
			}
			value = text[start:i]
		}
		if s.separator != ' ' || i > start {
			cells = append(cells, cell.Trim(value))
		}
		switch {
		case len(cells) > most:
			return nil, 0, 0, limit.Shape(0, limit.Columns+1)
		case i == len(text):
			return cells, i, breaks, nil
		case text[i] == '\r' && i+1 < len(text) && text[i+1] == '\n':
			return cells, i + 2, breaks, nil
		case text[i] == '\n' || text[i] == '\r':
			return cells, i + 1, breaks, nil
		}
	}
}

// unquote reads the quoted text that opens at i. It returns where that ends, or -1.
func unquote(text string, open int) (string, int) {
	for i, doubled := open+1, false; ; i, doubled = i+1, true {
		next := strings.IndexByte(text[i:], '"')
		if next < 0 {
			return "", -1
		}
		if i += next + 1; i == len(text) || text[i] != '"' {
			if doubled {
				return strings.ReplaceAll(text[open+1:i-1], `""`, `"`), i
			}
			return text[open+1 : i-1], i
		}
	}
}
