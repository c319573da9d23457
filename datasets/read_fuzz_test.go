package datasets

import (
	"encoding/binary"
	"errors"
	"math"
	"strings"
	"testing"
	"unicode"

	"siglab/sigcore/work"
)

// holdsPromises checks what every user of a Dataset relies on.
func holdsPromises(t *testing.T, d *Dataset) {
	if len(d.Records) == 0 || len(d.Channels) == 0 || d.Kind == AutoKind {
		t.Fatalf("empty: %+v", d)
	}
	texts := append(append([]string{}, d.Channels...), d.Notes...)
	for i, r := range d.Records {
		texts = append(texts, r.ID, r.Label)
		if d.Rows(i) == 0 || len(r.Values)%len(d.Channels) != 0 || r.Times != nil && len(r.Times) != d.Rows(i) {
			t.Fatalf("record %d has %d values and %d times", i, len(r.Values), len(r.Times))
		}
		for row := range d.Rows(i) {
			if now := r.Time(row); math.IsNaN(now-now) || row > 0 && now <= r.Time(row-1) {
				t.Fatalf("times do not rise: %v", r.Times)
			}
		}
		if low, high, n := extent(r.Values, 0, 0); n > 0 && (math.IsInf(low, 0) || math.IsInf(high, 0)) {
			t.Fatalf("an infinity in %v", r.Values)
		}
	}
	if text := strings.Join(texts, ""); strings.ContainsFunc(text, unicode.IsControl) {
		t.Fatalf("a control character in %q", text)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"id,t,x,label\na,0,1,u\na,1,2,u\nb,0,3,v\nb,1,,v\n",
		"Title\nDate;Time;v\n13/03/2004;18.00.00;2,6\n13/03/2004;19.00.00;-200\nTotal;;3\n",
		"year month day hour v\n2010 1 1 0 NA\n2010 1 1 1 5%\n",
		"Year,Q1,Q2,Q3,Q4\n2000,1,2,3,4\n2001,5,6,,\n",
		"name\t2000\t2001\t2002\n\"a\"\t1\t2\t3\n",
		"date,variable,value\n2024-01-05,u,1\n2024-01-08,u,2\n2024-01-05,v,3\n2024-01-08,v,4\n",
		"1 .1 .2 .3 .4 .5 .6 .7 .8\n2 5.1 5.2 5.3 5.4 5.5 5.6 5.7 5.8\n",
		"@problemName p\n@timeStamps true\n@classLabel true a\n@data\n(2020-01-01 00:10:00,1.5):(2020-01-01 00:30:00,3):a\n",
		"@relation r\n@attribute n string\n@attribute s date\n@frequency monthly\n@data\nA:2020-01-31 00-00-00:1,?,3\n",
		array[int16]("<i2", "True", "1, 2, 2", binary.LittleEndian, 0, 2, 4, -1),
	} {
		for flags := range uint8(8) {
			f.Add(seed, flags)
		}
	}
	f.Fuzz(func(t *testing.T, text string, flags uint8) {
		o := []Options{{}, {Kind: Paths}, {Kind: Labelled}, {Time: "1,2"}, {Time: "1"}, {ID: "1", Label: "2"}, {ChannelColumn: "2"}, {Label: "1"}}[flags%8]
		d, err := readString(text, o)
		if crash, ok := errors.AsType[*work.PanicError](err); ok {
			t.Fatalf("%v\n%s", crash, crash.Stack)
		} else if err != nil {
			if strings.ContainsFunc(err.Error(), unicode.IsControl) {
				t.Fatalf("a control character in %q", err)
			}
			return
		}
		holdsPromises(t, d)
		if d, err = Regular(d, Span{}); err == nil {
			holdsPromises(t, d)
		}
	})
}
