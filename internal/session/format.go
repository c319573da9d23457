package session

import (
	"encoding/json"
	"errors"
	"maps"
	"time"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
)

// version is that of the files that are written. The types below are the format, and nothing else.
const version = 1

type file struct {
	Version int `json:"version"`
	// Used is the time of the user's last key, and Folder is what relative names start from.
	Used      time.Time       `json:"used"`
	Folder    string          `json:"folder"`
	Untouched bool            `json:"untouched,omitempty"`
	Request   storedRequest   `json:"request"`
	View      View            `json:"view"`
	Tune      *storedTune     `json:"tune,omitempty"`
	Undo      []storedRequest `json:"undo,omitempty"`
	Pinned    int             `json:"pinned,omitempty"`
	Runs      []storedRun     `json:"runs"`
}

type storedRequest struct {
	Data    string           `json:"data"`
	Choices settings.Choices `json:"settings,omitempty"`
}

type storedTune struct {
	Base    storedRequest `json:"base"`
	Best    storedRequest `json:"best"`
	Trials  int           `json:"trials"`
	Running bool          `json:"running"`
}

type storedRun struct {
	Number int `json:"number"`
	storedRequest
	Stamps     Stamps             `json:"files,omitempty"`
	Headline   string             `json:"measure"`
	Validation *experiment.Figure `json:"validation,omitempty"`
	Error      *experiment.Figure `json:"test,omitempty"`
	Accuracy   *experiment.Figure `json:"accuracy,omitempty"`
	Coverage   *experiment.Figure `json:"coverage,omitempty"`
	// Changes holds the settings as used, where they differ from those of the run before.
	Changes settings.Choices `json:"resolved,omitempty"`
}

func known(f experiment.Figure) *experiment.Figure {
	if !f.Known() {
		return nil
	}
	return &f
}

func figure(stored *experiment.Figure) experiment.Figure {
	if stored == nil {
		return experiment.Undefined()
	}
	return *stored
}

func newFile(s State, used time.Time, folder string) file {
	f := file{Version: version, Used: used, Folder: folder, Untouched: s.Untouched, Request: storedRequest(s.Request), View: s.View, Pinned: s.Pinned}
	if t := s.Tune; t != nil {
		f.Tune = &storedTune{storedRequest(t.Base), storedRequest(t.Best), t.Trials, t.Running}
	}
	for _, q := range s.Undo {
		f.Undo = append(f.Undo, storedRequest(q))
	}
	var before settings.Choices
	for _, run := range s.Runs {
		r, changes := run.Summary, settings.Choices{}
		for key, value := range r.Used {
			if before[key] != value {
				changes[key] = value
			}
		}
		before = r.Used
		f.Runs = append(f.Runs, storedRun{run.Number, storedRequest(r.Request), run.Stamps, r.Headline,
			known(r.Validation), known(r.Error), known(r.Accuracy), known(r.Coverage), changes})
	}
	return f
}

// state spells the names of files so that they hold in the given folder.
func (f file) state(folder string) State {
	rename := func(name string) string {
		if folder == f.Folder {
			return name
		}
		return located(f.Folder, name)
	}
	request := func(q storedRequest) experiment.Request { return withFiles(experiment.Request(q), rename) }
	s := State{Request: request(f.Request), Pinned: f.Pinned, View: f.View, Untouched: f.Untouched}
	if t := f.Tune; t != nil {
		s.Tune = &Tune{request(t.Base), request(t.Best), t.Trials, t.Running}
	}
	for _, q := range f.Undo {
		s.Undo = append(s.Undo, request(q))
	}
	used := settings.Choices{}
	for _, r := range f.Runs {
		used = maps.Clone(used)
		maps.Copy(used, request(storedRequest{Choices: r.Changes}).Choices)
		stamps := Stamps{}
		for name, stamp := range r.Stamps {
			stamps[rename(name)] = stamp
		}
		s.Runs = append(s.Runs, Run{r.Number, experiment.Summary{
			Request: request(r.storedRequest), Headline: r.Headline, Used: used,
			Validation: figure(r.Validation), Error: figure(r.Error), Accuracy: figure(r.Accuracy), Coverage: figure(r.Coverage),
		}, stamps})
	}
	return s
}

var (
	errNewer   = errors.New("it is from a newer siglab")
	errDamaged = errors.New("it is damaged")
)

func decode(content []byte) (f file, err error) {
	var head struct{ Version int }
	if json.Unmarshal(content, &head) == nil && head.Version > version {
		return f, errNewer
	}
	err = json.Unmarshal(content, &f)
	last, pinned := 0, f.Pinned == 0
	for _, run := range f.Runs {
		if run.Number <= last || run.Data == "" {
			return f, errDamaged
		}
		last, pinned = run.Number, pinned || run.Number == f.Pinned
	}
	if err != nil || f.Version != version || f.Request.Data == "" || !pinned || min(f.View.Page, f.View.Channel) < 0 {
		return f, errDamaged
	}
	return f, nil
}
