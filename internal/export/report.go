package export

import (
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"siglab/datasets"
	"siglab/internal/experiment"
	"siglab/internal/export/figure"
)

//go:embed report.html
var reportTemplate string

// page is what the report's template fills in.
type page struct {
	*experiment.Result
	Subject, Overview, Finding, About, EventCounts, Command string
	Notes                                                   []string
	// BoundName is "guaranteed" or "nominal".
	BoundName string
	// CanMeasure is set where --actual would add figures to the budget.
	CanMeasure bool

	ForecastPlots, TestPlots, ScorePlots, BudgetPlots []figure.Figure

	PartTable, ForecastTable, ScoreTable, SeriesTable, BacktestTable, ClassTable, BudgetTable, PlanTable table
	SettingTables                                                                                        []table
}

// Report prepares one self-contained HTML page of a fit.
func Report(ctx context.Context, engine *experiment.Engine, result *experiment.Result, _ string) (Content, error) {
	s, err := show(ctx, engine, result)
	if err != nil {
		return Content{}, err
	}
	p := page{
		Result: result, Subject: s.subject(), Overview: Overview(result), Finding: s.finding(), About: about(result.Data),
		EventCounts: EventCounts(result), Command: result.Request.Command("report"),
		Notes: slices.Concat(result.Data.Notes, result.Notes, s.notes), BoundName: s.budgetKinds()[0],
		CanMeasure:    result.Data.Simulation != nil && !result.Used.Actual,
		ForecastPlots: s.forecastFigures(), TestPlots: s.caseFigures(), ScorePlots: s.scoreFigures(), BudgetPlots: s.budgetFigures(),
		PartTable: s.partTable(), ForecastTable: s.forecastTable(), ScoreTable: s.scoreTable(), SeriesTable: s.seriesTable(),
		BacktestTable: s.backtestTable(), ClassTable: s.classTable(), BudgetTable: s.budgetTable(), PlanTable: s.planTable(),
		SettingTables: s.settingTables(),
	}
	if result.Data.Kind == datasets.Series {
		p.TestPlots = append(s.stretchFigures(), p.TestPlots...)
	}
	// A sheet escapes its own text.
	inline := func(f figure.Figure) template.HTML {
		return template.HTML(figure.Sheet{Figures: []figure.Figure{f}}.SVG())
	}
	var html strings.Builder
	err = template.Must(template.New("report").Funcs(template.FuncMap{"svg": inline}).Parse(reportTemplate)).Execute(&html, p)
	return Content{Notes: s.notes, Write: func(w io.Writer) error {
		_, err := io.WriteString(w, figure.Printable(html.String()))
		return err
	}}, err
}

// about says how much data there is, and names its first channels.
func about(d *datasets.Dataset) string {
	const mostNames = 20
	records := counted(len(d.Records), "path")
	switch d.Kind {
	case datasets.Series:
		records = fmt.Sprintf("%d series", len(d.Records))
	case datasets.Labelled:
		records = counted(len(d.Records), "labelled path")
	}
	names := strings.Join(d.Channels[:min(mostNames, len(d.Channels))], ", ")
	if len(d.Channels) > mostNames {
		names += fmt.Sprintf(" and %d more", len(d.Channels)-mostNames)
	}
	return fmt.Sprintf("%s in %s, with %s: %s.", counted(d.TotalRows(), "row"), records, counted(len(d.Channels), "channel"), names)
}
