package docx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// style is a style's definition with those that it is based on, nearest first.
type style struct {
	// paragraph and run hold their pPr and rPr elements.
	paragraph, run properties
	// names are in lower case and without spaces.
	names []string
}

// styles holds the styles by id.
type styles map[string]style

func readStyles(part *node) styles {
	const longestLineage = 16
	definitions := map[string]*node{}
	for definition := range part.all("style") {
		definitions[definition.attr("styleId")] = definition
	}
	delete(definitions, "")
	all := styles{}
	for id, definition := range definitions {
		var s style
		for definition != nil && len(s.names) < longestLineage {
			s.paragraph = append(s.paragraph, definition.child("pPr"))
			s.run = append(s.run, definition.child("rPr"))
			s.names = append(s.names, styleName(definition.child("name").value()))
			definition = definitions[definition.child("basedOn").value()]
		}
		s.names = append(s.names, styleName(id))
		all[id] = s
	}
	return all
}

// get knows a style that is used without being defined by its id, which unlike a name may be translated.
func (all styles) get(id string) style {
	if s, defined := all[id]; defined {
		return s
	}
	return style{names: []string{styleName(id)}}
}

func styleName(name string) string { return strings.ToLower(strings.ReplaceAll(name, " ", "")) }

func (s style) named(parts ...string) bool {
	return slices.ContainsFunc(s.names, func(name string) bool { return containsAny(name, parts...) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func (s style) isCode() bool {
	return s.named("code", "preformatted", "verbatim", "sourcetext", "listing", "teletype")
}

// properties are pPr or rPr elements, of which the first to have a property decides it.
type properties []*node

func (all properties) get(path ...string) *node {
	for _, p := range all {
		if found := p.child(path...); found != nil {
			return found
		}
	}
	return nil
}

// ofParagraph is a paragraph's style under its own properties.
func (all styles) ofParagraph(paragraph *node) style {
	own := paragraph.child("pPr")
	s := all.get(own.child("pStyle").value())
	s.paragraph = append(properties{own}, s.paragraph...)
	return s
}

// headingLevel is from 1 to 6, or 0 for body text.
func (s style) headingLevel() int {
	const bodyText = 9
	level := s.paragraph.get("outlineLvl").number(-1)
	switch name := s.names[0]; {
	case level >= bodyText, name == "tocheading", name == "contentsheading", strings.TrimRight(name, "123456789") == "toc":
		return 0
	case level >= 0:
		return min(level+1, 6)
	case name == "title":
		return 1
	}
	for _, name := range s.names {
		if digits, found := strings.CutPrefix(name, "heading"); found {
			if level, err := strconv.Atoi(digits); err == nil {
				return min(max(level, 1), 6)
			}
		}
	}
	return 0
}

// runFormat is the formatting of a run: its own properties, over its style, over its paragraph's.
type runFormat struct {
	own              *node
	style, paragraph style
}

func (all styles) ofRun(own *node, paragraph style) runFormat {
	return runFormat{own, all.get(own.child("rStyle").value()), paragraph}
}

// local leaves out the paragraph's style, whose type is the look of its kind and no emphasis.
func (f runFormat) local(name string) *node { return cmp.Or(f.own.child(name), f.style.run.get(name)) }

func (f runFormat) get(name string) *node { return cmp.Or(f.local(name), f.paragraph.run.get(name)) }

// toggle reads a switch that the two styles flip in turn.
func (f runFormat) toggle(name string) bool {
	if own := f.own.child(name); own != nil {
		return own.on()
	}
	return f.style.run.get(name).on() != f.paragraph.run.get(name).on()
}

// apply adds the run's formatting to the marks of what is around it.
func (f runFormat) apply(m marks) marks {
	m.bold, m.italic = f.local("b").on(), f.local("i").on()
	m.struck = f.toggle("strike") || f.get("dstrike").on()
	m.script = f.script()
	m.code = f.style.isCode() || containsAny(strings.ToLower(f.local("rFonts").attr("ascii")),
		"mono ", "courier", "consolas", "menlo", "monaco", "console", " mono", " code")
	if f.toggle("vanish") && !m.omission.applies() {
		m.omission = hidden
	}
	return m
}

// script is the tag for raised or lowered text, or empty.
func (f runFormat) script() string {
	const leastShift = 2 // points; less only evens out a baseline
	position, inPoints := strings.CutSuffix(f.local("position").value(), "pt")
	shift, _ := strconv.ParseFloat(cmp.Or(position, "0"), 64)
	if !inPoints {
		shift /= 2
	}
	switch alignment := f.get("vertAlign").value(); {
	case alignment == "superscript":
		return "sup"
	case alignment == "subscript", shift <= -leastShift:
		return "sub"
	case shift >= leastShift:
		return "sup"
	}
	return ""
}

// font names the font for a range of characters, such as "ascii". It is empty for a theme's, which is a text font.
func (f runFormat) font(characters string) string {
	for _, layer := range []properties{{f.own}, f.style.run, f.paragraph.run} {
		for _, p := range layer {
			fonts := p.child("rFonts")
			if fonts.attr(characters+"Theme") != "" {
				return ""
			}
			if name := fonts.attr(characters); name != "" {
				return name
			}
		}
	}
	return ""
}
