package content

import (
	"cmp"
	"slices"
	"strings"

	"forage/providers/clean"
	"forage/providers/internal/pdf/layout"
	"forage/providers/internal/pdf/syntax"
)

const attachedFile = "attached file"

// The flags of an annotation, and of a field (ISO 32000, 12.5.3 and 12.7.4).
const (
	hiddenFlags    = 1<<1 | 1<<5
	passwordFlag   = 1 << 13
	pushButtonFlag = 1 << 16
)

// answer is what a form's field holds, or the state of a printed box.
type answer struct {
	layout.Box
	text string
}

// drawAnnotations reads what was entered in a form, or put on the page by its readers.
func (p *painter) drawAnnotations(page syntax.Value) {
	for _, annotation := range page.Key("Annots").All() {
		kind := annotation.Key("Subtype").String()
		if kind == "Link" {
			p.addLink(annotation)
		}
		if kind == "Link" || kind == "Popup" {
			continue
		}
		p.marks = nil
		p.mark = mark{off: annotation.Key("F").Int()&hiddenFlags != 0 || p.document.isOff(annotation.Key("OC"))}
		remark := clean.Line(annotation.Key("Contents").Text())
		// A typed line or a small stamp fills in a blank. Anything larger would be mixed up with the text under it.
		const tallestLine = 30
		place := rectangle(annotation.Key("Rect"))
		p.stamping = kind != "Widget" && (place.Height() > tallestLine || kind != "FreeText" && place.Width() > tallestLine)
		switch kind {
		case "Widget":
			p.readField(annotation)
			continue
		case "FreeText":
			if annotation.Key("AP").Exists() {
				p.drawAppearance(annotation)
			} else {
				p.addAnswer(annotation, remark)
			}
			continue
		case "Stamp", "Watermark", "Ink", "Line":
			p.drawAppearance(annotation)
		case "Circle":
			if place.Height() < tallestLine && !p.off {
				place.X0 = place.X1 - 1
				p.fields = append(p.fields, answer{place, "[circled]"})
			}
		case "StrikeOut":
			p.drawStrikeOut(annotation)
		case "FileAttachment":
			p.unread = append(p.unread, attachedFile)
		}
		if remark != "" {
			p.omitted = append(p.omitted, layout.Omitted{Noun: "comment", Text: remark})
		}
	}
}

// drawAppearance fits an annotation's own drawing to its rectangle.
func (p *painter) drawAppearance(annotation syntax.Value) {
	look := annotation.Key("AP").Key("N")
	place, own := rectangle(annotation.Key("Rect")), matrixOf(look.Key("Matrix")).applyBox(rectangle(look.Key("BBox")))
	fit := identity.moved(float64(place.X0), float64(place.Y0))
	if own.Width() > 0 && own.Height() > 0 {
		fit[0], fit[3] = float64(place.Width()/own.Width()), float64(place.Height()/own.Height())
	}
	p.state = newState(fit.moved(float64(-own.X0), float64(-own.Y0)))
	p.inFaintGroup = true // what it lies over is still the page's text
	p.drawObject(look, &resources{})
}

// drawStrikeOut rules the middle of each quadrilateral.
func (p *painter) drawStrikeOut(annotation syntax.Value) {
	corners := annotation.Key("QuadPoints")
	corner := func(i int) point { return point{corners.Index(i).Float(), corners.Index(i + 1).Float()} }
	for i := 0; i+8 <= corners.Len() && !p.off && len(p.shapes.strokes) < maxShapes; i += 8 {
		box := boxOf(corner(i), corner(i+2)).Union(boxOf(corner(i+4), corner(i+6)))
		p.shapes.strokes = append(p.shapes.strokes, stroke{Box: middleLine(box), covers: len(p.shapes.covers)})
	}
}

func (p *painter) readField(field syntax.Value) {
	kind, flags := inherited(field, "FT").String(), inherited(field, "Ff").Int()
	switch {
	case kind == "Sig", kind == "Btn" && flags&pushButtonFlag != 0:
		p.drawAppearance(field)
	case kind == "Btn" && isTicked(field):
		p.addAnswer(field, layout.TickedBox)
	case kind == "Btn":
		p.addAnswer(field, layout.EmptyBox)
	case kind == "Ch":
		p.addAnswer(field, choices(field))
	case flags&passwordFlag == 0:
		value := valueText(inherited(field, "V"))
		// A script may format the value, and show 0.25 as 25%.
		if value == "" || inherited(field, "AA").Key("F").Exists() {
			value = cmp.Or(p.shownText(field), value)
		}
		p.addAnswer(field, value)
	}
}

func (p *painter) addAnswer(annotation syntax.Value, text string) {
	text = clean.Line(text)
	place := rectangle(annotation.Key("Rect"))
	switch {
	case text == "":
	case !p.off && place.Height() > 0 && place.Touches(p.bounds):
		p.fields = append(p.fields, answer{place, text})
	case text != layout.EmptyBox:
		p.omitted = append(p.omitted, layout.Omitted{Noun: "hidden field", Text: text})
	}
}

// answers gives the fields as they are seen in a view.
func (p *painter) answers(view matrix) []answer {
	for i := range p.fields {
		p.fields[i].Box = view.applyBox(p.fields[i].Box)
	}
	return p.fields
}

// shownText is the text of a field's appearance.
func (p *painter) shownText(field syntax.Value) string {
	if !field.Key("AP").Exists() {
		return ""
	}
	apart := newPainter(p.ctx, p.document, p.bounds, nil, nil)
	apart.spent, apart.shapes.groundsLost = p.spent, true
	apart.drawAppearance(field)
	p.spent, p.cutShort = apart.spent, p.cutShort || apart.cutShort
	return textOf(apart.words.phrases())
}

// isTicked goes by the state that a box or a radio button shows, or else by its field's value.
func isTicked(button syntax.Value) bool {
	state, looks := button.Key("AS").String(), button.Key("AP").Key("N")
	if state == "" {
		state = inherited(button, "V").String()
	}
	// The buttons of a group share its value, and each has an appearance for its own alone.
	return state != "" && state != "Off" && (!looks.IsDict() || looks.Key(state).Exists() || looks.Key("BBox").Exists())
}

// choices are the chosen options of a list, by the names that it shows for them.
func choices(field syntax.Value) string {
	var chosen []string
	for _, value := range inherited(field, "V").All() {
		chosen = append(chosen, valueText(value))
	}
	if len(chosen) == 0 {
		return ""
	}
	names := map[string]string{}
	for _, option := range inherited(field, "Opt").All() {
		names[option.Index(0).Text()] = option.Index(1).Text()
	}
	for i, value := range chosen {
		chosen[i] = cmp.Or(names[value], value)
	}
	return strings.Join(slices.DeleteFunc(chosen, func(name string) bool { return name == "" }), ", ")
}

// valueText reads a value, which is a stream if it is long.
func valueText(value syntax.Value) string {
	if value.IsDict() {
		return syntax.DecodeText(string(value.Data()))
	}
	return value.Text()
}
