package experiment

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"siglab/internal/experiment/settings"
	"siglab/sigcore/dense"
	"siglab/sigcore/design"
	"siglab/sigcore/path"
	"siglab/sigcore/readout"
	"siglab/sigcore/regress"
	"siglab/sigcore/signature"
)

// Spectrum is the eigenvalues of a fit, and its error against rank.
func (e *Engine) Spectrum(ctx context.Context, result *Result) (*Spectrum, error) {
	return do(ctx, e, func(r *run) (*Spectrum, error) {
		m := result.lead()
		sigma, err := m.problem.Spectrum(r.ctx)
		if err != nil {
			return nil, err
		}
		rank := 0.0
		for _, gain := range (regress.Filter{Kind: regress.Pseudoinverse}).Gains(sigma) {
			rank += math.Round(gain)
		}
		margin := math.Sqrt(rank / float64(result.Cases.Train))
		spectrum := &Spectrum{Values: sigma, Gain: m.filter.Gains(sigma), Low: (1 - margin) * (1 - margin), High: (1 + margin) * (1 + margin)}
		ranked := *m
		ranked.used.Filter = regress.Rank
		if err := r.pose(&ranked); err != nil {
			return nil, err
		}
		filters := regress.RankGrid(int(rank))
		for _, filter := range filters {
			spectrum.Ranks = append(spectrum.Ranks, filter.Rank)
		}
		validation, err := r.validation(ensemble{[]*member{m}, []float64{1}})
		if err == nil {
			spectrum.Errors, err = r.errorsAlong(m, ranked.problem, filters, validation)
		}
		return spectrum, err
	})
}

// augmentedNames names the channels of a window after augmenting.
func augmentedNames(channels []string, augment path.Augment) []string {
	names := append([]string{}, channels...)
	for _, change := range []struct {
		augment path.Augment
		format  string
	}{{path.Diff, "d(%s)"}, {path.LeadLag, "lag(%s)"}} {
		if augment.Has(change.augment) {
			for _, name := range names {
				names = append(names, fmt.Sprintf(change.format, name))
			}
		}
	}
	if augment.Has(path.Time) {
		names = append([]string{"t"}, names...)
	}
	return names
}

// abbreviated cuts names to the fewest letters, from four up, that keep them apart. A word repeats
// them, and would not fit on the screen.
func abbreviated(names []string) []string {
	for letters := 4; letters < 12; letters++ {
		short := make([]string, len(names))
		for i, name := range names {
			if short[i] = name; utf8.RuneCountInString(name) > letters+1 {
				short[i] = string([]rune(name)[:letters])
			}
		}
		if len(slices.Compact(slices.Sorted(slices.Values(short)))) == len(names) {
			return short
		}
	}
	return names
}

// wordTerms names the features of a recipe, in their order.
func wordTerms(channels []string, recipe path.Recipe) []WordTerm {
	names := augmentedNames(channels, recipe.Augment)
	terms, perWindow := []WordTerm{}, int(path.Terms(len(names), recipe.Depth))
	for j := range perWindow {
		var letters []string
		for _, letter := range signature.Word(len(names), j) {
			letters = append(letters, names[letter])
		}
		terms = append(terms, WordTerm{Word: strings.Join(letters, " "), Level: len(letters), Contribution: Undefined()})
	}
	terms[0].Word = "1"
	for window := 1; window < recipe.Windows.Count(); window++ {
		for _, term := range terms[:perWindow] {
			term.Window = window
			terms = append(terms, term)
		}
	}
	return append(terms, lagTerms(channels, recipe.Lags)...)
}

func lagTerms(channels []string, lags int) (terms []WordTerm) {
	for back := lags - 1; back >= 0; back-- {
		for _, name := range channels {
			terms = append(terms, WordTerm{Word: fmt.Sprintf("%s[%d]", name, -back), Window: -1, Contribution: Undefined()})
		}
	}
	return terms
}

// columnNames names the features of a recipe for the header of a table.
func columnNames(channels []string, recipe path.Recipe) []string {
	var names []string
	for _, term := range wordTerms(channels, recipe) {
		if recipe.Windows.Count() > 1 && term.Window >= 0 {
			term.Word = fmt.Sprintf("w%d:%s", term.Window+1, term.Word)
		}
		names = append(names, term.Word)
	}
	return names
}

// channelsOf names the inputs and targets of case i.
func (c *cases) channelsOf(i int) (inputs, targets []string) {
	if c.shape.Separate {
		own := c.shape.Targets[c.track(i).target:][:1]
		return own, own
	}
	return c.shape.Inputs, c.shape.Targets
}

const (
	// shownTerms is the most terms of a kernel's signature that are shown.
	shownTerms = 2000
	// meanSample is how many training cases give the features' mean, for a term's contribution.
	meanSample = 512
)

// Explain gives the signature of a test case, and the part that each term has in its prediction.
func (e *Engine) Explain(ctx context.Context, result *Result, testCase int) (*Explanation, error) {
	return do(ctx, e, func(r *run) (*Explanation, error) {
		m, c := result.lead(), result.cases()
		at, past, recipe := c.scored+testCase, m.targets.prepared.past(&m.used), m.design.Map.Recipe
		if m.design.Plan.Kernel {
			for recipe.Depth, recipe.Bandwidth = 4, 0; recipe.Depth > 1 && recipe.Features(past.Channels) > shownTerms; {
				recipe.Depth--
			}
		}
		inputs, _ := c.channelsOf(at)
		inputs = abbreviated(inputs)
		x := &Explanation{Terms: wordTerms(reshapedNames(inputs, &m.used), recipe)}
		x.Terms = append(x.Terms, lagTerms(inputs, m.used.Lags-recipe.Lags)...)
		for channel := 0; m.used.KeepAnchor == settings.On && channel < len(inputs); channel++ {
			x.Terms = append(x.Terms, WordTerm{Word: "anchor of " + inputs[channel], Window: -1, Contribution: Undefined()})
		}
		plain := recipe
		plain.Norm = path.Norm{}
		after, err := design.Map{Recipe: recipe}.Matrix(r.ctx, past.Slice(at, at+1))
		if err != nil {
			return nil, err
		}
		before, err := design.Map{Recipe: plain}.Matrix(r.ctx, past.Slice(at, at+1))
		if err != nil {
			return nil, err
		}
		x.Before, x.After = levelNorms(before.Data, recipe, past.Channels), levelNorms(after.Data, recipe, past.Channels)
		steps := past.Raw(at).Len() - 1
		for window := range recipe.Windows.Count() {
			first, last := recipe.Windows.Cut(window, steps)
			x.Windows = append(x.Windows, fmt.Sprintf("points %d to %d", first, last))
		}
		for j, value := range after.Data {
			x.Terms[j].Value = value
		}
		if !m.design.Plan.Kernel {
			err = r.contributions(m, x)
		}
		if err == nil && m.outer != nil {
			x.Expected, err = r.expectedTerms(m, testCase)
		}
		return x, err
	})
}

// levelNorms has the norm of each level of each window's own signature, before the windows are joined.
func levelNorms(features []float64, recipe path.Recipe, channels int) [][]float64 {
	norms := make([][]float64, recipe.Windows.Count())
	readout.EachLevel(features, recipe, channels, func(window, _ int, terms []float64) {
		norms[window] = append(norms[window], math.Sqrt(dense.Dot(terms, terms)*float64(len(norms))))
	})
	return norms
}

func (r *run) contributions(m *member, x *Explanation) error {
	sample := make([]int, min(meanSample, m.cases().train))
	for i := range sample {
		sample[i] = evenPick(i, len(sample), m.cases().train)
	}
	features, err := m.design.Map.Matrix(r.ctx, m.targets.prepared.past(&m.used).Pick(sample))
	if err != nil {
		return err
	}
	mean, weights := make([]float64, features.Cols), m.design.OverMap(m.model).Weights
	for i := range features.Rows {
		dense.Axpy(1/float64(features.Rows), features.Row(i), mean)
	}
	for j := range x.Terms {
		_, squares := sumsAbout(weights.Data[j:], weights.Stride, 0)
		x.Terms[j].Contribution = Figure(math.Abs(x.Terms[j].Value-mean[j]) * math.Sqrt(squares/float64(weights.Rows)))
	}
	return nil
}

func (r *run) expectedTerms(m *member, testCase int) ([]ExpectedTerm, error) {
	upsilon, err := r.expectedSignature(m)
	if err != nil {
		return nil, err
	}
	expected, err := upsilon.Predict(r.ctx, m.design.Rest.Slice(testCase, testCase+1))
	if err != nil {
		return nil, err
	}
	at, recipe := m.cases().scored+testCase, yRecipe(&m.used)
	rows, err := recipe.Signatures(r.ctx, m.targets.prepared.y.Slice(at, at+1))
	if err != nil {
		return nil, err
	}
	realised, err := rows.Matrix(r.ctx)
	if err != nil {
		return nil, err
	}
	_, targets := m.cases().channelsOf(at)
	targets = abbreviated(targets)
	var terms []ExpectedTerm
	names := columnNames(targets, recipe.Recipe)
	for j, term := range wordTerms(targets, recipe.Recipe) {
		terms = append(terms, ExpectedTerm{names[j], term.Level, Figure(expected.Data[j]), Figure(realised.Data[j])})
	}
	return terms, nil
}

// ExpectedSignatures is Υ of each test case.
func (e *Engine) ExpectedSignatures(ctx context.Context, result *Result) (*Table, error) {
	return do(ctx, e, func(r *run) (*Table, error) {
		m, c := result.lead(), result.cases()
		if m.outer == nil {
			return nil, settings.Usagef("--expected-signature needs --algorithm 1, which estimates it")
		}
		upsilon, err := r.expectedSignature(m)
		if err != nil {
			return nil, err
		}
		targets := c.shape.caseTargets()
		table := &Table{Columns: func() []string { return columnNames(targets, yRecipe(&m.used).Recipe) }}
		for i := c.scored; i < len(c.x); i++ {
			if table.IDs = append(table.IDs, c.id(i)); len(targets) < len(c.shape.Targets) {
				table.IDs[i-c.scored] += " " + c.shape.Targets[c.track(i).target]
			}
		}
		table.Values, err = upsilon.Predict(r.ctx, m.design.Rest)
		return table, err
	})
}
