package reader

import (
	"image"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"forage/providers/clean"
	"forage/ui/internal/pane"
	"forage/ui/internal/pictures"
	"forage/ui/internal/theme"
	"forage/ui/internal/typeset"
	"forage/ui/internal/widgets"
)

// shownFigures is what the user has asked of one page's figures.
type shownFigures struct {
	// all overrides the setting, once allAsked.
	all, allAsked bool
	// each overrides all, by target.
	each map[string]bool
}

// UsePictures lets the reader show figures. Without it they are links like any other.
func (m *Model) UsePictures(gallery *pictures.Gallery) { m.gallery = gallery }

// ReloadPictures has the page's pictures fetched again.
func (m *Model) ReloadPictures() tea.Cmd {
	if m.gallery == nil || m.index == nil {
		return nil
	}
	return m.gallery.Forget(m.doc().URL)
}

func (m *Model) figures() *shownFigures { return &m.history[m.current].doc.figures }

// showsAll leaves an answer out of the setting: a model could be led to put what it knows in a picture's address.
func (m *Model) showsAll() bool {
	if f := m.figures(); f.allAsked {
		return f.all
	}
	return m.gallery.Always && m.doc().hasAddress()
}

func (m *Model) isShown(link typeset.Link) bool {
	if !link.Figure || m.gallery == nil {
		return false
	}
	if shown, asked := m.figures().each[link.Target]; asked {
		return shown
	}
	return m.showsAll() || link.Target == m.doc().URL && !m.figures().allAsked
}

func (m *Model) request(address string, room image.Point) pictures.Request {
	return pictures.Request{URL: address, Page: m.doc().URL, Audience: m.doc().Audience, Room: room}
}

// figureRequest leaves room in the view for the label above the picture and the gap below it.
func (m *Model) figureRequest(link typeset.Link) pictures.Request {
	return m.request(m.doc().resolve(link.Target), image.Pt(max(m.width-m.gutter(), 1), max(m.height-2, 1)))
}

// withPictures adds to a piece's rows the pictures that are shown: each under its label, or under its table.
func (m *Model) withPictures(p *piece, rows []typeset.Row) []typeset.Row {
	var all []typeset.Row
	taken := 0
	for i, link := range p.Links {
		if !m.isShown(link) {
			continue
		}
		end := len(rows)
		label := slices.IndexFunc(rows, func(row typeset.Row) bool { return row.End() >= link.End })
		if label >= 0 && !p.IsTable() {
			end = max(label+1, taken)
		}
		all, taken = append(all, rows[taken:end]...), end
		for _, line := range m.pictureLines(m.figureRequest(link)) {
			all = append(all, typeset.Row{{Text: line, At: -1, Figure: i + 1}})
		}
	}
	if all == nil {
		return rows
	}
	return append(all, rows[taken:]...)
}

// pictureLines gives a picture that is loading all of its room. The text before it and the text after it are
// then never in view together, so whichever is can stay where it is when the picture comes.
func (m *Model) pictureLines(request pictures.Request) []string {
	picture := m.gallery.Get(request)
	switch {
	case picture.Err != nil:
		return widgets.Paragraph(clean.Line(picture.Err.Error()), min(m.width-3, typeset.MaxProseWidth), "  ", theme.Warn)
	case picture.Loading():
		lines := make([]string, max(request.Room.Y, 1))
		for i := range lines {
			lines[i] = theme.Faint.Render("┊")
		}
		lines[0] += theme.Muted.Render(" Loading the picture…")
		return lines
	}
	return picture.Lines
}

// holdText makes the first line of text in view stay on its row, whatever the pictures around it do.
func (m *Model) holdText() {
	if !m.frame.upToDate || m.following {
		return
	}
	for y, l := range m.frame.lines {
		if y >= m.frame.held && l.row.Start() >= 0 {
			m.goTo(viewTop{offset: l.piece.Offset, at: l.row.Start(), down: -y, pastEnd: true})
			return
		}
	}
}

// ShowPictures is for the host to call after every message while the reader is in view.
// It takes in the pictures that have come, and asks for those in view and near it.
func (m *Model) ShowPictures() (cmd tea.Cmd) {
	if m.gallery == nil || m.index == nil {
		return nil
	}
	if m.galleryVersion != m.gallery.Version() {
		m.galleryVersion = m.gallery.Version()
		if slices.ContainsFunc(m.frame.lines, func(l line) bool { return l.row.Figure() > 0 }) {
			m.holdText()
			cmd = m.refresh()
		}
	}
	if v, ok := m.mode.(*viewer); ok {
		m.gallery.Want([]pictures.Request{v.request(m)}, nil)
	} else if len(m.frame.lines) > 0 {
		m.gallery.Want(m.wantedFigures())
	}
	return cmd
}

func (m *Model) wantedFigures() (inView, near []pictures.Request) {
	const piecesAround, ahead, behind = 30, 3, 1
	var before, after []typeset.Link
	first, last := m.frame.first(), m.frame.last()
	for nth := max(first-piecesAround, 0); nth < min(last+piecesAround, len(m.index.pieces)); nth++ {
		for i, link := range m.index.pieces[nth].Links {
			switch {
			case !m.isShown(link):
			case slices.ContainsFunc(m.frame.lines, func(l line) bool { return l.nth == nth && l.row.Figure() == i+1 }):
				inView = append(inView, m.figureRequest(link))
				before, after = append(before, after...), nil
			case nth < first || nth == first && link.End <= m.frame.top.at:
				before = append(before, link)
			default:
				after = append(after, link)
			}
		}
	}
	for _, link := range slices.Concat(after[:min(len(after), ahead)], before[max(len(before)-behind, 0):]) {
		near = append(near, m.figureRequest(link))
	}
	return inView, near
}

// toggleFigure shows or hides the chosen figure. One that is shown comes to the top, where all of it fits.
func (m *Model) toggleFigure(link typeset.Link) tea.Cmd {
	f, show := m.figures(), !m.isShown(link)
	if f.each == nil {
		f.each = map[string]bool{}
	}
	f.each[link.Target] = show
	if !show {
		if m.frame.shows(m.link.position) {
			m.goTo(m.currentPlace())
		} else {
			m.scrollIntoView(stretch{m.link.position, link.End})
		}
		return nil
	}
	p := m.index.pieces[m.link.nth]
	top := viewTop{offset: p.Offset, at: link.End - 1}
	if p.IsTable() { // its pictures follow its last row
		top.at = len(p.Text) - 1
		for _, earlier := range p.Links[:slices.Index(p.Links, link)] {
			if m.isShown(earlier) {
				top.down += len(m.pictureLines(m.figureRequest(earlier)))
			}
		}
	}
	m.goTo(top)
	return m.gallery.Retry()
}

func (m *Model) toggleFigures() tea.Cmd {
	if m.gallery == nil {
		return pane.Notice("Pictures are shown only in a page.")
	}
	if _, found := m.firstLink(position{}, 1, func(link typeset.Link) bool { return link.Figure }); !found {
		if page, _ := m.Page(); page > 0 {
			return pane.Notice("Press %s to see this page of the PDF as a picture.", keys.view.Label())
		}
		return pane.Notice("This page has no pictures.")
	}
	show := !m.showsAll()
	switch label := slices.IndexFunc(m.frame.lines, line.labelsFigure); {
	case show && label > m.height/2: // little of its picture would be in view
		m.goTo(viewTop{offset: m.frame.lines[label].piece.Offset, at: m.frame.lines[label].row.Start()})
	case len(m.frame.lines) > 0 && m.frame.lines[0].row.Figure() > 0:
		m.goTo(viewTop{offset: m.frame.top.offset, at: m.frame.top.at})
	default:
		m.goTo(m.currentPlace())
	}
	*m.figures() = shownFigures{all: show, allAsked: true}
	if !show {
		return pane.Notice("Pictures are hidden.")
	}
	return tea.Batch(m.gallery.Retry(), pane.Notice("Pictures are shown. Press %s to hide them.", keys.pictures.Label()))
}

func (f *frame) showsFigure() bool { return slices.ContainsFunc(f.lines, line.labelsFigure) }

func (l line) labelsFigure() bool {
	return slices.ContainsFunc(l.row, func(s typeset.Span) bool { return s.Link > 0 && l.piece.Links[s.Link-1].Figure })
}

// chosenFigure is the address of the chosen figure or, if no link is chosen, of the first picture in view.
func (m *Model) chosenFigure() (address string, ok bool) {
	if link, chosen := m.chosen(); chosen {
		return m.doc().resolve(link.Target), link.Figure && m.gallery != nil
	}
	for _, l := range m.frame.lines {
		if figure := l.row.Figure(); figure > 0 {
			return m.doc().resolve(l.piece.Links[figure-1].Target), true
		}
	}
	return "", false
}

// browse opens the chosen link, else the page.
func (m *Model) browse() tea.Cmd {
	if address, ok := m.chosenFigure(); ok && address == m.address() {
		return m.browsePicture(address)
	}
	return Browse(m.address())
}

// browsePicture gives the system a copy of a picture that has no web address.
func (m *Model) browsePicture(address string) tea.Cmd {
	if isWeb(address) {
		return Browse(address)
	}
	return m.gallery.Export(m.request(address, image.Point{}), openOutside)
}
