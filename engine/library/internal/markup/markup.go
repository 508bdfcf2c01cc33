// Package markup puts Markdown from many hands into one document, without any part breaking the
// outline of the whole or running on into the next.
package markup

import (
	"cmp"
	"slices"
	"strings"

	"forage/engine/page"
	"forage/providers/clean"
)

const deepestLevel = 6

// Heading is a heading of Markdown that is already escaped.
func Heading(level int, title string) string {
	return strings.Repeat("#", min(level, deepestLevel)) + " " + title
}

// Nest fits text under a heading of the given level: its own headings go below that, skipping no level.
func Nest(text string, level int) string {
	var open []int
	return rewrite(text, func(block page.Block) string {
		if block.Kind != page.Header {
			return block.Text
		}
		own, title := page.SplitHeading(block.Text)
		open = append(slices.DeleteFunc(open, func(outer int) bool { return outer >= own }), own)
		return Heading(level+len(open), clean.Line(title))
	})
}

// Quote is a passage of the page at url as a block quote. Its headings become bold lines, which
// stay out of the outline, and its links within the page get the page's address.
func Quote(passage, url string) string {
	text := rewrite(passage, func(block page.Block) string {
		text := block.Text
		switch block.Kind {
		case page.Fenced, page.Indented:
			return text
		case page.Header:
			_, title := page.SplitHeading(text)
			text = "**" + clean.Line(title) + "**\n"
		}
		if _, isMark := page.PageNumber(text); isMark {
			return ""
		}
		return page.QualifyFragments(text, url)
	})
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight("> "+line, "\n"))
		if strings.TrimSpace(line) == "" {
			lines[len(lines)-1] = ">"
		}
	}
	return strings.Join(lines, "\n")
}

// rewrite replaces each block, drops those replaced by nothing, and closes a code block left open.
func rewrite(text string, replace func(page.Block) string) string {
	var out strings.Builder
	end := 0
	for block := range page.Blocks(text) {
		gap, replaced := text[end:block.Offset], replace(block)
		if end = block.End(); replaced == "" {
			continue
		}
		if strings.HasSuffix(out.String(), "\n") {
			gap = "\n"
		}
		if out.Len() > 0 {
			out.WriteString(gap)
		}
		out.WriteString(replaced)
	}
	return page.CloseFence(strings.TrimRight(out.String(), "\n"))
}

// Link is a link with a plain-text label, by default its URL.
func Link(label, url string) string {
	return "[" + clean.Inline(cmp.Or(label, url)) + "](" + Target(url) + ")"
}

// Target is a URL as it is written in a link.
func Target(url string) string {
	if url = escapeTarget(url); strings.ContainsAny(url, "()") {
		return "<" + url + ">"
	}
	return url
}

func escapeTarget(url string) string {
	return strings.NewReplacer("<", "%3C", ">", "%3E", " ", "%20", `\`, "%5C").Replace(url)
}

// Lines keeps the line ends of what a person typed, which Markdown would run together in a paragraph.
func Lines(text string) string {
	return rewrite(text, func(block page.Block) string {
		if block.Kind != page.Paragraph {
			return block.Text
		}
		return strings.ReplaceAll(block.Text, "\n", "  \n")
	})
}

// Section is a heading with its body, or nothing for an empty body.
func Section(level int, title, body string) string {
	if body == "" {
		return ""
	}
	return Heading(level, title) + "\n\n" + body
}

// Join puts a blank line between the parts that are not empty.
func Join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), "\n\n")
}

// ListItem is text of any number of lines as one item of a list.
func ListItem(text string) string {
	return "- " + strings.ReplaceAll(strings.ReplaceAll(text, "\n", "\n  "), "\n  \n", "\n\n")
}
