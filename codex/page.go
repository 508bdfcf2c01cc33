package codex

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"forage/codex/internal/pagetext"
	"forage/providers/markdown"
)

// BrowsedPage is a page for a person, put together from windows. Its text only ever grows at the end.
// It is a value: With leaves the page that it is called on as it was.
type BrowsedPage struct {
	URL, Title string
	// Markdown has links that ParseLink reads. Text is the same without them, to keep.
	Markdown, Text string
	// Total counts the page's lines, and Next is the first that the text lacks.
	Total, Next int
	// Done says that there is no more to ask for.
	Done bool
	// Partial says that the text skips lines, or does not start at the top.
	Partial bool

	ref string
	// pending holds lines that arrived out of order.
	pending map[int]refLine
	last    lineKind
	// fence is the marker of the open code block, if any.
	fence string
}

type refLine struct {
	pagetext.Line
	ref string
}

// With adds a window's lines. Windows may overlap, and come in any order.
func (p BrowsedPage) With(reply Reply) BrowsedPage {
	_, found := reply.action.(Find)
	return p.with(reply.window, found)
}

// Excerpt is the reply's own lines, wherever in the page they start.
func (r Reply) Excerpt() BrowsedPage { return BrowsedPage{}.with(r.window, true) }

func (p BrowsedPage) with(w pagetext.Window, excerpt bool) BrowsedPage {
	p.URL, p.Title, p.Total = cmp.Or(p.URL, w.URL), cmp.Or(p.Title, w.Title), cmp.Or(w.Total, p.Total)
	pending := map[int]refLine{}
	maps.Copy(pending, p.pending)
	for _, line := range w.Lines {
		if line.Number >= p.Next {
			pending[line.Number] = refLine{line, w.Ref}
		}
	}
	addedNothing := len(pending) == len(p.pending)

	var linkedText, text strings.Builder
	// A gap is waited for, unless asking for it brought nothing, or these are the scattered lines of a find.
	mayJump := addedNothing
	for _, number := range slices.Sorted(maps.Keys(pending)) {
		if number > p.Next && !mayJump && !excerpt {
			break
		}
		p.Partial = p.Partial || number > p.Next
		if number > p.Next && p.last != noLine {
			gap := fmt.Sprintf("\n%s\n\n⋯", p.fence)
			linkedText.WriteString(gap)
			text.WriteString(gap)
			p.fence, p.last = "", blankLine
		}
		linked, plain := p.renderLine(pending[number])
		linkedText.WriteString(linked)
		text.WriteString(plain)
		delete(pending, number)
		p.Next, mayJump = number+1, false
	}
	p.Done = addedNothing && len(p.pending) == 0 || p.Total > 0 && p.Next >= p.Total
	p.Markdown, p.Text, p.pending = p.Markdown+linkedText.String(), p.Text+text.String(), pending
	p.ref = cmp.Or(w.Ref, p.ref)
	if p.Done && p.Text == "" && !excerpt {
		p.Markdown, p.Text = w.Note, w.Note
	}
	return p
}

// Target names the page in a further action. It is the ref only if Codex has not told the URL.
func (p BrowsedPage) Target() string { return cmp.Or(p.URL, p.ref) }

// More is the action that asks for the first line that the text lacks.
func (p BrowsedPage) More() Action { return Open{URL: p.Target(), Line: &p.Next} }

type lineKind int

const (
	noLine lineKind = iota
	blankLine
	proseLine
	pdfLine
	itemLine
	quoteLine
	rowLine
	codeLine
)

// renderLine writes a line as Markdown, with links and without. Codex gives a block a line, often with no
// blank line between, which Markdown would run together; and its tables may lack their rule.
func (p *BrowsedPage) renderLine(line refLine) (linked, plain string) {
	plain = line.Text()
	linked = strings.ReplaceAll(line.Format(func(link pagetext.Span) string {
		return markdownLink(line.ref, link)
	}), "![", `\![`)
	trimmed, kind, before, after := strings.TrimSpace(plain), proseLine, "\n", ""
	switch opens := markdown.KindOf(trimmed); {
	case p.fence != "":
		if markdown.ClosesFence(trimmed, p.fence) {
			p.fence = ""
		}
		kind, linked = codeLine, plain
	case opens == markdown.Fenced:
		kind, linked, p.fence = codeLine, plain, markdown.FenceOf(trimmed)
	case trimmed == "":
		p.last = min(p.last, blankLine)
		return "", ""
	case line.PDFPage != "":
		kind = pdfLine
	case opens == markdown.Item:
		kind = itemLine
		if p.last != itemLine && markdown.KindOf(plain) == markdown.Indented {
			linked, plain = strings.TrimSpace(linked), trimmed // so deep an indent would start a code block
		}
	case opens == markdown.Quote:
		kind = quoteLine
	case strings.HasPrefix(trimmed, "|") || p.last == rowLine && strings.Contains(trimmed, "|"):
		if markdown.DividesTable(trimmed) {
			return "", ""
		}
		kind = rowLine
		if p.last != rowLine {
			after = "\n" + markdown.TableDivider(len(markdown.Cells(trimmed)))
		}
	case markdown.KindOf(plain) == markdown.Indented:
		kind, linked = codeLine, plain
	case markdown.DividesTable(trimmed) && p.last == proseLine:
		p.last = rowLine // the line before was the head of a table without outer bars
		return "\n" + trimmed, "\n" + trimmed
	}
	if p.last == noLine {
		before = ""
	} else if kind != p.last || kind == proseLine {
		before = "\n\n"
	}
	p.last = kind
	return before + linked + after, before + plain + after
}

// linkScheme marks links whose target only a click reveals.
const linkScheme = "codex:"

func markdownLink(ref string, link pagetext.Span) string {
	label := strings.ReplaceAll(link.Text, "|", "¦") // it may be in a table
	return markdown.LinkAsWritten(label, fmt.Sprintf("%s%s/%d/%s", linkScheme, ref, link.Link, url.QueryEscape(link.Host)))
}

// ParseLink reads a link of a BrowsedPage: the click that follows it, and its host if that is another site.
func ParseLink(target string) (click Click, host string, ok bool) {
	rest, ours := strings.CutPrefix(target, linkScheme)
	parts := strings.Split(rest, "/")
	if !ours || len(parts) != 3 || !pagetext.IsRef(parts[0]) {
		return Click{}, "", false
	}
	id, err := strconv.Atoi(parts[1])
	return Click{URL: parts[0], Link: id}, parts[2], err == nil
}

// Portable is the page's Markdown, or a part of it, for use elsewhere: its links lead nowhere there.
func (p BrowsedPage) Portable(part string) string {
	// A part may start inside a list, where its indent would read as code. No code has these links.
	text := markdown.UnlinkWhere(part, func(target string) bool { return strings.HasPrefix(target, linkScheme) })
	if caveat := p.Caveat(); caveat != "" && part == p.Markdown {
		text += "\n\n*" + caveat + "*"
	}
	return text
}

// Caveat is what a copy of the page must say if it is not whole.
func (p BrowsedPage) Caveat() string {
	if p.Done && !p.Partial {
		return ""
	}
	return "This is only the part of the page that was read through Codex."
}
