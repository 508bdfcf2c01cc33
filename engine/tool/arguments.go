package tool

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"forage/engine"
)

// MaxArgumentBytes bounds a call's arguments, and a line of the resident protocol.
const MaxArgumentBytes = 1 << 20

// arguments reads a call's arguments as models write them: a number may come as a string, and
// a list as its JSON text or, if of one, as its item. Reading goes on after a fault; err holds the first.
type arguments struct {
	values map[string]any
	err    error
	// asked holds the names that the tool has looked for: true for its own,
	// false for those that it only tolerates or refuses.
	asked map[string]bool
	// maxBytes is the call's own bound on its reply, or zero.
	maxBytes int
	// notes tell the model where the call was not taken as it was written.
	notes []string
}

func newArguments(values map[string]any) *arguments {
	return &arguments{values: values, asked: map[string]bool{}}
}

func parseArguments(raw json.RawMessage) *arguments {
	a := newArguments(nil)
	if len(raw) > MaxArgumentBytes {
		a.fail("The arguments are over the %d MiB limit. Send less.", MaxArgumentBytes>>20)
	} else if len(bytes.TrimSpace(raw)) > 0 {
		if err := json.Unmarshal(raw, new(json.RawMessage)); err != nil {
			a.fail(`The arguments are not valid JSON (%v). Send one object, such as {"query":"…"}.`, err)
		} else if json.Unmarshal(raw, &a.values) != nil {
			a.fail(`The arguments must be one JSON object, such as {"query":"…"}.`)
		}
	}
	return a
}

func (a *arguments) fail(format string, args ...any) {
	if a.err == nil {
		a.err = engine.Invalidf(format, args...)
	}
}

func (a *arguments) note(text string) { a.notes = append(a.notes, text) }

// noteLines is empty, or ends in a blank line.
func (a *arguments) noteLines() (text string) {
	for _, note := range append([]string{a.unknownNote()}, a.notes...) {
		if note != "" {
			text += "*Note: " + note + ".*\n\n"
		}
	}
	return text
}

// has is false for null, "" and [] too: models fill in optional arguments with those.
func (a *arguments) has(name string) bool {
	if _, asked := a.asked[name]; !asked {
		a.asked[name] = false
	}
	return !isBlank(a.values[name])
}

// get reads one of the tool's own arguments.
func (a *arguments) get(name string) (value any, given bool) {
	a.asked[name] = true
	return a.values[name], a.has(name)
}

func isBlank(value any) bool {
	switch value := value.(type) {
	case nil:
		return true
	case string:
		return strings.TrimSpace(value) == ""
	case []any:
		return len(value) == 0
	}
	return false
}

func (a *arguments) require(names ...string) {
	for _, name := range names {
		if !a.has(name) {
			a.fail("%q is required and must not be empty.", name)
		}
	}
}

func (a *arguments) text(name string) string {
	value, given := a.get(name)
	text, ok := textOf(value)
	if !ok && given {
		a.fail("%q must be a string.", name)
	}
	return text
}

// textOf also takes null, and a number such as an error code.
func textOf(value any) (text string, ok bool) {
	switch value := value.(type) {
	case string:
		return strings.TrimSpace(value), true
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64), true
	}
	return "", value == nil
}

// listOf reads a list whose items should be of type T.
func listOf[T any](a *arguments, name string) []any {
	value, given := a.get(name)
	if !given {
		return nil
	}
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	// A list may come as its JSON text, which Pi wraps in another. JSON of other items, such as [1, 2], stays text.
	var inner []any
	text, _ := list[0].(string)
	if len(list) > 1 || json.Unmarshal([]byte(text), &inner) != nil || inner == nil {
		return list
	}
	if len(inner) > 0 {
		if _, isItem := inner[0].(T); !isItem {
			return list
		}
	}
	return inner
}

// texts reads a list of strings, trimmed, without the blank ones.
func (a *arguments) texts(name string) (texts []string) {
	for _, item := range listOf[string](a, name) {
		text, ok := textOf(item)
		if !ok {
			a.fail("%q must be a list of strings.", name)
		}
		if text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// alias is texts for a name that is taken for another, and so is never suggested.
func (a *arguments) alias(name string) []string {
	texts := a.texts(name)
	a.asked[name] = false
	return texts
}

// integer reads a whole number, cutting a fraction. Absent is zero.
func (a *arguments) integer(name string) int {
	value, given := a.get(name)
	if !given {
		return 0
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(fmt.Sprint(value)), 64)
	if err != nil || math.IsNaN(number) {
		a.fail("%q must be a number.", name)
		return 0
	}
	return int(min(max(number, math.MinInt32), math.MaxInt32))
}

// clamped reads a whole number, and brings it within its limits. Zero is absent, since models fill in with it.
func (a *arguments) clamped(name string, low, high int) int {
	if number := a.integer(name); number != 0 {
		return min(max(number, low), high)
	}
	return 0
}

// budget reads max_bytes, and gives the room that is left after the notes, so call it last.
func (a *arguments) budget() room {
	a.maxBytes = a.clamped("max_bytes", minBytes, maxBytes)
	return wholeBudget.atMost(cmp.Or(a.maxBytes, maxBytes)).less(a.noteLines())
}

func (a *arguments) flag(name string) bool {
	value, given := a.get(name)
	isSet, err := strconv.ParseBool(strings.TrimSpace(fmt.Sprint(value)))
	if given && err != nil {
		a.fail("%q must be true or false.", name)
	}
	return isSet
}
