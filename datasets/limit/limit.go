// Package limit states how large a file may be. Every reader refuses what is past these figures.
package limit

import "fmt"

const (
	// Bytes bounds a file, and what a compressed file unpacks to.
	Bytes = 4 << 30
	// Line bounds one line of text, in bytes.
	Line = 32 << 20
	// Columns bounds the columns of a table and the channels of a dataset.
	Columns = 100_000
	// Values bounds rows times columns.
	Values = 500_000_000

	// Real data packs by 3 to 30 times, so a far higher ratio gives a runaway file away early.
	ratio, ratioFrom = 200, 16 << 20
)

// ErrLine is the refusal of a line longer than Line.
var ErrLine = fmt.Errorf("the line is longer than the limit of %d MiB; is this a table of text?", Line>>20)

// Size refuses a file of more than Bytes.
func Size(bytes int64) error {
	if bytes > Bytes {
		return fmt.Errorf("it is larger than the limit of %d GiB; split it or keep fewer columns", Bytes>>30)
	}
	return nil
}

// Unpacked refuses compressed data that grows too far.
func Unpacked(packed, unpacked int64) error {
	if unpacked > ratioFrom && unpacked/ratio > packed {
		return fmt.Errorf("it unpacks to more than the limit of %d times its size; save it uncompressed", ratio)
	}
	return Size(unpacked)
}

// Shape refuses a table of too many columns or values.
func Shape(rows, columns int) error {
	if columns > Columns {
		return fmt.Errorf("it has more than the limit of %d columns", Columns)
	}
	if columns > 0 && rows > Values/columns {
		return fmt.Errorf("it has more than the limit of %d million values; split it or keep fewer columns", Values/1_000_000)
	}
	return nil
}
