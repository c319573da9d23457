// Package session keeps the state of the workbench on disk, so that it can be resumed.
//
// Every workbench writes a file of its own and no other, so several at once need no lock.
package session

import (
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
)

// State is all that it takes to bring a workbench back. Its slices and maps are never changed in place.
type State struct {
	Request experiment.Request
	// Undo holds earlier requests, and Runs the fits, both oldest first.
	Undo []experiment.Request
	Runs []Run
	// Pinned is the number of a run, or 0.
	Pinned int
	View   View
	Tune   *Tune
	// Untouched says that the workbench was opened, and nothing more.
	Untouched bool
}

// View is what is on show.
type View struct {
	Name string `json:"name"`
	Page int    `json:"page"`
	// Setting has the cursor of the panel, and OnPanel says that the panel has the keys.
	Setting settings.Key `json:"setting"`
	OnPanel bool         `json:"on_panel"`
	// Case is the test case, or −1 for the median one.
	Case      int  `json:"case"`
	Channel   int  `json:"channel"`
	WholePast bool `json:"whole_past"`
	ByError   bool `json:"runs_by_error"`
}

// Run is one fit that has been made.
type Run struct {
	Number  int
	Summary experiment.Summary
	Stamps  Stamps
}

// Tune is the latest search.
type Tune struct {
	// Base is what it held fixed, and Best its winner so far.
	Base, Best experiment.Request
	Trials     int
	Running    bool
}

// Stamps tells, for each file that a fit read, one content from another.
type Stamps map[string]string

// mostChecksummed is read in well under a millisecond. A larger file goes by its size and time.
const mostChecksummed = 1 << 20

// Stamp looks at files as they are now. One that has gone has no stamp.
func Stamp(names []string) Stamps {
	stamps := Stamps{}
	for _, name := range names {
		switch info, err := os.Stat(name); {
		case err != nil || name == "-":
		case !info.Mode().IsRegular():
			stamps[name] = "stream"
		case info.Size() > mostChecksummed:
			stamps[name] = fmt.Sprintf("%d@%d", info.Size(), info.ModTime().UnixNano())
		default:
			if content, err := os.ReadFile(name); err == nil {
				stamps[name] = Checksum(content)
			}
		}
	}
	return stamps
}

// Checksum is the stamp of some content.
func Checksum(content []byte) string {
	return fmt.Sprintf("%d#%08x", len(content), crc32.ChecksumIEEE(content))
}

// Stamps has every file that the session has read, as its latest run found it.
func (s State) Stamps() Stamps {
	all := Stamps{}
	for _, name := range Inputs(s.Request) {
		all[name] = ""
	}
	for _, run := range s.Runs {
		maps.Copy(all, run.Stamps)
	}
	return all
}

// workingFolder has no links in it, so that a name that starts with .. can be joined to it.
func workingFolder() string {
	folder, _ := os.Getwd()
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		return resolved
	}
	return folder
}

// located is a name that was typed in a folder, as it must be spelt in any other.
func located(folder, name string) string {
	if filepath.IsAbs(name) || len(experiment.Request{Data: name}.Files()) == 0 {
		return name
	}
	return filepath.Join(folder, name)
}

// withFiles is q with every name of data put through rename.
func withFiles(q experiment.Request, rename func(string) string) experiment.Request {
	q.Data = rename(q.Data)
	for key, name := range q.Choices {
		if row := settings.Find(key); row != nil && row.Names == settings.File {
			q.Choices = q.Choices.Under(settings.Choices{key: rename(name)})
		}
	}
	return q
}

// Inputs lists the files that a request reads, and "-" for standard input.
func Inputs(q experiment.Request) []string {
	if q.ReadsStdin() {
		return append(q.Files(), "-")
	}
	return q.Files()
}
