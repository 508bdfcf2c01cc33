package docx

import (
	"slices"
	"strconv"
	"strings"
)

// styles holds the style definitions by id.
type styles map[string]*node

func readStyles(part *node) styles {
	all := styles{}
	for _, style := range part.all("style") {
		all[style.attr("styleId")] = style
	}
	return all
}

// lineage is a style and those that it is based on, nearest first.
func (s styles) lineage(id string) (chain []*node) {
	for style := s[id]; style != nil && !slices.Contains(chain, style); style = s[style.child("basedOn").value()] {
		chain = append(chain, style)
	}
	return chain
}

// format is the formatting of a paragraph or a run: its own properties over those of its style.
type format struct {
	// properties holds pPr or rPr elements, nearest first.
	properties []*node
	// names holds the styles' names in lower case and without spaces, nearest first.
	names []string
}

// format reads the formatting of an element; kind is "p" for a paragraph and "r" for a run.
func (s styles) format(element *node, kind string) format {
	own := element.child(kind + "Pr")
	id := own.child(kind + "Style").value()
	f := format{properties: []*node{own}}
	for _, style := range s.lineage(id) {
		f.properties = append(f.properties, style.child(kind+"Pr"))
		f.names = append(f.names, style.child("name").value())
	}
	// Ids are translated and names are not, but a style may be used without being defined.
	f.names = append(f.names, id)
	for i, name := range f.names {
		f.names[i] = strings.ToLower(strings.ReplaceAll(name, " ", ""))
	}
	return f
}

func (f format) get(path ...string) *node {
	for _, properties := range f.properties {
		if found := properties.child(path...); found != nil {
			return found
		}
	}
	return nil
}

func (f format) named(parts ...string) bool {
	return slices.ContainsFunc(f.names, func(name string) bool { return containsAny(name, parts...) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// headingLevel is from 1 to 6, or 0 for body text.
func (f format) headingLevel() int {
	const bodyText = 9
	if level := f.get("outlineLvl").number(-1); level >= bodyText {
		return 0
	} else if level >= 0 {
		return min(level+1, 6)
	}
	if f.names[0] == "title" {
		return 1
	}
	for _, name := range f.names {
		if digits, found := strings.CutPrefix(name, "heading"); found {
			if level, err := strconv.Atoi(digits); err == nil {
				return min(max(level, 1), 6)
			}
		}
	}
	return 0
}

func (f format) isCode() bool {
	return f.named("code", "preformatted", "verbatim", "sourcetext", "listing", "teletype") ||
		containsAny(strings.ToLower(f.get("rFonts").attr("ascii")), "mono ", "courier", "consolas", "menlo", "monaco",
			"console", " mono", " code")
}
