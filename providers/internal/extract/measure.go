package extract

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A run of at least this much unlinked text in one block reads as prose, not as a label.
const proseRun = 70

// amount counts the text below an element in bytes, white space aside. Bytes rather than characters
// give scripts that say more with each character their due.
type amount struct {
	text, linked, prose int
	// run is the unlinked text that no block below the element has claimed.
	run int
}

type amounts map[*html.Node]amount

func measure(root *html.Node) amounts {
	all := amounts{}
	all.add(root, false)
	return all
}

func (all amounts) add(n *html.Node, inLink bool) (sum amount) {
	inLink = inLink || n.DataAtom == atom.A && attr(n, "href") != ""
	for child := range n.ChildNodes() {
		var part amount
		if child.Type == html.ElementNode {
			part = all.add(child, inLink)
		} else if part.text = visibleBytes(child.Data); inLink {
			part.linked = part.text
		} else {
			part.run = part.text
		}
		sum = amount{sum.text + part.text, sum.linked + part.linked, sum.prose + part.prose, sum.run + part.run}
	}
	if isBlock(n) {
		if sum.run >= proseRun && !isHeading(n) {
			sum.prose += sum.run
		}
		sum.run = 0
	}
	if sum.text > 0 {
		all[n] = sum
	}
	return sum
}

func visibleBytes(text string) (count int) {
	for i := range len(text) {
		if text[i] > ' ' {
			count++
		}
	}
	return count
}

func (a amount) linkShare() float64 { return float64(a.linked) / float64(max(a.text, 1)) }
