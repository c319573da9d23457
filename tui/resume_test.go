//go:build unix

package tui

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
)

// account is a state folder that several launches share.
type account struct {
	t      *testing.T
	folder string
}

func newAccount(t *testing.T) account {
	t.Parallel()
	return account{t, t.TempDir()}
}

func (a account) launch(l launch, args string) *terminal {
	l.args, l.env, l.width, l.height = strings.Fields(args), []string{"XDG_STATE_HOME=" + a.folder}, 250, 24
	return start(a.t, l)
}

func (a account) open(args string) *terminal { return a.launch(launch{}, args) }

// files gives the content of the files in the store that match a pattern.
func (a account) files(pattern string) (contents []string) {
	names, _ := filepath.Glob(filepath.Join(a.folder, "siglab", pattern))
	for _, name := range names {
		if content, err := os.ReadFile(name); err == nil {
			contents = append(contents, string(content))
		}
	}
	return contents
}

func (a account) awaitSaved(s *terminal, text string) {
	a.t.Helper()
	s.until(text+" on disk", func() bool { return strings.Contains(strings.Join(a.files("*.json"), ""), text) })
}

func (s *terminal) endBy(signal syscall.Signal) {
	s.t.Helper()
	if err := s.cmd.Process.Signal(signal); err != nil {
		s.t.Fatal(err)
	}
	s.until("the exit", s.hasExited)
}

func (s *terminal) quit() {
	s.t.Helper()
	s.press("q")
	s.ends()
}

const quick = "ou --cases 50 --m 2"

func TestHangUpAndResumeFromAnotherFolder(t *testing.T) {
	a, file := newAccount(t), writeFile(t, "w.csv", weather(150))
	s := a.launch(launch{folder: filepath.Dir(file)}, "w.csv --m 2 --horizon 3")
	s.await("fitted in")
	s.press(" l8")
	s.await("2 runs", "pinned")
	s.endBy(syscall.SIGHUP)

	// Forgetting --resume hides nothing.
	s = a.open("")
	s.await("oscillator")
	s.quit()

	s = a.open("--resume")
	s.await("Resumed w.csv", "fitted in", "[8 Runs]", "2 runs", "1  pinned", "2  shown", "m=3 horizon=3")
	if strings.Contains(s.screen(), "changed") {
		t.Errorf("nothing has changed:\n%s", s.screen())
	}
	s.press("1")
	s.await("pinned", "realised")
	s.press("8")
	s.quit()

	if err := os.WriteFile(file, []byte(weather(160)), 0o600); err != nil {
		t.Fatal(err)
	}
	s = a.open("--resume --m 1")
	s.await("w.csv has changed", "3 runs", "pinned old", "m=1 horizon=3")
	s.quit()

	if err := os.Rename(file, file+".txt"); err != nil {
		t.Fatal(err)
	}
	s = a.open("--resume")
	s.await("w.csv has gone", "not fitted", "3 runs")
	s.press("j ")
	s.quit()
	s = a.open("--resume " + file + ".txt")
	s.await("No session is on")
	a.awaitSaved(s, `"number":4,"data":"`+file+`.txt","settings":{"horizon":"3","m":"1"}`)
}

func TestKillDuringAWrite(t *testing.T) {
	a := newAccount(t)
	s := a.open(quick)
	s.await("fitted in")
	s.press("l")
	a.awaitSaved(s, `"number":2`)
	// Stop the program until it is caught with its temporary file open. That is a matter of luck
	// where writes are instant, so the last attempt is killed wherever it is.
	caught := false
	for attempt := 0; attempt < 10 && !caught; attempt++ {
		_ = s.cmd.Process.Signal(syscall.SIGCONT)
		s.press("n")
		for end := time.Now().Add(120 * time.Millisecond); len(a.files(".siglab-*")) == 0 && time.Now().Before(end); {
		}
		_ = s.cmd.Process.Signal(syscall.SIGSTOP)
		caught = len(a.files(".siglab-*")) > 0
	}
	t.Log("caught in a write:", caught)
	s.endBy(syscall.SIGKILL)
	if files := a.files("*.json"); len(files) != 1 || !json.Valid([]byte(files[0])) {
		t.Fatalf("the store holds %q", files)
	}
	a.open("--resume").await("Resumed ou with 2 runs", "◂ 3 ▸", "fitted in")
}

func TestTuneThatIsCutOffKeepsItsBest(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			a := newAccount(t)
			s := a.open("sunspots --past 12 --horizon 2")
			s.await("fitted in")
			s.press("t")
			var saved struct {
				Request struct{ Settings settings.Choices }
				Tune    struct {
					Best struct{ Settings settings.Choices }
				}
			}
			read := func() {
				saved.Request.Settings, saved.Tune.Best.Settings = nil, nil
				_ = json.Unmarshal([]byte(strings.Join(a.files("*.json"), "")), &saved)
			}
			s.until("a better trial", func() bool { read(); return len(saved.Tune.Best.Settings) > 2 })
			s.endBy(signal)
			read()
			best := saved.Tune.Best.Settings

			s = a.open("--resume")
			s.await("This is its best so far", "fitted in")
			s.until("the best to be the request", func() bool { read(); return maps.Equal(saved.Request.Settings, best) })
			s.press("u")
			s.until("the undo", func() bool { read(); return len(saved.Request.Settings) == 2 })
		})
	}
}

func TestTwoInstances(t *testing.T) {
	a := newAccount(t)
	first, second := a.open(quick), a.open("oscillator --cases 50 --m 3")
	for _, s := range []*terminal{first, second} {
		s.await("fitted in")
		s.press("l8")
		s.await("2 runs")
	}
	second.quit()
	first.quit()
	s := a.open("--resume")
	s.await("Resumed ou with 2 runs")
	s.press("R")
	s.await("Sessions", "2 runs  oscillator")
	s.press("\r")
	s.await("Resumed oscillator with 2 runs", "m=4", "2  shown")
	s.quit()
	a.open("--resume ou").await("Resumed ou with 2 runs", "m=3")
}

func TestNothingIsWrittenWhileIdle(t *testing.T) {
	a := newAccount(t)
	s := a.open(quick)
	a.awaitSaved(s, `"number":1`)
	if err := os.RemoveAll(filepath.Join(a.folder, "siglab")); err != nil {
		t.Fatal(err)
	}
	s.resize(100, 30)
	if time.Sleep(300 * time.Millisecond); len(a.files("*")) > 0 {
		t.Error("the state was written again")
	}
	s.press("2")
	a.awaitSaved(s, `"Scores"`)
}

func TestStateThatCannotBeWritten(t *testing.T) {
	a := newAccount(t)
	if err := os.Chmod(a.folder, 0o500); err != nil {
		t.Fatal(err)
	}
	if os.Geteuid() == 0 {
		// No permission stops root, but a file in the way does.
		a.folder = writeFile(t, "state", "")
	}
	s := a.open(quick)
	s.await("fitted in", "not being saved", a.folder)
	s.press("l")
	s.await("◂ 3 ▸")
	s.quit()
	s.await("was not saved")
}

func TestDamagedState(t *testing.T) {
	a := newAccount(t)
	const damaged = `{"version":1,"request":{"da`
	if err := os.CopyFS(filepath.Join(a.folder, "siglab"), os.DirFS(filepath.Dir(writeFile(t, "a.json", damaged)))); err != nil {
		t.Fatal(err)
	}
	a.open("--resume "+quick).await("damaged session was set aside", "no session to resume", "fitted in")
	if kept := a.files("*.damaged"); !slices.Equal(kept, []string{damaged}) {
		t.Errorf("set aside: %q", kept)
	}
}

func TestResumeDataFromStandardInput(t *testing.T) {
	a := newAccount(t)
	piped := func(rows int) launch { return launch{stdin: strings.NewReader(weather(rows))} }
	s := a.launch(piped(150), "- --m 2")
	s.await("fitted in")
	s.quit()
	s = a.open("--resume")
	s.await("Pipe it in again", "not fitted")
	s.quit()
	s = a.launch(piped(150), "--resume")
	s.await("Resumed - with 1 run", "fitted in", "◂ 2 ▸")
	s.quit()
	a.launch(piped(151), "--resume").await("standard input has changed", "fitted in")
}

func TestRunsAreExported(t *testing.T) {
	w, name := openBench(t, small, 80, 24), filepath.Join(t.TempDir(), "runs.csv")
	w.keys("l", "8", "e", "enter")
	w.menu.fill("")
	w.enter(name)
	content, err := os.ReadFile(name)
	rows := strings.Split(string(content), "\n")
	if err != nil || len(rows) != 4 || !strings.HasPrefix(rows[1], "2,oscillator,") || !strings.Contains(rows[1], ","+w.Request.Command("fit")+",") {
		t.Errorf("%v:\n%s", err, content)
	}
}

func TestRunsAreBounded(t *testing.T) {
	s := state{Pinned: 1}
	for i := range maxRuns + 50 {
		s.record(experiment.Summary{Request: experiment.Request{Data: count(i), Choices: settings.Choices{}}}, nil)
	}
	if len(s.Runs) != maxRuns || s.Runs[0].Number != 1 || s.Runs[1].Number != 52 {
		t.Errorf("%d runs, from %d and %d", len(s.Runs), s.Runs[0].Number, s.Runs[1].Number)
	}
}
