package tool

import (
	"bytes"
	"encoding/json"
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
	text, ok := value.(string)
	if !ok && given {
		a.fail("%q must be a string.", name)
	}
	return strings.TrimSpace(text)
}

// items reads a list of anything.
func (a *arguments) items(name string) []any {
	value, given := a.get(name)
	if !given {
		return nil
	}
	list, isList := value.([]any)
	if text, isText := value.(string); isText {
		isList = json.Unmarshal([]byte(text), &list) == nil && len(list) > 0
	}
	if isList {
		return list
	}
	return []any{value}
}

// texts reads a list of strings, trimmed, without the blank ones.
func (a *arguments) texts(name string) (texts []string) {
	for _, item := range a.items(name) {
		text, ok := item.(string)
		if !ok {
			a.fail("%q must be a list of strings.", name)
		}
		text = strings.TrimSpace(text)
		if text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// number reads a whole number from low to high, cutting a fraction. Absent is zero, and zero is
// absent, since models fill in optional numbers with it.
func (a *arguments) number(name string, low, high int) int {
	if _, given := a.get(name); !given {
		return 0
	}
	value := math.NaN()
	switch given := a.values[name].(type) {
	case float64:
		value = given
	case string:
		if parsed, err := strconv.ParseFloat(strings.TrimSpace(given), 64); err == nil {
			value = parsed
		}
	}
	value = math.Trunc(value)
	if value == 0 || value >= float64(low) && value <= float64(high) {
		return int(value)
	}
	if high == math.MaxInt32 {
		a.fail("%q must be a number, %d or more.", name, low)
	}
	a.fail("%q must be a number from %d to %d.", name, low, high)
	return 0
}

func (a *arguments) flag(name string) bool {
	value, given := a.get(name)
	if given && value != true && value != false && value != "true" && value != "false" {
		a.fail("%q must be true or false.", name)
	}
	return value == true || value == "true"
}
