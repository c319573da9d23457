// Package archive reads the text formats of the time series archives: .ts, for classification and
// regression, and .tsf, for forecasting. Both are @ lines and then one case a line.
package archive

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"siglab/datasets/cell"
	"siglab/datasets/limit"
	"siglab/datasets/stamp"
)

// Case is one line of data.
type Case struct {
	ID, Label string
	Line      int
	// Channels holds the values of each channel, and Times their stamps where the file has any.
	Channels, Times [][]float64
	// Start is the stamp of a .tsf series' first value.
	Start float64
}

// File is a whole file.
type File struct {
	Cases []Case
	// Forecasting is true for .tsf.
	Forecasting bool
	// Classes and Numbers say which labels a .ts file has.
	Classes, Numbers bool
	// Dates is true where the stamps are dates.
	Dates     bool
	Precision stamp.Precision
	UTC       bool
	// Step is a .tsf file's frequency as a span such as "10min", or empty.
	Step    string
	Horizon int
	Notes   []string
}

// Opens reports whether text is the start of one of the two formats.
func Opens(text []byte) bool {
	for line := range bytes.FieldsFuncSeq(text, func(c rune) bool { return c == '\n' || c == '\r' }) {
		if line = bytes.TrimSpace(line); bytes.HasPrefix(line, []byte("@")) {
			switch keyword, _ := directive(string(line)); keyword {
			case "@problemname", "@relation", "@attribute", "@classlabel", "@targetlabel", "@data":
				return true
			}
		}
	}
	return false
}

func directive(line string) (keyword string, arguments []string) {
	words := strings.Fields(line)
	return strings.ToLower(words[0]), words[1:]
}

type reader struct {
	File
	missing    string
	stamped    bool
	dimensions int
	classes    map[string]bool
	// attributes holds, for each field before a .tsf series' values, whether it is a date.
	attributes []bool
	values     int
	// stamps holds every stamp as written, in the order of the file.
	stamps []string
}

// Read reads either format. missing is one more spelling of a missing value.
func Read(ctx context.Context, r io.Reader, missing string, order stamp.Order) (*File, error) {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 0, 1<<16), limit.Line)
	lines.Split(anyLineEnd)
	p, inData, number := &reader{missing: missing}, false, 0
	for lines.Scan() {
		number++
		var err error
		switch line := cell.Trim(lines.Text()); {
		case line == "" || line[0] == '#' || line[0] == '%' || strings.HasPrefix(line, "```"):
		case inData:
			err = p.readCase(line, number)
		case line[0] != '@':
			err = fmt.Errorf("%.40q comes before the line @data", line)
		default:
			keyword, arguments := directive(line)
			inData, err = keyword == "@data", p.readDirective(keyword, arguments)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		} else if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, fmt.Errorf("line %d: %w", number+1, limit.ErrLine)
	} else if lines.Err() != nil {
		return nil, lines.Err()
	} else if len(p.Cases) == 0 {
		return nil, errors.New("it has no cases after a line @data")
	}
	return &p.File, p.readStamps(ctx, order)
}

func anyLineEnd(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexByte(data, '\n')
	if end < 0 {
		end = len(data)
	}
	if i := bytes.IndexByte(data[:max(0, end-1)], '\r'); i >= 0 {
		return i + 1, data[:i], nil
	}
	return bufio.ScanLines(data, atEOF)
}

func (p *reader) readDirective(keyword string, arguments []string) (err error) {
	first := strings.ToLower(strings.Join(arguments[:min(1, len(arguments))], ""))
	switch keyword {
	case "@timestamps":
		p.stamped = first == "true"
	case "@targetlabel":
		p.Numbers = first == "true"
	case "@classlabel":
		if p.Classes = first == "true"; len(arguments) > 1 {
			p.classes = map[string]bool{}
			for _, class := range arguments[1:] {
				p.classes[strings.ToLower(class)] = true
			}
		}
	case "@dimension", "@dimensions":
		p.dimensions, err = strconv.Atoi(first)
	case "@horizon":
		p.Horizon, err = strconv.Atoi(first)
	case "@attribute":
		if len(arguments) != 2 || !slices.Contains([]string{"string", "numeric", "date"}, strings.ToLower(arguments[1])) {
			return errors.New("@attribute needs a name and string, numeric or date; an ARFF file must be saved as .ts or CSV")
		}
		isDate := strings.EqualFold(arguments[1], "date") && !slices.Contains(p.attributes, true)
		p.Forecasting, p.attributes = true, append(p.attributes, isDate)
	case "@frequency":
		p.Forecasting = true
		p.Step, err = frequency(first)
		return err
	}
	if err != nil || p.Horizon < 0 || p.dimensions < 0 {
		return fmt.Errorf("%s needs a whole number, not %.40q", keyword, first)
	}
	return nil
}

// frequency turns a name such as half_hourly or 10_minutes into a span.
func frequency(name string) (string, error) {
	span, known := map[string]string{
		"secondly": "1s", "minutely": "1min", "half_hourly": "30min", "hourly": "1h", "daily": "1d",
		"weekly": "1w", "monthly": "1mo", "quarterly": "1q", "yearly": "1y",
	}[name]
	if number, unit, _ := strings.Cut(name, "_"); !known {
		n, err := strconv.Atoi(number)
		span = number + unit
		known = err == nil && n > 0 && n <= 1000 && slices.Contains(strings.Fields("second minute hour day week month year"), strings.TrimSuffix(unit, "s"))
	}
	if !known {
		return "", fmt.Errorf("the frequency %.40q is not known; write one such as hourly, daily, monthly or 10_minutes", name)
	}
	return span, nil
}

func (p *reader) readCase(line string, number int) error {
	c, fields := Case{Line: number}, splitFields(line)
	if p.Forecasting {
		if len(fields) != len(p.attributes)+1 {
			return fmt.Errorf("it has %d fields between colons, where the @attribute lines call for %d", len(fields), len(p.attributes)+1)
		}
		var names []string
		for i, isDate := range p.attributes {
			if isDate {
				p.stamps = append(p.stamps, strings.Clone(fields[i]))
			} else {
				names = append(names, cell.Clean(fields[i]))
			}
		}
		c.ID, fields = strings.Join(names, "/"), fields[len(p.attributes):]
	} else if p.Classes || p.Numbers {
		if len(fields) < 2 {
			return errors.New("it has no label after a colon; is the file cut short?")
		}
		c.Label, fields = cell.Clean(fields[len(fields)-1]), fields[:len(fields)-1]
		if c.Label == "?" {
			c.Label = ""
		} else if p.Classes && p.classes != nil && !p.classes[strings.ToLower(c.Label)] {
			return fmt.Errorf("the class %.40q is not among those of @classLabel", c.Label)
		}
	}
	if p.dimensions == 0 {
		p.dimensions = len(fields)
	}
	if len(fields) != p.dimensions {
		return fmt.Errorf("it has %d channels between colons, where the file has %d", len(fields), p.dimensions)
	}
	for _, text := range fields {
		values, err := p.readValues(text)
		if err != nil {
			return err
		}
		c.Channels, p.values = append(c.Channels, values), p.values+len(values)
	}
	p.Cases = append(p.Cases, c)
	return limit.Shape(p.values/len(fields), len(fields))
}

// splitFields cuts a line at the colons that are outside brackets.
func splitFields(line string) (fields []string) {
	if !strings.Contains(line, "(") {
		return strings.Split(line, ":")
	}
	start, inside := 0, false
	for i := range len(line) {
		if line[i] == ':' && !inside {
			fields, start = append(fields, line[start:i]), i+1
		}
		inside = line[i] == '(' || inside && line[i] != ')'
	}
	return append(fields, line[start:])
}

// readValues reads "1,2,3", or "(stamp,1),(stamp,2)".
func (p *reader) readValues(text string) ([]float64, error) {
	values := make([]float64, 0, strings.Count(text, ",")+1)
	for text = cell.Trim(text); text != ""; text = cell.Trim(text) {
		var item string
		if p.stamped && !p.Forecasting {
			pair, rest, closed := strings.Cut(text, ")")
			comma := strings.LastIndexByte(pair, ',')
			if !closed || comma < 0 || pair[0] != '(' {
				return nil, fmt.Errorf("%.40q is not a pair (time,value), as @timeStamps true calls for", text)
			}
			p.stamps = append(p.stamps, cell.Trim(pair[1:comma]))
			item, text = pair[comma+1:], strings.TrimPrefix(cell.Trim(rest), ",")
		} else {
			item, text, _ = strings.Cut(text, ",")
		}
		item = cell.Trim(item)
		v, form := cell.Number(item)
		if item == p.missing {
			v = math.NaN()
		} else if form&(cell.Text|cell.Signed) != 0 || strings.Contains(item, " ") {
			return nil, fmt.Errorf("%.40q is not a number; mend it, or give --missing if it stands for no value", item)
		}
		values = append(values, v)
	}
	return values, nil
}

// readStamps reads all stamps in one layout, and deals them out to the cases.
func (p *reader) readStamps(ctx context.Context, order stamp.Order) error {
	if len(p.stamps) == 0 {
		return nil
	}
	times, bad := make([]float64, len(p.stamps)), -1
	reason := "is not a time like the first"
	if _, form := cell.Number(p.stamps[0]); form.IsNumber() && !p.Forecasting {
		for i, text := range p.stamps {
			times[i], _ = cell.Number(text)
		}
	} else {
		c, err := stamp.Read(ctx, len(p.stamps), func(i int) string { return p.stamps[i] }, order)
		if failure, ok := errors.AsType[*stamp.CellError](err); ok {
			bad = failure.Row
			reason, _, _ = strings.Cut(failure.Reason, ", or name")
		} else if err != nil {
			return err
		}
		times, p.Dates, p.Precision, p.UTC, p.Notes = c.Times, true, c.Precision, c.UTC, c.Notes
	}
	if bad < 0 {
		bad = slices.IndexFunc(times, math.IsNaN)
	}
	used := 0
	for i := range p.Cases {
		c := &p.Cases[i]
		if p.Forecasting {
			c.Start, used = times[i], i+1
		} else {
			for _, values := range c.Channels {
				c.Times, used = append(c.Times, times[used:used+len(values)]), used+len(values)
			}
		}
		if bad >= 0 && bad < used {
			return fmt.Errorf("line %d: %.40q %s", c.Line, p.stamps[bad], reason)
		}
	}
	return nil
}
