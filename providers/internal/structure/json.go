package structure

import (
	"strconv"
	"strings"
)

const blank = " \t\n" + string(inComment)

// newJSON allows comments and trailing commas. JSON Lines has no members.
func newJSON(text string) *Data {
	mask := maskOf(text, language{slashes: true, quotes: `"`})
	data := &Data{members: func(inside Span) []member { return jsonMembers(text, mask, inside) }}
	start, end := len(mask)-len(strings.TrimLeft(mask, blank)), len(strings.TrimRight(mask, blank))
	if start < end && closerOf(mask[start]) != 0 && groupEnd(mask, start) == end && end-start > 1 {
		data.root = Span{start + 1, end - 1}
	}
	return data
}

func jsonMembers(text, mask string, inside Span) (members []member) {
	mask = mask[:inside.End]
	for at := inside.Start; len(members) < maxEntries; {
		for at < len(mask) && isSpace(mask[at]) {
			at++
		}
		m, start := member{key: strconv.Itoa(len(members)), isItem: true}, at
		for m.End = at; at < len(mask) && mask[at] != ','; at++ {
			switch mask[at] {
			case ' ', '\t', '\n', inComment:
				continue
			case ':':
				if m.isItem {
					key := strings.TrimLeft(mask[start:m.End], blank)
					m.key, m.isItem = unquoted(text[m.End-len(key):m.End]), false
				}
			case '{', '[':
				end := groupEnd(mask, at)
				m.inside, at = Span{at + 1, max(end-1, at+1)}, end-1
			}
			m.End = at + 1
		}
		if m.End == start {
			break
		}
		if at < len(mask) {
			at++
			m.End = at // with its comma
		}
		m.Start = withMargin(text, start)
		members = append(members, m)
	}
	return members
}
