package themes

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const (
	fileVersion  = 1
	maxFileBytes = 64 << 10
)

// themeFile is a built-in theme with some looks replaced.
type themeFile struct {
	Version int
	Base    string
	Colours map[string]string
}

func readFile(name string) (Theme, error) {
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return Theme{}, fmt.Errorf("--theme %.60q: want one of %s, or a TOML file", name, strings.Join(Names(), ", "))
	}
	if err != nil {
		return Theme{}, fmt.Errorf("--theme: %w", err)
	}
	defer file.Close()
	t, err := parseFile(file)
	if err != nil {
		err = fmt.Errorf("--theme %s: %w", name, err)
	}
	return t, err
}

func parseFile(from io.Reader) (Theme, error) {
	text, err := io.ReadAll(io.LimitReader(from, maxFileBytes+1))
	if err != nil {
		return Theme{}, err
	}
	if len(text) > maxFileBytes {
		return Theme{}, errors.New("a theme file holds at most 64 KiB")
	}
	var f themeFile
	err = toml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff")))).DisallowUnknownFields().Decode(&f)
	if fault, located := errors.AsType[*toml.DecodeError](err); located && f.Version <= fileVersion {
		line, _ := fault.Position()
		return Theme{}, fmt.Errorf("line %d: %w; want version, base, and quoted looks under [colours]", line, fault)
	}
	if f.Version != fileVersion {
		return Theme{}, fmt.Errorf("want version = %d, which is the theme format that this siglab reads", fileVersion)
	}
	if err != nil {
		return Theme{}, err
	}
	t, found := builtin(f.Base)
	if !found {
		return t, fmt.Errorf("base %.40q: want one of %s", f.Base, strings.Join(Names(), ", "))
	}
	roles := column(nameColumn)
	for _, name := range slices.Sorted(maps.Keys(f.Colours)) {
		role, look := slices.Index(roles[:], name), f.Colours[name]
		if role < 0 {
			return t, fmt.Errorf("there is no role %.40q: want one of %s", name, strings.Join(roles[:], ", "))
		}
		if _, err := parseLook(look); err != nil {
			return t, fmt.Errorf("%s: %w", name, err)
		}
		t.set(Role(role), look, look, look, look)
	}
	return t, nil
}
