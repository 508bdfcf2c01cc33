package typeset

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"forage/providers/clean"
	"forage/providers/markdown"
)

type marks uint8

const (
	emphasis marks = 1 << iota
	strong
	struck
	code
)

// run is a stretch of a piece's text in one style. Its link counts from 1.
type run struct {
	at, end int
	link    int
	marks   marks
}

type cell []run

// inline collects the words, runs and links of one piece.
type inline struct {
	document *markdown.Document
	text     []byte
	links    []Link
	rewrites []rewrite
	inTable  bool

	source []byte
	runs   cell
	marks  marks
	// target is that of the link being read. It joins links, as link, with its first word.
	target string
	link   int
	// separator is the space or line break owed before the next word.
	separator string
}

// row reads a line of a table. Cells beyond the header's are kept.
func (in *inline) row(line string, base marks) (cells []cell) {
	for _, source := range markdown.Cells(line) {
		cells = append(cells, in.cell(source, base))
	}
	return cells
}

// cell reads inline Markdown.
func (in *inline) cell(source string, base marks) cell {
	in.runs, in.marks, in.separator = nil, base, ""
	root := in.document.ParseProse(source)
	if root == nil {
		in.words(source)
		return in.runs
	}
	in.source = []byte(source)
	in.children(root, 0)
	in.closeLink()
	return in.runs
}

func (in *inline) children(parent ast.Node, with marks) {
	added := with &^ in.marks
	in.marks |= added
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		in.node(node)
	}
	in.marks &^= added
}

func (in *inline) node(node ast.Node) {
	switch node := node.(type) {
	case *ast.Text:
		if words := string(node.Value(in.source)); node.IsRaw() {
			in.write(strings.ReplaceAll(expandTabs(words), "\n", " "))
		} else {
			in.words(markdown.Unescape(words))
		}
		if node.HardLineBreak() {
			in.separator = "\n"
		} else if node.SoftLineBreak() {
			in.space()
		}
	case *ast.CodeSpan:
		in.children(node, code)
	case *ast.Emphasis:
		in.children(node, marks(node.Level))
	case *extast.Strikethrough:
		in.children(node, struck)
	case *ast.Link:
		in.openLink(markdown.Unescape(string(node.Destination)))
		in.children(node, 0)
		in.closeLink()
	case *ast.AutoLink:
		target := string(node.URL(in.source))
		if node.AutoLinkType == ast.AutoLinkEmail {
			target = "mailto:" + target
		}
		in.openLink(target)
		in.words(string(node.Label(in.source)))
		in.closeLink()
	case *ast.Image:
		var describe func()
		if node.HasChildren() {
			describe = func() { in.children(node, 0) }
		}
		in.image(markdown.Unescape(string(node.Destination)), describe)
	case *markdown.Formula:
		in.formula(node)
	case *markdown.FootnoteMark:
		in.openLink(node.Target())
		in.write(footnoteMarker(node.Label))
		in.closeLink()
	case *ast.RawHTML:
		in.tag(string(node.Segments.Value(in.source)))
	default:
		in.children(node, 0)
		in.space()
	}
}

// words adds prose, in which any run of white space is one space.
func (in *inline) words(prose string) {
	for {
		i := strings.IndexAny(prose, " \t\n")
		if i < 0 {
			in.write(prose)
			return
		}
		in.write(prose[:i])
		in.space()
		prose = prose[i+1:]
	}
}

func (in *inline) space() {
	if in.separator == "" {
		in.separator = " "
	}
}

func (in *inline) write(word string) {
	if word == "" {
		return
	}
	if n := len(in.runs); n > 0 && in.separator != "" {
		before := in.runs[n-1]
		if before.link != in.link {
			before.link = 0
		}
		in.extend(in.separator, before.link, before.marks&in.marks&^code)
	} else if n == 0 && len(in.text) > 0 {
		in.text = append(in.text, ' ') // between the cells of a table
	}
	in.separator = ""
	if in.target != "" && in.link == 0 {
		in.links = append(in.links, Link{Target: in.target, At: len(in.text)})
		in.link = len(in.links)
	}
	word = strings.ReplaceAll(word, "\u00a0", " ")
	if in.inTable {
		if simple := simplifyEmoji(word); simple != word {
			in.rewrites = append(in.rewrites, rewrite{len(in.text), len(in.text) + len(simple), word})
			word = simple
		}
	}
	in.extend(word, in.link, in.marks)
}

func (in *inline) extend(words string, link int, style marks) {
	at := len(in.text)
	in.text = append(in.text, words...)
	if n := len(in.runs); n > 0 && in.runs[n-1].link == link && in.runs[n-1].marks == style {
		in.runs[n-1].end = len(in.text)
		return
	}
	in.runs = append(in.runs, run{at: at, end: len(in.text), link: link, marks: style})
}

func (in *inline) openLink(target string) {
	in.closeLink()
	if canFollow(target) {
		in.target = clean.Line(target)
	}
}

func canFollow(target string) bool {
	scheme, _, _ := strings.Cut(target, ":")
	return target != "" && !strings.EqualFold(scheme, "javascript") && !strings.EqualFold(scheme, "data")
}

func (in *inline) closeLink() {
	if in.link > 0 {
		link := &in.links[in.link-1]
		link.End = len(in.text)
		switch label := string(in.text[link.At:]); {
		case strings.Contains(link.Target, "#") && (label == "¶" || label == "#" || label == "§"):
			// A permalink says nothing to a reader.
			in.text, in.links, in.runs = in.text[:link.At], in.links[:in.link-1], in.runs[:len(in.runs)-1]
		case len(label) > 2 && label[0] == '[' && label[len(label)-1] == ']':
			if number, err := strconv.ParseUint(label[1:len(label)-1], 10, 16); err == nil && number > 0 {
				link.Number, link.Footnote = int(number), true
			}
		}
	}
	in.target, in.link = "", 0
}
