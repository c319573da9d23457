package experiment

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"siglab/datasets"
	"siglab/internal/experiment/functional"
	"siglab/internal/experiment/settings"
)

// shape says how records are cut into cases. A saved model carries it.
type shape struct {
	Kind    datasets.Kind `json:"-"`
	Inputs  []string      `json:"inputs"`
	Targets []string      `json:"targets"`
	// Separate makes each target a case of its own, with itself as the input.
	Separate bool `json:"separate"`
	// Past is the number of X's points, or 0 for the whole path.
	Past int `json:"past"`
	// Steps is the number of Y's points that are predicted, or 0 for however many it has.
	Steps int `json:"steps"`
	// Follows is true where Y starts at X's last point, which is then not one of the Steps.
	// Otherwise Y is a whole path of its own.
	Follows bool `json:"follows"`
	// MaxGap is the longest run of missing rows in the past of a series.
	MaxGap int `json:"max_gap"`
}

// firstStep is the first of Y's points that is predicted.
func (sh shape) firstStep() int {
	if sh.Follows {
		return 1
	}
	return 0
}

// targetWidth is the number of channels in one case's Y.
func (sh shape) targetWidth() int {
	if sh.Separate {
		return 1
	}
	return len(sh.Targets)
}

// caseTargets names the channels of any one case's Y. Several separate ones share the name y.
func (sh shape) caseTargets() []string {
	if len(sh.Targets) > sh.targetWidth() {
		return []string{"y"}
	}
	return sh.Targets
}

// ownInputs gives, for each channel of a case's Y, the channel of X that holds its past, or −1.
func (sh shape) ownInputs() []int {
	own := make([]int, sh.targetWidth())
	for c := range own {
		if own[c] = slices.Index(sh.Inputs, sh.Targets[c]); !sh.Follows {
			own[c] = -1
		}
	}
	return own
}

// newShape settles every setting of the cases that was left to the data, and writes it into s.
func newShape(src *source, s *settings.Settings) (shape, error) {
	sh := shape{Kind: src.Kind, Follows: src.Kind == datasets.Series ||
		(src.Kind == datasets.Paths && s.SplitAt != settings.NoSplit && src.y == nil)}
	if err := sh.chooseChannels(src, s); err != nil {
		return sh, err
	}
	for _, name := range src.absent {
		if slices.Contains(sh.Inputs, name) || (src.y == nil && slices.Contains(sh.Targets, name)) {
			return sh, fmt.Errorf("the test file has no channel %q; give it one, or choose others with --inputs and --target", name)
		}
	}
	lengths := sortedLengths(src.Dataset, src.own)
	var err error
	switch {
	case sh.Kind == datasets.Series:
		err = sh.chooseWindow(src, s, lengths[len(lengths)/2])
	case sh.Follows:
		if s.SplitAt == settings.Auto {
			median := lengths[len(lengths)/2]
			s.SplitAt = max(1, min(2*median/3, median-2))
		}
		if sh.Past = s.SplitAt + 1; s.Horizon == settings.Auto {
			longer, _ := slices.BinarySearch(lengths, sh.Past+1)
			s.Horizon = max(1, mostReach(lengths[longer:])-sh.Past)
		}
		sh.Steps = s.Horizon
	case sh.Kind == datasets.Paths:
		if s.SplitAt > 0 {
			sh.Past = s.SplitAt + 1
		}
		if src.y != nil {
			lengths = sortedLengths(src.y, len(src.y.Records))
		}
		if s.F == "" {
			sh.Steps = mostReach(lengths)
		}
	}
	s.Inputs, s.Target, s.Channels = sh.Inputs, sh.Targets, settings.Joint
	if sh.Separate {
		s.Channels = settings.Separate
	}
	return sh, err
}

func sortedLengths(d *datasets.Dataset, records int) []int {
	lengths := make([]int, records)
	for i := range lengths {
		lengths[i] = d.Rows(i)
	}
	slices.Sort(lengths)
	return lengths
}

// mostReach is the longest of the sorted lengths that nine in ten reach, or 0 where there are none.
func mostReach(lengths []int) int {
	if len(lengths) == 0 {
		return 0
	}
	return lengths[len(lengths)/10]
}

func (sh *shape) chooseWindow(src *source, s *settings.Settings, rows int) (err error) {
	if s.Horizon == settings.Auto {
		if s.Horizon = src.Horizon; s.Horizon == 0 {
			s.Horizon = min(max(1, rows/20), 24)
		}
	}
	if s.Past == settings.Auto {
		s.Past = max(2, min(4*s.Horizon, rows/4))
	}
	sh.Past, sh.Steps, sh.MaxGap = s.Past, s.Horizon, s.Past/2
	if s.MaxGap != (datasets.Span{}) {
		if sh.MaxGap, err = src.Clock.Steps(s.MaxGap); err != nil {
			return settings.Usagef("--max-gap: %v", err)
		}
	}
	return nil
}

// named gives the channels of a flag as the data spells them, each once.
func named(key settings.Key, names []string, d *datasets.Dataset) ([]string, error) {
	var found []string
	channels := d.Channels
	for _, name := range names {
		at := channelIndex(channels, name)
		if at < 0 {
			return nil, settings.Usagef("--%s: there is no channel %q%s; the channels are %s", key, name, otherRole(d, name), some(channels))
		}
		if !slices.Contains(found, channels[at]) {
			found = append(found, channels[at])
		}
	}
	return found, nil
}

// otherRole says what became of a column that is no channel.
func otherRole(d *datasets.Dataset, name string) string {
	for i := 0; d.Table != nil && i < len(d.Table.Columns); i++ {
		if column := d.Table.Columns[i]; !strings.EqualFold(column.Name, name) {
			continue
		} else if column.Role == datasets.RoleIgnored {
			return ", since that column was left out (a channel holds numbers, and --label predicts a class)"
		} else {
			return ", since that column is the " + column.Role.String()
		}
	}
	return ""
}

// some lists the first few names.
func some(names []string) string {
	const most = 12
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

func (sh *shape) chooseChannels(src *source, s *settings.Settings) (err error) {
	if sh.Inputs, err = named(settings.Inputs, s.Inputs, src.Dataset); err != nil {
		return err
	}
	given := sh.Inputs
	if given == nil {
		sh.Inputs = src.Channels
	}
	if sh.Kind == datasets.Labelled {
		return nil
	}
	if err := sh.chooseTargets(src, s, given); err != nil {
		return err
	}
	sh.Separate = s.Channels == settings.Separate ||
		(s.Channels == settings.AutoChannels && sh.Kind == datasets.Series && given == nil && !s.NoTargetPast && (s.F == "" || len(sh.Targets) == 1))
	switch {
	case sh.Separate && len(without(given, sh.Targets)) > 0:
		return settings.Usagef("--channels separate predicts each target from itself alone, so it takes no other --inputs; use --channels joint")
	case sh.Separate, sh.Kind == datasets.Series && given == nil && s.Channels == settings.AutoChannels && !s.NoTargetPast:
		sh.Inputs = sh.Targets
	case src.y != nil:
	case sh.Follows && !s.NoTargetPast:
		sh.Inputs = slices.Concat(sh.Inputs, without(sh.Targets, sh.Inputs))
	default:
		sh.Inputs = without(sh.Inputs, sh.Targets)
	}
	if len(sh.Inputs) == 0 {
		return settings.Usagef("no input is left, since X may not hold the target here; name different channels with --inputs and --target")
	}
	return nil
}

func (sh *shape) chooseTargets(src *source, s *settings.Settings, inputs []string) (err error) {
	data := cmp.Or(src.y, src.Dataset)
	all := data.Channels
	if sh.Targets, err = named(settings.Target, s.Target, data); err != nil || sh.Targets != nil {
		return err
	}
	switch sh.Targets = all; {
	case src.y != nil || inputs == nil:
	case sh.Follows && !s.NoTargetPast:
		sh.Targets = inputs
	default:
		if sh.Targets = without(all, inputs); len(sh.Targets) == 0 {
			return settings.Usagef("every channel is an input, so none is left to predict; name one with --target")
		}
	}
	// The channels of a series have units of their own, so an expression is about those it reads.
	if s.F != "" && sh.Kind == datasets.Series && s.Channels != settings.Separate {
		f, err := compile(s.F, sh.Targets)
		if err != nil {
			return err
		}
		used := picked(sh.Targets, f.Named)
		if f.Anonymous {
			used = slices.Concat(sh.Targets[:1], without(used, sh.Targets[:1]))
		}
		sh.Targets = used
	}
	return nil
}

func compile(expression string, targets []string) (*functional.Functional, error) {
	f, err := functional.Compile(expression, targets)
	if err != nil {
		return nil, settings.Usagef("--f %.60q: %v", expression, err)
	}
	return f, nil
}
