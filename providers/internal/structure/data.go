package structure

import (
	"slices"
	"strconv"
	"strings"
)

// A value of up to smallValue bytes is one entry. So is a record, which has plain fields of its own as an
// operation of an API does, up to largeRecord.
const smallValue, largeRecord = 300, 24_000

// member is a value with its key, or an item of a list, whose key is its index.
type member struct {
	Span
	key    string
	isItem bool
	// inside is where its own members are. It is empty for a string or a number.
	inside Span
}

// Data is a JSON or YAML file.
type Data struct {
	root Span
	// members reads those inside a value, up to maxEntries.
	members func(inside Span) []member
}

func (d *Data) Entries() []Entry { return d.appendEntries(nil, d.members(d.root), -1, 0) }

func (d *Data) appendEntries(entries []Entry, members []member, parent, depth int) []Entry {
	for _, m := range members {
		if len(entries) == maxEntries {
			break
		}
		if m.isItem && m.inside == (Span{}) {
			continue
		}
		entries = append(entries, Entry{Span: m.Span, Name: m.key, Parent: parent})
		size := m.End - m.Start
		if size <= smallValue || depth == maxDepth {
			continue
		}
		if inner := d.members(m.inside); size > largeRecord || !slices.ContainsFunc(inner, d.isField) {
			entries = d.appendEntries(entries, inner, len(entries)-1, depth+1)
		}
	}
	return entries
}

// isField reports a plain value under a key, or a list of them.
func (d *Data) isField(m member) bool {
	if m.isItem || m.End-m.Start > smallValue {
		return !m.isItem && m.inside == Span{}
	}
	return !slices.ContainsFunc(d.members(m.inside), func(m member) bool { return !m.isItem || m.inside != Span{} })
}

func (d *Data) Parts(of Span) (parts []Span) {
	members := d.members(of)
	if len(members) == 1 {
		members = d.members(members[0].inside)
	}
	for _, m := range members {
		parts = append(parts, m.Span)
	}
	return parts
}

var pointerEscapes, pointerUnescapes = strings.NewReplacer("~", "~0", "/", "~1"),
	strings.NewReplacer("~1", "/", "~0", "~")

// Pointer writes the path of an entry as a JSON Pointer, less its first slash. It is empty if a key is too long.
func Pointer(entries []Entry, at int) string {
	const longestKey = 200
	var keys []string
	for ; at >= 0; at = entries[at].Parent {
		if len(entries[at].Name) > longestKey {
			return ""
		}
		keys = append(keys, pointerEscapes.Replace(entries[at].Name))
	}
	slices.Reverse(keys)
	return strings.Join(keys, "/")
}

// Find follows a JSON Pointer, with or without its first slash.
func (d *Data) Find(pointer string) (value Span, found bool) {
	const maxKeys = 32
	if strings.Count(pointer, "/") > maxKeys {
		return Span{}, false
	}
	inside := d.root
	for key := range strings.SplitSeq(strings.TrimPrefix(pointer, "/"), "/") {
		members, key := d.members(inside), pointerUnescapes.Replace(key)
		at := slices.IndexFunc(members, func(m member) bool { return m.key == key })
		if at < 0 {
			return Span{}, false
		}
		value, inside = members[at].Span, members[at].inside
	}
	return value, true
}

func unquoted(key string) string {
	if plain, err := strconv.Unquote(strings.ReplaceAll(key, `\/`, "/")); err == nil {
		return plain
	}
	return strings.Trim(key, `"'`)
}

// withMargin moves an offset back to the start of its line, if only space is in between.
func withMargin(text string, at int) int {
	if before := strings.TrimRight(text[:at], " \t"); before == "" || strings.HasSuffix(before, "\n") {
		return len(before)
	}
	return at
}
