package datasets

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
)

func array[T any](descr, fortran, shape string, order binary.ByteOrder, values ...T) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", descr, fortran, shape)
	data, _ := binary.Append(append([]byte("\x93NUMPY\x01\x00"), append([]byte{byte(len(header)), 0}, header...)...), order, values)
	return string(data)
}

func TestArrays(t *testing.T) {
	const want = "series x1,x2 | 0 0[0 -1] 1[2 3] 2[4 5]"
	little, big := binary.LittleEndian, binary.BigEndian
	check(t, []example{
		{name: "one case", text: array[float64]("<f8", "False", "1, 3, 2", little, 0, -1, 2, 3, 4, 5), want: want},
		{name: "big-endian", text: array[float32](">f4", "False", "3, 2", big, 0, -1, 2, 3, 4, 5), want: want},
		{name: "Fortran integers", text: array[int16]("<i2", "True", "3, 2", little, 0, 2, 4, -1, 3, 5), want: want},
		{name: "halves", text: array[uint16]("<f2", "False", "3, 2", little, 0, 0xbc00, 0x4000, 0x4200, 0x4400, 0x4500), want: want},
		{name: "Fortran cases", text: array[uint8]("|u1", "True", "2, 2, 2", little, 1, 5, 3, 7, 2, 6, 4, 200), want: "paths x1,x2 | 0 0[1 2] 1[3 4] | 1 0[5 6] 1[7 200]"},
		{name: "infinity", text: array("<f8", "False", "2,", little, 1, math.Inf(-1)), want: "series x1 | 0 0[1] 1[NaN]"},
		{name: "cut short", text: array[float64]("<f8", "False", "3,", little, 1, 2), want: "!cut short"},
		{name: "objects", text: array[byte]("|O", "False", "3,", little), want: "!astype(float)"},
		{name: "four axes", text: array[byte]("|u1", "False", "1, 1, 1, 1", little, 1), want: "!4 axes"},
		{name: "huge", text: array[byte]("<f8", "False", "4000000000, 4000000000, 4000000000", little), want: "!limit"},
	})
}

const fromEachFormat = "series x,n | a 2024-01-30T12:00:00[1.234 7] 2024-01-31T00:00:00[NaN 8] | b 2024-01-30T12:00:00[-3 9] 2024-01-31T00:00:00[0.1 4]"

var noonAndMidnight = [2]time.Time{time.Date(2024, 1, 30, 12, 0, 0, 0, time.UTC), time.Date(2024, 1, 31, 0, 0, 0, 0, time.UTC)}

func TestWorkbook(t *testing.T) {
	for _, from1904 := range []bool{false, true} {
		book := excelize.NewFile()
		book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904})
		book.SetCellValue("Sheet1", "A1", "About this workbook")
		book.NewSheet("Data")
		for i, row := range [][]any{
			{"A title"}, {}, {"when", "site", "x", "n"},
			{noonAndMidnight[0], "a", 1.234, 7}, {noonAndMidnight[1], "a", nil, 8}, {noonAndMidnight[0], "b", -3, "9"}, {noonAndMidnight[1], "b", 0.1, 4},
		} {
			book.SetSheetRow("Data", fmt.Sprint("B", i+2), &row)
		}
		file, err := book.WriteToBuffer()
		if err != nil {
			t.Fatal(err)
		}
		check(t, []example{
			{name: "the sheet with numbers", text: file.String(), want: fromEachFormat},
			{name: "named", text: file.String(), o: Options{Sheet: "data"}, want: fromEachFormat},
			{name: "unknown", text: file.String(), o: Options{Sheet: "x"}, want: `!the sheets are ["Sheet1" "Data"]`},
			{name: "cut short", text: file.String()[:500], want: "!damaged"},
		})
	}
}

func TestParquet(t *testing.T) {
	type row struct {
		When time.Time `parquet:"when,timestamp(millisecond:local)"`
		Site string    `parquet:"site,dict"`
		X    *float64  `parquet:"x,optional"`
		N    int64     `parquet:"n,decimal(2:10)"`
		Tags []int32   `parquet:"tags,list"`
	}
	var file bytes.Buffer
	err := parquet.Write(&file, []row{
		{noonAndMidnight[0], "a", new(1.234), 700, []int32{1, 2}}, {noonAndMidnight[1], "a", nil, 800, nil},
		{noonAndMidnight[0], "b", new(-3.0), 900, nil}, {noonAndMidnight[1], "b", new(0.1), 400, nil},
	})
	if err != nil {
		t.Fatal(err)
	}
	check(t, []example{
		{name: "whole", text: file.String(), want: fromEachFormat},
		{name: "packed", text: string(packed(file.Bytes())), want: fromEachFormat},
		{name: "cut short", text: file.String()[:200], want: "!damaged"},
	})
}

func TestPublicFiles(t *testing.T) {
	const folder = "../../shared/data"
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the public files are not here")
	}
	// Each is the kind, records, rows, channels, missing values, and the first and last time.
	for name, want := range map[string]string{
		"series/ETTh1.csv":                              "series 1 17420 7 0 2016-07-01T00:00:00 2018-06-26T19:00:00",
		"series/exchange_rate.txt":                      "series 1 7588 8 0 0 7587",
		"series/yahoofinance-SPY-20080101-20180101.csv": "series 1 2519 6 0 2007-12-31 2017-12-29",
		"series/gemini_BTCUSD_day.csv":                  "series 1 1917 5 0 2015-10-08T04:00:00 2021-01-05T04:00:00",
		"series/airline-passengers.csv":                 "series 1 144 1 0 1949-01 1960-12",
		"series/pollution.csv":                          "series 1 43824 7 2067 2010-01-01T00:00:00 2014-12-31T23:00:00",
		"series/fred_DGS10_dots.csv":                    "series 1 1304 1 54 2012-02-16 2017-02-14",
		"series/AirQualityUCI.csv":                      "series 1 9357 13 16701 2004-03-10T18:00:00 2005-04-04T14:00:00",
		"series/electricity-short.csv":                  "series 4 6720 1 0 2016-10-22T00:00:00 2016-12-30T23:00:00",
		"public-domain/co2.csv":                         "series 1 2284 1 59 1958-03-29 2001-12-29",
		"public-domain/elnino.csv":                      "series 1 732 1 0 1950-01 2010-12",
		"public-domain/macrodata.csv":                   "series 1 203 12 0 1959-01 2009-07",
		"public-domain/grunfeld.csv":                    "series 11 220 3 0 1935 1954",
		"public-domain/danish_data.csv":                 "series 1 55 5 0 1974-01 1987-07",
		"formats/GunPoint_TRAIN.tsv":                    "labelled 50 7500 1 0 0 149",
		"formats/UnitTestTimeStamps_TRAIN.ts":           "labelled 4 16 1 0 2007-01-01T00:00:00 2007-01-01T00:03:00",
		"formats/UnitTest_Tsf_Loader_hierarchical.tsf":  "series 3 15 1 0 1979-01-01 1985-01-01",
		"labelled/DodgerLoopDay_TRAIN.ts":               "labelled 78 22464 1 236 0 287",
		"labelled/JapaneseVowels_TRAIN.ts":              "labelled 270 4274 12 0 0 19",
		"../reference/lines.csv":                        "paths 5 10 2 0 0 1",
	} {
		d, err := ReadFile(context.Background(), filepath.Join(folder, name), Options{})
		if err != nil {
			t.Error(err)
			continue
		}
		absent := 0
		for _, r := range d.Records {
			_, _, known := extent(r.Values, math.NaN(), math.NaN())
			absent += len(r.Values) - known
		}
		first := d.Records[0]
		got := fmt.Sprint(d.Kind, len(d.Records), d.TotalRows(), len(d.Channels), absent) + " " + d.Clock.Format(first.Time(0)) + " " + d.Clock.Format(first.Time(d.Rows(0)-1))
		if got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}
