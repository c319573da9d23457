// Package datasets reads files, runs simulators and holds the embedded data. All give a Dataset.
package datasets

// Kind says how a dataset is cut into cases.
type Kind uint8

const (
	// AutoKind leaves the kind to the reader. No Dataset has it.
	AutoKind Kind = iota
	// Paths are independent runs, each one case.
	Paths
	// Series are long records, cut into overlapping windows.
	Series
	// Labelled paths each carry a class or a number.
	Labelled
)

func (k Kind) String() string { return [...]string{"auto", "paths", "series", "labelled"}[k] }

// Task says what the labels of labelled paths are.
type Task uint8

const (
	// AutoTask leaves the task to the reader, and marks a Dataset without labels.
	AutoTask Task = iota
	// Classes are names.
	Classes
	// Numbers are values to regress on.
	Numbers
)

// Record is one path or one series.
type Record struct {
	ID string
	// Values holds the rows one after another, oldest first, one number for each channel.
	// NaN is a missing value. There are no infinities.
	Values []float64
	// Times holds a rising stamp for each row, in the units of the dataset's Clock.
	// Nil means 0, 1, 2 and so on.
	Times []float64
	// Label is the label as written, or empty where it is not known.
	Label string
	// Number is the label's value where the task is Numbers, or NaN where it is not known.
	Number float64
}

// Time is the stamp of a row.
func (r Record) Time(row int) float64 {
	if r.Times == nil {
		return float64(row)
	}
	return r.Times[row]
}

// Dataset is a list of records with the same channels. It is not changed once it is made.
type Dataset struct {
	// Name is the built-in name or the file's base name.
	Name string
	// Title says in a line what built-in data is, and Credit who published it.
	Title, Credit string
	Kind          Kind
	Task          Task
	Channels      []string
	Records       []Record
	Clock         Clock
	// Horizon is the forecast horizon that the file itself states, or 0.
	Horizon int
	// Notes lists each guess and repair that reading made, as a sentence.
	Notes []string
	// Table shows how a tabular file was read. It is nil for other data.
	Table *Table
	// Start holds the settings that built-in data opens with.
	Start []Start
	// Simulation is the process behind simulated data, or nil.
	Simulation Simulation
}

// Rows is the number of rows of a record.
func (d *Dataset) Rows(record int) int { return len(d.Records[record].Values) / len(d.Channels) }

// TotalRows is the number of rows over all records.
func (d *Dataset) TotalRows() int {
	total := 0
	for i := range d.Records {
		total += d.Rows(i)
	}
	return total
}

// Start is one starting setting, spelled as on the command line, without the dashes.
type Start struct{ Flag, Value string }

// Role is what a column of a table was taken for.
type Role uint8

const (
	// RoleChannel holds values.
	RoleChannel Role = iota
	// RoleTime holds the time, or a part of it.
	RoleTime
	// RoleID groups the rows into records.
	RoleID
	// RoleLabel holds each record's label.
	RoleLabel
	// RoleChannelName says which channel the row's one value belongs to.
	RoleChannelName
	// RoleIgnored is not used.
	RoleIgnored
)

func (r Role) String() string {
	return [...]string{"channel", "time", "id", "label", "channel name", "ignored"}[r]
}

// Column is one column of a table.
type Column struct {
	Name string
	Role Role
	// Why gives the reason for a role that was guessed.
	Why string
	// Missing counts the cells without a value.
	Missing int
}

// Table is the start of a tabular file, as it was read.
type Table struct {
	Columns []Column
	// Head holds the cells of the first rows, as written.
	Head [][]string
}
