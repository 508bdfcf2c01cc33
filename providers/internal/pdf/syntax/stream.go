package syntax

import (
	"bytes"
	"cmp"
	"compress/flate"
	"compress/lzw"
	"encoding/ascii85"
	"errors"
	"io"
	"sync"

	tifflzw "golang.org/x/image/tiff/lzw"
)

// maxStream bounds what one stream may expand to. Images, which can be larger, are never decoded.
const maxStream = 64 << 20

// Data is the decoded content of a stream: as much of it as can be read.
func (v Value) Data() []byte {
	data, _ := v.Decode()
	return data
}

// Decode is Data, and also reports whether that is all of the stream.
func (v Value) Decode() (data []byte, whole bool) {
	s, whole := v.object.(*stream)
	if !whole {
		return nil, false
	}
	data = v.file.data[s.start:]
	if length := v.Key("Length").Int(); endsAfter(data, length) {
		data = data[:length]
	} else {
		data, _, whole = bytes.Cut(data, []byte("endstream"))
	}
	if c := v.file.cipher; c != nil && !v.isExempt() {
		data = c.decrypt(c.streams, data, s.number, s.generation)
	}
	for i, filter := range v.Key("Filter").All() {
		decoded, ok := decode(filter.String(), data, v.parameters(i))
		data, whole = decoded, whole && ok
	}
	return data, whole && len(data) < maxStream
}

// endsAfter reports whether a stream's data has the length that its dictionary says.
func endsAfter(data []byte, length int) bool {
	if length <= 0 || length > len(data) {
		return false
	}
	rest := bytes.TrimLeft(data[length:min(length+32, len(data))], " \t\r\n\x00")
	return bytes.HasPrefix(rest, []byte("endstream")) || bytes.HasPrefix(rest, []byte("endobj"))
}

// parameters are those of a stream's nth filter.
func (v Value) parameters(nth int) Value {
	all := v.Key("DecodeParms")
	if all.Len() > 0 {
		return all.Index(nth)
	}
	return all
}

// isExempt reports a stream that is left in the clear in an encrypted file.
func (v Value) isExempt() bool {
	first := cmp.Or(v.Key("Filter").String(), v.Key("Filter").Index(0).String())
	return first == "Crypt" && cmp.Or(v.parameters(0).Key("Name").String(), "Identity") == "Identity"
}

func decode(filter string, data []byte, parameters Value) (decoded []byte, ok bool) {
	switch filter {
	case "FlateDecode", "Fl":
		decoded, ok = inflate(data)
		return undoPredictor(decoded, parameters), ok
	case "LZWDecode", "LZW":
		reader := tifflzw.NewReader(bytes.NewReader(data), tifflzw.MSB, 8)
		if early := parameters.Key("EarlyChange"); early.IsNumber() && early.Int() == 0 {
			reader = lzw.NewReader(bytes.NewReader(data), lzw.MSB, 8)
		}
		decoded, err := readSome(reader, len(data))
		// Many writers leave out the code for the end.
		return undoPredictor(decoded, parameters), err == nil || errors.Is(err, io.ErrUnexpectedEOF)
	case "ASCII85Decode", "A85":
		data, _, _ = bytes.Cut(bytes.TrimPrefix(bytes.TrimSpace(data), []byte("<~")), []byte("~"))
		decoded, err := readSome(ascii85.NewDecoder(bytes.NewReader(data)), 0)
		return decoded, err == nil
	case "ASCIIHexDecode", "AHx":
		data, _, _ = bytes.Cut(data, []byte(">"))
		return unhex(data), true
	case "RunLengthDecode", "RL":
		return expandRuns(data), true
	case "Crypt":
		return data, true
	}
	return nil, false
}

var inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}

// inflate does not check zlib's header and checksum, which viewers do not and so writers get wrong, or leave out.
func inflate(data []byte) (best []byte, whole bool) {
	reader := inflaters.Get().(io.Reader)
	defer inflaters.Put(reader)
	const headerSize = 2
	trimmed := bytes.TrimLeft(data, " \r\n")
	for _, deflated := range [][]byte{trimmed[min(headerSize, len(trimmed)):], data} {
		_ = reader.(flate.Resetter).Reset(bytes.NewReader(deflated), nil)
		decoded, err := readSome(reader, len(data))
		// A writer that flushes and never closes has lost nothing. Any other early end has.
		flushed := bytes.HasSuffix(bytes.TrimRight(deflated, "\r\n"), []byte("\x00\x00\xff\xff"))
		if err == nil || len(trimmed) == 0 || flushed && errors.Is(err, io.ErrUnexpectedEOF) {
			return decoded, true
		}
		if len(decoded) > len(best) {
			best = decoded
		}
	}
	return best, false
}

// readSome reads up to the limit or the first error.
func readSome(reader io.Reader, compressed int) ([]byte, error) {
	out := bytes.NewBuffer(make([]byte, 0, min(4*compressed, maxStream)+bytes.MinRead))
	_, err := out.ReadFrom(io.LimitReader(reader, maxStream))
	return out.Bytes(), err
}

func expandRuns(data []byte) (out []byte) {
	for len(data) >= 2 && data[0] != 128 && len(out) < maxStream {
		if n := int(data[0]); n < 128 {
			end := min(n+2, len(data))
			out, data = append(out, data[1:end]...), data[end:]
		} else {
			out, data = append(out, bytes.Repeat(data[1:2], 257-n)...), data[2:]
		}
	}
	return out
}
