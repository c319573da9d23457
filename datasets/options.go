package datasets

import "siglab/datasets/stamp"

// DateOrder says how to read a date such as 01/02/2024.
type DateOrder = stamp.Order

const (
	// AutoOrder leaves the order to the evidence of the whole column.
	AutoOrder = stamp.AnyOrder
	// DayFirst reads it as 1 February.
	DayFirst = stamp.DayFirst
	// MonthFirst reads it as 2 January.
	MonthFirst = stamp.MonthFirst
)

// Decimal says how to read a number such as 1,234 or 1.234.
type Decimal uint8

const (
	// AutoDecimal leaves the mark to the evidence of the column, and then of the file.
	AutoDecimal Decimal = iota
	// DecimalPoint takes commas as thousands separators.
	DecimalPoint
	// DecimalComma takes points as thousands separators.
	DecimalComma
)

// Options overrides the guesses of a reader. The zero value guesses everything.
type Options struct {
	Kind Kind
	Task Task
	// ID, Time, Label and ChannelColumn name columns, in any letter case. ID and Time may list
	// several, with commas. "none" switches a guess off.
	ID, Time, Label, ChannelColumn string
	// Ignore lists columns to leave out.
	Ignore []string
	// Keep lists columns that are channels whatever the guess. Unknown names are passed over.
	Keep []string
	// Missing is one more spelling of a missing value. "none" switches the guess of sentinels off.
	Missing   string
	DateOrder DateOrder
	// Decimal is the flag --decimal point|comma.
	Decimal         Decimal
	Encoding, Sheet string
}
