package stamp

import "strings"

// layout is the arrangement of a date's parts. A column keeps to one.
type layout uint8

const (
	// settled dates leave no doubt about their order: 2024-01-31, 31 Jan 2024, 2024Q1.
	settled layout = iota + 1
	// yearLast dates are three numbers that start with the day or the month.
	yearLast
	// timeOnly has no date.
	timeOnly
)

// fields is a date as written. Where the layout is settled, a is the month and b the day.
type fields struct {
	year int16
	a, b uint8
	// offset is the zone's distance from UTC in minutes.
	offset int16
}

// parsed is one cell.
type parsed struct {
	fields
	seconds          float64
	layout           layout
	precision        Precision
	zoned, shortYear bool
	// mark is the character between the numbers of a yearLast date.
	mark byte
}

// token is a number or a word, and the character before it.
type token struct {
	text   string
	value  int
	before byte
}

func (t token) digits() int {
	if t.value < 0 {
		return 0
	}
	return len(t.text)
}

// IsDate reports whether a cell is a date, with or without a time.
func IsDate(s string) bool {
	p, ok := parse(s)
	return ok && p.layout != timeOnly
}

// TimeOfDay reads a time with no date, as seconds since midnight. Points may stand for its colons.
func TimeOfDay(s string) (float64, bool) {
	if strings.Count(s, ".") == 2 && !strings.Contains(s, ":") && len(s) <= len("18.00.00") {
		s = strings.ReplaceAll(s, ".", ":")
	}
	p, ok := parse(s)
	return p.seconds, ok && p.layout == timeOnly
}

// MonthNumber is 1 to 12 for the name of a month in English, German, French or Spanish, or 0.
func MonthNumber(name string) int {
	if name = strings.ToLower(strings.TrimSuffix(name, ".")); len(name) < 3 {
		return 0
	}
	for i, spellings := range [...]string{
		"january januar janvier enero", "february februar février febrero", "march märz mrz mars marzo",
		"april avril abril", "may mai mayo", "june juni juin junio", "july juli juillet julio", "august août agosto",
		"september septembre septiembre", "october oktober octobre octubre", "november novembre noviembre",
		"december dezember décembre diciembre",
	} {
		if at := strings.Index(spellings, name); at == 0 || at > 0 && spellings[at-1] == ' ' {
			return i + 1
		}
	}
	return 0
}

func parse(s string) (p parsed, ok bool) {
	if len(s) > 64 {
		return p, false
	}
	if p, ok = parseISO(s); ok {
		return p, true
	}
	var space [16]token
	tokens := split(space[:0], s)
	if len(tokens) == 0 {
		return p, false
	}
	// The time starts at the number before the first colon, or after a whole date.
	cut := len(tokens)
	for i := 1; i < len(tokens); i++ {
		if tokens[i].before == ':' && (i > 1 || tokens[0].digits() <= 2) {
			if cut = i - 1; tokens[cut].digits() == 4 { // 31/Jan/2024:12:00:00
				cut = i
			}
			break
		}
	}
	if tokens[0].digits() == 8 {
		cut = 1
	}
	date, clock := tokens[:min(cut, 3)], tokens[min(cut, 3):]
	if n := len(clock); n >= 3 && cut == 2 && clock[n-1].digits() == 4 && clock[n-1].before == ' ' { // Jan 2 15:04:05 2006
		date, clock = []token{date[0], date[1], clock[n-1]}, clock[:n-1]
	}
	p = parsed{layout: timeOnly}
	if len(date) > 0 && !p.readDate(date) || len(date) == 1 && len(clock) == 0 {
		return p, false
	}
	return p, len(clock) == 0 || p.precision <= Day && p.readTime(clock)
}

// parseISO reads the two commonest layouts without cutting them into tokens.
func parseISO(s string) (p parsed, ok bool) {
	if len(s) != 10 && len(s) != 19 || s[4] != '-' || s[7] != '-' {
		return p, false
	}
	ok = true
	pair := func(i int, most byte) byte {
		tens, ones := s[i]-'0', s[i+1]-'0'
		ok = ok && tens <= 9 && ones <= 9 && 10*tens+ones <= most
		return 10*tens + ones
	}
	p.layout, p.precision = settled, Day
	p.year, p.a, p.b = 100*int16(pair(0, 99))+int16(pair(2, 99)), pair(5, 12), pair(8, 31)
	if len(s) == 19 {
		p.precision, p.seconds = Second, float64(3600*int(pair(11, 23))+60*int(pair(14, 59))+int(pair(17, 59)))
		ok = ok && (s[10] == ' ' || s[10] == 'T') && s[13] == ':' && s[16] == ':'
	}
	return p, ok
}

// split cuts s into tokens, and leaves out weekdays and fillers. It returns none for what is no date.
func split(tokens []token, s string) []token {
	var before byte
	for i := 0; i < len(s); {
		from, value := i, 0
		switch c := s[i]; {
		case c-'0' <= 9:
			for ; i < len(s) && s[i]-'0' <= 9; i++ {
				value = min(10*value+int(s[i]-'0'), 1e12)
			}
		case c|0x20-'a' < 26 || c >= 0x80:
			for value = -1; i < len(s) && (s[i]|0x20-'a' < 26 || s[i] >= 0x80); {
				i++
			}
		case c == ' ' || c == ':' || c == '\'' || c >= '+' && c <= '/':
			before, i = c, i+1
			continue
		default:
			return nil
		}
		if value < 0 && isFiller(s[from:i]) {
			before = ' '
			continue
		}
		if len(tokens) == cap(tokens) {
			return nil
		}
		tokens, before = append(tokens, token{s[from:i], value, before}), 0
	}
	return tokens
}

func isFiller(word string) bool {
	if word == "T" {
		return true
	}
	switch strings.ToLower(word) {
	case "st", "nd", "rd", "th", "at", "年", "月", "日", "\u00a0", "mon", "tue", "wed", "thu", "fri", "sat", "sun",
		"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday":
		return true
	}
	return false
}

func (p *parsed) set(year token, a, b int, precision Precision) bool {
	p.layout, p.precision, p.shortYear = settled, precision, year.digits() == 2
	p.year, p.a, p.b = int16(year.value), uint8(a), uint8(b)
	return (p.shortYear || year.digits() == 4) && a >= 1 && a <= 99 && b >= 1 && b <= 31
}

func (p *parsed) readDate(t []token) bool {
	named, month := -1, 0
	for i := range t {
		if t[i].value < 0 {
			if named >= 0 {
				return false
			}
			named, month = i, MonthNumber(t[i].text)
		}
	}
	switch {
	case len(t) == 1 && t[0].digits() == 8:
		return p.set(token{t[0].text[:4], t[0].value / 10000, 0}, t[0].value/100%100, t[0].value%100, Day)
	case len(t) == 2 && month > 0:
		return p.set(t[1-named], month, 1, Month)
	case len(t) == 2 && named < 0:
		year, number := t[0], t[1]
		if year.digits() != 4 {
			year, number = number, year
		}
		return strings.IndexByte("-/: ", t[1].before) >= 0 && year.digits() == 4 && year.value >= 1000 && year.value < 2500 &&
			number.digits() <= 2 && number.value <= 12 && p.set(year, number.value, 1, Month)
	case len(t) != 3:
		return false
	case month > 0 && t[0].digits() == 4 && named == 1:
		return p.set(t[0], month, t[2].value, Day)
	case month > 0:
		return named < 2 && p.set(t[2], month, t[1-named].value, Day)
	case named >= 0:
		return p.readPeriod(t, named)
	case t[1].before != t[2].before || strings.IndexByte("-/. ", t[1].before) < 0 || t[1].digits() > 2:
		return false
	case t[0].digits() == 4:
		return t[2].digits() <= 2 && p.set(t[0], t[1].value, t[2].value, Day)
	}
	ok := t[0].digits() <= 2 && t[1].before != ' ' && p.set(t[2], max(t[0].value, 1), t[1].value, Day)
	p.layout, p.mark, p.a = yearLast, t[1].before, uint8(t[0].value)
	return ok
}

// readPeriod reads 1974Q1, Q1 1974, 1Q74, 2024M01, 2024-H2 and 2024-W05.
func (p *parsed) readPeriod(t []token, named int) bool {
	year, number := t[0], t[2].value
	switch {
	case named == 0:
		year, number = t[2], t[1].value
	case named == 2:
		return false
	case t[0].digits() == 1:
		year, number = t[2], t[0].value
	}
	switch strings.ToUpper(t[named].text) {
	case "Q", "QTR":
		return number <= 4 && p.set(year, 3*number-2, 1, Month)
	case "M":
		return year.digits() == 4 && number <= 12 && p.set(year, number, 1, Month)
	case "H":
		return year.digits() == 4 && number <= 2 && p.set(year, 6*number-5, 1, Month)
	case "W":
		monday := WeekStart(year.value, number)
		ok := year.digits() == 4 && number >= 1 && number <= 53 && p.set(year, int(monday.Month()), monday.Day(), Day)
		p.year = int16(monday.Year())
		return ok
	}
	return false
}

func (p *parsed) readTime(t []token) bool {
	if t[0].value < 0 {
		return false
	}
	parts, used := [3]int{t[0].value}, 1
	switch n := t[0].value; t[0].digits() {
	case 6:
		parts = [3]int{n / 10000, n / 100 % 100, n % 100}
	case 4:
		parts = [3]int{n / 100, n % 100}
	default:
		for used < min(3, len(t)) && t[used].digits() >= 1 && t[used].digits() <= 2 && t[used].before == t[1].before && strings.IndexByte(":.-", t[1].before) >= 0 {
			parts[used] = t[used].value
			used++
		}
	}
	t, p.precision = t[used:], Second
	fraction := 0.0
	if len(t) > 0 && t[0].value >= 0 && (t[0].before == '.' || t[0].before == ',' || t[0].before == ':') {
		if used == 2 { // 12:34.5 is minutes and seconds.
			if parts = [3]int{0, parts[0], parts[1]}; p.layout != timeOnly {
				return false
			}
		}
		for i := len(t[0].text) - 1; i >= 0; i-- {
			fraction = (fraction + float64(t[0].text[i]-'0')) / 10
		}
		t, p.precision = t[1:], min(Second, PrecisionOf(fraction))
	}
	if len(t) > 0 && (strings.EqualFold(t[0].text, "am") || strings.EqualFold(t[0].text, "pm")) {
		if parts[0] > 12 {
			return false
		}
		if parts[0] %= 12; t[0].text[0]|0x20 == 'p' {
			parts[0] += 12
		}
		t = t[1:]
	}
	p.seconds = float64(3600*parts[0]+60*parts[1]+parts[2]) + fraction
	return parts[1] < 60 && parts[2] <= 60 && (p.seconds <= secondsPerDay || p.layout == timeOnly) && (len(t) == 0 || p.readZone(t))
}

func (p *parsed) readZone(t []token) bool {
	p.zoned = true
	if t[0].value < 0 {
		hours, ok := zoneHours(t[0].text)
		if !ok {
			return false
		}
		p.offset = 60 * hours
		if t = t[1:]; len(t) == 0 {
			return true
		}
	}
	minutes, sign := 60*t[0].value, t[0].before
	if t[0].digits() == 4 {
		minutes = t[0].value/100*60 + t[0].value%100
	} else if len(t) > 1 && t[1].before == ':' && t[1].digits() == 2 {
		minutes, t = minutes+t[1].value, t[1:]
	}
	if p.offset = int16(minutes); sign == '-' {
		p.offset = -p.offset
	}
	// A zone's name may follow its offset.
	return (sign == '+' || sign == '-') && minutes >= 0 && minutes <= 15*60 && (len(t) == 1 || len(t) == 2 && t[1].value < 0)
}

// zoneHours knows the usual abbreviations, with CST as North America's.
func zoneHours(name string) (int16, bool) {
	switch name {
	case "Z", "z", "UTC", "GMT", "WET":
		return 0, true
	case "CET", "BST", "WEST":
		return 1, true
	case "CEST", "EET":
		return 2, true
	case "EEST":
		return 3, true
	case "JST":
		return 9, true
	case "EDT":
		return -4, true
	case "EST", "CDT":
		return -5, true
	case "CST", "MDT":
		return -6, true
	case "MST", "PDT":
		return -7, true
	case "PST":
		return -8, true
	}
	return 0, false
}
