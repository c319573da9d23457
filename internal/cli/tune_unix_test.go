//go:build unix

package cli

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
)

func TestAnInterruptPrintsTheBestSoFar(t *testing.T) {
	screen, terminal, err := pty.Open()
	if err != nil {
		t.Skip("there is no pseudo-terminal: ", err)
	}
	defer screen.Close()
	var out bytes.Buffer
	command := exec.CommandContext(t.Context(), "siglab", "tune", "mackey-glass", "--cases", "600", "--horizon", "3", "--budget", "10m")
	command.Stdout, command.Stderr = &out, terminal
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	terminal.Close()
	for shown, chunk := "", make([]byte, 256); !strings.Contains(shown, "] trial "); {
		n, err := screen.Read(chunk)
		if shown += string(chunk[:n]); err != nil {
			t.Fatalf("no progress was shown: %q", shown)
		}
	}
	go io.Copy(io.Discard, screen)
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	err = command.Wait()
	for _, want := range []string{"held out", "Stopped early", "siglab fit mackey-glass"} {
		if err != nil || !strings.Contains(out.String(), want) {
			t.Fatalf("%v, and %q is not in:\n%s", err, want, &out)
		}
	}
}
