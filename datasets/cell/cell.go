// Package cell reads one cell of text: a number as people write it, a missing value, or words.
package cell

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Form is a set of facts about how a cell is written. A plain integer has none.
type Form uint16

const (
	// Text is neither a number nor a missing value.
	Text Form = 1 << iota
	// Missing is empty, or a usual spelling of "no value".
	Missing
	// Infinite is an infinity, which is also Missing.
	Infinite
	// Point and Comma mark a number that can only be read with that decimal mark.
	Point
	Comma
	// PointOrGroup and CommaOrGroup mark a number such as 1.234, whose mark may also separate
	// thousands. Its value is the decimal reading.
	PointOrGroup
	CommaOrGroup
	// Signed carries a percent or currency sign, which is dropped.
	Signed
	// Scaled ends in K, M or B.
	Scaled
	// Truth is true or false, read as 1 or 0.
	Truth
)

// IsNumber reports whether the cell has a value.
func (f Form) IsNumber() bool { return f&(Text|Missing) == 0 }

var powersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// Number reads a cell with no spaces around it. The value is NaN where it is not a number.
func Number(s string) (float64, Form) {
	start := 0
	if s != "" && s[0] == '-' {
		start = 1
	}
	end, digits := digitsAt(s, start, 0)
	wholes, decimals, form := end-start, 0, Form(0)
	if end+1 < len(s) && s[end] == ',' || end < len(s) && s[end] == '.' {
		mark := end
		end, digits = digitsAt(s, mark+1, digits)
		if decimals, form = end-mark-1, Point; s[mark] == ',' {
			form = Comma
		}
		if decimals == 3 && end == len(s) && startsGroups(s[start:mark]) {
			form = orGroup(form)
		}
	}
	switch {
	case wholes+decimals == 0:
	case end == len(s) && wholes+decimals < len(powersOfTen):
		v := quotient(digits, powersOfTen[decimals])
		if start == 1 {
			v = -v
		}
		return v, form
	case end == len(s) || s[end]|0x20 == 'e':
		if v, err := strconv.ParseFloat(s, 64); err == nil && strings.IndexByte(s, '_') < 0 {
			return v, form
		}
	}
	return dressed(s)
}

// quotient is n/d, correctly rounded, for a power of ten d.
func quotient(n, d uint64) float64 {
	if n < 1<<53 {
		return float64(n) / float64(d) // Both are exact.
	}
	// Divide to over 62 bits. A remainder sets the last bit, so that no false tie is rounded.
	up, down := bits.LeadingZeros64(n), bits.LeadingZeros64(d)
	q, remainder := bits.Div64(n<<up>>1, n<<up<<63, d<<down)
	return math.Ldexp(float64(q|min(remainder, 1)), down-up-63)
}

// orGroup is the doubtful form of Point or Comma.
func orGroup(mark Form) Form { return mark * (PointOrGroup / Point) }

func digitsAt(s string, i int, sum uint64) (int, uint64) {
	for ; i < len(s) && s[i]-'0' <= 9; i++ {
		sum = 10*sum + uint64(s[i]-'0')
	}
	return i, sum
}

// startsGroups reports whether digits can stand before a thousands separator.
func startsGroups(digits string) bool {
	return len(digits) >= 1 && len(digits) <= 3 && digits[0] != '0'
}

// word reads a cell that holds no number.
func word(s string) (float64, Form) {
	if len(s) > 16 {
		return math.NaN(), Text
	}
	switch strings.ToLower(s) {
	case "", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "nat", "null", "(null)", "none", "nil", "missing", "<na>", `\n`,
		"nd", "n/d", "n.d.", "?", ".", "..", "...", "…", "-", "--", "---", "–", "—", ":", "*", "**", "***", "****",
		"#n/a", "#n/a n/a", "#na", "#nv", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!":
		return math.NaN(), Missing
	case "inf", "+inf", "-inf", "infinity", "+infinity", "-infinity", "∞", "-∞":
		return math.NaN(), Missing | Infinite
	case "true":
		return 1, Truth
	case "false":
		return 0, Truth
	}
	return math.NaN(), Text
}

// dressed reads a number with signs around it or separators in it.
func dressed(s string) (float64, Form) {
	first, last := 0, len(s)-1
	for first < len(s) && s[first]-'0' > 9 {
		first++
	}
	if first == len(s) || s[0] == '#' {
		return word(s)
	}
	for s[last]-'0' > 9 {
		last--
	}
	if first > 0 && (s[first-1] == '.' || s[first-1] == ',') {
		first--
	}
	before, body, after := s[:first], s[first:last+1], s[last+1:]
	minuses, exponent, form := 0, "", Form(0)
	if strings.Contains(before, "(") && strings.Contains(after, ")") { // Accountants' negative.
		before, after, minuses = strings.Replace(before, "(", "", 1), strings.Replace(after, ")", "", 1), 1
	}
	if i := strings.IndexAny(body, "eEdD"); i > 0 && (body[i]|0x20 == 'e' || strings.ContainsAny(body[i:], "+-")) {
		body, exponent = body[:i], "e"+body[i+1:]
	} else if i := strings.Index("KMB", after); len(after) == 1 && i >= 0 && strings.ContainsAny(body, ".,") {
		after, exponent, form = "", [...]string{"e3", "e6", "e9"}[i], Scaled
	}
	for _, side := range [...]string{before, after} {
		n, signed, ok := signs(side)
		if !ok {
			return math.NaN(), Text
		}
		minuses, form = minuses+n, form|signed
	}
	var space [40]byte
	digits, marks := ungroup(space[:0], body)
	v, err := strconv.ParseFloat(string(append(digits, exponent...)), 64)
	switch {
	case marks == Text || minuses > 1 || strings.Contains(exponent, "_") || err != nil && !math.IsInf(v, 0):
		return math.NaN(), Text
	case err != nil:
		return math.NaN(), Missing | Infinite
	case exponent != "" && marks&(PointOrGroup|CommaOrGroup) != 0:
		marks /= PointOrGroup / Point // No thousands stand before an exponent.
	}
	if minuses == 1 {
		v = -v
	}
	return v, form | marks
}

// signs reads what stands on one side of a number's digits.
func signs(s string) (minuses int, form Form, ok bool) {
	if s == "" {
		return 0, 0, true
	}
	unit := strings.TrimFunc(s, func(c rune) bool {
		if c == '-' || c == '−' || c == '–' {
			minuses++
			return true
		}
		return c == '+' || unicode.IsSpace(c)
	})
	switch unit {
	case "":
		return minuses, 0, true
	case "%", "US$", "R$", "A$", "C$", "USD", "EUR", "GBP", "JPY", "CHF", "kr", "kr.", "zł", "Kč":
		return minuses, Signed, true
	}
	c, size := utf8.DecodeRuneInString(unit)
	return minuses, Signed, size == len(unit) && unicode.Is(unicode.Sc, c)
}

// ungroup appends body to dst with no thousands separators and a decimal point.
func ungroup(dst []byte, body string) ([]byte, Form) {
	whole, fraction, form := body, "", Form(0)
	if i := strings.LastIndexAny(body, ".,"); i >= 0 {
		mark, other := Point, Comma
		if body[i] == ',' {
			mark, other = other, mark
		}
		if form = other; strings.IndexByte(body, body[i]) == i {
			whole, fraction, form = body[:i], body[i+1:], mark
		}
		if end, _ := digitsAt(whole, 0, 0); end == len(whole) && len(fraction) == 3 && startsGroups(whole) {
			form = orGroup(form)
		}
	}
	// Groups have three digits, or two in India, and the last always has three.
	for separator := rune(0); ; {
		end, _ := digitsAt(whole, 0, 0)
		dst = append(dst, whole[:end]...)
		if end == len(whole) {
			if separator != 0 && end != 3 {
				return nil, Text
			}
			break
		}
		c, size := utf8.DecodeRuneInString(whole[end:])
		opens := separator == 0 && startsGroups(whole[:end]) && strings.ContainsRune(".,'’ \u00a0\u202f\u2009", c)
		if continues := separator != 0 && c == separator && (end == 3 || end == 2 && c == ','); !opens && !continues {
			return nil, Text
		}
		separator, whole = c, whole[end+size:]
	}
	if end, _ := digitsAt(fraction, 0, 0); end < len(fraction) {
		return nil, Text
	}
	return append(append(dst, '.'), fraction...), form
}

// Trim drops the spaces around a cell.
func Trim(s string) string {
	if s == "" || s[0]-'!' < 94 && s[len(s)-1]-'!' < 94 {
		return s
	}
	return strings.TrimFunc(s, func(c rune) bool { return unicode.IsSpace(c) || c == '\ufeff' || c == '\u200b' })
}

// Clean copies a name, id or label, so that it is safe on a terminal: line breaks become spaces,
// and other control characters the replacement character.
func Clean(s string) string {
	// An apostrophe before a formula's first character only marks it as text for a spreadsheet.
	if len(s) > 1 && s[0] == '\'' && strings.IndexByte("=+-@", s[1]) >= 0 {
		s = s[1:]
	}
	return strings.Clone(strings.Map(func(c rune) rune {
		switch {
		case unicode.IsSpace(c):
			return ' '
		case unicode.IsControl(c) || unicode.Is(unicode.Bidi_Control, c):
			return utf8.RuneError
		}
		return c
	}, norm.NFC.String(Trim(s))))
}
