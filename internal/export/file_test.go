package export

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// saved writes a file in a folder of its own.
func saved(t testing.TB, name, text string) string {
	name = filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(name, []byte(text), 0o600))
	return name
}

func writing(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

func wantOnly(t *testing.T, name, text string) {
	t.Helper()
	if got, err := os.ReadFile(name); string(got) != text {
		t.Errorf("the file holds %.40q (%v), want %q", got, err, text)
	}
	if entries, _ := os.ReadDir(filepath.Dir(name)); len(entries) != 1 {
		t.Errorf("the folder holds %v, want only the file", entries)
	}
}

func TestFailedWriteLeavesTheOldFileAlone(t *testing.T) {
	// This is more than the buffer holds, so some of it reaches the disk.
	much := writing(strings.Repeat("new ", 1<<16))
	for name, c := range map[string]struct {
		then func(w io.Writer, cancel func()) error
		want error
	}{
		"full disk":            {func(io.Writer, func()) error { return &os.PathError{Path: "hidden", Err: syscall.ENOSPC} }, syscall.ENOSPC},
		"cancelled midway":     {func(w io.Writer, cancel func()) error { cancel(); return much(w) }, context.Canceled},
		"cancelled at the end": {func(_ io.Writer, cancel func()) error { cancel(); return nil }, context.Canceled},
	} {
		t.Run(name, func(t *testing.T) {
			file := saved(t, "out.csv", "old")
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			err := File(ctx, file, func(w io.Writer) error {
				must(t, much(w))
				return c.then(w, cancel)
			})
			if !errors.Is(err, c.want) || !strings.Contains(err.Error(), file) || strings.Contains(err.Error(), "hidden") {
				t.Errorf("got %v, want %v and the file's own name", err, c.want)
			}
			wantOnly(t, file, "old")
		})
	}
}

func TestWriteKeepsLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix links and permissions")
	}
	file, link := saved(t, "out.csv", "old"), filepath.Join(t.TempDir(), "link.csv")
	must(t, os.Symlink(file, link))
	must(t, File(t.Context(), link, writing("new")))
	wantOnly(t, file, "new")
	wantOnly(t, link, "new")
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v; want the old permissions", info, err)
	}
}

func TestCheck(t *testing.T) {
	input := saved(t, "in.csv", "x")
	folder := filepath.Dir(input)
	must(t, os.Link(input, filepath.Join(folder, "twin.csv")))
	for name, want := range map[string]string{"in.csv": "is an input", "twin.csv": "is an input", ".": "is a folder", "absent/out.csv": "no folder"} {
		if err := Check(filepath.Join(folder, name), []string{input}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
	must(t, Check(filepath.Join(folder, "out.csv"), []string{input}))
}
