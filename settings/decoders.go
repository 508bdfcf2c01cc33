package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

// A decoder stores one raw value, or says what it must be.
type decoder func(json.RawMessage) error

func typed(target any, want string) decoder {
	return func(raw json.RawMessage) error {
		if json.Unmarshal(raw, target) != nil {
			return errors.New("must be " + want)
		}
		return nil
	}
}

// number cuts fractions, as pi-search does.
func number(target *int, low, high int) decoder {
	return func(raw json.RawMessage) error {
		var text json.Number
		_ = json.Unmarshal(raw, &text)
		value, err := text.Float64()
		if err != nil || value < float64(low) || value >= float64(high+1) {
			return fmt.Errorf("must be a number from %d to %d", low, high)
		}
		*target = int(value)
		return nil
	}
}

func choice(target *string, values []string) decoder {
	return func(raw json.RawMessage) error {
		err := json.Unmarshal(raw, target)
		*target = strings.ToLower(strings.TrimSpace(*target))
		if err != nil || !slices.Contains(values, *target) {
			return errors.New("must be one of " + strings.Join(values, ", "))
		}
		return nil
	}
}

func list(target *[]string, check func(string) error) decoder {
	return func(raw json.RawMessage) error {
		var items []string
		if err := typed(&items, `a list of strings, such as ["a", "b"]`)(raw); err != nil {
			return err
		}
		for _, item := range items {
			item = strings.TrimSpace(item)
			if item == "" || slices.Contains(*target, item) {
				continue
			}
			if check != nil {
				if err := check(item); err != nil {
					return err
				}
			}
			*target = append(*target, item)
		}
		return nil
	}
}

func table(target *map[string]string) decoder {
	return func(raw json.RawMessage) error {
		err := typed(target, "an object that maps provider names to strings")(raw)
		for name, value := range *target {
			(*target)[name] = strings.TrimSpace(value)
		}
		return err
	}
}

// keymap takes one key or a list of keys for each action.
func keymap(target *map[string][]string) decoder {
	return func(raw json.RawMessage) error {
		const example = `{"reader.pin": "ctrl+p", "pages.next": [".", "f8"]}`
		var entries map[string]json.RawMessage
		if err := typed(&entries, "an object that maps actions to keys, such as "+example)(raw); err != nil {
			return err
		}
		*target = map[string][]string{}
		for action, value := range entries {
			if string(value) == "null" {
				continue
			}
			var key string
			var keys []string
			if json.Unmarshal(value, &key) == nil {
				keys = []string{key}
			} else if json.Unmarshal(value, &keys) != nil {
				return fmt.Errorf("must give %q a key or a list of keys, as in %s", action, example)
			}
			(*target)[strings.TrimSpace(action)] = keys
		}
		return nil
	}
}

var hostPattern = regexp.MustCompile(`^(\*\.)?[A-Za-z0-9_][A-Za-z0-9_.-]*$`)

func checkHost(entry string) error {
	_, notRange := netip.ParsePrefix(entry)
	_, notAddress := netip.ParseAddr(strings.Trim(entry, "[]"))
	if notRange != nil && notAddress != nil && !hostPattern.MatchString(entry) {
		return fmt.Errorf("holds %q, but takes only host names, addresses and CIDR ranges, with no scheme or port", entry)
	}
	return nil
}
