package reader

import (
	"math"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine"
	"forage/engine/library"
	"forage/providers"
	"forage/providers/markdown"
	"forage/providers/wire"
	"forage/ui/internal/pane"
)

// ask takes the selection, or else the page, to the Codex pane.
// Of a page that is too long it takes the part from here on.
func (m *Model) ask() tea.Cmd {
	doc, from := *m.doc(), 0
	text, where, selected := m.Selection()
	if selected {
		m.mode = reading{}
		from = where.Start
	} else if len(doc.Text) > engine.MaxQuoted {
		from = markdown.RuneStart(doc.Text, m.Offset())
	}
	return func() tea.Msg {
		var msg pane.AskMsg
		if doc.Answer != nil {
			msg.FollowUp = doc.Answer.Answer
			if !selected {
				return msg
			}
		}
		msg.WholeBytes = len(text)
		if !selected {
			text, msg.WholeBytes = doc.export(doc.Text[from:]), len(doc.export(doc.Text))
		}
		msg.About = &library.Quote{
			URL: doc.URL, Title: doc.Title, Text: markdown.Cut(text, engine.MaxQuoted, math.MaxInt), Format: doc.Format,
			Whole: !selected, Audience: doc.audience(),
		}
		if selected || from > 0 {
			msg.About.Place = doc.placeOf(from)
		}
		return msg
	}
}

// audience is public only for a public page or a conversation about one. Any other text may quote a private one.
func (d Content) audience() wire.Audience {
	address, err := wire.ParseURL(d.URL)
	switch {
	case !d.Audience.IsPublic(), d.Answer != nil:
		return d.Audience
	case err != nil, providers.IsFileURL(d.URL):
		return wire.LocalFile
	case !(wire.Policy{}).MayShare(address.Hostname()):
		return wire.Behind(address.Hostname())
	}
	return wire.Audience{}
}

// placeOf reads the whole text, so it is not for the update loop.
func (d Content) placeOf(offset int) library.Place {
	if d.URL == "" || d.IsPlain() {
		return library.Place{}
	}
	return library.PlaceOf(d.Document, offset)
}
