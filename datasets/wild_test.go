package datasets

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestOnlyIsolatedValuesAreWild(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	d := &Dataset{Kind: Series, Channels: []string{"mistyped", "heavy", "rare"}, Records: make([]Record, 1)}
	for range 2000 {
		d.Records[0].Values = append(d.Records[0].Values, rng.NormFloat64(), math.Exp(2*rng.NormFloat64()), 0)
	}
	values := d.Records[0].Values
	values[3*70], values[3*900], values[3*5+2], values[3*6+2] = 1e9, -4000, 0.1, 80
	tamed := WithoutWild(d)
	for at, value := range tamed.Records[0].Values {
		if math.IsNaN(value) != (at == 3*70 || at == 3*900) {
			t.Errorf("value %d, %v, became %v", at, values[at], value)
		}
	}
	if len(tamed.Notes) != 2 || values[3*70] != 1e9 {
		t.Errorf("the notes are %v, and the original holds %v", tamed.Notes, values[3*70])
	}
}
