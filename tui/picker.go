package tui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
)

// openPicker lists the built-in data, and the files of the folder that is typed.
func (m *model) openPicker() {
	var builtins []item
	for _, entry := range experiment.Builtins() {
		builtins = append(builtins, item{label: entry.Name, detail: dotted(entry.Kind.String(), entry.Title), choose: m.opener(entry.Name)})
	}
	folders := map[string][]item{}
	m.openMenu("Open", "Choose built-in data, or type the path of a file.", "", func(typed string) []item {
		name := filePath(typed)
		folder, start := filepath.Split(name)
		if _, listed := folders[folder]; !listed {
			folders[folder] = m.folderItems(folder)
		}
		offers := folders[folder]
		if folder == "" {
			offers = slices.Concat(builtins, offers)
		}
		found := matching(offers, start)
		if exact := slices.IndexFunc(found, func(it item) bool { return it.label == start }); exact > 0 {
			found[0], found[exact] = found[exact], found[0]
		} else if len(found) == 0 && typed != "" {
			found = []item{{label: typed, choose: m.opener(name)}}
		}
		return found
	})
	m.menu.startAt(func(it item) bool { return it.label == m.Request.Data })
}

// filePath undoes the quotes of a dropped file, and fills in the home folder.
func filePath(typed string) string {
	name := strings.Trim(typed, `"'`)
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(name, "~/") {
		return home + name[1:]
	}
	return name
}

// folderItems lists a folder's files and then its folders. One that cannot be read has none.
func (m *model) folderItems(folder string) []item {
	entries, _ := os.ReadDir(filepath.Join(folder, "."))
	var files, folders []item
	enter := func(name string) item {
		into := folder + name + "/"
		return item{label: name + "/", detail: "folder", text: into, choose: func() error { m.menu.fill(into); return nil }}
	}
	for _, entry := range entries {
		name, isFolder := entry.Name(), entry.IsDir()
		if entry.Type()&os.ModeSymlink != 0 {
			target, err := os.Stat(folder + name)
			isFolder = err == nil && target.IsDir()
		}
		switch {
		case strings.HasPrefix(name, "."):
		case isFolder:
			folders = append(folders, enter(name))
		default:
			files = append(files, item{label: name, detail: "file", text: folder + name, choose: m.opener(folder + name)})
		}
	}
	if len(entries) > 0 {
		folders = append(folders, enter(".."))
	}
	return append(files, folders...)
}

// opener starts reading. The picker stays until that has succeeded.
func (m *model) opener(name string) func() error {
	return func() error {
		// The settings suited the old data. Only the machine is the same.
		choices := settings.Choices{}
		if m.Request.Choices.Has(settings.Memory) {
			choices[settings.Memory] = m.Request.Choices[settings.Memory]
		}
		if m.menu.opening {
			m.revert()
		}
		m.menu.opening, m.data = true, nil
		m.change(experiment.Request{Data: name, Choices: choices})
		return nil
	}
}

// failedToOpen leaves the user in the picker with the reason, and offers the settings that it names.
func (m *model) failedToOpen() {
	if m.menu == nil || !m.menu.opening {
		m.sheet = nil
		m.openPicker()
	}
	var remedies []item
	for _, row := range settings.Table() {
		if namesFlag(m.failure.Error(), row.Key) {
			remedies = append(remedies, item{label: "set " + row.Label, detail: "and read " + m.Request.Data + " again", text: m.Request.Data,
				choose: func() error { m.goToSetting(row); m.openEditor(row); return nil }})
		}
	}
	u := m.menu
	if u.refresh(); len(remedies) > 0 {
		u.items = append(remedies, u.items...)
	} else {
		u.startAt(func(it item) bool { return it.text == m.Request.Data })
	}
	u.opening, u.problem = true, m.failure
}

func namesFlag(message string, key settings.Key) bool {
	return slices.Contains(strings.FieldsFunc(message, func(r rune) bool { return r != '-' && (r < 'a' || r > 'z') && (r < '0' || r > '9') }), "--"+string(key))
}
