// Package npy reads NumPy arrays of real numbers. Native float64 data is read straight into place.
package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"siglab/datasets/limit"
)

// Magic starts every .npy file.
const Magic = "\x93NUMPY"

const (
	maxHeader = 1 << 16
	// A block stays in the cache between its copy and its check for infinities.
	blockValues = 1 << 15
)

var (
	errHeader = errors.New("the .npy header is damaged; save the array again with numpy.save")
	errShort  = errors.New("the array is cut short: the file ends before all its values; save it again")
)

// Array is an array of one to three axes, with the last axis running fastest.
type Array struct {
	Shape  []int
	Values []float64
	// Infinite counts the infinities, which Values holds as NaN.
	Infinite int
}

type header struct {
	shape   []int
	fortran bool
	order   binary.ByteOrder
	kind    byte
	width   int
}

// Read reads one array. size is the file's length in bytes, or 0 where it is not known.
func Read(r io.Reader, size int64) (*Array, error) {
	h, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	total := 1
	for _, n := range h.shape {
		if n == 0 {
			return nil, fmt.Errorf("the array of shape %v is empty", h.shape)
		}
		total = min(total*min(n, limit.Values+1), limit.Values+1)
	}
	if err := limit.Shape(total, 1); err != nil {
		return nil, err
	}
	a := &Array{Shape: h.shape}
	if size > 0 {
		if int64(total*h.width) > size {
			return nil, errShort
		}
		a.Values = make([]float64, 0, total)
	}
	for done := 0; done < total; done = len(a.Values) {
		n := min(blockValues, total-done)
		a.Values = slices.Grow(a.Values, n)[:done+n]
		block := a.Values[done:]
		if err := h.fill(r, block); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, errShort
		} else if err != nil {
			return nil, err
		}
		for i, v := range block {
			if math.Abs(v) > math.MaxFloat64 {
				block[i] = math.NaN()
				a.Infinite++
			}
		}
	}
	if h.fortran {
		a.Values = rowMajor(a.Values, h.shape)
	}
	return a, nil
}

func readHeader(r io.Reader) (header, error) {
	var start [12]byte
	if _, err := io.ReadFull(r, start[:10]); err != nil || string(start[:6]) != Magic {
		return header{}, errHeader
	}
	if start[6] > 1 { // From version 2 on, the length has four bytes.
		if _, err := io.ReadFull(r, start[10:]); err != nil {
			return header{}, errHeader
		}
	}
	length := binary.LittleEndian.Uint32(start[8:])
	if length > maxHeader {
		return header{}, errHeader
	}
	text := make([]byte, length)
	if _, err := io.ReadFull(r, text); err != nil {
		return header{}, errHeader
	}
	field := func(key, value string) []string {
		return regexp.MustCompile(`['"]` + key + `['"]\s*:\s*` + value).FindStringSubmatch(string(text))
	}
	descr, order, shape := field("descr", `['"]?([^'",]*)`), field("fortran_order", `(True|False)`), field("shape", `\(([^)]*)\)`)
	if descr == nil || order == nil || shape == nil {
		return header{}, errHeader
	}
	h := header{fortran: order[1] == "True", order: binary.LittleEndian}
	code := strings.TrimLeft(descr[1], "<>|=")
	if !slices.Contains(strings.Fields("f2 f4 f8 i1 i2 i4 i8 u1 u2 u4 u8 b1"), code) {
		return h, fmt.Errorf("the array's type %.20q is not one of plain floats or integers; save array.astype(float)", descr[1])
	}
	h.kind, h.width = code[0], int(code[1]-'0')
	if descr[1][0] == '>' {
		h.order = binary.BigEndian
	}
	for axis := range strings.FieldsFuncSeq(shape[1], func(c rune) bool { return c == ',' || c == ' ' || c == 'L' }) {
		n, err := strconv.Atoi(axis)
		if err != nil || n < 0 {
			return h, errHeader
		}
		h.shape = append(h.shape, n)
	}
	if len(h.shape) < 1 || len(h.shape) > 3 {
		return h, fmt.Errorf("the array has %d axes; save it as cases × steps × channels, or steps × channels", len(h.shape))
	}
	return h, nil
}

// fill reads the raw values into the front of block and widens them in place, from the back.
func (h header) fill(r io.Reader, block []float64) error {
	raw := unsafe.Slice((*byte)(unsafe.Pointer(&block[0])), len(block)*h.width)
	if _, err := io.ReadFull(r, raw); err != nil {
		return err
	}
	if probe := []byte{1, 0}; h.order.Uint16(probe) != binary.NativeEndian.Uint16(probe) {
		for item := range slices.Chunk(raw, h.width) {
			slices.Reverse(item)
		}
	}
	switch string(h.kind) + strconv.Itoa(h.width) {
	case "f2":
		widen[uint16](block)
		for i, bits := range block {
			block[i] = half(uint16(bits))
		}
	case "f4":
		widen[float32](block)
	case "i1":
		widen[int8](block)
	case "i2":
		widen[int16](block)
	case "i4":
		widen[int32](block)
	case "i8":
		widen[int64](block)
	case "u1", "b1":
		widen[uint8](block)
	case "u2":
		widen[uint16](block)
	case "u4":
		widen[uint32](block)
	case "u8":
		widen[uint64](block)
	}
	return nil
}

func widen[T float32 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64](block []float64) {
	narrow := unsafe.Slice((*T)(unsafe.Pointer(&block[0])), len(block))
	for i := len(block) - 1; i >= 0; i-- {
		block[i] = float64(narrow[i])
	}
}

// half decodes IEEE 754 binary16.
func half(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(1)
	}
	return math.NaN()
}

// rowMajor reorders an array whose first axis runs fastest, a few rows at a time for the cache.
func rowMajor(values []float64, shape []int) []float64 {
	const tile = 16
	axes := append(slices.Clone(shape), 1, 1)
	a, b, c := axes[0], axes[1], axes[2]
	out := make([]float64, len(values))
	for from := 0; from < a; from += tile {
		for j := range b {
			for k := range c {
				for i := from; i < min(a, from+tile); i++ {
					out[(i*b+j)*c+k] = values[(k*b+j)*a+i]
				}
			}
		}
	}
	return out
}
