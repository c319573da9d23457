package experiment

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
	"siglab/sigcore/dense"
	"siglab/sigcore/design"
	"siglab/sigcore/path"
	"siglab/sigcore/signature"
)

// Table is a matrix with a row for each path.
type Table struct {
	IDs []string
	// Columns names the columns. There may be millions, so they are named only when asked for.
	Columns func() []string
	Values  dense.Matrix

	// These describe a table of signatures or kernels.
	Data    *datasets.Dataset
	Used    settings.Settings
	Seconds Seconds
}

// Measure is what is taken of whole paths.
type Measure uint8

// The measures.
const (
	Signatures Measure = iota
	LogSignatures
	Gram
)

// unprepared takes paths as they stand.
func unprepared() settings.Choices {
	return settings.Choices{
		settings.Scale: "raw", settings.AnchorKey: "none", settings.Augment: "none", settings.Norm: "none",
		settings.Windows: "global", settings.Lags: "0", settings.AlgorithmKey: "2", settings.M: "auto",
	}
}

// Measure takes the signature of each whole path, or the kernel of each pair.
// It prepares nothing that the request does not ask for.
func (e *Engine) Measure(ctx context.Context, q Request, what Measure) (*Table, error) {
	return do(ctx, e, func(r *run) (*Table, error) {
		if !q.Choices.Has(settings.PresetKey) {
			q.Choices = unprepared().Under(q.Choices)
		}
		data, s, err := r.open(q)
		if err != nil {
			return nil, err
		}
		p, err := r.wholePaths(data, &s)
		if err != nil {
			return nil, err
		}
		table := &Table{Data: data.Dataset}
		if what == Gram {
			err = r.gram(table, p, &s)
		} else {
			err = r.signatures(table, p, &s, what == LogSignatures)
		}
		r.enter(reading)
		for _, record := range data.Records {
			table.IDs = append(table.IDs, record.ID)
		}
		table.Used, table.Seconds = s, r.seconds
		return table, err
	})
}

// wholePaths fills the gaps of every record, which counts as reading, and prepares it.
func (r *run) wholePaths(data loaded, s *settings.Settings) (*prepared, error) {
	if s.Reshapes() {
		return nil, settings.Usagef("--lift patterns, --delays and --points are for fitting; use --lift rbf or none here")
	}
	inputs, err := named(settings.Inputs, s.Inputs, data.Dataset)
	if err != nil {
		return nil, err
	}
	if inputs == nil {
		inputs = data.Channels
	}
	c := &cases{key: stageKey("whole", data.key, fmt.Sprintf("%q", inputs)), source: &source{Dataset: data.Dataset}, shape: shape{Kind: datasets.Paths, Inputs: inputs}}
	for i, flaw := range c.fillPaths(toPredict) {
		if flaw != sound {
			return nil, fmt.Errorf("%s: the path %q has a channel without any value", data.Name, data.Records[i].ID)
		}
		c.addPath(i)
	}
	c.train, c.scored, s.KeepAnchor = len(c.x), len(c.x), settings.Off
	resolveFeatures(c, s)
	return r.prepare(c, s, nil)
}

func (r *run) signatures(table *Table, p *prepared, s *settings.Settings, log bool) (err error) {
	recipe, names := xRecipe(s), p.cases.shape.Inputs
	if recipe.Depth == path.Untruncated || s.Lift == settings.RBF {
		return settings.Usagef("with --x-depth inf or --lift rbf a signature has infinitely many terms; use siglab gram, or a finite --x-depth")
	}
	if log && (recipe.Windows.Count() > 1 || recipe.Lags > 0 || recipe.Norm.Kind == path.Level || recipe.Weights.Factorial) {
		return settings.Usagef("--log needs a true signature, so it takes no --windows, --lags, --norm level or factorial weights")
	}
	table.Columns = func() []string { return columnNames(names, recipe) }
	if table.Values, err = design.Features(r.ctx, p.x, recipe, float64(s.Memory)); err != nil || !log {
		return sizeAdvice(err, "path", settings.M, s)
	}
	letters, full := augmentedNames(names, recipe.Augment), table.Values
	logarithm := signature.NewLog(len(letters), recipe.Depth)
	table.Values = dense.New(full.Rows, logarithm.Width())
	inChunks(full.Rows, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			logarithm.Apply(full.Row(i), table.Values.Row(i))
		}
	})
	table.Columns = func() (brackets []string) {
		for _, word := range signature.LyndonWords(len(letters), recipe.Depth) {
			brackets = append(brackets, signature.Bracket(word, letters))
		}
		return brackets
	}
	if slices.ContainsFunc(table.Values.Data, func(value float64) bool { return value-value != 0 }) {
		return errors.New("the log-signature overflows; use --scale auto")
	}
	return nil
}

func (r *run) gram(table *Table, p *prepared, s *settings.Settings) (err error) {
	table.Columns = func() []string { return table.IDs }
	r.enter(summing)
	table.Values, err = design.Gram(r.ctx, p.x, xRecipe(s), float64(s.Memory))
	if tooLarge, ok := errors.AsType[*design.TooLargeError](err); ok {
		return fmt.Errorf("the kernel of %d paths needs %v of memory, and --memory is %v.\n%.0f paths would fit; or raise --memory",
			p.x.Len(), settings.Bytes(tooLarge.Bytes), s.Memory, math.Floor(math.Sqrt(float64(s.Memory)/8)))
	}
	return err
}
