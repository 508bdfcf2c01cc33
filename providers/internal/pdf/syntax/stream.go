package syntax

import (
	"bytes"
	"compress/flate"
	"encoding/ascii85"
	"errors"
	"io"
	"sync"

	"golang.org/x/image/tiff/lzw"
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
	length := v.Key("Length").Int()
	if length > 0 && length <= len(data) && bytes.Contains(data[length:min(length+16, len(data))], []byte("endstream")) {
		data = data[:length]
	} else {
		data, _, whole = bytes.Cut(data, []byte("endstream"))
	}
	if c := v.file.cipher; c != nil {
		data = c.decrypt(c.streams, data, s.number, s.generation)
	}
	for i, filter := range v.Key("Filter").All() {
		parameters := v.Key("DecodeParms")
		if parameters.Len() > 0 {
			parameters = parameters.Index(i)
		}
		decoded, ok := decode(filter.String(), data)
		data, whole = undoPredictor(decoded, parameters), whole && ok
	}
	return data, whole && len(data) < maxStream
}

func decode(filter string, data []byte) (decoded []byte, ok bool) {
	switch filter {
	case "FlateDecode", "Fl":
		return inflate(data)
	case "LZWDecode", "LZW":
		return readSome(lzw.NewReader(bytes.NewReader(data), lzw.MSB, 8), len(data))
	case "ASCII85Decode", "A85":
		data, _, _ = bytes.Cut(data, []byte("~"))
		return readSome(ascii85.NewDecoder(bytes.NewReader(data)), 0)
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

// inflate skips zlib's header and checksum, which viewers do not check and so writers get wrong.
func inflate(data []byte) ([]byte, bool) {
	reader := inflaters.Get().(io.Reader)
	defer inflaters.Put(reader)
	_ = reader.(flate.Resetter).Reset(bytes.NewReader(data[min(2, len(data)):]), nil)
	return readSome(reader, len(data))
}

// readSome reads up to the limit or the first error. Many writers leave out the mark of the end, so that is no error.
func readSome(reader io.Reader, compressed int) (data []byte, ok bool) {
	out := bytes.NewBuffer(make([]byte, 0, min(4*compressed, maxStream)+bytes.MinRead))
	_, err := out.ReadFrom(io.LimitReader(reader, maxStream))
	return out.Bytes(), err == nil || errors.Is(err, io.ErrUnexpectedEOF)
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

// undoPredictor reverses PNG's row filters, for the one-byte samples of streams that are not images.
func undoPredictor(data []byte, parameters Value) []byte {
	width := max(parameters.Key("Columns").Int(), 1)
	if parameters.Key("Predictor").Int() < 10 || width >= len(data) {
		return data
	}
	out, above := make([]byte, 0, len(data)), make([]byte, width)
	for ; len(data) > width; data = data[width+1:] {
		var left, corner byte
		for i, c := range data[1 : width+1] {
			switch data[0] {
			case 1:
				c += left
			case 2:
				c += above[i]
			case 3:
				c += byte((int(left) + int(above[i])) / 2)
			case 4:
				c += paeth(left, above[i], corner)
			}
			left, corner, above[i] = c, above[i], c
		}
		out = append(out, above...)
	}
	return out
}

func paeth(left, above, corner byte) byte {
	distance := func(c byte) int {
		d := int(left) + int(above) - int(corner) - int(c)
		return max(d, -d)
	}
	switch {
	case distance(left) <= min(distance(above), distance(corner)):
		return left
	case distance(above) <= distance(corner):
		return above
	}
	return corner
}
