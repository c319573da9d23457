// Package export writes results to files: tables, models, plots and reports.
package export

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Check refuses an output that would overwrite one of the inputs, or whose folder does not exist.
func Check(output string, inputs []string) error {
	if folder, err := os.Stat(filepath.Dir(output)); err != nil || !folder.IsDir() {
		return fmt.Errorf("cannot write %s: there is no folder %s", output, filepath.Dir(output))
	}
	existing, err := os.Stat(output)
	if err != nil {
		return nil
	}
	if existing.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder; name a file in it", output)
	}
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && existing.Mode().IsRegular() && os.SameFile(existing, info) {
			return fmt.Errorf("%s is an input, and would be overwritten; choose another name", output)
		}
	}
	return nil
}

// File writes a file atomically: after a failure or an interrupt the old one is whole.
// A device or a pipe cannot be replaced, and is written to directly.
func File(ctx context.Context, name string, write func(io.Writer) error) error {
	return fileWithMode(ctx, name, 0o666, write)
}

// PrivateFile is File, where a new file can be read by its owner alone.
func PrivateFile(ctx context.Context, name string, write func(io.Writer) error) error {
	return fileWithMode(ctx, name, 0o600, write)
}

// TemporaryPrefix starts the name of a file that is being written.
const TemporaryPrefix = ".siglab-"

func fileWithMode(ctx context.Context, name string, mode fs.FileMode, write func(io.Writer) error) error {
	if err := replace(ctx, name, mode, write); err != nil {
		if fault, ok := errors.AsType[*fs.PathError](err); ok {
			err = fault.Err
		}
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	return nil
}

func replace(ctx context.Context, name string, mode fs.FileMode, write func(io.Writer) error) error {
	old, statErr := os.Stat(name)
	if statErr == nil && !old.Mode().IsRegular() {
		file, err := os.OpenFile(name, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		defer file.Close()
		return Stream(ctx, file, write)
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	file, err := os.OpenFile(filepath.Join(filepath.Dir(name), TemporaryPrefix+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if statErr == nil {
		// Some file systems have no permissions to keep.
		_ = file.Chmod(old.Mode().Perm())
	}
	if err := Stream(ctx, file, write); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close(), ctx.Err()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}

// Stream calls write with a buffer in front of w, which fails once ctx has ended.
func Stream(ctx context.Context, w io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(stoppable{ctx, w}, 1<<16)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

type stoppable struct {
	ctx context.Context
	w   io.Writer
}

func (s stoppable) Write(data []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.w.Write(data)
}
