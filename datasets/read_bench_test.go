package datasets

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func benchmarkFile(b *testing.B, write func(w *bufio.Writer)) {
	f, err := os.Create(filepath.Join(b.TempDir(), "data"))
	if err != nil {
		b.Fatal(err)
	}
	w := bufio.NewWriter(f)
	write(w)
	w.Flush()
	info, _ := f.Stat()
	f.Close()
	b.SetBytes(info.Size())
	b.ReportAllocs()
	for b.Loop() {
		if _, err := ReadFile(context.Background(), f.Name(), Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkReadCSV reads a date and four numbers a row. A million rows should take under a second.
func BenchmarkReadCSV(b *testing.B) {
	for _, rows := range []int{1e3, 1e6, 1e7} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			benchmarkFile(b, func(w *bufio.Writer) {
				normal := rand.New(rand.NewPCG(1, 2)).NormFloat64
				w.WriteString("date,a,b,c,d\n")
				for row := range rows {
					fmt.Fprintf(w, "%s,%.6f,%.6f,%.6f,%.6f\n", Clock{Dates: true}.Format(1e9+60*float64(row)), normal(), normal(), normal(), normal())
				}
			})
		})
	}
}

func BenchmarkReadArray(b *testing.B) {
	benchmarkFile(b, func(w *bufio.Writer) {
		w.WriteString(array("<f8", "False", "10000, 250, 4", binary.LittleEndian, make([]float64, 1e7)...))
	})
}
