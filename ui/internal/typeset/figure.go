package typeset

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"forage/providers/clean"
	"forage/providers/markdown"
)

// image gives a figure its place: a link, labelled with its description or else its file's name. Within another
// link, the word "Image" leads to the figure and the label to that link's target. An ornament is only its description.
func (in *inline) image(target string, describe func()) {
	target = clean.Line(target)
	if markdown.IsOrnament(target) && !in.opensDocument() || describe == nil && !canFollow(target) {
		if describe != nil {
			describe()
		}
		return
	}
	if describe == nil {
		describe = func() { in.words(fileName(target)) }
	}
	around, before := in.target, in.marks
	in.closeLink()
	if n := len(in.links); n > 0 && in.links[n-1].End == len(in.text) {
		in.space()
	}
	in.marks |= emphasis
	if around == "" || around == target {
		in.words("Image: ")
		in.figure(target, describe)
		in.target = around
	} else {
		in.figure(target, func() { in.words("Image") })
		in.words(": ")
		in.target = around
		describe()
	}
	in.marks = before
}

// opensDocument reports an image that is all of the first paragraph, as on the page of an image's own address.
func (in *inline) opensDocument() bool {
	source := string(in.source)
	return strings.HasPrefix(source, "![") && strings.Count(source, "![") == 1 &&
		strings.HasPrefix(in.document.Text, source)
}

func (in *inline) figure(target string, label func()) {
	first := len(in.links)
	in.openLink(target)
	label()
	in.closeLink()
	if first < len(in.links) && in.links[first].Target == target {
		in.links[first].Figure = true
	}
}

func fileName(target string) string {
	const longest = 40
	name := ""
	if address, err := url.Parse(target); err == nil {
		name = clean.Line(strings.Trim(path.Base(address.Path), "/."))
	}
	if len(name) > longest {
		name = ""
	}
	return cmp.Or(name, "no description")
}
