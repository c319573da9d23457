package settings

import (
	"maps"
	"strings"

	"siglab/datasets"
)

// Choices holds the settings that someone has chosen, as text. It is never changed in place.
type Choices map[Key]string

// Has reports whether key was chosen.
func (c Choices) Has(key Key) bool {
	_, chosen := c[key]
	return chosen
}

// With checks a value, and returns the choices with it added in its usual spelling.
func (c Choices) With(key Key, value string) (Choices, error) {
	row := Find(key)
	if row == nil {
		return c, Usagef("there is no setting %.60q", key)
	}
	var s Settings
	if err := row.set(&s, value); err != nil {
		return c, err
	}
	return c.Under(Choices{key: row.Text(&s)}), nil
}

// Without returns the choices with key left to its default.
func (c Choices) Without(key Key) Choices {
	rest := maps.Clone(c)
	delete(rest, key)
	return rest
}

// Under returns the choices with others laid over them.
func (c Choices) Under(others Choices) Choices {
	all := make(Choices, len(c)+len(others))
	maps.Copy(all, c)
	maps.Copy(all, others)
	return all
}

// String lists the choices as key=value, in the order of the table.
func (c Choices) String() string {
	var pairs []string
	for _, row := range Table() {
		if c.Has(row.Key) {
			pairs = append(pairs, string(row.Key)+"="+c[row.Key])
		}
	}
	return strings.Join(pairs, " ")
}

// Args spells the choices as the words of a command line.
func (c Choices) Args() []string {
	var args []string
	for _, row := range Table() {
		flag, value := "--"+string(row.Key), c[row.Key]
		switch {
		case !c.Has(row.Key):
		case row.Bare && value == "on":
			args = append(args, flag)
		case row.Bare || value == "":
			args = append(args, flag+"="+value)
		case row.Joiner != "":
			for part := range strings.SplitSeq(value, row.Joiner) {
				args = append(args, flag, part)
			}
		default:
			args = append(args, flag, value)
		}
	}
	return args
}

// kindDefaults holds the defaults that depend on the kind of data.
func kindDefaults(kind datasets.Kind) Choices {
	switch kind {
	case datasets.Series:
		return Choices{Scale: "1", AnchorKey: "last", Lags: "all", BandKey: "drift"}
	case datasets.Labelled:
		return Choices{Norm: "level", Windows: "dyadic:4"}
	}
	return nil
}

// DefaultFor is the setting's default on one kind of data.
func (row *Setting) DefaultFor(kind datasets.Kind) string {
	if value, differs := kindDefaults(kind)[row.Key]; differs {
		return value
	}
	return row.Default
}

// paper is the method as Schell and Alaifari print it.
func paper() Choices {
	return Choices{
		AlgorithmKey: "1", M: "4", XDepth: "inf", Lambda1: "auto", Lambda2: "auto", ReadoutKey: "cut",
		Norm: "robust", NormC: "4", NormA: "1", Scale: "raw", AnchorKey: "none", Augment: "time,basepoint",
		Windows: "global", Lags: "0", ChannelsKey: "joint",
	}
}

// Resolve gives every setting its value: the default for the data, then the data's own starting
// settings, then the preset, then the choices. Before the data is read, data is nil.
func (c Choices) Resolve(data *datasets.Dataset) (Settings, error) {
	var s Settings
	layers := Choices{}
	if data != nil {
		layers = layers.Under(kindDefaults(data.Kind))
		for _, start := range data.Start {
			layers[Key(start.Flag)] = start.Value
		}
	}
	if c[PresetKey] == "paper" {
		layers = layers.Under(paper())
	}
	layers = layers.Under(c)
	// Two defaults give way to choices under which they would have no meaning.
	if layers[XDepth] == "inf" && layers[Norm] == "level" && !c.Has(Norm) {
		layers[Norm] = "robust"
	}
	if c[NoTargetPast] == "on" && !c.Has(AnchorKey) {
		layers[AnchorKey] = "none"
	}
	for _, row := range Table() {
		value, chosen := layers[row.Key]
		if !chosen {
			value = row.Default
		}
		if err := row.set(&s, value); err != nil {
			return s, err
		}
	}
	if data != nil {
		s.Reading.Kind, s.Reading.Task, s.Simulated = data.Kind, data.Task, data.Simulation != nil
	}
	if s.Kind() == datasets.Labelled && !c.Has(AlgorithmKey) {
		s.Algorithm = AlgorithmII
	}
	return s, s.check()
}

// All is the choices that give exactly these settings.
func (s *Settings) All() Choices {
	all := Choices{}
	for _, row := range Table() {
		all[row.Key] = row.Text(s)
	}
	return all
}

// Fixes reports whether key was chosen, by itself or as part of a preset.
func (c Choices) Fixes(key Key) bool {
	return c.Has(key) || (c[PresetKey] == "paper" && paper().Has(key))
}
