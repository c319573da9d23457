package datasets

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"siglab/datasets/archive"
	"siglab/datasets/cell"
	"siglab/datasets/columnar"
	"siglab/datasets/limit"
	"siglab/datasets/npy"
	"siglab/datasets/sheet"
	"siglab/datasets/table"
	"siglab/sigcore/work"
)

const gzipMagic = "\x1f\x8b"

// ReadFile reads the file at path. Its content decides the format, not its name.
func ReadFile(ctx context.Context, path string, o Options) (*Dataset, error) {
	f, err := os.Open(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", cell.Clean(path), failure.Err)
	}
	defer f.Close()
	return Read(ctx, path, f, o)
}

// Read gives the rows as the file has them, oldest first. The name "-" is standard input.
// Under work.WithProgress it reports the share of a file that is read.
func Read(ctx context.Context, name string, r io.Reader, o Options) (*Dataset, error) {
	if name == "-" {
		name = "standard input"
	}
	d, err := readSource(ctx, r, o)
	if err == nil {
		err = settleKind(d, o)
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("%s: %w", cell.Clean(name), err)
	}
	d.Name = cell.Clean(filepath.Base(name))
	return d, nil
}

func readSource(ctx context.Context, r io.Reader, o Options) (d *Dataset, err error) {
	defer work.Recover(&err) // The libraries of the binary formats can panic on a damaged file.
	var size int64
	if f, ok := r.(fs.File); ok {
		if info, err := f.Stat(); err == nil && info.IsDir() {
			return nil, errors.New("it is a folder; name a file in it")
		} else if err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
	}
	if err := limit.Size(size); err != nil {
		return nil, err
	}
	ctx, meter := work.NewMeter(ctx, int(size))
	raw := &meteredReader{ctx: ctx, r: r, meter: meter}
	in := bufio.NewReaderSize(raw, 1<<16)
	if startsWith(in, gzipMagic) {
		unpacker, err := gzip.NewReader(in)
		if err != nil {
			return nil, errPacked
		}
		in, size = bufio.NewReaderSize(&meteredReader{ctx: ctx, r: unpacker, packed: raw}, 1<<16), 0
	}
	if o.Sheet != "" && !startsWith(in, sheet.Magic) {
		defer func() {
			if d != nil {
				d.note("The file is no workbook, so --sheet %.40q has no effect.", o.Sheet)
			}
		}()
	}
	var t *table.Table
	switch {
	case startsWith(in, npy.Magic):
		return readArray(in, size, o)
	case startsWith(in, sheet.Magic):
		var data []byte
		if data, err = io.ReadAll(in); err == nil {
			t, err = sheet.Read(ctx, data, o.Sheet, tableOptions(o))
		}
	case startsWith(in, columnar.Magic):
		file, seeks := r.(io.ReaderAt)
		if !seeks || size == 0 {
			data, err := io.ReadAll(in)
			if err != nil {
				return nil, err
			}
			file, size = bytes.NewReader(data), int64(len(data))
		}
		t, err = columnar.Read(ctx, file, size, tableOptions(o))
	default:
		return readText(ctx, in, size, o)
	}
	if err != nil {
		return nil, err
	}
	return fromTable(ctx, t, o)
}

func readText(ctx context.Context, in *bufio.Reader, size int64, o Options) (*Dataset, error) {
	for _, other := range [...]struct{ magic, name string }{
		{"\xd0\xcf\x11\xe0", "an old .xls workbook, or one with a password"}, {"\x89HDF", "HDF5"}, {"ARROW1", "Arrow"},
		{"%PDF", "PDF"}, {"BZh9", "packed with bzip2"}, {"\xfd7zXZ", "packed with xz"}, {"\x28\xb5\x2f\xfd", "packed with zstd"},
		{gzipMagic, "packed twice"}, {"<!DOCTYPE", "a web page"}, {"<html", "a web page"}, {"<?xml", "XML"}, {"{", "JSON"}, {"[{", "JSON"}, {"[[", "JSON"}, {"[\n", "JSON"},
	} {
		if startsWith(in, other.magic) {
			return nil, fmt.Errorf("it is %s, which siglab does not read; save it as CSV, .xlsx, Parquet or .npy", other.name)
		}
	}
	decoder, err := decoded(in, o.Encoding)
	if err != nil {
		return nil, err
	}
	text := bufio.NewReaderSize(decoder, 1<<16)
	if startsWith(text, "\ufeff") {
		text.Discard(len("\ufeff"))
	}
	if start, _ := text.Peek(text.Size()); archive.Opens(start) {
		return readArchive(ctx, text, o)
	}
	t, err := table.ReadText(ctx, text, size, tableOptions(o))
	if err != nil {
		return nil, err
	}
	return fromTable(ctx, t, o)
}

func startsWith(in *bufio.Reader, magic string) bool {
	start, _ := in.Peek(len(magic))
	return string(start) == magic
}

var errPacked = errors.New("the .gz file is damaged or cut short; download or pack it again")

// meteredReader holds a stream to the limits, reports progress, and stops when its context ends.
// An error is final: a look ahead must not swallow it.
type meteredReader struct {
	ctx   context.Context
	r     io.Reader
	total int64
	err   error
	// A file has a meter, and what is unpacked from it has the file as packed.
	meter  *work.Meter
	packed *meteredReader
}

func (m *meteredReader) Read(p []byte) (n int, err error) {
	if m.err != nil {
		return 0, m.err
	}
	n, m.err = m.r.Read(p)
	m.total += int64(n)
	refusal := limit.Size(m.total)
	if m.packed == nil {
		m.meter.Add(n)
	} else if refusal = limit.Unpacked(m.packed.total, m.total); m.err != nil && m.err != io.EOF {
		m.err = errPacked
	}
	if stop := errors.Join(m.ctx.Err(), refusal); stop != nil {
		m.err = stop
	}
	return n, m.err
}
