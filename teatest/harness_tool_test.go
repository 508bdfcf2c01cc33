package teatest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"
)

// object is a JSON object, written or read.
type object = map[string]any

func marshal(t testing.TB, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// toolResult is a result, an update or the tool list, as a host reads it.
type toolResult struct {
	Content []struct {
		Type, Text, MimeType string
		Data                 []byte
	}
	Details  object
	IsError  bool
	Tools    []object
	Warnings []string
	// code is the exit code of a single call.
	code int
}

func (r toolResult) text() string {
	if len(r.Content) == 0 {
		return ""
	}
	return r.Content[0].Text
}

var fenceLine = regexp.MustCompile(`(?m)^<page [0-9a-f]{6}>\n|\n</page [0-9a-f]{6}>$`)

// unfenced is the text without the lines around each page.
func (r toolResult) unfenced() string { return fenceLine.ReplaceAllString(r.text(), "") }

// detail follows keys and list indexes into the details; it is nil if they lead nowhere.
func (r toolResult) detail(path ...any) any { return dig(r.Details, path...) }

func dig(value any, path ...any) any {
	for _, step := range path {
		switch step := step.(type) {
		case string:
			fields, _ := value.(object)
			value = fields[step]
		case int:
			list, _ := value.([]any)
			if step >= len(list) {
				return nil
			}
			value = list[step]
		}
	}
	return value
}

// kind is the failure's, or "".
func (r toolResult) kind() string {
	kind, _ := r.detail("failure", "kind").(string)
	return kind
}

// tool makes one headless call, and insists on exactly one JSON line.
func (w *world) tool(name string, arguments any, flags ...string) toolResult {
	w.t.Helper()
	out := w.pipe(marshal(w.t, arguments), append([]string{"--tool", name}, flags...)...)
	result := toolResult{code: out.code}
	if err := json.Unmarshal([]byte(out.stdout), &result); err != nil || strings.Count(out.stdout, "\n") != 1 {
		w.t.Fatalf("not one JSON line (%v):\n%s\n%s", err, out.stdout, out.stderr)
	}
	return result
}

// resident is a running `forage --tool`.
type resident struct {
	t       testing.TB
	command *exec.Cmd
	stdin   io.WriteCloser
	lines   chan residentLine
	calls   int
}

type residentLine struct {
	ID             any
	Update, Result *toolResult
}

func (w *world) resident(flags ...string) *resident {
	w.t.Helper()
	return w.residentWith(func(command *exec.Cmd) { command.Args = append(command.Args, flags...) })
}

func (w *world) residentWith(prepare func(*exec.Cmd)) *resident {
	w.t.Helper()
	w.started = true
	r := &resident{t: w.t, command: w.command("--tool"), lines: make(chan residentLine, 1024)}
	prepare(r.command)
	r.stdin, _ = r.command.StdinPipe()
	stdout, _ := r.command.StdoutPipe()
	if err := r.command.Start(); err != nil {
		w.t.Fatal(err)
	}
	go func() {
		defer close(r.lines)
		for reader := bufio.NewReader(stdout); ; {
			text, err := reader.ReadBytes('\n')
			if err != nil {
				return
			}
			var line residentLine
			if err := json.Unmarshal(text, &line); err != nil {
				w.t.Errorf("not a JSON line: %s", text)
			}
			r.lines <- line
		}
	}()
	w.t.Cleanup(func() {
		_ = r.command.Process.Kill()
		r.wait()
	})
	return r
}

// send writes a line: a string as it is, anything else as JSON.
func (r *resident) send(line any) {
	r.t.Helper()
	text, ok := line.(string)
	if !ok {
		text = marshal(r.t, line)
	}
	if _, err := io.WriteString(r.stdin, text+"\n"); err != nil {
		r.t.Fatal(err)
	}
}

// next is the next line, update or result.
func (r *resident) next() residentLine {
	r.t.Helper()
	select {
	case line, ok := <-r.lines:
		if !ok {
			r.t.Fatal("forage --tool has ended")
		}
		return line
	case <-time.After(waitLimit):
		r.t.Fatal("forage --tool is silent")
	}
	return residentLine{}
}

// result is the next line that is not an update.
func (r *resident) result() (id any, result toolResult) {
	r.t.Helper()
	for {
		if line := r.next(); line.Result != nil {
			return line.ID, *line.Result
		}
	}
}

// call sends one call, with a context if one is given, and waits for its result.
func (r *resident) call(name string, arguments any, context ...object) toolResult {
	r.t.Helper()
	r.calls++
	request := object{"id": fmt.Sprint("call-", r.calls), "name": name, "arguments": arguments}
	if len(context) > 0 {
		request["context"] = context[0]
	}
	r.send(request)
	id, result := r.result()
	if id != request["id"] {
		r.t.Fatalf("the result is for %v, not %v", id, request["id"])
	}
	return result
}

// wait drops what is left of the output and returns the exit code.
func (r *resident) wait() int {
	for range r.lines {
	}
	_ = r.command.Wait()
	return r.command.ProcessState.ExitCode()
}
