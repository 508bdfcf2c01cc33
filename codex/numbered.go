package codex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"forage/providers/markdown"
)

// Numbered rewrites an answer for a person, with each link as its source's number: [1].
// It takes the text in pieces, at a cost that does not depend on the blocks before.
type Numbered struct {
	// Plain leaves the numbers as text rather than links.
	Plain bool

	raw, out strings.Builder
	// done counts the bytes of raw that are in out; the rest may be the start of a link.
	done int
	// block is where in raw the last block starts, from which it can be told what is code.
	block   int
	sources []Citation
	// cited holds the indexes of the sources that this turn cites.
	cited []int
	// sites gives, for each link target written, where in raw it was cited.
	sites map[string]citationSite
	// format, if set, writes each citation in place of its number.
	format func(Citation) string
	// targets counts the link targets written, in earlier turns too.
	targets int
	// previous is the turn before, whose numbers and link targets this one goes on from.
	previous *Numbered

	// opening was made from the first openingLength bytes; it is asked for at every frame.
	opening       string
	openingLength int
}

type citationSite struct{ source, offset int }

// maxLinkBytes bounds what is held back while a link may still be arriving.
const maxLinkBytes = 4096

// Number rewrites a finished answer. Sources that its text does not link come last.
func (a Answer) Number(plain bool) *Numbered { return a.NumberAfter(&Numbered{Plain: plain}) }

// Next is an empty text for the following turn of a conversation, in which each source keeps its number.
func (n *Numbered) Next() *Numbered {
	return &Numbered{Plain: n.Plain, sources: slices.Clone(n.sources), targets: n.targets, previous: n}
}

// NumberAfter is Number for the turn that follows previous.
func (a Answer) NumberAfter(previous *Numbered) *Numbered {
	n := previous.Next()
	n.raw.WriteString(a.Text)
	n.rewrite(len(a.Text))
	for _, citation := range a.Citations {
		source := n.source(citation.URL)
		n.sources[source].Title = cmp.Or(citation.Title, n.sources[source].Title)
		if !n.Cites(source) && citation.Span != nil {
			n.target(source, a.offsetOf(citation.Start))
		}
		n.cited = append(n.cited, source)
	}
	return n
}

// Rewrite is the answer's text with each link as format writes its source, for a document that numbers its own.
func (a Answer) Rewrite(format func(Citation) string) string {
	n := &Numbered{format: format, sources: slices.Clone(a.Citations)}
	n.raw.WriteString(a.Text)
	n.rewrite(len(a.Text))
	return n.Markdown()
}

// Add takes the next piece of the text.
func (n *Numbered) Add(piece string) {
	n.raw.WriteString(piece)
	raw := n.raw.String()
	line := n.done + strings.LastIndexByte(raw[n.done:], '\n') + 1
	end := line + settled(raw[line:])
	if len(raw)-end > maxLinkBytes {
		end = len(raw)
	}
	n.rewrite(end)
}

// Markdown is the rewritten text. It only grows at its end.
func (n *Numbered) Markdown() string { return n.out.String() }

// Opening is the first few lines of the text as plain words, for a preview.
func (n *Numbered) Opening() string {
	const enough = 1000
	if length := min(n.done, enough); length != n.openingLength {
		n.opening, n.openingLength = plainText(strings.ToValidUTF8(n.raw.String()[:length], "")), length
	}
	return n.opening
}

// Sources lists the sources, those of earlier turns included; the first is number 1.
func (n *Numbered) Sources() []Citation { return n.sources }

// Cites reports whether this turn cites the source at an index of Sources.
func (n *Numbered) Cites(source int) bool { return slices.Contains(n.cited, source) }

// site finds the turn that wrote a link target, or nil.
func (n *Numbered) site(target string) (*Numbered, citationSite) {
	for turn := n; turn != nil; turn = turn.previous {
		if at, known := turn.sites[markdown.Target(target)]; known {
			return turn, at
		}
	}
	return nil, citationSite{}
}

// Cited reads a link of the Markdown, or a source's URL: the page, and the sentence that cites it there.
func (n *Numbered) Cited(target string) (url, claim string) {
	turn, at := n.site(target)
	if turn == nil {
		return target, ""
	}
	return n.sources[at.source].URL, claimAt(turn.raw.String(), at.offset)
}

// rewrite moves raw, as far as an offset, to out.
func (n *Numbered) rewrite(end int) {
	text, from := n.raw.String()[n.block:end], n.done-n.block
	if markdown.MayHaveLink(text[from:]) {
		for _, c := range citationsIn(text) {
			if c.Start < from {
				continue
			}
			n.out.WriteString(text[from:c.Start])
			from = c.End
			for _, link := range c.links {
				if !c.bracketed {
					n.out.WriteString(link.Label.Of(text) + " ") // the label is part of the sentence
				}
				n.mark(link.Label.Of(text), Tidy(link.Target.Of(text)), n.block+c.Start)
			}
		}
		n.block += markdown.LastBlock(text).Offset
	}
	n.out.WriteString(text[from:])
	n.done = end
}

func (n *Numbered) mark(label, url string, offset int) {
	source := n.source(url)
	n.cited = append(n.cited, source)
	n.sources[source].Title = cmp.Or(n.sources[source].Title, label)
	switch target := n.target(source, offset); {
	case n.format != nil:
		n.out.WriteString(n.format(n.sources[source]))
	case n.Plain:
		fmt.Fprintf(&n.out, `\[%d\]`, source+1)
	default:
		n.out.WriteString(markdown.Footnote(source+1, target))
	}
}

func (n *Numbered) source(url string) int {
	if at, known := n.sites[markdown.Target(url)]; known {
		return at.source
	}
	if at := slices.IndexFunc(n.sources, func(c Citation) bool { return c.URL == url }); at >= 0 {
		return at
	}
	n.sources = append(n.sources, Citation{URL: url})
	return len(n.sources) - 1
}

// target tells the citations of one source apart by a fragment directive, which browsers ignore.
func (n *Numbered) target(source, offset int) string {
	target := n.sources[source].URL
	if turn, _ := n.site(target); turn != nil {
		if !strings.Contains(target, "#") {
			target += "#"
		}
		target += fmt.Sprint(":~:cite=", n.targets+1)
	}
	if n.sites == nil {
		n.sites = map[string]citationSite{}
	}
	n.targets++
	n.sites[markdown.Target(target)] = citationSite{source, offset}
	return target
}
