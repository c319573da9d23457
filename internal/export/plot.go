package export

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"siglab/datasets"
	"siglab/internal/experiment"
	"siglab/internal/export/figure"
)

// shown is a fit, with the forecast that goes with it.
type shown struct {
	*experiment.Result
	// forecast is nil unless the data is a series whose last rows can be continued.
	forecast *experiment.Forecast
	notes    []string
}

// show goes on without a forecast that cannot be made, since the scores still stand.
func show(ctx context.Context, engine *experiment.Engine, result *experiment.Result) (shown, error) {
	s := shown{Result: result}
	if result.Data.Kind == datasets.Series {
		if forecast, err := engine.Forecast(ctx, result); err != nil {
			s.notes = []string{fmt.Sprintf("There is no forecast: %v.", err)}
		} else {
			s.forecast, s.notes = forecast, slices.Clone(forecast.Notes)
		}
	}
	return s, ctx.Err()
}

// finding says in a sentence how the fit did against its best baseline.
func (s shown) finding() string {
	text := fmt.Sprintf("Held-out %s %s", s.Headline(), Digits(s.Test.Error))
	if !s.Test.Error.Known() {
		return "No test case has a known outcome, so there is no score."
	}
	if best, found := s.BestBaseline(); found {
		text += fmt.Sprintf(", against %s for the best baseline, %s: %s", Digits(best.Error), best.Kind, best.Verdict)
	}
	text += "."
	if s.Test.Accuracy.Known() {
		text += fmt.Sprintf(" Accuracy %s.", percent(s.Test.Accuracy))
	}
	if s.Test.Coverage.Known() {
		text += fmt.Sprintf(" The %s holds %s of the test values.", bandName(s.Result), percent(s.Test.Coverage))
	}
	return text
}

// subject names the data, and what is predicted where that is an expression.
func (s shown) subject() string {
	if s.Used.F != "" && s.Data.Kind != datasets.Labelled {
		return s.Data.Name + ": " + s.Used.F
	}
	return s.Data.Name
}

func plot(ctx context.Context, engine *experiment.Engine, result *experiment.Result, name string) (Content, error) {
	s, err := show(ctx, engine, result)
	if err != nil {
		return Content{}, err
	}
	sheet := figure.Sheet{Title: s.subject(), Lines: []string{s.finding(), Overview(result)}}
	if s.Data.Credit != "" {
		sheet.Lines[1] += " · data: " + s.Data.Credit
	}
	if s.Data.Kind == datasets.Series {
		sheet.Figures = slices.Concat(s.forecastFigures(), s.stretchFigures(), s.scoreFigures())
	} else {
		sheet.Figures = slices.Concat(s.caseFigures(), s.scoreFigures())
	}
	ending := strings.ToLower(filepath.Ext(name))
	if lacking := sheet.Lacking(); lacking != "" && ending != ".svg" {
		s.notes = append(s.notes, fmt.Sprintf("The plot's font has no letters for %.10q; an .svg file shows them.", lacking))
	}
	writers := map[string]func(io.Writer) error{".svg": sheet.WriteSVG, ".png": sheet.WritePNG, ".pdf": sheet.WritePDF}
	return Content{Write: writers[ending], Notes: s.notes}, nil
}
