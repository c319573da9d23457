package settings

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// fileVersion is the version of the settings file format. A file without one has version 1.
const fileVersion = 1

// maxFileBytes is far above any real settings file.
const maxFileBytes = 1 << 20

// ReadFile reads choices from a TOML file whose keys are the flags.
func ReadFile(name string) (Choices, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("--settings: %w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return nil, fmt.Errorf("--settings: %w", err)
	}
	if len(text) > maxFileBytes {
		return nil, Usagef("%s: a settings file holds at most 1 MiB", name)
	}
	var values map[string]any
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(string(text), "\ufeff")), &values); err != nil {
		if fault, ok := err.(*toml.DecodeError); ok {
			line, _ := fault.Position()
			return nil, Usagef("%s:%d: %v; words need quotes, as in norm = \"robust\"", name, line, err)
		}
		return nil, Usagef("%s: %v", name, err)
	}
	if version, stated := values["version"]; stated && version != int64(fileVersion) {
		return nil, Usagef("%s has format version %v, and this siglab reads version %d: upgrade siglab", name, version, fileVersion)
	}
	delete(values, "version")
	choices := Choices{}
	for _, written := range slices.Sorted(maps.Keys(values)) {
		key := Key(strings.ReplaceAll(strings.ToLower(written), "_", "-"))
		if choices, err = choices.With(key, fileText(key, values[written])); err != nil {
			return nil, Usagef("%s: %v", name, err)
		}
	}
	return choices, nil
}

// fileText spells a TOML value as a flag's. An array is a list, or a repeated flag.
func fileText(key Key, value any) string {
	switch value := value.(type) {
	case float64:
		return strings.TrimPrefix(fmt.Sprint(value), "+")
	case []any:
		parts, joiner := make([]string, len(value)), ","
		if row := Find(key); row != nil && row.Joiner != "" {
			joiner = row.Joiner
		}
		for i, item := range value {
			parts[i] = fileText(key, item)
		}
		return strings.Join(parts, joiner)
	}
	return fmt.Sprint(value)
}

// WriteFile writes the choices in the form that ReadFile reads.
func (c Choices) WriteFile(w io.Writer) error {
	if _, err := fmt.Fprintf(w, "version = %d\n", fileVersion); err != nil {
		return err
	}
	return toml.NewEncoder(w).Encode(c)
}
