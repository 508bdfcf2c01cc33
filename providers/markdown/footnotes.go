package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"forage/providers/internal/lazy"
)

// footnoteFragment and a label are the fragment of that footnote.
const footnoteFragment = "fn:"

var (
	footnoteMark = lazy.Regexp(`^\[\^([\pL\pN_.-]{1,32})\]`)
	// A web page's footnote may have a paragraph for its number, in brackets. That may link back to where it is cited.
	footnoteNumber = lazy.Regexp(`^(?:\\?\[){1,2}(\d{1,4})(?:\\?\]){1,2}(?:\(#[^\s()]*\)(?:\\?\])?)?$`)
)

// FootnoteAt reads the "[^label]: " that starts a footnote's first line. Its size is 0 if there is none.
func FootnoteAt(line string) (label string, size int) {
	if !strings.HasPrefix(line, "[^") {
		return "", 0
	}
	match := footnoteMark().FindStringSubmatch(line)
	if match == nil || byteAt(line, len(match[0])) != ':' {
		return "", 0
	}
	return match[1], len(line) - len(strings.TrimLeft(line[len(match[0])+1:], " \t"))
}

// FootnoteNumber is what a paragraph says that is only the number of the footnote after it, or else "".
func (d *Document) FootnoteNumber(b Block) string {
	if b.Kind != Paragraph || len(b.Text) > maxFragment || !strings.HasPrefix(strings.TrimPrefix(b.Text, `\`), "[") {
		return ""
	}
	match := footnoteNumber().FindStringSubmatch(b.Text)
	if match == nil {
		return ""
	}
	if _, isLink := d.Reference(match[1]); isLink {
		return ""
	}
	for next := range d.BlocksFrom(b.End()) {
		if next.Kind == Paragraph && !footnoteNumber().MatchString(next.Text) {
			return match[1]
		}
		break
	}
	return ""
}

// addFootnotes gives the footnotes of a block captions, since they are not part of the section above them.
func (c *Contents) addFootnotes(previous, block Block, beforePrevious int) {
	if number := c.document.FootnoteNumber(previous); number != "" {
		c.addCaption("Footnote "+number, previous, block, beforePrevious)
	}
	if block.Kind != Paragraph || !strings.Contains(block.Text, "[^") {
		return
	}
	for line := range block.Range().Lines(c.document.Text) {
		if label, size := FootnoteAt(line.Of(c.document.Text)); size > 0 {
			c.captions = append(c.captions, Entry{Title: "Footnote " + label, Offset: line.Start, End: block.End()})
		}
	}
}

// footnote finds where the footnote with a label starts.
func (d *Document) footnote(label string) (offset int, found bool) {
	offset, found = d.footnotes.get(func() map[string]int {
		offsets := map[string]int{}
		for block := range d.BlocksFrom(0) {
			if block.Kind != Paragraph || !MayDefineReference(block.Text) {
				continue
			}
			for line := range block.Range().Lines(d.Text) {
				if label, size := FootnoteAt(line.Of(d.Text)); size > 0 {
					offsets[label] = line.Start
				}
			}
		}
		return offsets
	})[label]
	return offset, found
}

// FootnoteMark is a [^label] in the tree that ParseProse gives. The document has that footnote.
type FootnoteMark struct {
	ast.BaseInline
	Label string
}

var footnoteMarkKind = ast.NewNodeKind("FootnoteMark")

// Kind and Dump make it a node.
func (*FootnoteMark) Kind() ast.NodeKind              { return footnoteMarkKind }
func (f *FootnoteMark) Dump(source []byte, level int) { ast.DumpHelper(f, source, level, nil, nil) }

// Target leads to the footnote.
func (f *FootnoteMark) Target() string { return "#" + footnoteFragment + f.Label }

type footnoteParser struct{}

// Trigger has the exclamation mark, which before a bracket would start an image.
func (footnoteParser) Trigger() []byte { return []byte("[!") }

func (footnoteParser) Parse(_ ast.Node, block text.Reader, context parser.Context) ast.Node {
	line, segment := block.PeekLine()
	exclaims := line[0] == '!'
	if exclaims {
		line = line[1:]
	}
	references, ok := context.(referenceContext)
	if !ok || len(line) < 2 || line[1] != '^' {
		return nil
	}
	match := footnoteMark().FindSubmatch(line)
	if match == nil {
		return nil
	}
	if _, found := references.document.footnote(string(match[1])); !found {
		return nil
	}
	if exclaims {
		block.Advance(1)
		return ast.NewTextSegment(segment.WithStop(segment.Start + 1))
	}
	block.Advance(len(match[0]))
	return &FootnoteMark{Label: string(match[1])}
}
