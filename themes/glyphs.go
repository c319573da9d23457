package themes

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Glyphs is the set of characters that the screen may use.
type Glyphs uint8

const (
	// Lines draws curves with box-drawing characters.
	Lines Glyphs = iota
	// Braille draws curves with eight dots a cell.
	Braille
	// ASCII sends no byte above 127.
	ASCII
)

// GlyphNames lists the glyph sets.
func GlyphNames() []string { return []string{"lines", "braille", "ascii"} }

func (g Glyphs) String() string { return GlyphNames()[g] }

// Next is the set after g, going round.
func (g Glyphs) Next() Glyphs { return (g + 1) % (ASCII + 1) }

// GlyphsNamed is the glyph set of a name. The empty name chooses by the locale and TERM.
func GlyphsNamed(name string) (Glyphs, error) {
	if name == "" {
		return localGlyphs(), nil
	}
	at := slices.Index(GlyphNames(), strings.ToLower(name))
	if at < 0 {
		return ASCII, fmt.Errorf("--glyphs %.60q: want one of %s", name, strings.Join(GlyphNames(), ", "))
	}
	return Glyphs(at), nil
}

func localGlyphs() Glyphs {
	locale := strings.ToLower(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")))
	wide := strings.Contains(locale, "utf-8") || strings.Contains(locale, "utf8") || (locale == "" && runtime.GOOS == "windows")
	// The font of the Linux console has neither arcs nor subscripts.
	if term := os.Getenv("TERM"); !wide || Antique(term) || term == "linux" {
		return ASCII
	}
	return Lines
}

// Antique reports whether a value of TERM names a terminal that has neither colour nor Unicode.
func Antique(term string) bool {
	return term == "dumb" || (len(term) > 2 && term[:2] == "vt" && unicode.IsDigit(rune(term[2])))
}

// Cell is the character that stands for a drawing character, in one cell.
func (g Glyphs) Cell(r rune) rune {
	if g != ASCII || r < utf8.RuneSelf {
		return r
	}
	switch r {
	case '─', '╴', '╶':
		return '-'
	case '│', '▏', '▕':
		return '|'
	case '╭', '╮', '·':
		return '.'
	case '╰', '╯':
		return '\''
	case '┤', '├', '┬', '┴', '└', '┼', '▒':
		return '+'
	case '░', '┊':
		return ':'
	case '┄':
		return '~'
	case '•', '○':
		return 'o'
	case '●', '◆', '★':
		return '*'
	case '×', '✗':
		return 'x'
	case '═', '━':
		return '='
	case '▓':
		return '%'
	case '▸':
		return '>'
	case '◂':
		return '<'
	case '▾', '▼':
		return 'v'
	case '▴', '▲':
		return '^'
	}
	if r >= '▀' && r <= '▟' {
		return '#'
	}
	return '?'
}

// Text makes any text safe for a terminal: line breaks stay, and other control characters become
// a space or a question mark. For ASCII it also spells out the symbols.
func (g Glyphs) Text(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return s
	}
	var b strings.Builder
	raised := false
	for _, r := range s {
		switch {
		case r == '\t' || r == '\r':
			b.WriteByte(' ')
		case r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			b.WriteByte('?')
		case g != ASCII || r < utf8.RuneSelf:
			b.WriteRune(r)
		default:
			if !raised && superscript(r) {
				b.WriteByte('^')
			}
			b.WriteString(spell(r))
		}
		raised = superscript(r)
	}
	return b.String()
}

func superscript(r rune) bool {
	return strings.ContainsRune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁱⁿᴵᴷᴺᵀᵃᵈʲᵏᵐ", r)
}

const (
	greekLetters = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau upsilon phi chi psi omega"
	symbols      = "→-> ←<- ↦|-> ↑up ↓down −- –- —- ≤<= ≥>= ≈~ ≠!= ±+/- √sqrt ∞inf ‖|| ⟨< ⟩> ∫int ∂d Σsum ⌈ceil( ⌉) ⌊floor( ⌋) " +
		"′' ‘' ’' “\" ”\" ·- ∈in ⊗(x) ✓ok °deg €EUR £GBP ßss \u0307' \u0302^"
)

// spell writes one character in ASCII.
func spell(r rune) string {
	if _, rest, found := strings.Cut(symbols, string(r)); found {
		spelled, _, _ := strings.Cut(rest, " ")
		return spelled
	}
	if lower := unicode.ToLower(r); lower >= 'α' && lower <= 'ω' {
		name := strings.Fields(greekLetters)[lower-'α']
		if lower != r {
			return strings.ToUpper(name[:1]) + name[1:]
		}
		return name
	}
	if unicode.Is(unicode.Mn, r) {
		return ""
	}
	// Compatibility forms take subscripts, accents and the ellipsis apart.
	if parts := norm.NFKD.String(string(r)); parts != string(r) {
		return ASCII.Text(parts)
	}
	return string(ASCII.Cell(r))
}
