package page

import (
	"slices"
	"strings"

	"forage/engine/internal/words"
)

// WithoutLinks drops images and the targets of links, and keeps the links' words. Code is left alone.
func WithoutLinks(markdown string) string {
	if !strings.Contains(markdown, "](") {
		return markdown
	}
	return Unlink(markdown, Range{0, len(markdown)}).Text
}

// Unlinked is a part of a page without its images and link targets.
type Unlinked struct {
	Text string

	start   int
	dropped []Range
}

// Unlink is WithoutLinks for a part of text, which may start anywhere: what is code is known from the whole.
func Unlink(text string, part Range) Unlinked {
	u := Unlinked{start: part.Start}
	for block := range Blocks(text) {
		if block.Offset >= part.End {
			break
		}
		if block.End() > part.Start && block.Kind != Fenced && block.Kind != Indented {
			u.dropped = appendLinkMarkup(u.dropped, text, block.extent())
		}
	}
	u.dropped = slices.DeleteFunc(u.dropped, func(r Range) bool { return r.End <= part.Start || r.Start >= part.End })
	u.Text = without(text, part, u.dropped)
	return u
}

// Offset gives the place in the page that follows the first n bytes of Text.
func (u Unlinked) Offset(n int) int {
	offset := u.start + n
	for _, r := range u.dropped {
		if start := max(r.Start, u.start); start < offset {
			offset += r.End - start
		}
	}
	return offset
}

// without gives a part of text, less some ranges, which are in order.
func without(text string, part Range, dropped []Range) string {
	var kept strings.Builder
	kept.Grow(part.size())
	at := part.Start
	for _, r := range dropped {
		kept.WriteString(text[at:max(min(r.Start, part.End), at)])
		at = min(max(r.End, at), part.End)
	}
	kept.WriteString(text[at:part.End])
	return kept.String()
}

// appendLinkMarkup adds the ranges in some prose that hold an image, or a link's brackets and target.
func appendLinkMarkup(markup []Range, text string, prose Range) []Range {
	var brackets []int
	text, ticks := text[:prose.End], 0
	for i := prose.Start; i < len(text); i++ {
		switch c := text[i]; {
		case c == '`':
			run := runOf(text[i:], '`')
			if i += run - 1; ticks == 0 {
				ticks = run
			} else if run == ticks {
				ticks = 0
			}
		case c == '\n' && ticks < 3:
			ticks = 0
		case ticks > 0:
		case c == '\\':
			i++
		case c == '[':
			brackets = append(brackets, i)
		case c == ']' && len(brackets) > 0:
			opening, target := brackets[len(brackets)-1], words.LinkTarget(text[i:])
			if brackets = brackets[:len(brackets)-1]; target == 0 {
				continue
			}
			inner := len(markup)
			for inner > 0 && markup[inner-1].Start > opening {
				inner--
			}
			if opening > prose.Start && text[opening-1] == '!' {
				markup = append(markup[:inner], Range{opening - 1, i + target})
			} else {
				markup = append(slices.Insert(markup, inner, Range{opening, opening + 1}), Range{i, i + target})
			}
			i += target - 1
		}
	}
	return markup
}
