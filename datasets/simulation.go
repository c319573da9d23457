package datasets

// Simulation is a random process with its parameters.
type Simulation interface {
	// Draw gives n fresh records. Different streams are independent, and the dataset's own
	// records are stream 0. For a series, n counts the rows of its one record.
	Draw(stream uint64, n int) []Record
	// Law is the conditional law that answers q, or nil where it is not known.
	Law(q Question) Law
}

// WholePath is the Split of a question whose X and Y are both the whole path.
const WholePath = -1

// Question says what is observed of a record, and what is to be predicted.
type Question struct {
	// X is rows 0..Split of the Inputs, and Y is rows Split..Split+Horizon of the Targets.
	// With WholePath, both are all rows. Labelled data has only Inputs.
	Split, Horizon  int
	Inputs, Targets []int
}

// Law is the law of Y given X. Its methods may be called from many goroutines.
//
// Both write Y's steps 1..H (with WholePath, all its rows) by step and then by target. For labelled
// data, Mean writes the number, or the probability of each class in the sorted order of their names.
type Law interface {
	// Mean writes E[Y | X].
	Mean(r Record, dst []float64)
	// Noise is how many standard normal numbers one draw takes. It is 0 for labelled data.
	Noise() int
	// Sampler returns a function that turns such numbers into one draw of Y given X.
	Sampler(r Record) func(noise, dst []float64)
}
