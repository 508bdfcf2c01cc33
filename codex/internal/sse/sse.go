// Package sse splits a server-sent event stream into the data of its frames.
package sse

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// Reader reads frames of any size; the caller bounds the stream.
type Reader struct {
	lines *bufio.Reader
	// Foreign says that a line was no part of the format, as in an HTML page.
	Foreign bool
}

func NewReader(stream io.Reader) *Reader { return &Reader{lines: bufio.NewReader(stream)} }

// Next returns the joined data lines of the next frame, or io.EOF. The last frame needs no blank line.
func (r *Reader) Next() ([]byte, error) {
	var data []byte
	for {
		line, err := r.lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		line = bytes.TrimPrefix(bytes.TrimRight(line, "\r\n"), []byte("\ufeff"))
		field, value, _ := bytes.Cut(line, []byte(":"))
		switch string(field) {
		case "data":
			data = append(append(data, bytes.TrimPrefix(value, []byte(" "))...), '\n')
		case "", "event", "id", "retry":
		default:
			r.Foreign = true
		}
		if len(line) > 0 && err == nil {
			continue
		}
		data = bytes.TrimSpace(data)
		if len(data) > 0 && string(data) != "[DONE]" {
			return data, nil
		}
		data = nil
		if err != nil {
			return nil, err
		}
	}
}
