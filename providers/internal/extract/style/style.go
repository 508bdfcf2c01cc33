// Package style finds what a page's own CSS hides, and how it sets the rest. It reads style attributes and style
// elements, and fetches nothing. Where it cannot tell, it takes text to be seen.
package style

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/lazy"
)

// Hiding is how a node is kept from sight.
type Hiding uint8

const (
	Shown Hiding = iota
	// Off is switched off, as a tab or a menu is until it is opened.
	Off
	// Concealed is on the page but cannot be made out: it has no size or contrast, or is off the screen.
	Concealed
	// Spoken is meant for screen readers.
	Spoken
)

// Unseen is an element with all that is in it, or a text node.
type Unseen struct {
	Node *html.Node
	Hiding
}

// Styles is what a page's CSS does to its text.
type Styles struct {
	// Unseen has inner nodes before those that hold them.
	Unseen     []Unseen
	Typography map[*html.Node]Typography
}

// Read applies the styles below root.
func Read(root *html.Node) Styles {
	f := finder{
		cascade:    cascade{sheet: readSheet(root), budget: stepsPerPage, winners: map[string]winner{}},
		typography: map[*html.Node]Typography{},
	}
	f.children(root, text{size: defaultFontSize, colours: f.defaultColours()})
	// Colours that would blank nearly all of a page were misread.
	const nearlyAll = 5
	if sizeOf(f.blended) <= nearlyAll*f.legible {
		f.found = append(f.blended, f.found...)
	}
	return Styles{append(f.found, f.invisible...), f.typography}
}

func sizeOf(texts []Unseen) (size int) {
	for _, text := range texts {
		size += dom.Size(text.Node, len(text.Node.Data))
	}
	return size
}

// WrapsPage reports an element that may be hidden only while the page loads.
func WrapsPage(n *html.Node) bool { return n.DataAtom == atom.Main || dom.Holds(n, atom.Main, atom.H1) }

type finder struct {
	cascade
	typography map[*html.Node]Typography
	found      []Unseen
	// invisible are the texts with visibility: hidden, until an element is known to have no others.
	invisible []Unseen
	// blended are the texts in the colour of their background. The doubtful wait for what stands beside them.
	blended, doubtful []Unseen
	// legible counts the bytes of text that have a size and a colour that can be read.
	legible int
	// backdrop is the last element that was found to lie behind its siblings.
	backdrop *html.Node
}

var isRunningText = dom.Tag(atom.P, atom.Li, atom.Dd)

// children reports whether any text below parent is visible, in the sense of the property visibility.
func (f *finder) children(parent *html.Node, t text) (visible bool) {
	firstBlend, firstDoubt, hasPlainText := len(f.blended), len(f.doubtful), false
	for n := range parent.ChildNodes() {
		legible, doubts := f.legible, len(f.doubtful)
		if n.Type == html.ElementNode {
			visible = f.element(n, t) || visible
		} else if n.Type == html.TextNode && dom.HasText(n) {
			visible = f.textNode(n, t) || visible
		}
		if n == f.backdrop {
			t.paper, f.blended, f.doubtful = colour{}, f.blended[:firstBlend], f.doubtful[:firstDoubt]
		}
		if f.legible > legible && len(f.doubtful) == doubts && (n.Type == html.TextNode || isRunningText(n)) {
			hasPlainText = true
		}
	}
	if !t.blendsIn() {
		// Text in the usual colour shows that no other background lies behind its siblings.
		if hasPlainText {
			f.blended = append(f.blended, f.doubtful[firstDoubt:]...)
		}
		f.doubtful = f.doubtful[:firstDoubt]
	}
	return visible
}

func (f *finder) textNode(n *html.Node, t text) (visible bool) {
	concealed := Unseen{n, Concealed}
	switch {
	case t.hasNoRoom(), t.blendsIn() && t.isTransparent():
		f.found = append(f.found, concealed)
		return false
	case t.invisible:
		f.invisible = append(f.invisible, concealed)
		return false
	case !t.blendsIn():
		f.legible += dom.Size(n, len(n.Data))
	case t.inDoubt:
		f.doubtful = append(f.doubtful, concealed)
	default:
		f.blended = append(f.blended, concealed)
	}
	return true
}

var (
	isNotText   = dom.Tag(atom.Head, atom.Script, atom.Style, atom.Source, atom.Br)
	spokenNames = lazy.Regexp(`(?i)\bsr[-_]?only|visually[-_]?hidden|screen[-_]?reader|show-for-sr|assistive|a11y`)
)

func (f *finder) element(n *html.Node, outer text) (visible bool) {
	if isNotText(n) {
		return false
	}
	defer f.leave(f.enter(n))
	if n.DataAtom == atom.Svg && !dom.HasText(n) && !dom.HasAttr(n, "aria-label") { // its shapes are not looked at
		if f.value("display") == "none" {
			f.found = append(f.found, Unseen{n, Off})
		}
		return false
	}
	hiding, t := Shown, f.textOf(n, outer)
	if len(f.winners) > 0 {
		hiding = f.hidingOf(n, outer.inFrame)
		if typography := f.typographyOf(); typography != nil {
			f.typography[n] = typography
		}
	}
	switch {
	case n.DataAtom == atom.Html || n.DataAtom == atom.Body: // they are hidden only while the page loads
		hiding, t.invisible = Shown, false
	case hiding == Shown && !t.isIllegible(), f.value("display") == "none":
	case spokenNames().MatchString(dom.Attr(n, "class")):
		hiding, t = Spoken, text{size: defaultFontSize}
	case spoilerNames.Names(n):
		hiding, t.painted = Shown, true
	}
	before, isBackdrop := len(f.invisible), hiding == Shown && !t.invisible && f.isBackdrop(n)
	visible = f.children(n, t)
	if isBackdrop {
		f.backdrop = n
	}
	switch {
	case !t.invisible || outer.invisible:
	case !visible:
		hiding, f.invisible = Off, f.invisible[:before]
	case WrapsPage(n):
		f.invisible = f.invisible[:before]
	}
	if hiding != Shown {
		f.found = append(f.found, Unseen{n, hiding})
	}
	return visible
}
