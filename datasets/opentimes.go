package datasets

import "slices"

// OpenTimes is the days and hours that a series keeps, in a form to store. A short file may not
// show them, so a saved model brings its own.
type OpenTimes struct {
	// The week is cut into slots of Step seconds, and slot 0 starts at the stamp Origin.
	Step   float64 `json:"step"`
	Origin float64 `json:"origin"`
	// Slots lists the open ones.
	Slots []int `json:"slots"`
}

// OpenTimes is nil unless the steps of a regular series skip closed days or hours.
func (c Clock) OpenTimes() *OpenTimes {
	if c.open == nil {
		return nil
	}
	return &OpenTimes{c.open.step, c.open.origin, c.open.open}
}

// WithOpenTimes is d with the open times that Regular should assume, if its values keep to them.
func (d *Dataset) WithOpenTimes(times OpenTimes) *Dataset {
	if times.Step < 1 || times.Step > day || len(times.Slots) == 0 || !slices.IsSorted(times.Slots) || !d.Clock.Dates {
		return d
	}
	s := &schedule{step: times.Step, origin: times.Origin, perDay: int(day / times.Step), open: times.Slots}
	for _, slot := range s.open {
		if slot < 0 || slot >= 7*s.perDay {
			return d
		}
		s.days[slot/s.perDay]++
	}
	expecting := *d
	expecting.Clock.open = s
	return &expecting
}

// fits reports whether every value of d lies in an open slot, once place has moved its stamp.
func (s *schedule) fits(d *Dataset, place func(float64) float64) bool {
	for i, r := range d.Records {
		for row := range d.Rows(i) {
			_, slot := floorDiv(s.slot(place(r.Time(row))), 7*s.perDay)
			if _, open := slices.BinarySearch(s.open, slot); !open && !allMissing(d.row(i, row)) {
				return false
			}
		}
	}
	return true
}

// Adjacent reports whether no step of a regular series is absent between two stamps. A holiday is no step.
func (c Clock) Adjacent(from, to float64) bool {
	if c.open != nil {
		return c.open.steps(from, to) <= 1
	}
	return to < c.After(from, 1)+(c.After(from, 2)-c.After(from, 1))/2
}
