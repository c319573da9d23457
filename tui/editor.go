package tui

import (
	"cmp"
	"slices"
	"strings"

	"siglab/internal/experiment"
	"siglab/internal/experiment/settings"
)

func (m *model) setter(key settings.Key, value string) func() error {
	return m.closing(func() error { return m.set(key, value) })
}

// openEditor offers a line to type a setting's value in, over its usual values.
func (m *model) openEditor(row *settings.Setting) {
	if row.Key == settings.F && m.fit != nil {
		m.openFunctionals()
		return
	}
	current, used := m.values(row)
	usual, typed := row.Ladder, ""
	if len(usual) == 0 && m.Request.Choices.Has(row.Key) {
		typed = current
	}
	if row.Names == settings.Columns {
		usual = m.columnNames()
	}
	offers := []item{{label: "default", detail: m.defaultText(row), text: m.defaultText(row),
		choose: m.closing(func() error { m.choose(m.Request.Choices.Without(row.Key)); return nil })}}
	for _, value := range usual {
		offers = append(offers, item{label: settings.Rounded(value), text: value, choose: m.setter(row.Key, value)})
	}
	m.openMenu(row.Label+" · "+row.Syntax(), m.settingHelp(row), typed, func(typed string) []item {
		found := matching(offers, typed)
		if _, err := m.Request.Choices.With(row.Key, typed); typed == "" || (err != nil && len(found) > 0 && strings.HasPrefix(found[0].label, typed)) {
			return found
		}
		others := slices.DeleteFunc(found, func(it item) bool { return it.label == typed })
		return append([]item{{label: typed, choose: m.setter(row.Key, typed)}}, others...)
	})
	m.menu.startAt(func(it item) bool { return it.text == current || (it.text == used && m.Request.Choices.Has(row.Key)) })
}

func (m *model) defaultText(row *settings.Setting) string {
	defaults, _ := m.Request.Choices.Without(row.Key).Resolve(m.data)
	return row.Text(&defaults)
}

// openFunctionals offers the ready functionals, and takes any other as it is typed.
func (m *model) openFunctionals() {
	row := settings.Find(settings.F)
	if m.idle(row) != "" {
		m.complain(m.settingHelp(row))
		return
	}
	offers := []item{{label: "the path", detail: "every step of the future", choose: m.setter(settings.F, "")}}
	for _, ready := range experiment.ReadyFunctionals(m.fit.Result) {
		if ready.Expression != "" {
			offers = append(offers, item{ready.Name, dotted(ready.Expression, ready.Help), ready.Expression, m.setter(settings.F, ready.Expression)})
		}
	}
	isCurrent := func(it item) bool { return it.text == m.asked.F }
	typed := ""
	if !slices.ContainsFunc(offers, isCurrent) {
		typed = m.asked.F
	}
	help := "Choose one, or type your own. y is the future, y0 the value now, and each target goes by its name. What is true or false gives a probability."
	m.openMenu("What to predict", help, typed, func(typed string) []item {
		named := slices.DeleteFunc(slices.Clone(offers), func(it item) bool { return !strings.Contains(it.label, typed) })
		if typed == "" || (len(named) > 0 && len(typed) > 1) {
			return named
		}
		return append([]item{{label: typed, detail: "as typed", choose: m.setter(settings.F, typed)}}, offers...)
	})
	if typed == "" {
		m.menu.startAt(isCurrent)
	}
}

// openFinder lists every setting.
func (m *model) openFinder() {
	var offers []item
	for _, row := range settings.Table() {
		asked, _ := m.values(row)
		offers = append(offers, item{label: string(row.Key), detail: dotted(cmp.Or(settings.Rounded(asked), "–"), row.Help),
			choose: m.closing(func() error { m.goToSetting(row); return nil })})
	}
	m.openMenu("Find a setting", "", "", func(typed string) []item { return matching(offers, typed) })
}

func (m *model) goToSetting(row *settings.Setting) {
	m.onPanel, m.stage = true, ""
	m.selectRow(panelRow{Key: row.Key})
}
