package datasets

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

const (
	// longestHoliday is the most open days in a row that a business closes for. More is a gap.
	longestHoliday = 7
	// byChance is the highest probability that values missing at random pass for a closed time.
	byChance = 0.1
)

// schedule cuts the week into slots of one step, and says which are open. Slot 0 is the first of
// firstMonday. It is not changed once it is made.
type schedule struct {
	step, origin float64
	perDay       int
	// open lists the open slots of a week in order.
	open []int
	// days counts the open slots of each day, from Monday.
	days [7]int
}

func floorDiv(a, b int) (quotient, rest int) {
	rest = (a%b + b) % b
	return (a - rest) / b, rest
}

func (s *schedule) slot(t float64) int { return int(math.Floor((t - s.origin) / s.step)) }

// number counts the open slots up to t. A closed slot counts as the open one before it.
func (s *schedule) number(t float64) int {
	weeks, slot := floorDiv(s.slot(t), 7*s.perDay)
	upTo, _ := slices.BinarySearch(s.open, slot+1)
	return weeks*len(s.open) + upTo - 1
}

func (s *schedule) after(t float64, steps int) float64 {
	weeks, i := floorDiv(s.number(t)+steps, len(s.open))
	return t + float64(float64(weeks*7*s.perDay+s.open[i]-s.slot(t))*s.step)
}

func (s *schedule) longestDay() int { return slices.Max(s.days[:]) }

// period is the open slots of a day, or of a week where a step is a day or the days' hours differ.
func (s *schedule) period() int {
	full := s.longestDay()
	if full == 1 || slices.ContainsFunc(s.days[:], func(n int) bool { return n != 0 && n != full }) {
		return len(s.open)
	}
	return full
}

// steps is the number of rows from one value to the next. Whole days that are absent are holidays,
// and up to half a day beside a closed time is an early close or a late start.
func (s *schedule) steps(from, to float64) int {
	slots := s.slot(to) - s.slot(from)
	if slots <= 1 {
		return slots
	}
	full, apart := s.longestDay(), s.number(to)-s.number(from)
	switch absent := apart - 1; {
	case absent > longestHoliday*full, apart == slots && absent < full:
		return apart
	case 2*(absent%full) > full:
		return 1 + absent%full
	}
	return 1
}

// describe names the closed times in a sentence.
func (s *schedule) describe() string {
	var closed, days []string
	for i, n := range s.days {
		if n == 0 {
			days = append(days, time.Weekday((i+1)%7).String())
		}
	}
	if days != nil {
		closed = append(closed, "on a "+strings.Join(days, " or "))
	}
	if s.perDay == 1 {
		return fmt.Sprintf("No value falls %s, so a step is one open day.", closed[0])
	}
	if len(s.open) < (7-len(days))*s.perDay {
		closed = append(closed, fmt.Sprintf("at %d of the %d steps of an open day", s.perDay-s.longestDay(), s.perDay))
		if s.period() != s.longestDay() {
			closed[len(closed)-1] = "outside each day's own hours"
		}
	}
	return fmt.Sprintf("No value falls %s, so a step is %s of open time.", strings.Join(closed, ", or "), Span{s.step, inSeconds})
}

// findSchedule finds the weekdays and times of day that never have a value, or returns nil. The
// stamps count as place moves them.
func findSchedule(d *Dataset, step Span, place func(float64) float64) *schedule {
	if step.unit != inSeconds || step.size < 1 || !whole(day/step.size) || d.Rows(0) == 0 {
		return nil
	}
	if given := d.Clock.open; given != nil && given.step == step.size && given.fits(d, place) {
		return given
	}
	s := &schedule{step: step.size, origin: firstMonday, perDay: int(day / step.size)}
	if s.perDay > 1 { // Stamps lie in the middle of their slots, where jitter does not move them out.
		s.origin += math.Mod(timeOfDay(place(d.Records[0].Time(0))), s.step) - s.step/2
	}
	inDay, inWeek := make([]bool, s.perDay), make([]bool, 7*s.perDay)
	unseen := len(inWeek)
	var longest, slots []int
	for i, r := range d.Records {
		slots = slots[:0]
		for row := range d.Rows(i) {
			slot := s.slot(place(r.Time(row)))
			if allMissing(d.row(i, row)) || len(slots) > 0 && slot == slots[len(slots)-1] {
				continue
			}
			slots = append(slots, slot)
			if _, at := floorDiv(slot, len(inWeek)); !inWeek[at] {
				inDay[at%s.perDay], inWeek[at] = true, true
				if unseen--; unseen == 0 {
					return nil
				}
			}
		}
		if len(slots) > len(longest) {
			longest, slots = slots, longest
		}
	}
	if len(longest) < 2 {
		return nil
	}
	nights := make([]bool, s.perDay)
	closeUnseen(nights, inDay, longest)
	if d.Clock.UTC && slices.Contains(nights, true) {
		s.keepLatestHours(nights, longest)
	}
	closed := slices.Repeat(nights, 7)
	dense := closeUnseen(closed, inWeek, longest)
	// A weekend is so common that one is proof enough.
	saturday := 5 * s.perDay
	if dense && !slices.Contains(inWeek[saturday:], true) && passes(longest, saturday, len(inWeek)) > 0 {
		copy(closed[saturday:], slices.Repeat([]bool{true}, 2*s.perDay))
	}
	for slot, shut := range closed {
		if !shut {
			s.open = append(s.open, slot)
			s.days[slot/s.perDay]++
		}
	}
	if len(s.open) == len(closed) {
		return nil
	}
	return s
}

// keepLatestHours closes the times of day that were open only before the clocks changed. In UTC,
// summer time widens each of a day's one or two sessions by an hour that no single day fills.
func (s *schedule) keepLatestHours(nights []bool, slots []int) {
	filled, fullest := map[int]int{}, 0
	for _, slot := range slots {
		n, _ := floorDiv(slot, s.perDay)
		filled[n]++
		fullest = max(fullest, filled[n])
	}
	latest, spare := slices.Repeat([]bool{true}, s.perDay), -fullest
	for _, shut := range nights {
		if !shut {
			spare++
		}
	}
	if extra := float64(spare) * s.step; extra != hour && extra != 2*hour {
		return
	}
	for _, slot := range slices.Backward(slots) {
		if _, at := floorDiv(slot, s.perDay); latest[at] && fullest > 0 {
			latest[at] = false
			fullest--
		}
	}
	copy(nights, latest)
}

// passes counts how often a record's slots go past a place in a cycle.
func passes(slots []int, place, cycle int) int {
	first, _ := floorDiv(slots[0]-place, cycle)
	last, _ := floorDiv(slots[len(slots)-1]-place, cycle)
	return last - first
}

// closeUnseen closes each run of places in a cycle that was never seen, if a record went past it
// twice or more, and too often for chance. It closes nothing where the record fills under half of
// the places that were seen, and then returns false.
func closeUnseen(closed, seen []bool, slots []int) (dense bool) {
	cycle, cycles, latest := len(seen), 0, math.MinInt
	for _, slot := range slots {
		if n, _ := floorDiv(slot, cycle); n != latest {
			cycles, latest = cycles+1, n
		}
	}
	_, first := floorDiv(slots[0], cycle)
	_, last := floorDiv(slots[len(slots)-1], cycle)
	expected := 0
	for place := range seen {
		if seen[place] {
			expected += cycles - min(max(first-place, 0), 1) - min(max(place-last, 0), 1)
		}
	}
	if 2*len(slots) < expected {
		return false
	}
	absence := float64(expected-len(slots)+1) / float64(expected+2)
	var run []int
	for i := range cycle {
		place := (first + 1 + i) % cycle // The walk ends on a place that was seen.
		if !seen[place] && !closed[place] {
			run = append(run, place)
		} else if len(run) > 0 {
			times := min(passes(slots, run[0], cycle), cycles-1)
			shut := times >= 2 && math.Pow(absence, float64(times*len(run)))*float64(cycle) <= byChance
			for _, place := range run {
				closed[place] = shut
			}
			run = run[:0]
		}
	}
	return true
}
