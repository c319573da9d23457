package session

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
	"siglab/internal/export"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newStore(t testing.TB) Store {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	return Open()
}

func put(t *testing.T, folder, name, content string) string {
	t.Helper()
	name = filepath.Join(folder, name)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

// withRuns is a session of fits that differ in their seed.
func withRuns(data string, n int) (s State) {
	defaults := new(must(settings.Choices{}.Resolve(nil))).All()
	for i := 1; i <= n; i++ {
		s.Request = experiment.Request{Data: data, Choices: settings.Choices{settings.Seed: fmt.Sprint(i)}}
		s.Runs = append(s.Runs, Run{Number: i, Summary: experiment.Summary{Request: s.Request, Headline: "RMSE", Used: defaults.Under(s.Request.Choices),
			Validation: 1 / experiment.Figure(i+2), Error: 1 / experiment.Figure(i+6), Accuracy: experiment.Undefined()}})
	}
	return s
}

func save(t testing.TB, store Store, continues *Saved, s State, minute int) {
	t.Helper()
	w := store.Begin(continues, func(error) {})
	w.Save(s, time.Unix(int64(60*minute), 0))
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
}

func list(t *testing.T, store Store, want int) []*Saved {
	t.Helper()
	all, notes := store.List()
	if len(all) != want || len(notes) > 0 {
		t.Fatalf("%d sessions, want %d; notes %q", len(all), want, notes)
	}
	return all
}

// Every release must open this file, so it is never changed.
func TestVersion1(t *testing.T) {
	saved := must(read("testdata/version1.json"))
	s := saved.file.state("/data")
	undefined := experiment.Undefined()
	load := func(choices settings.Choices) experiment.Request {
		return experiment.Request{Data: "load.csv", Choices: choices}
	}
	want := State{
		Request: load(settings.Choices{"m": "3", "lambda2": "0.01", "test": "later.csv"}), Undo: []experiment.Request{{Data: "sunspots"}}, Pinned: 2,
		View: View{Name: "Scores", Page: 1, Setting: "lambda2", OnPanel: true, Case: 17, Channel: 1, WholePast: true, ByError: true},
		Tune: &Tune{Base: load(nil), Best: load(settings.Choices{"m": "5"}), Trials: 12, Running: true},
		Runs: []Run{
			{2, experiment.Summary{Request: experiment.Request{Data: "sunspots"}, Headline: "RMSE", Validation: undefined, Error: 31.5, Accuracy: undefined,
				Used: settings.Choices{"m": "4", "lambda2": "0.001"}}, nil},
			{5, experiment.Summary{Request: load(settings.Choices{"m": "3"}), Headline: "Brier", Validation: 0.25, Error: 0.125, Accuracy: 0.75, Coverage: undefined,
				Used: settings.Choices{"m": "3", "lambda2": "0.001"}}, Stamps{"load.csv": "1200#75d88c04"}},
		},
	}
	// Text compares NaN with NaN.
	spelt := func(s State) string {
		tune := *s.Tune
		s.Tune = nil
		return fmt.Sprintf("%+v %+v", s, tune)
	}
	store := newStore(t)
	save(t, store, nil, s, 0)
	for _, got := range []State{s, list(t, store, 1)[0].State()} {
		if spelt(got) != spelt(want) {
			t.Errorf("got  %s\nwant %s", spelt(got), spelt(want))
		}
	}

	moved, file := saved.file.state("/elsewhere"), filepath.Join("/data", "load.csv")
	if moved.Request.Data != file || moved.Request.Choices[settings.Test] != filepath.Join("/data", "later.csv") ||
		moved.Tune.Best.Data != file || moved.Runs[1].Stamps[file] == "" || moved.Runs[0].Summary.Request.Data != "sunspots" {
		t.Errorf("from another folder: %s", spelt(moved))
	}
}

func TestManyRunsAreSmallAndPrivate(t *testing.T) {
	store, s := newStore(t), withRuns("ou", 1000)
	save(t, store, nil, s, 0)
	saved := list(t, store, 1)[0]
	if got := saved.State().Runs[999].Summary; !maps.Equal(got.Used.Under(s.Request.Choices), got.Used) || got.Error != s.Runs[999].Summary.Error || got.Used[settings.Norm] == "" {
		t.Errorf("the last run is %+v", got)
	}
	if saved.info.Size() > 250_000 {
		t.Errorf("the file has %d bytes", saved.info.Size())
	}
	if folder := must(os.Stat(store.folder)); runtime.GOOS != "windows" && (saved.info.Mode().Perm() != 0o600 || folder.Mode().Perm() != 0o700) {
		t.Errorf("the modes are %v and %v", saved.info.Mode(), folder.Mode())
	}
}

func TestOpeningNeverPushesWorkOut(t *testing.T) {
	store := newStore(t)
	save(t, store, nil, withRuns("work.csv", 3), 0)
	newer, fresh, stale := put(t, store.folder, "newer.json", `{"version":2}`), put(t, store.folder, export.TemporaryPrefix+"A", ""), put(t, store.folder, export.TemporaryPrefix+"B", "")
	if err := os.Chtimes(stale, time.Time{}, time.Now().Add(-2*time.Hour)); err != nil {
		t.Fatal(err)
	}
	for i := range keptWorked + 5 {
		save(t, store, nil, withRuns("ou", 1), 1+i)
	}
	all, _ := store.List()
	if len(all) != keptOpened+1 || Latest(all, "").Data() != "ou" || Latest(all, "./work.csv").Runs() != 3 {
		t.Errorf("%d sessions are left", len(all))
	}
	if left := Stamp([]string{newer, fresh, stale}); len(left) != 2 || left[stale] != "" {
		t.Errorf("of the other files, %v are left", left)
	}

	again := withRuns("work.csv", 1)
	again.Untouched = true
	save(t, store, nil, again, 100)
	if all, _ = store.List(); Latest(all, "").Runs() != 3 {
		t.Error("repeating the command hid the session that it once began")
	}
	for i := range keptWorked + 2 {
		save(t, store, nil, withRuns("ou", 2), 200+i)
	}
	if all, _ = store.List(); len(all) != keptOpened+keptWorked {
		t.Errorf("%d sessions are kept", len(all))
	}
}

func TestResumingReplacesOnlyWhatItRead(t *testing.T) {
	store := newStore(t)
	save(t, store, nil, withRuns("ou", 2), 0)
	save(t, store, list(t, store, 1)[0], withRuns("ou", 3), 1)
	read := list(t, store, 1)[0]
	// Its own workbench is still running, and goes on.
	if err := (&Writer{store: store, path: read.path}).write(snapshot{state: withRuns("ou", 7)}); err != nil {
		t.Fatal(err)
	}
	save(t, store, read, withRuns("ou", 4), 2)
	if all := list(t, store, 2); all[0].Runs() != 4 || all[1].Runs() != 7 {
		t.Errorf("the sessions have %d and %d runs", all[0].Runs(), all[1].Runs())
	}
}

func TestDamagedIsSetAsideAndNewerLeftAlone(t *testing.T) {
	good := string(must(os.ReadFile("testdata/version1.json")))
	for _, content := range []string{"", "null", "[]", "\x00\x00", good[:len(good)/2], strings.Replace(good, `"pinned": 2`, `"pinned": 3`, 1),
		strings.Replace(good, `"number": 5`, `"number": 2`, 1), strings.Replace(good, `"case": 17`, `"case": "x"`, 1)} {
		store := newStore(t)
		put(t, store.folder, "bad.json", content)
		put(t, store.folder, "good.json", good)
		newer := put(t, store.folder, "newer.json", `{"used": 5, "runs": {}, "version": 2}`)
		all, notes := store.List()
		aside := must(filepath.Glob(filepath.Join(store.folder, "bad-*.damaged")))
		if len(all) != 1 || len(notes) != 2 || len(aside) != 1 || string(must(os.ReadFile(aside[0]))) != content ||
			!strings.Contains(notes[0], aside[0]) || !strings.Contains(notes[1], newer+" was left alone: it is from a newer") {
			t.Fatalf("%q: %d sessions, notes %q", content, len(all), notes)
		}
		must(os.Stat(newer))
	}
}

func TestAbsentHomeIsNotMade(t *testing.T) {
	home := filepath.Join(t.TempDir(), "absent")
	t.Setenv("XDG_STATE_HOME", "relative")
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	var reported error
	w := Open().Begin(nil, func(err error) { reported = err })
	w.Save(withRuns("ou", 1), time.Now())
	if err := w.Close(); err == nil || reported != err || len(Stamp([]string{home, "relative"})) > 0 {
		t.Errorf("Close gave %v, and the report %v", err, reported)
	}
}

func TestStampsFollowContent(t *testing.T) {
	folder := t.TempDir()
	stamp := func(content string, minute int64) string {
		name := put(t, folder, "data.csv", content)
		if err := os.Chtimes(name, time.Time{}, time.Unix(60*minute, 0)); err != nil {
			t.Fatal(err)
		}
		return Stamp([]string{name})[name]
	}
	large := strings.Repeat("1\n", mostChecksummed)
	if stamp("1,2", 1) != stamp("1,2", 2) || stamp("1,2", 1) == stamp("1,3", 1) || stamp(large, 1) == stamp(large, 2) {
		t.Error("a stamp missed a change, or saw one where there was none")
	}
}

// BenchmarkWrite saves the largest session.
func BenchmarkWrite(b *testing.B) {
	store := newStore(b)
	w, s := &Writer{store: store, path: filepath.Join(store.folder, "a.json")}, snapshot{state: withRuns("ou", 1000)}
	for b.Loop() {
		if err := w.write(s); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(must(os.Stat(w.path)).Size()), "bytes")
}
