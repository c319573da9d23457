//go:build unix

package tui

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

var smallArgs = strings.Fields("oscillator --algorithm 1 --cases 100")

func TestSession(t *testing.T) {
	t.Parallel()
	s := start(t, launch{})
	s.await("oscillator", "fitted in", "◂ 2 ▸", "predicted", "linear")
	s.press("l")
	s.await("fitted in", "◂ 3 ▸", "▼")
	for i, text := range []string{"simple baselines", "error budget", "★", "signature · case", "eigenvalues", "lengths and columns", "2 runs"} {
		s.press(string(rune('2' + i)))
		s.await(text)
	}
	s.press("1")
	s.resize(140, 40)
	s.await("┄ previous", strings.Repeat("─", 70))
	s.press("y")
	const command = "siglab fit oscillator --algorithm 1 --m 3"
	s.await(command)
	s.until("the command on the clipboard", func() bool {
		return bytes.Contains(s.output(), []byte("\x1b]52;c;"+base64.StdEncoding.EncodeToString([]byte(command))))
	})
	s.press("qq")
	s.ends()
}

func TestHeldKeyEndsOnTheRightFit(t *testing.T) {
	t.Parallel()
	s := start(t, launch{args: append([]string{"--lambda2", "1e-10"}, smallArgs...)})
	s.await("fitted in")
	s.press("jj")
	for range 20 {
		s.press("l")
		time.Sleep(10 * time.Millisecond)
	}
	s.await("◂ 1 ▸", "fitted in")
	want := openBench(t, "oscillator algorithm=1 cases=100 lambda2=1", 80, 24).fit.Test.Error
	if !regexp.MustCompile(`model +` + figure(want) + ` `).MatchString(s.screen()) {
		t.Errorf("want the error %s:\n%s", figure(want), s.screen())
	}
}

func TestHangUp(t *testing.T) {
	t.Parallel()
	s := start(t, launch{args: smallArgs})
	s.await("fitted in")
	if err := s.cmd.Process.Signal(syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	s.ends()
}

func TestArgumentsAreCheckedBeforeTheScreenOpens(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{
		"fitt": "no such file", "--theme pink": "colourblind", "--m 0": "whole number", "ou --param tint=1": "tint", "ou | cat": "siglab fit ou",
	} {
		s := start(t, launch{script: `"$0" ` + args + `; echo ended`, width: 250, height: 10})
		if s.await(want, "ended"); bytes.Contains(s.output(), []byte("\x1b[?1049h")) {
			t.Errorf("%s opened the screen", args)
		}
	}
}

func TestDroppedLink(t *testing.T) {
	t.Parallel()
	s := start(t, launch{args: smallArgs, mute: true})
	s.await("fitted in")
	s.master.Close()
	// The terminal is gone only once the read that is under way has ended.
	_, _ = s.slave.WriteString(" ")
	s.until("the exit", s.hasExited)
}

func TestSuspend(t *testing.T) {
	t.Parallel()
	s := start(t, launch{script: `"$0" ou --cases 50; echo stopped; read line; fg`})
	s.await("fitted in")
	s.press("\x1a")
	s.await("stopped")
	s.restored()
	s.press("\n")
	s.await("fitted in", "predicted")
	s.press("q")
	s.ends()
}

func TestDataOnStandardInput(t *testing.T) {
	t.Parallel()
	s := start(t, launch{args: []string{"-"}, stdin: strings.NewReader(weather(200))})
	s.await("fitted in")
	s.press("7")
	s.await("heat", "[31m")
	s.press("q")
	s.ends()
}

func TestKindsOfTerminal(t *testing.T) {
	t.Parallel()
	const anyColour, manyColours = `\x1b\[(\d*;)*(3[0-8]|4[0-8]|9[0-7])(;\d+)*m`, `\x1b\[[\d;]*[34]8[;:]`
	for _, c := range []struct {
		env, want, never string
		ascii            bool
	}{
		{"TERM=xterm-256color", manyColours, `\x1b\[[\d;]*38;2;`, false},
		{"TERM=xterm", anyColour, manyColours, false},
		{"TERM=vt100", `\x1b\[(\d*;)*7m`, anyColour, true},
		{"NO_COLOR=yes", `\x1b\[(\d*;)*7m`, anyColour, false},
		{"LC_ALL=C", `lambda2`, `\?\?`, true},
	} {
		t.Run(c.env, func(t *testing.T) {
			t.Parallel()
			s := start(t, launch{args: smallArgs, env: []string{c.env}, mute: true})
			s.await("fitted in")
			s.press("3")
			s.await("estimated")
			s.press("q")
			s.ends()
			sent := s.output()
			if !regexp.MustCompile(c.want).Match(sent) || regexp.MustCompile(c.never).Match(sent) ||
				c.ascii == bytes.ContainsFunc(sent, func(r rune) bool { return r > 127 }) {
				t.Errorf("sent %q", sent)
			}
		})
	}
}

func TestLateAnswersNeverReachTheShell(t *testing.T) {
	t.Parallel()
	for _, first := range []string{"\x1b[?", "fitted"} {
		s := start(t, launch{script: `"$0" ou --cases 50; echo ended; read line; echo "read ${#line} bytes"`, lag: 300 * time.Millisecond})
		s.until("the start", func() bool { return bytes.Contains(s.output(), []byte(first)) })
		s.press("q")
		s.await("ended")
		time.Sleep(400 * time.Millisecond)
		s.press("\n")
		s.await("read 0 bytes")
	}
}

func TestAnswersAndPastesAreNotKeys(t *testing.T) {
	t.Parallel()
	for _, answer := range []string{"\x1b[?62;1;4c", "\x1b]11;rgb:1f1f/2b2b/3c3c\x1b\\"} {
		t.Run(answer[2:], func(t *testing.T) {
			t.Parallel()
			s := start(t, launch{args: smallArgs})
			s.await("fitted in")
			s.quiet()
			before := s.screen()
			for _, cut := range []int{0, 1, 2, 6, len(answer) - 2, len(answer) - 1} {
				s.press(answer[:cut])
				time.Sleep(120 * time.Millisecond)
				s.press(answer[cut:])
				if s.quiet(); s.screen() != before {
					t.Fatalf("cut at %d:\n%s", cut, s.screen())
				}
			}
			s.press("\x1b[200~l4q\x1b[201~")
			s.await("Pasted text", "[1 Paths]", "◂ 2 ▸")
		})
	}
}

func TestThinLink(t *testing.T) {
	t.Parallel()
	s := start(t, launch{width: 120, height: 40})
	s.await("fitted in")
	for _, step := range [][2]string{{"l", "▼"}, {"w", "(worst)"}, {"b", "(best)"}, {"l", "◂ 4 ▸"}, {"m", "(median)"}} {
		before := s.quiet()
		s.press(step[0])
		s.await("fitted in", step[1])
		sent := s.quiet() - before
		if t.Logf("%s: %d bytes", step[0], sent); sent >= 6000 {
			t.Errorf("a new plot took %d bytes", sent)
		}
	}
	before := s.quiet()
	if time.Sleep(time.Second); len(s.output()) > before {
		t.Errorf("sent %q while idle", s.output()[before:])
	}

	began := time.Now()
	for range 40 {
		s.press("n")
		time.Sleep(25 * time.Millisecond)
	}
	held := time.Since(began)
	if sent := s.quiet() - before; float64(sent) > 48_000*held.Seconds()+12_000 {
		t.Errorf("a key held for %v sent %d bytes", held, sent)
	}
}

// BenchmarkLaunch times the program from its start to the first fitted frame. The target is 100 ms.
func BenchmarkLaunch(b *testing.B) {
	if _, err := binary(); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		s := start(b, launch{})
		s.until("the fit", func() bool { return bytes.Contains(s.output(), []byte("predicted")) })
		b.StopTimer()
		s.press("q")
		s.ends()
		b.StartTimer()
	}
}
