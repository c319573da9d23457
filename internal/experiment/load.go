package experiment

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"siglab/datasets"
	"siglab/internal/experiment/settings"
)

// Builtins lists the simulators, and then the embedded data.
func Builtins() []datasets.Entry { return slices.Concat(datasets.Simulators(), datasets.Embedded()) }

func listed(entries []datasets.Entry, name string) bool {
	return slices.ContainsFunc(entries, func(e datasets.Entry) bool { return e.Name == name })
}

// Files lists the files that a request reads.
func (q Request) Files() []string {
	files := []string{q.Data, q.Choices[settings.Test], q.Choices[settings.YData], q.Choices[settings.ReadoutData]}
	return slices.DeleteFunc(files, func(name string) bool { return name == "" || name == "-" || listed(Builtins(), name) })
}

// ReadsStdin reports whether a request takes data from standard input.
func (q Request) ReadsStdin() bool { return q.Data == "-" || q.Choices[settings.Test] == "-" }

// Load reads the data of a request, as the file has it.
func (e *Engine) Load(ctx context.Context, q Request) (*datasets.Dataset, error) {
	return do(ctx, e, func(r *run) (*datasets.Dataset, error) {
		data, s, err := r.open(q)
		if err != nil {
			return nil, err
		}
		// A series that cannot be put on a grid can still be looked at.
		src, err := r.source(data, &s)
		if err != nil {
			src = &source{Dataset: new(*data.Dataset)}
			src.Notes = append(slices.Clip(src.Notes), "It cannot be fitted as it is: "+err.Error()+".")
		}
		return src.describe(data), nil
	})
}

// describe is the data as it was read, with the clock and the notes of the source made of it.
func (src *source) describe(data loaded) *datasets.Dataset {
	described := *data.Dataset
	described.Clock, described.Notes = src.Clock, src.Notes
	return &described
}

// loaded is a dataset, with its cache key.
type loaded struct {
	*datasets.Dataset
	key string
}

func (l loaded) Bytes() int64 { return 8 * int64(l.TotalRows()*(len(l.Channels)+1)) }

// open reads a request's data, and resolves its settings for that data.
func (r *run) open(q Request) (loaded, settings.Settings, error) {
	r.enter(reading)
	s, err := q.Choices.Resolve(nil)
	if err != nil {
		return loaded{}, s, err
	}
	switch {
	case s.Kind() != datasets.AutoKind || listed(Builtins(), q.Data):
	case s.SplitAt != settings.Auto || s.YData != "":
		s.Reading.Kind = datasets.Paths
	case s.Past != settings.Auto:
		s.Reading.Kind = datasets.Series
	}
	data, err := r.read(q.Data, &s)
	if err != nil {
		return loaded{}, s, err
	}
	s, err = q.Choices.Resolve(data.Dataset)
	return data, s, err
}

func (r *run) read(name string, s *settings.Settings) (loaded, error) {
	how := fmt.Sprintf("%#v", s.Reading)
	open := func() (*datasets.Dataset, error) { return datasets.ReadFile(r.ctx, name, s.Reading) }
	switch {
	case listed(datasets.Simulators(), name):
		how = fmt.Sprint(s.Seed, s.Cases, s.Params)
		open = func() (*datasets.Dataset, error) {
			d, err := datasets.Simulate(name, uint64(s.Seed), max(0, s.Cases), s.Params)
			if err != nil {
				return nil, settings.Usagef("%v", err)
			}
			return d, nil
		}
	case listed(datasets.Embedded(), name):
		open = func() (*datasets.Dataset, error) { return datasets.OpenEmbedded(name) }
	case name == "-" && r.stdin == nil:
		return loaded{}, errors.New("- is the data on standard input, and none was piped in")
	case name == "-":
		open = func() (*datasets.Dataset, error) {
			return datasets.Read(r.ctx, name, bytes.NewReader(r.stdin), s.Reading)
		}
	default:
		info, err := os.Stat(name)
		if errors.Is(err, fs.ErrNotExist) {
			return loaded{}, fmt.Errorf("%q: no such file, and no built-in dataset; siglab datasets lists those", name)
		} else if err != nil {
			return loaded{}, err
		} else if info.Mode().IsRegular() {
			// A pipe can be read only once, so it never counts as changed.
			how += fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		}
	}
	key := stageKey("file", name, how)
	data, err := cached(r, key, func() (loaded, error) {
		d, err := open()
		return loaded{d, key}, err
	})
	if err == nil && s.Kind() != datasets.AutoKind && data.Kind != s.Kind() {
		return loaded{}, settings.Usagef("%s is of kind %s, and the settings ask for %s; leave out --kind", name, data.Kind, s.Kind())
	}
	return data, err
}

// source is all the data that the cases of a fit are cut from.
type source struct {
	key string
	// Dataset has the records of the first file, and then those of the test file.
	// A series is regular, and runs on into the test file where that continues it.
	*datasets.Dataset
	// own counts the records of the first file.
	own int
	// testFrom has, for each of those that the test file continues, its last stamp before that.
	testFrom map[int]float64
	hasTest  bool
	// absent lists the channels that the test file lacks.
	absent []string
	// y holds Y where that is a file of its own.
	y *datasets.Dataset
}

// Bytes counts the values once more, although a source often shares them with its files.
func (src *source) Bytes() int64 { return loaded{Dataset: src.Dataset}.Bytes() }

func (r *run) source(data loaded, s *settings.Settings) (*source, error) {
	var test, y loaded
	var err error
	if s.Test != "" {
		if test, err = r.read(s.Test, s); err != nil {
			return nil, err
		}
	}
	if s.YData != "" && data.Kind == datasets.Paths {
		if y, err = r.read(s.YData, s); err != nil {
			return nil, err
		}
	}
	key := stageKey("source", data.key, test.key, y.key, s.Step.String())
	return cached(r, key, func() (*source, error) {
		src := &source{key: key, Dataset: data.Dataset, own: len(data.Records), y: y.Dataset}
		if test.Dataset != nil {
			if err := src.addTest(test.Dataset); err != nil {
				return nil, err
			}
		}
		if s.Reading.Missing != "none" && data.Simulation == nil {
			src.Dataset = datasets.WithoutWild(src.Dataset)
		}
		if src.Kind == datasets.Series {
			src.Dataset, err = datasets.Regular(src.Dataset, s.Step)
		}
		return src, err
	})
}
