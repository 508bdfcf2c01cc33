package typeset

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"
)

var definition = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^ {0,3}\[([^\]^][^\]]*)\]:[ \t]*<?([^\s<>]+)>?(?:\s+["'(].*["')])?\s*$`)
})

// Definitions holds the targets of a text's reference links, such as [the manual][1].
type Definitions func() map[string]string

// DefinitionsOf reads the text only when a link first needs it.
func DefinitionsOf(text string) Definitions {
	return sync.OnceValue(func() map[string]string {
		targets := map[string]string{}
		for rest := text; ; {
			i := strings.Index(rest, "]:")
			if i < 0 {
				return targets
			}
			line, after, _ := strings.Cut(rest[strings.LastIndexByte(rest[:i], '\n')+1:], "\n")
			if parts := defines(line); parts != nil {
				if label := util.ToLinkReference([]byte(parts[1])); targets[label] == "" {
					targets[label] = parts[2]
				}
			}
			rest = after
		}
	})
}

// MayDefine reports whether text might hold a definition, which can change links anywhere.
func MayDefine(text string) bool { return strings.Contains(text, "]:") }

func defines(line string) []string {
	if len(line) > maxProse || !MayDefine(line) {
		return nil
	}
	return definition().FindStringSubmatch(line)
}

func withoutDefinitions(paragraph string) string {
	for {
		line, rest, _ := strings.Cut(paragraph, "\n")
		if defines(line) == nil {
			return paragraph
		}
		paragraph = rest
	}
}

// wholeText lets the parser of one piece see the definitions of all.
type wholeText struct {
	parser.Context
	defined Definitions
}

func (w wholeText) Reference(label string) (parser.Reference, bool) {
	if w.defined == nil {
		return nil, false
	}
	target, found := w.defined()[label]
	return parser.NewReference([]byte(label), []byte(target), nil), found
}
