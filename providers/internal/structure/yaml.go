package structure

import (
	"cmp"
	"strconv"
	"strings"

	"forage/providers/internal/lazy"
)

// newYAML reads block style. What is in brackets is one plain value.
func newYAML(text string) *Data {
	root, documents := Span{0, len(text)}, yamlDocuments(text)
	return &Data{root: root, members: func(inside Span) []member {
		if inside == root && len(documents) > 1 {
			return documents
		}
		return yamlMembers(text, inside)
	}}
}

var documentLabel = lazy.Regexp(`(?m)^(?:kind| {0,4}name): *(\S+)`)

// yamlDocuments cuts a file at its --- lines. Each is named by its kind and name, as Kubernetes has them, or its index.
func yamlDocuments(text string) (documents []member) {
	start := 0
	for at := 0; start < len(text) && len(documents) < maxEntries; at = lineEnd(text, at) + 1 {
		if at < len(text) && !strings.HasPrefix(text[at:], "---") {
			continue
		}
		if members := yamlMembers(text, Span{start, min(at, len(text))}); len(members) > 0 {
			whole := Span{members[0].Start, members[len(members)-1].End}
			var labels []string
			for _, match := range documentLabel().FindAllStringSubmatch(text[whole.Start:whole.End], 2) {
				labels = append(labels, unquoted(match[1]))
			}
			key := cmp.Or(strings.Join(labels, " "), strconv.Itoa(len(documents)))
			documents = append(documents, member{Span: whole, key: key, inside: whole})
		}
		if at >= len(text) {
			break
		}
		start = at
	}
	return documents
}

func yamlMembers(text string, inside Span) (members []member) {
	text = text[:inside.End]
	margin, comment := -1, -1
	for at := inside.Start; at < len(text) && len(members) < maxEntries; at = lineEnd(text, at) + 1 {
		end := lineEnd(text, at)
		rest := strings.TrimLeft(text[at:end], " ")
		column := end - len(rest) - (strings.LastIndexByte(text[:at], '\n') + 1)
		last := len(members) - 1
		switch {
		case rest == "", column == 0 && strings.HasPrefix(rest, "---"):
		case rest[0] == '#' && (last < 0 || column <= margin):
			if comment < 0 {
				comment = at
			}
			continue
		case last >= 0 && (column > margin || isYAMLItem(rest) && !members[last].isItem):
			members[last].End = end
		default:
			m := yamlMember(rest, end, len(members))
			m.Start, margin = at, column
			if comment >= 0 {
				m.Start = comment
			}
			members = append(members, m)
		}
		comment = -1
	}
	for i := range members {
		if m := &members[i]; m.inside.Start > 0 && m.inside.Start < m.End {
			m.inside.End = m.End
		} else {
			m.inside = Span{}
		}
	}
	return members
}

// yamlMember reads a member's first line, which ends at end. Of what is inside it, it finds only the start.
func yamlMember(line string, end, index int) member {
	m := member{Span: Span{End: end}, key: strconv.Itoa(index), isItem: true}
	if isYAMLItem(line) {
		if _, _, isPair := yamlPair(strings.TrimLeft(line[1:], " ")); isPair || line == "-" {
			m.inside.Start = end - len(line) + 1
		}
		return m
	}
	key, value, isPair := yamlPair(line)
	if isPair {
		m.key, m.isItem = unquoted(key), false
	}
	if isPair && (value == "" || value[0] == '#' || value[0] == '&' && !strings.Contains(value, " ")) {
		m.inside.Start = end + 1
	}
	return m
}

func isYAMLItem(line string) bool { return line == "-" || strings.HasPrefix(line, "- ") }

func yamlPair(line string) (key, value string, isPair bool) {
	if line == "" || closerOf(line[0]) != 0 {
		return "", "", false
	}
	quoted := 0
	if line[0] == '"' || line[0] == '\'' {
		quoted = quotedLength(line)
	}
	rest, value, isPair := strings.Cut(line[quoted:]+" ", ": ")
	return line[:quoted] + rest, strings.TrimSpace(value), isPair
}
