package markdown

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"forage/providers/clean"
)

const deepestLevel = 6

// Escape is a text as one line that reads as itself anywhere within a line: in a heading, a label or emphasis.
func Escape(text string) string {
	w := Writer{layout: inHeading, wanted: []Mark{{open: "["}}, opened: []Mark{{open: "["}}}
	w.Text(clean.Line(text))
	return string(w.out)
}

// EscapeParagraph is Escape for a text that starts a line.
func EscapeParagraph(text string) string {
	var w Writer
	w.Text(clean.Line(text))
	return w.String()
}

// Target is a URL as a link has it, with what would end the link early encoded.
func Target(url string) string {
	const special = " ()<>\\\t\n"
	if !strings.ContainsAny(url, special) {
		return url
	}
	var escaped strings.Builder
	for _, c := range []byte(url) {
		if strings.IndexByte(special, c) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}

// Link is a link whose label is plain text, by default its URL.
func Link(label, url string) string {
	return "[" + Escape(cmp.Or(label, url)) + "](" + Target(url) + ")"
}

// LinkAsWritten is Link with nothing escaped, unless the label or the URL would then break the link.
func LinkAsWritten(label, url string) string {
	for _, target := range []string{url, Target(url)} {
		link := "[" + label + "](" + target + ")"
		spans := appendInline(nil, link, 0)
		isOnlyLink := !strings.Contains(label, "](") && !strings.Contains(label, `\`)
		if isOnlyLink && len(spans) > 0 && spans[0].Len() == len(link) && spans[0].Target.Of(link) == target {
			return link
		}
	}
	return Link(label, url)
}

// Footnote is a link whose label is a number in brackets.
func Footnote(number int, url string) string { return LinkAsWritten(fmt.Sprintf("[%d]", number), url) }

// Heading is a heading whose title is Markdown.
func Heading(level int, title string) string {
	return strings.Repeat("#", min(max(level, 1), deepestLevel)) + " " + title
}

// Section is a heading with its body, or nothing for an empty body.
func Section(level int, title, body string) string {
	if body == "" {
		return ""
	}
	return Heading(level, title) + "\n\n" + body
}

// Join puts a blank line between the blocks that are not empty.
func Join(blocks ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(blocks), func(block string) bool { return block == "" }), "\n\n")
}

// Fence is code as a block, between fences that are longer than any run of backticks in it.
func Fence(code, language string) string {
	fence := strings.Repeat("`", max(3, longestTicks(code)+1))
	return fence + language + "\n" + code + "\n" + fence
}

func longestTicks(code string) (longest int) {
	for {
		at := strings.IndexByte(code, '`')
		if at < 0 {
			return longest
		}
		run := runOf(code[at:], '`')
		longest, code = max(longest, run), code[at+run:]
	}
}

// Bullet starts an item that has no number.
const Bullet = "- "

// Numbered starts an item that has one.
func Numbered(number int) string { return strconv.Itoa(number) + ". " }

// ListItem puts Markdown of any number of lines behind a marker.
func ListItem(marker, text string) string {
	return marker + strings.TrimLeft(Indent(text, strings.Repeat(" ", len(marker))), " ")
}

// BlockQuote puts Markdown in a quote.
func BlockQuote(text string) string { return Indent(text, "> ") }

// Indent puts a prefix before each line.
func Indent(text, prefix string) string {
	if prefix == "" || text == "" {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = prefix + line
		if line == "" {
			lines[i] = strings.TrimRight(prefix, " ")
		}
	}
	return strings.Join(lines, "\n")
}

// TableRow is a row of cells, each as Writer.Cell gives it.
func TableRow(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }

// TableDivider is the row of dashes that makes the row above it a table's header.
func TableDivider(columns int) string { return strings.Repeat("|---", columns) + "|" }

// MarkPage is the block with which a page of a PDF starts.
func MarkPage(number int) string { return pageMarkStart + strconv.Itoa(number) + pageMarkEnd }
