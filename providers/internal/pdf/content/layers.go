package content

import "forage/providers/internal/pdf/syntax"

// layersOff gives the object numbers of the optional content groups that are off when the file opens
// (ISO 32000, 8.11).
func layersOff(properties syntax.Value) map[int]bool {
	off, usual := map[int]bool{}, properties.Key("D")
	set := func(groups syntax.Value, isOff bool) {
		for _, group := range groups.All() {
			off[group.ID] = isOff
		}
	}
	set(properties.Key("OCGs"), usual.Key("BaseState").String() == "OFF")
	set(usual.Key("ON"), false)
	set(usual.Key("OFF"), true)
	return off
}

// isOff judges a group, or a membership dictionary that depends on several.
func (d *File) isOff(layer syntax.Value) bool {
	if layer.Key("Type").String() != "OCMD" {
		return layer.ID != 0 && d.layersOff[layer.ID]
	}
	if expression := layer.Key("VE"); expression.Len() > 1 {
		const maxTerms = 100
		budget := maxTerms
		return !d.holds(expression, &budget)
	}
	on, off := 0, 0
	for _, group := range layer.Key("OCGs").All() {
		if d.layersOff[group.ID] {
			off++
		} else {
			on++
		}
	}
	switch layer.Key("P").String() {
	case "AllOn":
		return off > 0
	case "AnyOff":
		return on > 0 && off == 0
	case "AllOff":
		return on > 0
	}
	return on == 0 && off > 0
}

// holds evaluates a visibility expression. The budget ends one that refers to itself.
func (d *File) holds(expression syntax.Value, budget *int) bool {
	terms, held := expression.Len()-1, 0
	if terms < 1 {
		return !d.layersOff[expression.ID]
	}
	for i := 1; i <= terms && *budget > 0; i++ {
		*budget--
		if d.holds(expression.Index(i), budget) {
			held++
		}
	}
	switch expression.Index(0).String() {
	case "Not":
		return held == 0
	case "And":
		return held == terms
	}
	return held > 0
}
