package datasets

import (
	"bytes"
	"context"
	"embed"
	"fmt"
)

// Entry describes one built-in dataset.
type Entry struct {
	Name, Title, Credit string
	Kind                Kind
}

//go:embed data/*.csv
var embeddedFiles embed.FS

var embedded = [...]struct {
	Entry
	start []Start
}{
	{
		Entry{"sunspots", "Yearly sunspot activity, 1700 to 2008", "National Geophysical Data Center", Series},
		[]Start{{"past", "22"}, {"horizon", "5"}}, // Two solar cycles in, half of one out.
	},
	{
		Entry{"co2", "Weekly CO2 at Mauna Loa in ppm, 1958 to 2001", "C. D. Keeling and T. P. Whorf, Scripps Institution of Oceanography", Series},
		[]Start{{"past", "104"}, {"horizon", "26"}}, // Two years in, half a year out.
	},
	{
		Entry{"elnino", "Monthly Pacific sea surface temperature, 1950 to 2010", "NOAA, National Weather Service", Series},
		[]Start{{"past", "48"}, {"horizon", "12"}}, // About one El Niño cycle in, a year out.
	},
	{
		Entry{"macro", "Quarterly US economy, 1959 to 2009", "FRED (St. Louis Fed) and the Bureau of Labor Statistics", Series},
		// Three years in, one out. Unemployment is a rate that cycles, where most columns only grow.
		[]Start{{"past", "12"}, {"horizon", "4"}, {"target", "unemp"}},
	},
}

// Embedded lists the real data that is built in.
func Embedded() []Entry {
	entries := make([]Entry, len(embedded))
	for i, e := range embedded {
		entries[i] = e.Entry
	}
	return entries
}

// OpenEmbedded reads one of the datasets that Embedded lists.
func OpenEmbedded(name string) (*Dataset, error) {
	for _, e := range embedded {
		if e.Name != name {
			continue
		}
		text, err := embeddedFiles.ReadFile("data/" + name + ".csv")
		if err != nil {
			return nil, err
		}
		d, err := Read(context.Background(), name, bytes.NewReader(text), Options{Kind: e.Kind})
		if err != nil {
			return nil, err
		}
		d.Title, d.Credit, d.Start = e.Title, e.Credit, e.start
		return d, nil
	}
	return nil, fmt.Errorf("no built-in data is called %q; siglab datasets lists the names", name)
}
