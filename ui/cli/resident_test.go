package cli

import (
	"bytes"
	"encoding/json"
	"testing"

	"forage/engine/tool"
)

func FuzzToolLines(f *testing.F) {
	for _, seed := range []string{
		`{"id":"1","name":"list"}`, "\ufeff{\"id\":07,\r\n\n{\"id\":\"a\" ,x",
		`{"id":{},"context":{"projectTrusted":"yes"}}`, "null\n[]",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		lines := make(chan []byte)
		go readLines(t.Context(), bytes.NewReader(input), lines)
		for line := range lines {
			call, err := parseRequest(line)
			if err == nil {
				if call.ID == nil {
					t.Errorf("%q was accepted with no id", line)
				}
				continue
			}
			var out bytes.Buffer
			if err := writeJSON(&out, response{ID: call.ID, Result: tool.Failure(err)}); err != nil ||
				!json.Valid(out.Bytes()) || bytes.Count(out.Bytes(), []byte("\n")) != 1 {
				t.Errorf("%q was answered with %q, %v", line, out.Bytes(), err)
			}
		}
	})
}
