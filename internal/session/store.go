package session

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"siglab/internal/experiment/settings"
	"siglab/internal/export"
)

// Store is the folder of the sessions.
type Store struct {
	folder string
	// err says why there is no folder.
	err error
}

// Open finds the store by the XDG rules. It creates nothing.
func Open() Store {
	base := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err == nil {
			_, err = os.Stat(home)
		}
		if err != nil {
			return Store{err: errors.New("there is no home folder")}
		}
		base = filepath.Join(home, ".local", "state")
	}
	return Store{folder: filepath.Join(base, "siglab")}
}

// Saved is a session on disk.
type Saved struct {
	path string
	// info is of the file as it was read.
	info fs.FileInfo
	file file
}

// State is the session, with its files named so that they are found from the working folder.
func (s *Saved) State() State { return s.file.state(workingFolder()) }

// Used is when a key was last pressed in it.
func (s *Saved) Used() time.Time { return s.file.Used }

// Data is what it had open.
func (s *Saved) Data() string { return located(s.file.Folder, s.file.Request.Data) }

// Choices is the settings that were chosen in it.
func (s *Saved) Choices() settings.Choices { return s.file.Request.Choices }

// Runs counts its fits.
func (s *Saved) Runs() int { return len(s.file.Runs) }

// worked reports whether it holds more than the fit that it opened with.
func (s *Saved) worked() bool { return s.Runs() > 1 || s.file.Tune != nil }

// Latest picks the session to resume from a List, or nil. With data, it is the latest on that data
// if there is one. One that was only opened gives way to an earlier one that has the same fit.
func Latest(all []*Saved, data string) *Saved {
	if on := slices.DeleteFunc(slices.Clone(all), func(s *Saved) bool { return !s.Opened(data) }); len(on) > 0 {
		all = on
	}
	if len(all) == 0 {
		return nil
	}
	latest := all[0]
	if !latest.file.Untouched {
		return latest
	}
	for _, earlier := range all[1:] {
		same := func(run storedRun) bool {
			return located(earlier.file.Folder, run.Data) == latest.Data() && maps.Equal(run.Choices, latest.file.Request.Choices)
		}
		if earlier.worked() && slices.ContainsFunc(earlier.file.Runs, same) {
			return earlier
		}
	}
	return latest
}

// Opened reports whether its data is the one that a name stands for in the working folder.
func (s *Saved) Opened(data string) bool {
	return filepath.Clean(located(workingFolder(), data)) == filepath.Clean(s.Data())
}

const (
	extension = ".json"
	// largest is far above any file that is written.
	largest = 64 << 20
)

func read(path string) (*Saved, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > largest {
		return nil, errDamaged
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f, err := decode(content)
	return &Saved{path, info, f}, err
}

// scan reads the sessions, the last used first, and hands the files that are none to refused.
func (s Store) scan(refused func(path string, why error)) (all []*Saved, err error) {
	if s.err != nil {
		return nil, s.err
	}
	entries, err := os.ReadDir(s.folder)
	for _, entry := range entries {
		if path := filepath.Join(s.folder, entry.Name()); filepath.Ext(path) == extension {
			if saved, err := read(path); err == nil {
				all = append(all, saved)
			} else if !errors.Is(err, fs.ErrNotExist) {
				refused(path, err)
			}
		}
	}
	slices.SortFunc(all, func(a, b *Saved) int { return b.Used().Compare(a.Used()) })
	return all, err
}

// List gives the sessions, the last used first. It sets damaged files aside, and its notes name
// every file that it passed over.
func (s Store) List() (all []*Saved, notes []string) {
	all, err := s.scan(func(path string, why error) {
		aside := strings.TrimSuffix(path, extension) + "-" + rand.Text()[:4] + ".damaged"
		if errors.Is(why, errDamaged) && os.Rename(path, aside) == nil {
			notes = append(notes, "A damaged session was set aside as "+aside+".")
		} else {
			notes = append(notes, fmt.Sprintf("%s was left alone: %v.", path, cause(why)))
		}
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		notes = append(notes, fmt.Sprintf("No session could be read: %v.", err))
	}
	return all, notes
}

func cause(err error) error {
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		return fault.Err
	}
	return err
}

// Sessions that were only opened are counted apart, so that they never push out one with work in it.
const keptWorked, keptOpened = 40, 10

// prune removes the oldest sessions, and what writes that were killed have left behind.
// Whatever it cannot remove is tried again by the next workbench.
func (s Store) prune(spare string) {
	all, _ := s.scan(func(string, error) {})
	room := map[bool]int{true: keptWorked, false: keptOpened}
	for _, saved := range all {
		if room[saved.worked()]--; room[saved.worked()] < 0 && saved.path != spare {
			saved.remove()
		}
	}
	entries, _ := os.ReadDir(s.folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), export.TemporaryPrefix) && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(s.folder, entry.Name()))
		}
	}
}

func (s *Saved) unchanged(now fs.FileInfo) bool {
	return now.Size() == s.info.Size() && now.ModTime().Equal(s.info.ModTime())
}

// remove deletes the session, unless its workbench has written it again since it was read.
func (s *Saved) remove() {
	if now, err := os.Stat(s.path); err == nil && s.unchanged(now) {
		_ = os.Remove(s.path)
	}
}
