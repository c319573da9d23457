package settings

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestEveryRowIsWhole(t *testing.T) {
	for _, row := range Table() {
		if row.Help == "" || Find(row.Key) != row || (row.Stage == 0 && row.Key != PresetKey) {
			t.Errorf("--%s lacks its help or its stage, or stands twice", row.Key)
		}
		for _, value := range append([]string{row.Default}, row.Ladder...) {
			if choices, err := (Choices{}).With(row.Key, value); err != nil || choices[row.Key] != value {
				t.Errorf("--%s %q reads back as %q, %v", row.Key, value, choices[row.Key], err)
			}
		}
	}
}

func TestStepGoesToTheNearestRung(t *testing.T) {
	for _, c := range []struct {
		key       Key
		from      string
		direction int
		want      string
	}{
		{M, "2", 1, "3"}, {M, "1", -1, "1"}, {Lambda2, "2e-3", -1, "1e-3"}, {Scale, "0.28", 1, "0.35"}, {Norm, "robust", 1, "level"},
	} {
		if got, _ := Find(c.key).Step(c.from, c.direction); got != c.want {
			t.Errorf("--%s %s steps by %d to %s, want %s", c.key, c.from, c.direction, got, c.want)
		}
	}
}

func TestASettingsFileReadsBack(t *testing.T) {
	want := Choices{F: `max(y) > 1 && "a" != 'b'`, Blend: "1 m=2;2 lags=3", Lambda2: "1e-7", Stabilise: "on", Inputs: "a b,c"}
	var text strings.Builder
	name := filepath.Join(t.TempDir(), "settings.toml")
	if err := want.WriteFile(&text); err != nil || os.WriteFile(name, []byte(text.String()), 0o644) != nil {
		t.Fatal(err)
	}
	if got, err := ReadFile(name); err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v from\n%s", got, err, &text)
	}
}

// Whatever a setting accepts, it spells in a way that reads back as the same value.
func FuzzValues(f *testing.F) {
	for i, row := range Table() {
		f.Add(uint8(i), row.Default)
		for _, value := range []string{"0.5,0.25,0.25", "1.2345GiB", "2 m=3; 1 norm=none", "a=1, b=2", "suffix:3", "90min", "NaN"} {
			f.Add(uint8(i), value)
		}
	}
	f.Fuzz(func(t *testing.T, index uint8, value string) {
		var first, second Settings
		row := Table()[int(index)%len(Table())]
		if row.set(&first, value) != nil {
			return
		}
		if err := row.set(&second, row.Text(&first)); err != nil || !reflect.DeepEqual(first, second) {
			t.Errorf("--%s %q is spelled %q, which reads as %q, %v", row.Key, value, row.Text(&first), row.Text(&second), err)
		}
	})
}
