package tui

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"siglab/internal/export"
)

// openExport lists the files that the fit on show can be written to.
func (m *model) openExport() {
	if m.exporting != nil {
		m.complain("A file is still being written.")
		return
	}
	var offers []item
	for _, format := range m.exportFormats() {
		offers = append(offers, item{label: format.Flag, detail: formatHelp(format), choose: func() error { m.askFileName(format, m.fit); return nil }})
	}
	m.openMenu("Export run "+count(m.fit.run), "", "", func(typed string) []item { return matching(offers, typed) })
}

func formatHelp(format *export.Format) string {
	return strings.NewReplacer("`FILE`", "file", "`MODEL`", "model", "`", "").Replace(format.Help)
}

// suggestedName is the data's name, the kind of file, and the ending that the format names.
func suggestedName(format *export.Format, data string) string {
	stem, _, _ := strings.Cut(filepath.Base(data), ".")
	if stem == "-" || stem == "" {
		stem = "siglab"
	}
	if len(format.Extensions) > 0 {
		return stem + "-" + format.Flag + format.Extensions[0]
	}
	for _, kind := range []string{"CSV", "TOML", "HTML"} {
		if strings.Contains(format.Help, kind) {
			return stem + "-" + strings.TrimPrefix(format.Flag, "save-") + "." + strings.ToLower(kind)
		}
	}
	return stem + ".model"
}

func (m *model) askFileName(format *export.Format, f *fit) {
	m.openMenu("Export · "+format.Flag, formatHelp(format), suggestedName(format, f.Request.Data), func(typed string) []item {
		name := filePath(typed)
		if name == "" {
			return nil
		}
		return []item{{label: "write " + name, text: typed, choose: func() error {
			if err := format.CheckName(name); err != nil {
				return err
			}
			if err := export.Check(name, append(f.Request.Files(), "/dev/stdin")); err != nil {
				return err
			}
			write := m.closing(func() error { m.exporting = m.exportWork(format, f, name); return nil })
			switch old, err := os.Stat(name); {
			case err != nil:
				return write()
			case !old.Mode().IsRegular():
				return fmt.Errorf("%s is not a plain file; choose another name", name)
			}
			answers := []item{{label: "keep it", choose: func() error { m.askFileName(format, f); return nil }}, {label: "replace it", choose: write}}
			m.openMenu("The file exists", "There is already a file "+name+".", "", func(typed string) []item { return matching(answers, typed) })
			return nil
		}}}
	})
}

func (m *model) exportWork(format *export.Format, f *fit, name string) work {
	engine, result := m.engine, f.Result
	return func(ctx context.Context, _ func(outcome)) outcome {
		content, err := format.Prepare(ctx, engine, result, name)
		if err == nil {
			err = export.File(ctx, name, content.Write)
		}
		return outcome{err: err, report: strings.Join(append([]string{"Wrote " + name + "."}, content.Notes...), " ")}
	}
}

// exported takes in the end of an export.
func (m *model) exported(o outcome) {
	if m.exporting = nil; o.err != nil {
		m.complain("Nothing was written: " + o.err.Error())
		m.quitting = false
		return
	}
	if m.say(o.report); m.quitting {
		m.quit()
	}
}
