package datasets

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"

	"golang.org/x/net/html/charset"
)

// decoded gives the text of r in UTF-8. The library chooses the encoding, unless one is named.
func decoded(r *bufio.Reader, encoding string) (io.Reader, error) {
	if encoding == "" {
		return &lateDecoder{raw: r}, nil
	}
	text, err := charset.NewReaderLabel(encoding, r)
	if err != nil {
		return nil, fmt.Errorf("--encoding: %q is not known; name one such as utf-8, utf-16le, windows-1252 or shift_jis", encoding)
	}
	return text, nil
}

// lateDecoder starts the library at the first byte that is not ASCII. It judges by 1,024 bytes, and
// would take a UTF-8 file that opens with that many plain ones for Windows-1252.
type lateDecoder struct {
	raw  *bufio.Reader
	rest io.Reader
}

func (d *lateDecoder) Read(p []byte) (n int, err error) {
	if d.rest != nil {
		return d.rest.Read(p)
	}
	ahead, err := d.raw.Peek(min(len(p), d.raw.Size()))
	if len(ahead) == 0 {
		return 0, err
	}
	for n+8 <= len(ahead) && binary.LittleEndian.Uint64(ahead[n:])&0x8080808080808080 == 0 {
		n += 8
	}
	for n < len(ahead) && ahead[n] < 0x80 {
		n++
	}
	if n > 0 {
		return d.raw.Read(p[:n])
	}
	if d.rest, err = charset.NewReader(d.raw, ""); err != nil {
		return 0, err
	}
	return d.rest.Read(p)
}
