package docx

import "strings"

// omission is a rule that leaves text out unless the whole document is asked for. The zero one leaves it in.
type omission struct {
	// noun is what the account counts, and label what stands before the text when it is written.
	noun, label string
}

// The rules. Besides these, a page header is written once, and without a line that is only its page number.
var (
	deleted     = omission{"tracked deletion", "deleted"}
	hidden      = omission{"hidden passage", "hidden"}
	placeholder = omission{"unfilled placeholder", "placeholder"}
	rubyText    = omission{"ruby annotation", "reading"}
	uncited     = omission{"unused note", "unused note"}
	comment     = omission{noun: "comment"}
)

func (o omission) applies() bool { return o != omission{} }

// within gives the marks of an element's content, which the element may take out of the text.
func (m marks) within(n *node) marks {
	switch {
	case n.name == "del", n.name == "moveFrom", n.name == "tr" && n.child("trPr", "del") != nil,
		n.name == "tc" && n.child("tcPr", "cellDel") != nil:
		m.omission = deleted
	case m.omission.applies():
	case n.name == "sdt" && n.child("sdtPr", "showingPlcHdr").on() && n.child("sdtPr", "checkbox") == nil:
		m.omission = placeholder
	case n.name == "rt":
		m.omission = rubyText
	}
	return m
}

// skips reports whether what has these marks is left out.
func (c *conversion) skips(m marks) bool { return m.omission.applies() && !c.full }

// admits is the gate that all content passes. It counts each stretch that is left out once, however many runs it has.
func (c *conversion) admits(m marks, text string) bool {
	if strings.TrimSpace(text) != "" {
		if c.skips(m) && c.omitting != m.omission {
			c.account.Omit(m.omission.noun, 0)
		}
		c.omitting = m.omission
	}
	return !c.skips(m)
}

// gap gives the mark of something that cannot be read. One that a rule leaves out is counted under that rule.
func (c *conversion) gap(m marks, noun string) string {
	if !c.admits(m, noun) {
		return ""
	}
	return c.account.Mark(noun, 0)
}
