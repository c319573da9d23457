package export

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"siglab/internal/experiment"
)

// Format is one kind of file that a fit can be written to. The flags and the screen both offer these.
type Format struct {
	Flag string
	// Help names the flag's value in backquotes.
	Help string
	// Extensions lists the endings that the name must have, where the ending picks the content.
	Extensions []string
	// Prepare does all the work that can fail, short of writing.
	Prepare func(ctx context.Context, engine *experiment.Engine, result *experiment.Result, name string) (Content, error)
}

// Content is a file that is ready to be written.
type Content struct {
	Write func(io.Writer) error
	Notes []string
}

// CheckName refuses a name with the wrong ending.
func (f *Format) CheckName(name string) error {
	if f.Extensions != nil && !slices.Contains(f.Extensions, strings.ToLower(filepath.Ext(name))) {
		return fmt.Errorf("%s must end in %s", name, strings.Join(f.Extensions, " or "))
	}
	if ending := strings.ToLower(filepath.Ext(name)); slices.Contains([]string{".xlsx", ".xls", ".parquet", ".npy", ".gz"}, ending) {
		return fmt.Errorf("siglab writes no %s file here; for a table, end the name in .csv", ending)
	}
	return nil
}

// Formats lists every kind of file.
var Formats = sync.OnceValue(func() []*Format {
	return []*Format{
		{Flag: "predictions", Help: "Write the test cases to a CSV `FILE`.", Prepare: predictions},
		{Flag: "forecast", Help: "Write the steps beyond the last row of a series to a CSV `FILE`.", Prepare: forecast},
		{Flag: "plot", Help: "Draw the predictions and their errors in a `FILE`: .svg, .png or .pdf.", Extensions: []string{".svg", ".png", ".pdf"}, Prepare: plot},
		{Flag: "report", Help: "Write the plots, scores, bounds and settings to one HTML `FILE`.", Prepare: Report},
		{Flag: "save", Help: "Refit on all rows, and save the `MODEL` for siglab predict.", Prepare: model},
		{Flag: "expected-signature", Help: "Write Algorithm I's Υ of each test case, by word, to a CSV `FILE`.", Prepare: expectedSignatures},
		{Flag: "save-settings", Help: "Write the chosen settings to a TOML `FILE`, for --settings.", Prepare: choices},
	}
})

func predictions(_ context.Context, _ *experiment.Engine, result *experiment.Result, _ string) (Content, error) {
	return Content{Write: func(w io.Writer) error { return Predictions(w, result.Predictions()) }}, nil
}

func forecast(ctx context.Context, engine *experiment.Engine, result *experiment.Result, _ string) (Content, error) {
	f, err := engine.Forecast(ctx, result)
	if err != nil {
		return Content{}, err
	}
	return Content{Write: func(w io.Writer) error { return Predictions(w, f.Predictions) }, Notes: f.Notes}, nil
}

func model(ctx context.Context, engine *experiment.Engine, result *experiment.Result, _ string) (Content, error) {
	m, err := engine.Model(ctx, result)
	return Content{Write: m.Write}, err
}

func expectedSignatures(ctx context.Context, engine *experiment.Engine, result *experiment.Result, _ string) (Content, error) {
	table, err := engine.ExpectedSignatures(ctx, result)
	return Content{Write: func(w io.Writer) error { return TableCSV(w, table) }}, err
}

func choices(_ context.Context, _ *experiment.Engine, result *experiment.Result, _ string) (Content, error) {
	return Content{Write: result.Request.Choices.WriteFile}, nil
}
