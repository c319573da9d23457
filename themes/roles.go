package themes

// Role is what a cell of the screen stands for. A theme gives each role a look.
type Role uint8

// The roles.
const (
	Plain Role = iota
	Muted
	Border
	Title
	Accent
	Selected
	Good
	Bad
	Warning
	Past
	Realised
	Predicted
	// Band's background also lies under whatever is drawn on a band.
	Band
	Truth
	Ghost
	Pinned
	// Heat is the best of HeatLevels roles, which follow it from better to worse.
	Heat

	roleCount = Heat + HeatLevels
)

// HeatLevels is the number of shades in a heat map.
const HeatLevels = 5

// palette spells the look of each role, as a theme file does.
type palette [roleCount]string

// The columns of looks.
const (
	nameColumn = iota
	darkColumn
	lightColumn
	// eitherColumn has mid tones, for a background that is not known.
	eitherColumn
	// basicColumn has those of the 16 colours that can be read on both backgrounds.
	basicColumn
	monoColumn
	contrastColumn
)

// looks uses the 256 colours, whose codes are half as long as those of true colours. What is
// drawn most has the shortest codes, which keeps a plot small on a thin link.
var looks = [roleCount][7]string{
	Plain:     {"plain", "", "", "", "", "", "16 on 231"},
	Muted:     {"muted", "246", "241", "244", "faint", "faint", "236"},
	Border:    {"border", "faint", "8", "faint", "faint", "faint", "16"},
	Title:     {"title", "bold", "bold", "bold", "bold", "bold", "bold"},
	Accent:    {"accent", "bold 75", "bold 25", "bold 32", "bold 12", "bold", "bold 19"},
	Selected:  {"selected", "bold 231 on 24", "bold 16 on 153", "bold 231 on 25", "reverse", "reverse", "bold 231 on 16"},
	Good:      {"good", "78", "28", "34", "2", "", "bold 22"},
	Bad:       {"bad", "bold 203", "bold 160", "bold 167", "bold 1", "bold", "bold 124"},
	Warning:   {"warning", "221", "130", "166", "5", "bold", "bold 90"},
	Past:      {"past", "", "", "", "", "", "bold 16"},
	Realised:  {"realised", "215", "166", "166", "5", "", "bold 160"},
	Predicted: {"predicted", "81", "26", "33", "12", "bold", "bold 19"},
	Band:      {"band", "238 on 236", "252 on 254", "243", "faint", "faint", "153 on 195"},
	Truth:     {"truth", "114", "28", "34", "2", "", "bold 22"},
	Ghost:     {"ghost", "183", "97", "134", "", "", "90"},
	Pinned:    {"pinned", "227", "94", "136", "1", "", "bold 94"},
	Heat:      {"heat1", "227", "18", "34", "2", "", "17"},
	Heat + 1:  {"heat2", "113", "25", "36", "2", "", "19"},
	Heat + 2:  {"heat3", "37", "31", "31", "12", "", "26"},
	Heat + 3:  {"heat4", "68", "67", "61", "5", "", "32"},
	Heat + 4:  {"heat5", "97", "103", "97", "5", "", "240"},
}

func column(which int) (p palette) {
	for role := range p {
		p[role] = looks[role][which]
	}
	return p
}
