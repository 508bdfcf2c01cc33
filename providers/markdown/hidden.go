package markdown

import (
	"slices"
	"strings"

	"forage/providers/internal/lazy"
)

// LabelHidden marks a text as one that a visitor does not see. No bracket in it can close the label early.
func LabelHidden(text string) string {
	words := strings.TrimSpace(text)
	if words == "" {
		return text
	}
	before, after, _ := strings.Cut(text, words)
	depth := 0
	words = strings.Map(func(r rune) rune {
		switch {
		case r == '[':
			depth++
		case r == ']' && depth == 0:
			return ')'
		case r == ']':
			depth--
		}
		return r
	}, words)
	return before + "[hidden: " + words + "]" + after
}

// Hidden is a stretch of Markdown that a viewer does not show. Words is the part of it that is not markup.
type Hidden struct {
	Range
	Words Range
}

// WithoutComments drops the comments of a text, but not those in its code.
func WithoutComments(text string) string { return TakeOut(text, Comments(text), false) }

// TakeOut removes the hidden stretches of a text, or else labels them.
func TakeOut(text string, hidden []Hidden, label bool) string {
	if len(hidden) == 0 {
		return text
	}
	slices.SortStableFunc(hidden, func(a, b Hidden) int { return a.Start - b.Start })
	var edits []Edit
	for _, h := range hidden {
		if label {
			edits = append(edits, Edit{h.Range, LabelHidden(strings.Join(strings.Fields(h.Words.Of(text)), " "))})
		} else {
			edits = append(edits, Edit{Range: withOwnLines(text, h.Range)})
		}
	}
	text = strings.Trim(Apply(text, edits), "\n")
	// What was on either side of a gap may now spell a comment, such as a page mark.
	var escapes []Edit
	for _, comment := range Comments(text) {
		escapes = append(escapes, Edit{Range{comment.Start, comment.Start}, `\`})
	}
	return Apply(text, escapes)
}

// withOwnLines widens a range that has its lines to itself, so that it leaves no blank ones.
func withOwnLines(text string, r Range) Range {
	start, end := len(strings.TrimRight(text[:r.Start], " \t")), len(text)-len(strings.TrimLeft(text[r.End:], " \t"))
	switch {
	case start > 0 && text[start-1] != '\n':
		return r
	case byteAt(text, end) != '\n':
		return Range{r.Start, end}
	case byteAt(text, end+1) == '\n' && (start < 2 || text[start-2] == '\n'):
		return Range{start, end + 2}
	}
	return Range{start, end + 1}
}

// commentTitle may have more lines. They cannot start another definition, which keeps a search linear.
const commentTitle = `(.*(?:\n[^\n\[]+)*?)`

// referenceComment is a link definition that leads nowhere, such as "[//]: # (words)".
var referenceComment = lazy.Regexp(`(?m)^[ >]*(\[([^\[\]\n]+)\]:[ \t]*(?:#|<>|//)` +
	`(?:[ \t]+(?:\(` + commentTitle + `\)|"` + commentTitle + `"|'` + commentTitle + `'))?)[ \t]*$`)

// Comments lists the HTML comments outside code, and the link definitions that are written as comments.
func Comments(text string) []Hidden {
	if !strings.Contains(text, commentStart) && !strings.Contains(text, "]:") {
		return nil
	}
	// A page mark has no span, so it is read as any other comment.
	d := Parse(strings.ReplaceAll(text, pageMarkStart, strings.ToUpper(pageMarkStart)))
	return append(d.htmlComments(), d.referenceComments()...)
}

// MDXComments lists the comments that are written as {/* words */}, outside code.
func MDXComments(text string) (found []Hidden) {
	const opening, closing = "{/*", "*/}"
	if !strings.Contains(text, opening) {
		return nil
	}
	code := slices.DeleteFunc(slices.Clone(Parse(text).Spans()), func(s Span) bool {
		return s.Kind != SpanCode && s.Kind != SpanCodeBlock
	})
	for at := 0; ; {
		next := strings.Index(text[at:], opening)
		if next < 0 {
			return found
		}
		start := at + next
		at = start + len(opening)
		for len(code) > 0 && code[0].End <= start {
			code = code[1:]
		}
		if len(code) > 0 && code[0].Start <= start {
			continue
		}
		length := strings.Index(text[at:], closing)
		if length < 0 {
			return found
		}
		words := Range{at, at + length}
		at = words.End + len(closing)
		found = append(found, Hidden{Range{start, at}, words})
	}
}

func (d *Document) htmlComments() (found []Hidden) {
	at, lastEnd := 0, strings.LastIndex(d.Text, commentEnd)
	for _, span := range d.Spans() {
		written := span.Of(d.Text)
		if span.End <= at || !strings.HasPrefix(strings.TrimLeft(written, " "), commentStart) ||
			span.Kind == SpanCodeBlock && KindOf(lineAt(written, 0)) != HTML {
			continue
		}
		// A block's last line may have more comments.
		for at = max(at, span.Start); at < span.End; {
			next := strings.Index(d.Text[at:span.End], commentStart)
			start := at + next
			if next < 0 || start+len("<!") > lastEnd {
				break
			}
			end := start + len("<!") + strings.Index(d.Text[start+len("<!"):], commentEnd)
			at = end + len(commentEnd)
			found = append(found, Hidden{Range{start, at}, Range{min(start+len(commentStart), end), end}})
		}
	}
	return found
}

func (d *Document) referenceComments() (found []Hidden) {
	for block := range d.BlocksFrom(0) {
		if !strings.Contains(block.Text, "]:") {
			continue
		}
		for _, at := range referenceComment().FindAllStringSubmatchIndex(block.Text, -1) {
			group := func(n int) Range { return Range{block.Offset + at[2*n], block.Offset + at[2*n+1]} }
			whole, label := group(1), group(2)
			title := slices.MaxFunc([]Range{group(3), group(4), group(5)}, func(a, b Range) int { return a.Len() - b.Len() })
			if _, isCode := d.CodeBlockAt(whole.Start); isCode {
				continue
			}
			// With no title and a label of one word, it is a link to the top of the page.
			if title.Len() > 0 {
				found = append(found, Hidden{whole, title})
			} else if strings.ContainsAny(label.Of(d.Text), " /") {
				found = append(found, Hidden{whole, label})
			}
		}
	}
	return found
}
