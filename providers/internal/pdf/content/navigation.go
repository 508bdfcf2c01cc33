package content

import (
	"strconv"

	"forage/providers/internal/pdf/layout"
	"forage/providers/internal/pdf/syntax"
)

// Bookmarks lists the entries of the document's outline that lead to a page, in order.
func (d *File) Bookmarks() (bookmarks []layout.Bookmark) {
	seen := map[int]bool{0: true}
	var descend func(parent syntax.Value, level int)
	descend = func(parent syntax.Value, level int) {
		for item := parent.Key("First"); !seen[item.ID] && level < maxDepth; item = item.Key("Next") {
			seen[item.ID] = true
			if page := d.targetPage(item); page > 0 {
				bookmarks = append(bookmarks, layout.Bookmark{Title: item.Key("Title").Text(), Level: level, Page: page})
			}
			descend(item, level+1)
		}
	}
	descend(d.catalog.Key("Outlines"), 1)
	return bookmarks
}

// targetPage is the page that a bookmark or a link leads to, or 0.
func (d *File) targetPage(item syntax.Value) int {
	place := item.Key("Dest")
	if action := item.Key("A"); action.Key("S").String() == "GoTo" {
		place = action.Key("D")
	}
	if name := place.String(); name != "" {
		place = d.catalog.Key("Dests").Key(name)
		if !place.Exists() {
			place = d.destinations()[name]
		}
	}
	if place.IsDict() {
		place = place.Key("D")
	}
	switch page := place.Index(0); {
	case page.IsNumber() && page.Int() >= 0 && page.Int() < len(d.pages):
		return page.Int() + 1
	case page.ID != 0:
		return d.numbers[page.ID]
	}
	return 0
}

// addLink keeps a link in the page's own coordinates.
func (p *painter) addLink(annotation syntax.Value) {
	target := annotation.Key("A").Key("URI").String()
	if number := p.document.targetPage(annotation); number > 0 {
		target = "#page=" + strconv.Itoa(number)
	}
	if target != "" && len(p.links) < maxShapes {
		p.links = append(p.links, layout.Link{Box: rectangle(annotation.Key("Rect")), Target: target})
	}
}

// headingLevels gives, by marked-content id, the level of the heading tag that holds it, or 0.
func (d *File) headingLevels(page syntax.Value) (levels []uint8) {
	key := page.Key("StructParents")
	if !key.IsNumber() {
		return nil
	}
	roles := d.catalog.Key("StructTreeRoot").Key("RoleMap")
	elements := d.parents()[strconv.Itoa(key.Int())]
	levels = make([]uint8, elements.Len())
	for id := range levels {
		// The text may be in a span or a link, within the heading.
		for element, up := elements.Index(id), 0; up < 3 && levels[id] == 0; element, up = element.Key("P"), up+1 {
			tag := element.Key("S").String()
			levels[id] = max(headingLevel(tag), headingLevel(roles.Key(tag).String()))
		}
	}
	return levels
}

func headingLevel(tag string) uint8 {
	if len(tag) == 2 && tag[0] == 'H' && tag[1] >= '1' && tag[1] <= '6' {
		return tag[1] - '0'
	}
	return 0
}
