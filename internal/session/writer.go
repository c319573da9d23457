package session

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"siglab/internal/export"
	"siglab/sigcore/work"
)

const (
	// pause lies between two writes, so that a held key costs ten a second at most.
	pause = 100 * time.Millisecond
	// longestClose is how long a disk that hangs may hold up the exit.
	longestClose = 3 * time.Second
)

// Writer keeps one session on disk. Its methods are for one goroutine.
type Writer struct {
	store        Store
	path, folder string
	continues    *Saved
	waiting      chan snapshot
	closing      chan struct{}
	// closed delivers the outcome of the last write.
	closed chan error
}

type snapshot struct {
	state State
	used  time.Time
}

// Begin starts a session in a new file. Where it continues a saved one, it takes that one's place
// once it is on disk itself. report is called when writes start to fail, and with nil when they work again.
func (s Store) Begin(continues *Saved, report func(error)) *Writer {
	name := time.Now().Format("20060102-150405-") + rand.Text()[:6] + extension
	w := &Writer{store: s, path: filepath.Join(s.folder, name), folder: workingFolder(), continues: continues,
		waiting: make(chan snapshot, 1), closing: make(chan struct{}), closed: make(chan error, 1)}
	go w.serve(report)
	return w
}

// Save has a state written, in the place of one that still waits. It never waits itself.
func (w *Writer) Save(state State, used time.Time) {
	select {
	case <-w.waiting:
	default:
	}
	w.waiting <- snapshot{state, used}
}

// Owns reports whether a saved session is this one, or the one whose place it takes.
func (w *Writer) Owns(s *Saved) bool {
	return s.path == w.path || (w.continues != nil && s.path == w.continues.path && w.continues.unchanged(s.info))
}

// Close writes what waits, and says whether the last state is on disk.
func (w *Writer) Close() error {
	close(w.closing)
	close(w.waiting)
	select {
	case err := <-w.closed:
		return err
	case <-time.After(longestClose):
		return errors.New(w.store.folder + " does not answer")
	}
}

func (w *Writer) serve(report func(error)) {
	var failure error
	tidy := true
	for next := range w.waiting {
		err := w.write(next)
		if (err == nil) != (failure == nil) {
			report(err)
		}
		if failure = err; err == nil && tidy {
			if tidy = false; w.continues != nil {
				w.continues.remove()
			}
			w.store.prune(w.path)
		}
		select {
		case <-w.closing:
		case <-time.After(pause):
		}
	}
	w.closed <- failure
}

func (w *Writer) write(s snapshot) (err error) {
	defer work.Recover(&err)
	if w.store.err != nil {
		return w.store.err
	}
	if err := os.MkdirAll(w.store.folder, 0o700); err != nil {
		return fmt.Errorf("cannot make %s: %w", w.store.folder, cause(err))
	}
	err = export.PrivateFile(context.Background(), w.path, func(to io.Writer) error {
		return json.NewEncoder(to).Encode(newFile(s.state, s.used, w.folder))
	})
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", w.store.folder, errors.Unwrap(err))
	}
	return nil
}
