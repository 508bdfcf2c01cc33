package sse

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func frames(stream io.Reader) (all []string) {
	for reader := NewReader(stream); ; {
		data, err := reader.Next()
		if err != nil {
			return all
		}
		all = append(all, string(data))
	}
}

func TestFrames(t *testing.T) {
	long := strings.Repeat("x", 300<<10)
	for stream, want := range map[string][]string{
		"event: a\ndata: 1\n\ndata:2\n\n":      {"1", "2"},
		"\ufeffdata: 1\r\ndata: 2\r\n\r\n":     {"1\n2"},
		": ping\n\ndata: [DONE]\n\ndata: last": {"last"},
		"data: " + long + "\n\n":               {long},
		"<html>\n":                             nil,
	} {
		if got := frames(strings.NewReader(stream)); !slices.Equal(got, want) {
			t.Errorf("%.40q gave %.40q", stream, got)
		}
	}
}

func FuzzFramesDoNotDependOnHowBytesArrive(f *testing.F) {
	f.Add("event: a\r\ndata: {}\r\n\r\n: c\ndata\ndata: x")
	f.Fuzz(func(t *testing.T, stream string) {
		whole := frames(strings.NewReader(stream))
		dripped := frames(iotest.OneByteReader(strings.NewReader(stream)))
		if !slices.Equal(whole, dripped) || slices.Contains(whole, "") {
			t.Errorf("%q whole, %q dripped", whole, dripped)
		}
	})
}
