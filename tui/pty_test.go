//go:build unix

package tui

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

var binaryFolder string

func TestMain(m *testing.M) {
	var err error
	if binaryFolder, err = os.MkdirTemp("", "siglab-test"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaryFolder)
	m.Run()
}

var binary = sync.OnceValues(func() (string, error) {
	name := filepath.Join(binaryFolder, "siglab")
	if output, err := exec.Command("go", "build", "-o", name, "siglab").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return name, nil
})

// launch says how the program is started.
type launch struct {
	args, env     []string
	width, height int
	stdin         io.Reader
	folder        string
	// lag delays the terminal's answers to queries, and mute drops them.
	lag  time.Duration
	mute bool
	// script, where given, is run by a shell with job control, and has the program as $0.
	script string
}

// terminal is the real program on a pseudo-terminal, behind an emulated screen.
type terminal struct {
	t             testing.TB
	cmd           *exec.Cmd
	master, slave *os.File
	cooked        *term.State
	exited        chan struct{}

	mu       sync.Mutex
	emulator *vt.Emulator
	sent     []byte
}

func start(t testing.TB, l launch) *terminal {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	program, err := binary()
	must(err)
	if l.width == 0 {
		l.width, l.height = 80, 24
	}
	s := &terminal{t: t, cmd: exec.Command(program, l.args...), emulator: vt.NewEmulator(l.width, l.height), exited: make(chan struct{})}
	if l.script != "" {
		s.cmd = exec.Command("sh", "-mc", l.script, program)
	}
	s.master, s.slave, err = pty.Open()
	must(err)
	must(pty.Setsize(s.master, &pty.Winsize{Cols: uint16(l.width), Rows: uint16(l.height)}))
	s.cooked, err = term.GetState(s.master.Fd())
	must(err)
	s.cmd.Env = append([]string{"TERM=xterm-256color", "LC_CTYPE=en_US.UTF-8", "HOME=" + t.TempDir(), "XDG_STATE_HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}, l.env...)
	s.cmd.Dir = l.folder
	s.cmd.Stdin, s.cmd.Stdout, s.cmd.Stderr = s.slave, s.slave, s.slave
	if l.stdin != nil {
		s.cmd.Stdin = l.stdin
	}
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1}
	must(s.cmd.Start())
	go func() { _ = s.cmd.Wait(); close(s.exited) }()
	go func() { _, _ = io.Copy(s, s.master) }()
	go s.answer(l)
	t.Cleanup(func() {
		_ = s.cmd.Process.Kill()
		<-s.exited
		s.slave.Close()
		s.master.Close()
	})
	return s
}

// Write takes what the program sends.
func (s *terminal) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sent = append(s.sent, p...)
	return s.emulator.Write(p)
}

// answer passes the emulator's answers back, in order.
func (s *terminal) answer(l launch) {
	previous := make(chan struct{})
	close(previous)
	for {
		text := make([]byte, 256)
		n, err := s.emulator.Read(text)
		if err != nil {
			return
		}
		before, done := previous, make(chan struct{})
		previous = done
		time.AfterFunc(l.lag, func() {
			if <-before; !l.mute {
				_, _ = s.master.Write(text[:n])
			}
			close(done)
		})
	}
}

func (s *terminal) screen() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.emulator.String()
}

func (s *terminal) output() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return bytes.Clone(s.sent)
}

func (s *terminal) press(keys string) {
	s.t.Helper()
	if _, err := s.master.WriteString(keys); err != nil {
		s.t.Fatal(err)
	}
}

func (s *terminal) until(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("waited in vain for %s:\n%s", what, s.screen())
		}
	}
}

// await waits until all the texts are on the screen at once.
func (s *terminal) await(texts ...string) {
	s.t.Helper()
	s.until(strings.Join(texts, ", "), func() bool {
		screen := s.screen()
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				return false
			}
		}
		return true
	})
}

// quiet waits until nothing has been sent for a while, and returns how much has been by then.
func (s *terminal) quiet() int {
	for last := -1; ; time.Sleep(150 * time.Millisecond) {
		sent := len(s.output())
		if sent == last {
			return sent
		}
		last = sent
	}
}

func (s *terminal) resize(width, height int) {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.emulator.Resize(width, height)
	if err := pty.Setsize(s.master, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}); err != nil {
		s.t.Fatal(err)
	}
}

// restored waits until the terminal is as the program found it.
func (s *terminal) restored() {
	s.t.Helper()
	s.until("the terminal to be restored", func() bool {
		state, err := term.GetState(s.master.Fd())
		s.mu.Lock()
		defer s.mu.Unlock()
		mouseOff := bytes.LastIndex(s.sent, []byte("\x1b[?1002l")) >= bytes.LastIndex(s.sent, []byte("\x1b[?1002h"))
		return err == nil && reflect.DeepEqual(state, s.cooked) && !s.emulator.IsAltScreen() && !s.emulator.CursorHidden() && mouseOff
	})
}

func (s *terminal) hasExited() bool {
	select {
	case <-s.exited:
		return true
	default:
		return false
	}
}

// ends waits for a clean exit.
func (s *terminal) ends() {
	s.t.Helper()
	s.until("the exit", s.hasExited)
	if !s.cmd.ProcessState.Success() {
		s.t.Fatalf("%v:\n%s", s.cmd.ProcessState, s.screen())
	}
	s.restored()
}
