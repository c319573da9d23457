package stamp

import (
	"context"
	"math"
	"testing"
	"time"
)

// FuzzLayouts has the standard library write an instant in many layouts, and reads each back.
func FuzzLayouts(f *testing.F) {
	f.Add(uint32(1706702461), "1Q74")
	f.Add(uint32(951782400), "13.01.24 1:02:03,5 PM UTC+01:00")
	f.Fuzz(func(t *testing.T, seconds uint32, other string) {
		instant := time.Unix(int64(seconds), 0).UTC()
		for _, layout := range []string{
			time.RFC3339, time.DateTime, time.RFC1123, time.RFC1123Z, time.ANSIC, time.UnixDate, "20060102T150405Z", "20060102 15:04:05",
			"2/1/2006 3:04:05 PM", "02.01.2006 15.04.05", "2006-01-02 15-04-05", "2006.01.02 15:04:05.000", "02/Jan/2006:15:04:05 -0700",
			"January 2, 2006 at 3:04:05pm", "2006年1月2日 15:04:05",
		} {
			text := instant.Format(layout)
			c, err := Read(context.Background(), 1, func(int) string { return text }, DayFirst)
			if err != nil || c.Times[0] != float64(seconds) {
				t.Errorf("%q is %v, %v", text, c.Times, err)
			}
		}
		if c, err := Read(context.Background(), 1, func(int) string { return other }, AnyOrder); err == nil && IsDate(other) == math.IsNaN(c.Times[0]) {
			t.Errorf("%q is read as %v", other, c.Times)
		}
	})
}

func TestWhatIsNoDate(t *testing.T) {
	for _, text := range []string{"12:30", "1-2", "p000", "1.5", "2024", "10.0.0.1", "2024-01-31 25:00", "2024-01-31 noon", "March", "A 12", "1 2 3"} {
		if IsDate(text) {
			t.Errorf("%q is a date", text)
		}
	}
}
