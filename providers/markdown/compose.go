package markdown

import (
	"strings"

	"forage/providers/clean"
)

// This file fits one text inside another.

// Markdown is the text as Markdown. Plain text is fenced, unless it reads the same either way.
func (d *Document) Markdown() string {
	text := strings.Trim(d.Text, "\n")
	if !d.IsPlain() || EscapeParagraph(text) == text {
		return text
	}
	return Fence(text, "")
}

// CloseBlock ends a code block or an HTML block that text leaves open, which would swallow whatever is put after it.
func CloseBlock(text string) string {
	if last := LastBlock(text); last.Kind == Fenced && last.Code().Closing.Len() == 0 {
		text += "\n" + FenceOf(lineAt(last.Text, 0))
	}
	return closeHTML(text)
}

// closeHTML ends each HTML block that lacks its closer, so that one in a later text cannot be taken for it.
func closeHTML(text string) string {
	var closers []Edit
	for b := range Blocks(text) {
		if b.Kind == HTML && b.openHTML() != "" {
			closers = append(closers, Edit{Range{b.End(), b.End()}, "\n" + b.openHTML()})
		}
	}
	return Apply(text, closers)
}

// KeepLines keeps the line ends of what a person typed, which Markdown would run together in a paragraph.
func KeepLines(text string) string {
	return CloseBlock(rewriteBlocks(text, func(b Block) string {
		if b.Kind == Paragraph {
			return strings.ReplaceAll(b.Text, "\n", "  \n")
		}
		return b.Text
	}))
}

// QuotePassage is a passage of the page at url as a block quote. Its headings become bold lines, which stay
// out of the outline, and its links within the page get the page's address.
func QuotePassage(passage *Document, url string) string {
	text := rewriteBlocks(passage.Markdown(), func(b Block) string {
		switch b.Kind {
		case PageMark:
			return ""
		case Header:
			_, title := b.Heading()
			return "**" + clean.Line(title) + "**\n"
		}
		return b.Text
	})
	return BlockQuote(QualifyFragments(CloseBlock(text), url))
}

// rewriteBlocks replaces each top-level block, and drops those that are replaced by nothing.
func rewriteBlocks(text string, replace func(Block) string) string {
	var out strings.Builder
	end, dropped := 0, false
	for block := range Blocks(text) {
		gap, replaced := text[end:block.Offset], replace(block)
		end = block.End()
		switch {
		case replaced == "":
			dropped = true
			continue
		case out.Len() == 0:
			gap = ""
		case strings.HasSuffix(out.String(), "\n"):
			gap = "\n"
		case dropped:
			gap = "\n\n"
		}
		out.WriteString(gap + replaced)
		dropped = false
	}
	return strings.TrimRight(out.String(), "\n")
}
