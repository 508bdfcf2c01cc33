package typeset

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"
)

var referenceLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^ {0,3}\[([^\]^][^\]]*)\]:[ \t]*<?([^\s<>]+)>?(?:\s+["'(].*["')])?\s*$`)
})

// References holds the targets of a text's reference links, such as [the manual][1].
type References func() map[string]string

// ReferencesOf reads the text only when a link first needs it.
func ReferencesOf(text string) References {
	return sync.OnceValue(func() map[string]string {
		targets := map[string]string{}
		for rest := text; ; {
			i := strings.Index(rest, "]:")
			if i < 0 {
				return targets
			}
			line, after, _ := strings.Cut(rest[strings.LastIndexByte(rest[:i], '\n')+1:], "\n")
			if parts := parseReference(line); parts != nil {
				if label := util.ToLinkReference([]byte(parts[1])); targets[label] == "" {
					targets[label] = parts[2]
				}
			}
			rest = after
		}
	})
}

// MayDefineReference reports whether text might hold a definition, which can change links anywhere.
func MayDefineReference(text string) bool { return strings.Contains(text, "]:") }

func parseReference(line string) []string {
	if len(line) > maxProse || !MayDefineReference(line) {
		return nil
	}
	return referenceLine().FindStringSubmatch(line)
}

func withoutReferences(paragraph string) string {
	for {
		line, rest, _ := strings.Cut(paragraph, "\n")
		if parseReference(line) == nil {
			return paragraph
		}
		paragraph = rest
	}
}

// referenceContext lets the parser of one piece see the definitions of all.
type referenceContext struct {
	parser.Context
	references References
}

func (w referenceContext) Reference(label string) (parser.Reference, bool) {
	if w.references == nil {
		return nil, false
	}
	target, found := w.references()[label]
	return parser.NewReference([]byte(label), []byte(target), nil), found
}
