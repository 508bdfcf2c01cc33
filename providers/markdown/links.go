package markdown

import (
	"slices"
	"sort"
	"strings"
)

// Unlinked is a part of a text without its images and the targets of its links.
type Unlinked struct {
	Text string

	start   int
	dropped []Range
}

// WithoutLinks is the text without its images and the targets of its links. The links' words stay.
func (d *Document) WithoutLinks() string { return d.Unlink(d.Whole()).Text }

// Unlink is WithoutLinks for a part, which may start and end anywhere.
func (d *Document) Unlink(part Range) Unlinked {
	all := d.linkMarkup.get(d.findLinkMarkup)
	first := sort.Search(len(all), func(i int) bool { return all[i].End > part.Start })
	count := sort.Search(len(all)-first, func(i int) bool { return all[first+i].Start >= part.End })
	u := Unlinked{Text: part.Of(d.Text), start: part.Start, dropped: all[first : first+count]}
	if count == 0 {
		return u
	}
	var kept strings.Builder
	kept.Grow(part.Len())
	at := part.Start
	for _, r := range u.dropped {
		kept.WriteString(d.Text[at:max(r.Start, at)])
		at = min(r.End, part.End)
	}
	kept.WriteString(d.Text[at:part.End])
	u.Text = kept.String()
	return u
}

// Offset gives the place in the whole text that follows the first n bytes of Text.
func (u Unlinked) Offset(n int) int {
	offset := u.start + n
	for _, r := range u.dropped {
		if start := max(r.Start, u.start); start < offset {
			offset += r.End - start
		}
	}
	return offset
}

// findLinkMarkup lists the ranges that hold an image, or a link's brackets and target, in order and apart.
func (d *Document) findLinkMarkup() (markup []Range) {
	imageEnd := 0
	for _, span := range d.Spans() {
		switch {
		case span.Start < imageEnd:
		case span.Kind == SpanImage:
			markup, imageEnd = append(markup, span.Range), span.End
		case span.Kind == SpanLink:
			markup = append(markup, Range{span.Start, span.Label.Start}, Range{span.Label.End, span.End})
		}
	}
	slices.SortFunc(markup, func(a, b Range) int { return a.Start - b.Start })
	return markup
}

// UnlinkWhere keeps only the labels of the links whose target matches, in code blocks too.
func UnlinkWhere(text string, matches func(target string) bool) string {
	var edits []Edit
	for line := range (Range{0, len(text)}).Lines(text) {
		for _, span := range appendInline(nil, line.Of(text), line.Start) {
			if span.Kind == SpanLink && matches(span.Target.Of(text)) {
				edits = append(edits, Edit{span.Range, span.Label.Of(text)})
			}
		}
	}
	return Apply(text, edits)
}

// An Edit replaces a range of a text.
type Edit struct {
	Range
	With string
}

// Apply makes edits, given in any order. One that starts inside an earlier one is left out.
func Apply(text string, edits []Edit) string {
	if len(edits) == 0 {
		return text
	}
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Start - b.Start })
	var out strings.Builder
	out.Grow(len(text))
	at := 0
	for _, edit := range edits {
		if edit.Start >= at {
			out.WriteString(text[at:edit.Start])
			out.WriteString(edit.With)
			at = edit.End
		}
	}
	out.WriteString(text[at:])
	return out.String()
}

// RewriteTargets gives the text with the target of each link, image, reference and tag as rewrite writes it.
func (d *Document) RewriteTargets(rewrite func(written string) string) string {
	var out strings.Builder
	var spans []Span
	copied := 0
	for block := range d.BlocksFrom(0) {
		if strings.IndexByte(block.Text, ']') < 0 && strings.IndexByte(block.Text, '<') < 0 {
			continue
		}
		spans = appendSpans(spans[:0], block, 0)
		// The target of a link comes after that of an image in its label.
		slices.SortFunc(spans, func(a, b Span) int { return a.Target.Start - b.Target.Start })
		for _, span := range spans {
			target := span.Target
			if target.Len() == 0 || span.Kind == SpanAutolink || target.Start < copied {
				continue
			}
			rewritten := rewrite(target.Of(d.Text))
			if rewritten == target.Of(d.Text) {
				continue
			}
			if d.Text[target.Start-1] == '<' && byteAt(d.Text, target.End) == '>' {
				target = Range{target.Start - 1, target.End + 1}
			}
			if copied == 0 {
				out.Grow(len(d.Text) * 3 / 2)
			}
			out.WriteString(d.Text[copied:target.Start])
			out.WriteString(rewritten)
			copied = target.End
		}
	}
	if copied == 0 {
		return d.Text
	}
	out.WriteString(d.Text[copied:])
	return out.String()
}

// QualifyFragments puts a page's address before each target that is only a #fragment, for a text that leaves its page.
func QualifyFragments(text, address string) string {
	address, _, _ = strings.Cut(address, "#")
	address = strings.ReplaceAll(Target(address), "|", "%7C") // it may land in a table
	return Parse(text).RewriteTargets(func(written string) string {
		if strings.HasPrefix(written, "#") {
			return address + strings.ReplaceAll(written, " ", "%20")
		}
		return written
	})
}

// Reference is the target that the text defines for a label, as in [the manual][label].
func (d *Document) Reference(label string) (target string, found bool) {
	target, found = d.references.get(d.findReferences)[referenceKey(label)]
	return target, found
}

func referenceKey(label string) string {
	return strings.ToLower(strings.Join(strings.Fields(label), " "))
}

// findReferences looks only into the blocks that may have one, since the first screen can wait for it.
func (d *Document) findReferences() map[string]string {
	if !MayDefineReference(d.Text) {
		return nil
	}
	targets := map[string]string{}
	for block := range d.BlocksFrom(0) {
		if !MayDefineReference(block.Text) {
			continue
		}
		for _, span := range appendSpans(nil, block, 0) {
			if key := referenceKey(span.Label.Of(d.Text)); span.Kind == SpanReference && targets[key] == "" {
				targets[key] = span.Target.Of(d.Text)
			}
		}
	}
	return targets
}

// MayHaveLink is false for a text that cannot hold the end of a link.
func MayHaveLink(text string) bool { return strings.Contains(text, "](") }

// MayDefineReference reports whether text might hold a definition, which can change links anywhere.
func MayDefineReference(text string) bool { return strings.Contains(text, "]:") }

// WithoutReferences drops a paragraph's definitions.
func WithoutReferences(paragraph string) string {
	if !MayDefineReference(paragraph) {
		return paragraph
	}
	var edits []Edit
	for _, span := range appendInline(nil, paragraph, 0) {
		if span.Kind == SpanReference {
			edits = append(edits, Edit{Range: Range{span.Start, min(span.End+1, len(paragraph))}})
		}
	}
	return Apply(paragraph, edits)
}
