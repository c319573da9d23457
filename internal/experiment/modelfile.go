package experiment

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
	"siglab/sigcore/dense"
	"siglab/sigcore/design"
	"siglab/sigcore/path"
	"siglab/sigcore/regress"
)

// A model file is one line, "siglab-model VERSION sha256:HEX", and then the JSON that HEX sums.
// docs/formats.md describes it. What one release has written, every later one must read.
const (
	modelHeader   = "siglab-model %d sha256:%x\n"
	modelVersion  = 1
	maxModelBytes = 4 << 30
)

// Model is all that a prediction needs, from the names of the columns to the bands.
type Model struct {
	// Reading has the kind of the data, and how its file was read.
	Reading settings.Choices `json:"reading"`
	// Step is the step of a series, and Open its days and hours where it has closed ones.
	Step  string              `json:"step,omitempty"`
	Open  *datasets.OpenTimes `json:"open,omitempty"`
	Shape shape               `json:"shape"`
	// PairedY is true where Y came from a file of its own.
	PairedY bool           `json:"paired_y,omitempty"`
	Task    Task           `json:"task"`
	F       string         `json:"f,omitempty"`
	Outputs []string       `json:"outputs"`
	Members []storedMember `json:"members"`
	Band    *storedBand    `json:"band,omitempty"`
}

// estimator is the kind of a stored member.
type estimator string

const signatureRegression estimator = "signature-regression"

type storedMember struct {
	Estimator estimator        `json:"estimator"`
	Weight    float64          `json:"weight"`
	Settings  settings.Choices `json:"settings"`
	Scaling   scaling          `json:"scaling"`
	Outputs   outputScale      `json:"outputs"`
	Support   storedCases      `json:"support,omitempty"`
	Model     storedAffine     `json:"model"`
	// Expected and Limit are Υ and c_Λ, where predictions are stabilised.
	Expected *storedAffine `json:"expected,omitempty"`
	Limit    float64       `json:"limit,omitempty"`
}

type storedBand struct {
	Level float64 `json:"level"`
	// HalfWidths has an entry for each series or separate channel that has a band, by levelName.
	HalfWidths map[string][]float64 `json:"half_widths"`
	// Spread predicts the factor on the half-widths of an adaptive band.
	Spread *storedMember `json:"spread,omitempty"`
}

type storedAffine struct {
	Weights [][]float64 `json:"weights"`
	Offset  []float64   `json:"offset,omitempty"`
}

func storeAffine(m regress.Model) storedAffine {
	stored := storedAffine{Offset: m.Offset}
	for i := range m.Weights.Rows {
		stored.Weights = append(stored.Weights, m.Weights.Row(i))
	}
	return stored
}

func (a storedAffine) model() regress.Model {
	return regress.Model{Weights: dense.Over(slices.Concat(a.Weights...), len(a.Weights), len(a.Weights[0])), Offset: a.Offset}
}

// storedCases is the prepared paths that a kernel is taken against.
type storedCases []struct {
	Values []float64 `json:"values"`
	Times  []float64 `json:"times,omitempty"`
	Extra  []float64 `json:"extra,omitempty"`
}

func storeCases(cases design.Cases) storedCases {
	stored := make(storedCases, cases.Len())
	for i := range stored {
		p := cases.Case(i, nil)
		if stored[i].Values, stored[i].Times = p.Values, p.Times; cases.Extra.Cols > 0 {
			stored[i].Extra = cases.Extra.Row(i)
		}
	}
	return stored
}

func (stored storedCases) cases(channels int) design.Cases {
	paths, extra := make([]path.Path, len(stored)), []float64{}
	for i, c := range stored {
		paths[i], extra = path.Path{Values: c.Values, Times: c.Times, Channels: channels}, append(extra, c.Extra...)
	}
	return design.Cases{Batch: path.Whole(paths), Extra: dense.Over(extra, len(stored), len(extra)/max(1, len(stored)))}
}

var taskNames = [...]string{"path", "number", "event", "classes"}

// MarshalText spells the task in a file.
func (task Task) MarshalText() ([]byte, error) { return []byte(taskNames[task]), nil }

// UnmarshalText reads what MarshalText wrote.
func (task *Task) UnmarshalText(text []byte) error {
	at := slices.Index(taskNames[:], string(text))
	if at < 0 {
		return fmt.Errorf("unknown task %.40q", text)
	}
	*task = Task(at)
	return nil
}

// Write writes the model file.
func (model *Model) Write(w io.Writer) error {
	body, err := json.Marshal(model)
	if err != nil {
		return err
	}
	body = append(body, '\n')
	if _, err := fmt.Fprintf(w, modelHeader, modelVersion, sha256.Sum256(body)); err != nil {
		return err
	}
	_, err = w.Write(body)
	return err
}

// ReadModel reads a model file.
func ReadModel(name string) (*Model, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	model, err := decodeModel(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return model, nil
}

func decodeModel(r io.Reader) (*Model, error) {
	var version int
	var sum []byte
	head := make([]byte, 128)
	n, _ := io.ReadFull(r, head)
	line, start, _ := bytes.Cut(head[:n], []byte("\n"))
	switch fields, _ := fmt.Sscanf(string(line)+"\n", modelHeader, &version, &sum); {
	case fields == 0:
		return nil, errors.New("this is not a siglab model; write one with siglab fit --save")
	case version > modelVersion:
		return nil, fmt.Errorf("the model has format version %d, and this siglab reads up to %d; upgrade siglab", version, modelVersion)
	}
	body, err := io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(start), r), maxModelBytes))
	if err != nil {
		return nil, err
	}
	if actual := sha256.Sum256(body); !bytes.Equal(actual[:], sum) || version < 1 {
		return nil, errors.New("the checksum does not match: the file is truncated or was altered; save the model again")
	}
	model := &Model{}
	if err := json.Unmarshal(body, model); err != nil {
		return nil, fmt.Errorf("the model is malformed: %w", err)
	}
	return model, model.check()
}

func (model *Model) check() error {
	if len(model.Members) == 0 || len(model.Shape.Inputs) == 0 {
		return errors.New("the model is malformed: it has no members or no inputs")
	}
	for _, m := range model.Members {
		if m.Estimator != signatureRegression {
			return fmt.Errorf("the model has an estimator %.40q, which this siglab lacks; upgrade siglab", m.Estimator)
		}
		if _, err := m.Settings.Resolve(nil); err != nil || len(m.Model.Weights) == 0 {
			return fmt.Errorf("the model is malformed: it lacks weights, or has a bad setting (%v)", err)
		}
	}
	return nil
}
