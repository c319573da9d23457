package export

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"siglab/datasets"
	"siglab/internal/experiment"
	"siglab/internal/export/figure"
)

// A figure shows at most so many series or channels, and so many channels of one case.
const mostPanels, mostCaseChannels = 8, 3

func (s shown) timeAxis() figure.Axis {
	switch clock := s.Data.Clock; {
	case clock.UTC:
		return figure.Axis{Scale: figure.Dates, Name: "UTC"}
	case clock.Dates:
		return figure.Axis{Scale: figure.Dates}
	}
	return figure.Axis{Name: "time"}
}

func (s shown) tracePanel(title string, t experiment.Trace) figure.Panel {
	p := figure.Panel{Title: title, X: s.timeAxis(), Y: figure.Axis{Name: t.Name}}
	if title == t.Name {
		p.Y.Name = ""
	}
	realised := figure.Realised
	if s.Task == experiment.EventTask {
		p.Y, realised = figure.Axis{Name: "probability", Scale: figure.Shares}, figure.Outcomes
	}
	for _, l := range []figure.Layer{
		{Name: bandName(s.Result), Style: figure.Band, X: t.Times, Y: t.Lower, Upper: t.Upper},
		{Name: "past", Style: figure.Past, X: t.PastTimes, Y: t.Past},
		{Name: "predicted", Style: figure.Predicted, X: t.Times, Y: t.Predicted},
		{Name: "realised", Style: realised, X: t.Times, Y: t.Realised},
		{Name: "best possible prediction", Style: figure.Truth, X: t.Times, Y: t.Truth},
	} {
		if l.Y != nil {
			p.Layers = append(p.Layers, l)
		}
	}
	return p
}

// grid lays out the first few of total panels.
func grid(title string, panels []figure.Panel, total int) []figure.Figure {
	f := figure.Figure{Title: title, Panels: panels[:min(len(panels), mostPanels)], Columns: 1, Height: 200}
	switch {
	case total == 0:
		return nil
	case total > 3:
		f.Columns, f.Height = 2, 135
	case total > 1:
		f.Height = 150
	}
	if total > mostPanels {
		f.Title += fmt.Sprintf(": the first %d of %d", mostPanels, total)
	}
	return []figure.Figure{f}
}

// channels is how many outputs one case has.
func (s shown) channels() int { return len(s.Predictions().Values(0, nil)) / s.Steps }

// trackTitle tells a track from the others, where there are others.
func trackTitle(tracks []experiment.Track, i int) string {
	if len(tracks) == 1 {
		return ""
	}
	return tracks[i].Name
}

// forecastFigures continues each series beyond its last row.
func (s shown) forecastFigures() []figure.Figure {
	if s.forecast == nil || s.Task != experiment.PathTask {
		return nil
	}
	var panels []figure.Panel
	tracks, channels := s.forecast.Tracks(), s.channels()
	for i := 0; i < len(tracks) && len(panels) < mostPanels; i++ {
		for _, t := range s.forecast.Case(tracks[i].First).Traces[:channels] {
			panels = append(panels, s.tracePanel(trackTitle(tracks, i), t))
		}
	}
	return grid("Forecast beyond the last row", panels, len(tracks)*channels)
}

// stretchFigures follows each series through its test rows, as predicted at the full horizon.
// The forecast of a number or an event is one more point of that line.
func (s shown) stretchFigures() []figure.Figure {
	var panels []figure.Panel
	tracks := s.Predictions().Tracks()
	for i := 0; i < len(tracks) && len(panels) < mostPanels; i++ {
		for _, t := range s.Stretch(tracks[i].First, s.Steps) {
			p := s.tracePanel(trackTitle(tracks, i), s.broken(t))
			p.Layers = append(p.Layers, s.forecastPoint(tracks[i].Name)...)
			panels = append(panels, p)
		}
	}
	title := "The test rows, each dated at the end of its horizon"
	if s.Task == experiment.PathTask {
		title = "The test rows, each predicted " + counted(s.Steps, "step") + " ahead"
	}
	return grid(title, panels, len(tracks)*s.channels())
}

// broken puts a gap in a stretch wherever windows were left out, so that no line bridges them.
func (s shown) broken(t experiment.Trace) experiment.Trace {
	var gaps []int
	for i := 1; i < len(t.Times); i++ {
		if !s.Data.Clock.Adjacent(t.Times[i-1], t.Times[i]) {
			gaps = append(gaps, i)
		}
	}
	for _, line := range []*[]float64{&t.Times, &t.Realised, &t.Predicted, &t.Lower, &t.Upper, &t.Truth} {
		if *line == nil {
			continue
		}
		values, from := make([]float64, 0, len(*line)+len(gaps)), 0
		for _, gap := range gaps {
			values, from = append(append(values, (*line)[from:gap]...), math.NaN()), gap
		}
		*line = append(values, (*line)[from:]...)
	}
	return t
}

func (s shown) forecastPoint(track string) []figure.Layer {
	if s.forecast == nil || s.Task == experiment.PathTask {
		return nil
	}
	tracks := s.forecast.Tracks()
	at := slices.IndexFunc(tracks, func(t experiment.Track) bool { return t.Name == track })
	if at < 0 {
		return nil
	}
	v := s.forecast.Values(tracks[at].First, nil)[0]
	labels := []string{precise(v.Predicted, v)}
	if len(tracks) > 3 {
		labels = nil // Small panels have no room for it.
	} else if s.Task == experiment.EventTask {
		labels[0] = percent(v.Predicted)
	}
	return []figure.Layer{
		{Style: figure.Band, X: plain(v.Time), Y: plain(v.Lower), Upper: plain(v.Upper)},
		{Name: "forecast beyond the last row", Style: figure.Mark + 3, X: plain(v.Time), Y: plain(v.Predicted), Labels: labels},
	}
}

// caseFigures sets the best, the median and the worst test case side by side, a row a channel.
func (s shown) caseFigures() []figure.Figure {
	if s.Task != experiment.PathTask {
		return nil
	}
	best, median, worst := s.Extremes()
	cases, rows := []int{best, median, worst}, s.channels()
	if traces := s.Case(best).Traces; traces[0].Past == nil {
		// The target has no past of its own, so the inputs show what it was predicted from.
		rows = len(traces)
	}
	f := figure.Figure{Title: "Three test cases, by their error", Columns: len(cases), Height: 180}
	if rows > mostCaseChannels {
		f.Title += fmt.Sprintf(": the first %d of %d channels", mostCaseChannels, rows)
	}
	for row := range min(rows, mostCaseChannels) {
		for i, c := range cases {
			title := ""
			if row == 0 {
				title = [...]string{"best", "median", "worst"}[i] + ": " + s.caseName(c)
			}
			f.Panels = append(f.Panels, s.tracePanel(title, s.Case(c).Traces[row]))
		}
	}
	return []figure.Figure{f}
}

// caseName is a path's id, or a window's series and last observed time.
func (s shown) caseName(i int) string {
	id := s.Predictions().ID(i)
	if s.Data.Kind != datasets.Series {
		return id
	}
	tracks := s.Predictions().Tracks()
	track := slices.IndexFunc(tracks, func(t experiment.Track) bool { return i < t.First+t.Cases })
	return trackTitle(tracks, track) + " after " + id[strings.LastIndex(id, "@")+1:]
}

func plain(figures ...experiment.Figure) []float64 {
	values := make([]float64, len(figures))
	for i, f := range figures {
		values[i] = float64(f)
	}
	return values
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
