package markdown

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"forage/providers/internal/lazy"
)

// maxFormula bounds the search for a formula's end, in bytes.
const maxFormula = 2000

// Formula is TeX in the tree that ParseProse gives.
type Formula struct {
	ast.BaseInline
	// TeX is what stands between the delimiters, and Written all of it.
	TeX, Written string
}

var formulaKind = ast.NewNodeKind("Formula")

// Kind and Dump make it a node.
func (*Formula) Kind() ast.NodeKind              { return formulaKind }
func (f *Formula) Dump(source []byte, level int) { ast.DumpHelper(f, source, level, nil, nil) }

// formulaDelimiters starts with GitHub's, which is how forage writes a formula that a page has marked as one.
var formulaDelimiters = [][2]string{{"$`", "`$"}, {"$$", "$$"}, {`\(`, `\)`}, {`\[`, `\]`}, {"$", "$"}}

var (
	texSign = lazy.Regexp(`\\[a-zA-Z]|[^\\][_^]`)
	// With none of those, a formula has no word, and is a letter, a function's call, a sum or a relation.
	word      = lazy.Regexp(`[a-zA-Z]{3}|^[^a-zA-Z]*$`)
	plainMath = lazy.Regexp(`^ ?[a-zA-Z] ?$|^[a-zA-Z]\(|\w ?[-+=<>] ?\w`)
)

// formulaAt reads the formula that prose starts with, if it does. Two prices and escaped brackets are none.
func formulaAt(prose string) *Formula {
	for _, pair := range formulaDelimiters {
		rest, opens := strings.CutPrefix(prose, pair[0])
		tex, after, closes := strings.Cut(rest, pair[1])
		if !opens || !closes || tex == "" {
			continue
		}
		isTeX := texSign().MatchString(tex) || pair[0] != `\[` && !word().MatchString(tex) && plainMath().MatchString(tex)
		if pair[0] == "$" {
			isTeX = isTeX && tex == strings.TrimSpace(tex) && strings.IndexFunc(after, isLetterOrDigit) != 0
		}
		if !strings.Contains(tex, "`") && (pair[0] == "$`" || isTeX && !MayHaveLink(tex)) {
			return &Formula{TeX: tex, Written: prose[:len(prose)-len(after)]}
		}
	}
	return nil
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

type formulaParser struct{}

func (formulaParser) Trigger() []byte { return []byte(`$\`) }

func (formulaParser) Parse(_ ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, at := reader.PeekLine()
	isDelimiter := line[0] == '$' || bytes.HasPrefix(line, []byte(`\(`)) || bytes.HasPrefix(line, []byte(`\[`))
	before := reader.PrecendingCharacter()
	if !isDelimiter || before < unicode.MaxASCII && isLetterOrDigit(before) && !bytes.HasPrefix(line, []byte("$`")) {
		return nil
	}
	formula := formulaAt(string(reader.Source()[at.Start:min(at.Start+maxFormula, len(reader.Source()))]))
	if formula == nil {
		return nil
	}
	end := at.Start + len(formula.Written)
	for line != nil && at.Stop < end {
		reader.AdvanceLine()
		line, at = reader.PeekLine()
	}
	reader.Advance(end - at.Start)
	return formula
}
