package docx

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// answerOf reads a form field of the older kind.
func answerOf(form *node, hasResult bool) string {
	if box := form.child("checkBox"); box != nil {
		return ballotBox(cmp.Or(box.child("checked"), box.child("default")).on())
	}
	list := form.child("ddList")
	entries := slices.Collect(list.all("listEntry"))
	if at := cmp.Or(list.child("result"), list.child("default")).number(0); at >= 0 && at < len(entries) {
		return entries[at].value()
	}
	if hasResult {
		return ""
	}
	return form.child("textInput", "default").value()
}

// settleControl makes a content control show its state. A check box may be drawn with any character, and a list or
// a date that a program filled in may have no text.
func settleControl(control *node) {
	settings, content := control.child("sdtPr"), control.child("sdtContent")
	if content == nil {
		content = &node{name: "sdtContent"}
		control.children = append(control.children, content)
	}
	shown := cmp.Or(content.find("sym"), content.find("t"))
	var state string
	if box := settings.child("checkbox"); box != nil {
		state = ballotBox(box.child("checked").on())
	} else if shown == nil {
		state = chosenIn(settings)
	}
	switch {
	case state == "":
	case shown == nil:
		holder := cmp.Or(content.find("p"), content)
		holder.children = append(holder.children, &node{name: "t", text: []byte(state)})
	default:
		rest := []rune(strings.TrimSpace(string(shown.text)))
		if len(rest) > 0 && (len(rest) == 1 || !unicode.IsLetter(rest[0])) {
			rest = rest[1:]
		}
		*shown = node{name: "t", text: []byte(state + string(rest))}
	}
}

func chosenIn(settings *node) string {
	list := cmp.Or(settings.child("dropDownList"), settings.child("comboBox"))
	for item := range list.all("listItem") {
		if item.attr("value") == list.attr("lastValue") {
			return cmp.Or(item.attr("displayText"), item.attr("value"))
		}
	}
	date, _, _ := strings.Cut(settings.child("date").attr("fullDate"), "T")
	return cmp.Or(list.attr("lastValue"), date)
}
